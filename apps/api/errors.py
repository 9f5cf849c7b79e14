"""Every error is `{"error": cause, "field": name or null}`."""

import logging
from typing import Any

from django.db import InterfaceError, OperationalError
from msgspec import Struct
from rest_framework import exceptions, views
from rest_framework.response import Response

from apps.api.rendering import JSONRenderer

logger = logging.getLogger(__name__)

RETRY_AFTER_SECONDS = 1


class Error(Struct):
    error: str
    field: str | None = None


def exception_handler(exception: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(exception, OperationalError | InterfaceError):
        return database_unavailable(exception)
    response = views.exception_handler(exception, context)
    if response is None:
        return None
    # The schema and the docs page have renderers of their own, which cannot show an Error.
    context["request"].accepted_renderer = JSONRenderer()
    if isinstance(exception, exceptions.ValidationError):
        response.data = _first_problem(exception.detail)
    else:
        response.data = Error(str(response.data["detail"]))
    return response


def database_unavailable(exception: Exception) -> Response:
    # 503 is the only status that every OpenLineage client retries.
    logger.error("The database is unavailable: %s", exception)
    error = Error("The database is unavailable. Try again shortly.")
    return Response(error, status=503, headers={"Retry-After": str(RETRY_AFTER_SECONDS)})


def _first_problem(detail: Any) -> Error:
    path: list[str] = []
    while isinstance(detail, dict | list):
        if isinstance(detail, dict):
            key, detail = next(iter(detail.items()))
            path += [] if key == "non_field_errors" else [str(key)]
        else:
            detail = detail[0]
    field = ".".join(path) or None
    return Error(f"{field}: {detail}" if field else str(detail), field)
