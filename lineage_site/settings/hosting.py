"""Where the site lives, and what its pages may load."""

from csp.constants import NONCE, NONE, SELF

from lineage_site.base_path import base_path

__all__ = [
    "CONTENT_SECURITY_POLICY",
    "CSRF_COOKIE_NAME",
    "CSRF_COOKIE_PATH",
    "FORCE_SCRIPT_NAME",
    "HEADWATER_BASE_PATH",
    "LOGIN_URL",
    "SESSION_COOKIE_PATH",
    "STATIC_URL",
    "WHITENOISE_STATIC_PREFIX",
]

HEADWATER_BASE_PATH = base_path()

FORCE_SCRIPT_NAME = HEADWATER_BASE_PATH or None
LOGIN_URL = f"{HEADWATER_BASE_PATH}/sign-in"
STATIC_URL = f"{HEADWATER_BASE_PATH}/static/"
WHITENOISE_STATIC_PREFIX = "/static/"
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = HEADWATER_BASE_PATH or "/"
# The cookie of a Django site at the host's root would hide ours if it had the same name.
CSRF_COOKIE_NAME = "headwater_csrftoken" if HEADWATER_BASE_PATH else "csrftoken"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF, NONCE],
        "style-src": [SELF, NONCE],
        # A graph becomes a PNG by way of an SVG in a data address, and the API docs have such icons.
        "img-src": [SELF, "data:"],
        "font-src": [SELF],
        "connect-src": [SELF],
        "worker-src": [SELF],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
