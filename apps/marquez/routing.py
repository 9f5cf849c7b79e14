"""What sets Marquez's routes apart from the others: the error's shape, and the answer to a write."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.permissions import CanRead, IsKnown
from apps.api.errors import Error
from apps.api.queries import Query
from apps.api.routes import View, route
from apps.marquez.replies import MarquezError

TAGS = ["marquez"]

_READ_ONLY = (
    "Headwater serves only Marquez's read routes. Send OpenLineage events to /api/v1/lineage, "
    "and hide datasets, jobs and namespaces in the admin."
)


def in_both_shapes(response: Response) -> Response:
    if isinstance(error := response.data, Error):
        response.data = MarquezError(
            response.status_code, error.error, [error.error], error.error, error.field
        )
    return response


def validated(query: type[Query], request: Request) -> dict[str, Any]:
    parameters = query(data=request.query_params)
    parameters.is_valid(raise_exception=True)
    return dict(parameters.validated_data)


class ReadOnly(APIView):
    def get_permissions(self) -> Any:
        # Whoever tries a write should learn that there is none, not that it needs another token.
        return [CanRead() if self.request.method in SAFE_METHODS else IsKnown()]

    def http_method_not_allowed(self, request: Any, *arguments: Any, **parts: Any) -> Any:
        raise MethodNotAllowed(request.method, _READ_ONLY)

    def handle_exception(self, exception: Exception) -> Response:
        return in_both_shapes(super().handle_exception(exception))


def marquez_route(
    query: type[Query] | None = None, reply: Any = None
) -> Callable[[Callable[..., Any]], View]:
    """As `route`."""

    def decorate(function: Callable[..., Any]) -> View:
        responses = {200: reply or function.__annotations__["return"], "default": MarquezError}
        plain: Any = route(query, responses=responses)(function)
        documented: Any = extend_schema(tags=TAGS)(plain)
        kind: Any = type(function.__name__, (ReadOnly, documented.cls), {"__doc__": function.__doc__})
        view: View = kind.as_view(**documented.initkwargs)
        return view

    return decorate
