"""Gives each request an id, counts it, times it and logs it."""

import logging
import random
import re
import time
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.http import HttpRequest, HttpResponseBase

from apps.operation.counters import count_request
from apps.operation.logs import request_id

logger = logging.getLogger("headwater.requests")

ROUTE = "headwater.route"
"""The key in a request's environment under which whoever answers it names the route."""
ANY_HOST = frozenset({"/healthz", "/livez", "/readyz", "/metrics"})

_USABLE_ID = re.compile(r"[\w.:=+/-]{1,128}", re.ASCII)


class ObservedRequests:
    """WSGI middleware, so that it also sees the events that go past Django."""

    def __init__(self, application: WSGIApplication) -> None:
        self._application = application

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started, path, status = time.perf_counter(), environ["PATH_INFO"], "500"
        given = environ.get("HTTP_X_REQUEST_ID")
        identifier = given if given and _USABLE_ID.fullmatch(given) else random.randbytes(12).hex()
        # It stays set until the thread's next request, because a streamed reply is made after this returns.
        request_id.set(identifier)

        def start(line: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            nonlocal status
            status = line[:3]
            return start_response(line, [*headers, ("X-Request-ID", identifier)], *error)

        try:
            return self._application(environ, start)
        finally:
            seconds = time.perf_counter() - started
            route, method = environ.get(ROUTE, "other"), environ["REQUEST_METHOD"]
            count_request(route, method, status, seconds)
            if logger.isEnabledFor(logging.INFO):
                # Never the query, which holds the secret of a sign-in link and OIDC's code.
                path = path.encode("latin-1", "replace").decode(errors="replace")
                fields = {"method": method, "path": path, "route": route, "status": int(status)}
                fields |= {"duration_ms": round(seconds * 1000, 1), "client": environ.get("REMOTE_ADDR")}
                logger.info("Answered a request", extra=fields)


def operation_middleware(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info in ANY_HOST:
            # Probes and scrapes name a pod by its address. No reply to them depends on the host.
            request.META["HTTP_HOST"] = "localhost"
        response = get_response(request)
        if match := request.resolver_match:
            request.META[ROUTE] = _label(match.route)
        return response

    return middleware


@cache
def _label(pattern: str) -> str:
    if pattern.startswith("admin/"):
        return "/admin/"  # Its hundred patterns would be most of a scrape.
    # Expressions are what catches the explorer's pages, and addresses that do not exist.
    return "other" if pattern.startswith("^") else "/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", pattern)
