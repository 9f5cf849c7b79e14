from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import StreamingHttpResponse
from rest_framework.request import Request

from apps.api import queries
from apps.api.routes import route
from apps.catalog.browse import lookup
from apps.catalog.browse.permissions import CanReadRun, can_read_namespace
from apps.executions import error_paths, export, figures, history, logs, replies


class JobHistoryQuery(queries.Query):
    namespace = queries.Text("The job's namespace.")
    name = queries.Text("The job's name.")
    id = queries.Id("The job's id, in place of its namespace and name.")
    before = queries.Time("Only runs that began before this time.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        queries.require_one(attrs, ("namespace", "name"), ("id",))
        return attrs


class ErrorPathQuery(queries.Query):
    limit = queries.limit(10, 200, "The most paths.")


class ExportQuery(queries.Query):
    namespace = queries.Text("The job namespace to export. By default, `hop`.")
    since = queries.Time("Only executions that were still going at or after this time.")
    time_zone = queries.Text("The zone to write times in, such as `Europe/Brussels`. By default, UTC.")


@route(permission=CanReadRun)
def run_execution(request: Request, id: UUID) -> replies.RunExecution:
    """A run's metrics, result and resources, and the metrics of its transform copies or actions."""
    return figures.run_execution(lookup.run_find(str(id)))


@route(permission=CanReadRun)
def run_log(request: Request, id: UUID) -> replies.RunLog:
    """A run's log, with the lines that report errors picked out."""
    return logs.run_log(lookup.run_find(str(id)))


@route(permission=CanReadRun)
def run_previous(request: Request, id: UUID) -> replies.PreviousRuns:
    """The execution of the same job before this one, and the last successful one before it."""
    return history.before_run(lookup.run_find(str(id)))


@route(JobHistoryQuery, permission=can_read_namespace(or_job="id"))
def job_previous(request: Request, before: datetime | None, **which: Any) -> replies.PreviousRuns:
    """A job's last execution that has ended, and its last successful one."""
    return history.of_job(lookup.job_find(**which).id, before)


@route(ErrorPathQuery, permission=CanReadRun)
def run_error_paths(request: Request, id: UUID, limit: int) -> replies.ErrorPaths:
    """The ways from a run down to the runs where its failures began, the likeliest cause first."""
    return error_paths.error_paths(lookup.run_find(str(id)), limit)


@route(ExportQuery, responses={(200, "text/plain"): str})
def cypher_export(request: Request, **selection: Any) -> StreamingHttpResponse:
    """Definitions and executions as Cypher statements, in the schema of Apache Hop's Neo4j logging."""
    response = StreamingHttpResponse(export.cypher(**selection), content_type="text/plain; charset=utf-8")
    response["Content-Disposition"] = 'attachment; filename="executions.cypher"'
    return response
