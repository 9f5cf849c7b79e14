"""Who may come in, and the production profile. See docs/access.md."""

import os
import re
from urllib.parse import urlsplit

from lineage_site.settings import environment

AUTHENTICATION_BACKENDS = ["apps.accounts.backend.Backend"]
HEADWATER_ANONYMOUS_READ = environment.switch("HEADWATER_ANONYMOUS_READ")
HEADWATER_PROXY_COUNT = (
    0 if os.environ.get("HEADWATER_PROXY_COUNT") == "0" else environment.number("HEADWATER_PROXY_COUNT", 0)
)


def _choice(name: str, default: str, *choices: str) -> str:
    text = os.environ.get(name, "").strip().lower() or default
    if text not in choices:
        raise SystemExit(f"{name} must be one of {', '.join(choices)}, not {text!r}.")
    return text


HEADWATER_PROFILE = _choice("HEADWATER_PROFILE", "local", "local", "production")
_PRODUCTION = HEADWATER_PROFILE == "production"

SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _PRODUCTION else None
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _PRODUCTION
# Probes and producers often come from inside, past the proxy. A client that is redirected drops its event.
SECURE_REDIRECT_EXEMPT = [r"(^|/)api(/|$)", r"(^|/)(healthz|livez|readyz|metrics)$"]
# Browsers' preload lists take no host that promises less than a year, so this can still be undone.
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if _PRODUCTION else 0
# Under a sub-path the host is shared, and what holds for the names beneath it is not ours to say.
_SHARES_HOST = bool(os.environ.get("HEADWATER_BASE_PATH", "").strip("/ "))
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _PRODUCTION and not _SHARES_HOST
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"] if _SHARES_HOST else []


def _check_production() -> None:
    key = os.environ.get("HEADWATER_SECRET_KEY", "")
    # Django's own measure, which `check --deploy` would only warn of.
    if len(key) < 50 or len(set(key)) < 5 or key.startswith("django-insecure-"):
        raise SystemExit(
            "In production, HEADWATER_SECRET_KEY must be random and at least 50 characters long. "
            "Make one with `openssl rand -hex 32`."
        )
    if environment.switch("HEADWATER_DEBUG"):
        raise SystemExit("HEADWATER_DEBUG shows settings to anyone, so it cannot be on in production.")


if _PRODUCTION:
    _check_production()

HEADWATER_OIDC_ISSUER = os.environ.get("HEADWATER_OIDC_ISSUER", "").strip()
HEADWATER_OIDC_CLIENT_ID = os.environ.get("HEADWATER_OIDC_CLIENT_ID", "").strip()
HEADWATER_OIDC_CLIENT_SECRET = os.environ.get("HEADWATER_OIDC_CLIENT_SECRET", "").strip()
HEADWATER_OIDC_NAME = os.environ.get("HEADWATER_OIDC_NAME", "").strip() or "single sign-on"
HEADWATER_OIDC_SCOPES = re.findall(r"[^\s,]+", os.environ.get("HEADWATER_OIDC_SCOPES") or "profile,email")
HEADWATER_OIDC_GROUPS_CLAIM = os.environ.get("HEADWATER_OIDC_GROUPS_CLAIM", "").strip() or "groups"
HEADWATER_OIDC_ADMINISTRATOR_GROUPS = environment.items("HEADWATER_OIDC_ADMINISTRATOR_GROUPS")
HEADWATER_OIDC_EDITOR_GROUPS = environment.items("HEADWATER_OIDC_EDITOR_GROUPS")
HEADWATER_OIDC_VIEWER_GROUPS = environment.items("HEADWATER_OIDC_VIEWER_GROUPS")
# Whoever lists the viewers means that others are not.
HEADWATER_OIDC_DEFAULT_ROLE = _choice(
    "HEADWATER_OIDC_DEFAULT_ROLE",
    "none" if HEADWATER_OIDC_VIEWER_GROUPS else "viewer",
    *("none", "viewer", "editor"),
)


def _check_provider() -> None:
    if not (HEADWATER_OIDC_ISSUER and HEADWATER_OIDC_CLIENT_ID):
        raise SystemExit("Set both HEADWATER_OIDC_ISSUER and HEADWATER_OIDC_CLIENT_ID, or neither.")
    if (
        not re.fullmatch(r"https?://[^\s?#]+", HEADWATER_OIDC_ISSUER)
        or "/.well-known" in HEADWATER_OIDC_ISSUER
    ):
        raise SystemExit(
            "HEADWATER_OIDC_ISSUER must be an address such as https://id.example.com/realms/main, "
            f"without /.well-known/…, not {HEADWATER_OIDC_ISSUER!r}."
        )
    issuer = urlsplit(HEADWATER_OIDC_ISSUER)
    if _PRODUCTION and issuer.scheme == "http" and issuer.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise SystemExit("In production, HEADWATER_OIDC_ISSUER must start with https://.")
    groups = HEADWATER_OIDC_ADMINISTRATOR_GROUPS + HEADWATER_OIDC_EDITOR_GROUPS + HEADWATER_OIDC_VIEWER_GROUPS
    if HEADWATER_OIDC_DEFAULT_ROLE == "none" and not groups:
        raise SystemExit(
            "HEADWATER_OIDC_DEFAULT_ROLE is none and no groups are listed, so nobody could sign in."
        )


if HEADWATER_OIDC_ISSUER or HEADWATER_OIDC_CLIENT_ID:
    _check_provider()
