from rest_framework.request import Request

from apps.api.routes import route
from apps.catalog.browse.permissions import can_read_namespace
from apps.core.windows import Span, window_at
from apps.dependencies.readiness import gate
from apps.dependencies.readiness.queries import ReadinessQuery, zone_and_moment
from apps.dependencies.readiness.replies import Readiness


@route(ReadinessQuery, permission=can_read_namespace())
def readiness(
    request: Request, namespace: str, name: str, date: str | None, window: str, time_zone: str | None
) -> Readiness:
    """Whether the latest run in the window of every other node that writes one of its inputs succeeded."""
    zone, moment = zone_and_moment(time_zone, date)
    return gate.readiness(namespace, name, window_at(moment, Span(window), zone))
