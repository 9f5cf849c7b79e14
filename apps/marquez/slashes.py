"""Marquez takes no notice of a slash at the end of a route, so scripts and producers may send one."""

import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

# A route that ends in a name is left alone, since the slash may be part of that. See `paths.find`.
_FIXED = re.compile(
    r"/api/v1/(lineage(/batch)?|column-lineage|search|events(/lineage)?|sources|tags|namespaces"
    r"|jobs(/runs/[^/]+(/facets)?)?)/"
)


def final_slash_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def without_it(request: HttpRequest) -> HttpResponse:
        if _FIXED.fullmatch(request.path_info):
            request.path_info = request.path_info[:-1]
        return get_response(request)

    return without_it
