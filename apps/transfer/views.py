import msgspec
from django.http import StreamingHttpResponse
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.permissions import CanAdminister
from apps.api.errors import Error
from apps.api.routes import route
from apps.events.bodies import read_body
from apps.formats.files.records import AnyEntry
from apps.formats.values import InvalidEvent
from apps.transfer import exporting
from apps.transfer.entries import EntriesReceipt, entries_import

MAX_ENTRIES = 1000
_MAX_BYTES = 16 * 1024 * 1024
_JSON_LINES = "application/jsonl"


class EntriesBody(Struct):
    """Each is a line of an export."""

    entries: list[AnyEntry]


@gzip_page
@route(permission=CanAdminister, responses={(200, _JSON_LINES): str})
def export(request: Request) -> StreamingHttpResponse:
    """Every event and all that people entered, as JSON Lines. A whole one ends with a line of type `end`."""
    headers = {"Content-Disposition": 'attachment; filename="headwater.jsonl"', "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(exporting.export(), content_type=_JSON_LINES, headers=headers)


class EntriesView(APIView):
    permission_classes = [CanAdminister]

    @extend_schema(
        operation_id="import_entries",
        tags=["operation"],
        request={"application/json": EntriesBody},
        responses={200: EntriesReceipt, 400: Error},
    )
    def post(self, request: Request) -> Response:
        """Adds the manual edges, rules, merges, splits, switches, waivers and hidings of an export."""
        try:
            entries = msgspec.json.decode(read_body(request._request, _MAX_BYTES), type=EntriesBody).entries
        except (InvalidEvent, msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return Response(
                Error(f"The body must list `entries` of an export. {error}", "entries"), status=400
            )
        if len(entries) > MAX_ENTRIES:
            return Response(Error(f"entries: Send at most {MAX_ENTRIES:,} at a time.", "entries"), status=400)
        return Response(entries_import(entries))
