"""Hosting under a sub-path. The launcher reads this before Django's settings may be loaded."""

import os
import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# Under one of these, a route could be mistaken for the base path that a proxy has already taken off.
OWN_FOLDERS = ("admin", "api", "healthz", "livez", "metrics", "readyz", "sign-in", "static")
# Only what reads the same in an address, a cookie, a page and a proxy's configuration.
_SEGMENT = re.compile(r"(?!\.+$)[A-Za-z0-9._~-]+")


def base_path() -> str:
    """Empty at the root, and otherwise like `/lineage`."""
    text = os.environ.get("HEADWATER_BASE_PATH", "").strip()
    segments = text.strip("/").split("/")
    if segments == [""]:
        return ""
    if not all(map(_SEGMENT.fullmatch, segments)):
        raise SystemExit(
            f"HEADWATER_BASE_PATH must be a path such as /lineage, of letters, digits and ._~-, not {text!r}."
        )
    if segments[0] in OWN_FOLDERS:
        raise SystemExit(
            f"HEADWATER_BASE_PATH must not start with /{segments[0]}, which is one of the routes."
        )
    return "/" + "/".join(segments)


class WithoutBasePath:
    """WSGI middleware that takes the base path off a request, unless the proxy has."""

    def __init__(self, application: WSGIApplication, base: str) -> None:
        self._application = application
        self._base = base

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if self._base and f"{environ['PATH_INFO']}/".startswith(f"{self._base}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(self._base) or "/"
        return self._application(environ, start_response)
