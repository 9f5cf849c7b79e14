"""Lets a task whose scheduler sends no events say how it ended. That is logged as an ordinary run event."""

from uuid import uuid4

import msgspec
from django.utils import timezone
from rest_framework.request import Request

from apps.accounts.permissions import CanIngestWithin, require_namespace
from apps.api.routes import put_route
from apps.dependencies.readiness.queries import zone_and_moment
from apps.dependencies.readiness.replies import ReportBody, ReportReceipt
from apps.dependencies.survey import Survey
from apps.events import backlog
from apps.events.log import events_append_new
from apps.events.waking import wake_workers
from apps.formats.envelope import seal

_EVENT_TYPES = {"succeeded": "COMPLETE", "failed": "FAIL"}


@put_route(CanIngestWithin)
def readiness_report(request: Request, body: ReportBody) -> ReportReceipt:
    """Records a finished run of a known task, job or pipeline."""
    require_namespace(request, body.job.namespace)
    backlog.refuse_if_full()
    _, nominal = zone_and_moment(body.time_zone, body.date)
    # A mistyped name would otherwise make a new job, and leave the real one waited for.
    job = Survey().find(namespace=body.job.namespace, name=body.job.name).job
    require_namespace(request, job.namespace)  # A job may stand for a task of another namespace.
    run = uuid4()
    event = {
        "eventType": _EVENT_TYPES[body.state],
        "eventTime": timezone.now(),
        "producer": "urn:headwater:report",
        "job": {"namespace": job.namespace, "name": job.name},
        "run": {"runId": run, "facets": {"nominalTime": {"nominalStartTime": nominal}}},
    }
    events_append_new([seal(msgspec.json.encode(event))])
    wake_workers()
    return ReportReceipt(job, run, nominal)
