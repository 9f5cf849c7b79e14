"""Turns a typed function into a documented GET route."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any, cast, get_type_hints

import msgspec
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, permission_classes
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.paging import Pager
from apps.api.queries import PageQuery, Query

View = Callable[..., HttpResponseBase]

MAX_BODY_BYTES = 64 * 1024
_NUL = re.compile(rb"(?<!\\)((?:\\\\)*)\\u0000")


class OneFormat(DefaultContentNegotiation):
    """Each route has one format, so `Accept` has nothing to choose and is no reason to refuse."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


def route(
    query: type[Query] | None = None, *, permission: Any = None, responses: Any = None
) -> Callable[[Callable[..., Any]], View]:
    """The function gets the request, the path's arguments and the validated query, and returns the reply.

    A paged route gets a `pager` in place of `limit` and `cursor`.
    Its name is the operation's id, its docstring the description, and its return type the reply's schema.
    """

    def decorate(function: Callable[..., Any]) -> View:
        @wraps(function)
        def handle(request: Request, /, **arguments: Any) -> HttpResponseBase:
            if query:
                parameters = query(data=request.query_params)
                parameters.is_valid(raise_exception=True)
                arguments |= parameters.validated_data
            if query and issubclass(query, PageQuery):
                arguments["pager"] = Pager(request, arguments.pop("limit"), arguments.pop("cursor"))
            reply = function(request, **arguments)
            return reply if isinstance(reply, HttpResponseBase) else Response(reply)

        guarded: Any = permission_classes([permission])(handle) if permission else handle
        view: Any = api_view(["GET"])(guarded)
        view.cls.content_negotiation_class = OneFormat
        document = extend_schema(
            operation_id=function.__name__,
            parameters=[query] if query else None,
            responses=responses or get_type_hints(function)["return"],
        )
        return cast(View, document(view))

    return decorate


def put_route(permission: Any) -> Callable[[Callable[..., Any]], View]:
    """The function gets the request and `body`: a small JSON object, decoded as its annotation says."""

    def decorate(function: Callable[..., Any]) -> View:
        types = get_type_hints(function)

        @wraps(function)
        def handle(request: Request, /) -> HttpResponseBase:
            return Response(function(request, body_of(request, types["body"])))

        view: Any = api_view(["PUT"])(permission_classes([permission])(handle))
        view.cls.content_negotiation_class = OneFormat
        document = extend_schema(
            operation_id=function.__name__,
            request={"application/json": types["body"]},
            responses=types["return"],
        )
        return cast(View, document(view))

    return decorate


def body_of(request: Request, kind: type) -> Any:
    text = request._request.read(MAX_BODY_BYTES + 1)
    if len(text) > MAX_BODY_BYTES:
        raise ParseError(f"The body may be at most {MAX_BODY_BYTES:,} bytes.")
    try:
        # Postgres cannot store U+0000.
        return msgspec.json.decode(_NUL.sub(rb"\1\\ufffd", text), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ParseError(f"The body cannot be used: {error}") from None
