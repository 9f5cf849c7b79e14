from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.permissions import CanAdminister
from apps.api.errors import Error
from apps.api.routes import body_of, route
from apps.events import waking
from apps.retention import services
from apps.retention.models import Prune
from apps.retention.replies import PruneReport, PruneRequest
from apps.retention.selectors import report_of
from apps.retention.tasks import PRUNE


class PruneView(APIView):
    permission_classes = [CanAdminister]

    @extend_schema(operation_id="latest_prune", tags=["operation"], responses={200: PruneReport, 404: Error})
    def get(self, request: Request) -> Response:
        """The latest pass, whether it was scheduled or asked for."""
        return Response(_report(Prune.objects.order_by("id").last()))

    @extend_schema(
        operation_id="prune",
        tags=["operation"],
        request={"application/json": PruneRequest},
        responses={202: PruneReport, 400: Error, 409: Error},
    )
    def post(self, request: Request) -> Response:
        """Has the workers delete the old events, runs and logs that the graph does not need."""
        try:
            prune = services.prune_start(body_of(request, PruneRequest))
        except services.NoAges as error:
            raise ParseError(str(error)) from None
        except services.Busy as error:
            return Response(Error(str(error)), status=409)
        transaction.on_commit(lambda: waking.call(PRUNE))
        return Response(report_of(prune), status=202)


@route(permission=CanAdminister)
def prune_report(request: Request, id: int) -> PruneReport:
    """One of the last 50 passes. It has ended once `finished_at` is set."""
    return _report(Prune.objects.filter(id=id).first())


def _report(prune: Prune | None) -> PruneReport:
    if prune is None:
        raise NotFound("There is no such prune.")
    return report_of(prune)
