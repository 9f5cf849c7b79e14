"""WSGI middleware that spares a stream of events Django's request handling, which costs more than storing.

It serves only a POST to a webhook whose token the ordinary view accepted within the last second. All else
goes to Django, so that is where tokens are checked and refused.
"""

from collections.abc import Iterable
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from django.core.exceptions import DisallowedHost
from django.core.handlers.wsgi import WSGIRequest
from django.db import InterfaceError, OperationalError, close_old_connections

from apps.accounts.authentication import bearer_secret
from apps.accounts.models import Scope, Token
from apps.accounts.tokens import token_found_recently
from apps.api.errors import database_unavailable
from apps.events import backlog
from apps.events.intake import accept_batch, accept_event
from apps.operation.observing import ROUTE

_WEBHOOKS = {"/api/v1/lineage": accept_event, "/api/v1/lineage/batch": accept_batch}
_HEADERS = [
    ("Content-Type", "application/json"),
    ("X-Content-Type-Options", "nosniff"),
    ("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'"),
]


class ExpressWebhooks:
    def __init__(self, django: WSGIApplication) -> None:
        self._django = django

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        accept = _WEBHOOKS.get(environ["PATH_INFO"]) if environ["REQUEST_METHOD"] == "POST" else None
        sender = accept and _known_sender(environ)
        if accept is None or not sender or not _has_allowed_host(request := WSGIRequest(environ)):
            return self._django(environ, start_response)
        if backlog.is_full():
            return self._django(environ, start_response)  # Its view says so.
        environ[ROUTE] = environ["PATH_INFO"]
        headers = [*_HEADERS]
        try:
            data, status = accept(request, sender.name, sender.namespaces)
        except (OperationalError, InterfaceError) as error:
            close_old_connections()
            response = database_unavailable(error)
            data, status = response.data, response.status_code
            headers.append(("Retry-After", response["Retry-After"]))
        body = msgspec.json.encode(data)
        headers.append(("Content-Length", str(len(body))))
        start_response(f"{status} {HTTPStatus(status).phrase}", headers)
        return [body]


def _known_sender(environ: WSGIEnvironment) -> Token | None:
    secret = bearer_secret(environ.get("HTTP_AUTHORIZATION", ""))
    token = token_found_recently(secret) if secret else None
    return token if token and token.scope in (Scope.INGEST, Scope.ADMIN) else None


def _has_allowed_host(request: WSGIRequest) -> bool:
    try:
        return bool(request.get_host())
    except DisallowedHost:
        return False
