"""The webhooks, and the two routes that operate the log. See also `express.py`."""

from typing import Literal

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.permissions import CanAdminister, CanIngestWithin, caller_name, caller_namespaces
from apps.api.errors import Error
from apps.events import backlog
from apps.events.intake import BatchReceipt, Receipt, accept_batch, accept_event
from apps.events.models import Pending
from apps.events.replaying import replay
from apps.events.waking import wake_workers

_ERRORS = {400: Error, 413: Error, 415: Error, 503: Error}


class Health(Struct):
    status: Literal["ok"]


class ReplayReceipt(Struct):
    events: int


class EventWebhook(APIView):
    permission_classes = [CanIngestWithin]

    @extend_schema(
        operation_id="send_event",
        tags=["ingest"],
        request={"application/json": OpenApiTypes.OBJECT},
        responses={200: Receipt, **_ERRORS},
    )
    def post(self, request: Request) -> Response:
        """Stores one OpenLineage event or graph event. The body may be gzip, and sent in chunks."""
        backlog.refuse_if_full()
        return Response(*accept_event(request._request, caller_name(request), caller_namespaces(request)))


class BatchWebhook(APIView):
    permission_classes = [CanIngestWithin]

    @extend_schema(
        operation_id="send_events",
        tags=["ingest"],
        request={"application/json": {"type": "array", "items": {"type": "object"}}},
        responses={200: BatchReceipt, **_ERRORS},
    )
    def post(self, request: Request) -> Response:
        """Stores the usable events of an array, and names each of the others by its index."""
        backlog.refuse_if_full()
        return Response(*accept_batch(request._request, caller_name(request), caller_namespaces(request)))


class HealthView(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(operation_id="health", tags=["operation"], responses={200: Health, 503: Error})
    def get(self, request: Request) -> Response:
        """200 once the server can store events. That does not need Redis or the workers."""
        Pending.objects.exists()
        return Response(Health("ok"))


class ReplayView(APIView):
    permission_classes = [CanAdminister]

    @extend_schema(operation_id="replay", tags=["operation"], request=None, responses={202: ReplayReceipt})
    def post(self, request: Request) -> Response:
        """Rebuilds everything from the log, keeping ids. The graph is partial until nothing is pending."""
        events = replay()
        wake_workers()
        return Response(ReplayReceipt(events), status=202)
