from datetime import datetime
from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request

from apps.api import queries
from apps.api.routes import route
from apps.catalog.browse import lookup
from apps.changes import diff, replies, versions
from apps.changes.narrowing import narrowing_of


class _FromQuery(queries.Query):
    """`from` cannot be the name of an attribute."""

    def get_fields(self) -> dict[str, Any]:
        return {"from" if name == "start" else name: field for name, field in super().get_fields().items()}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {"start" if name == "from" else name: value for name, value in attrs.items()}


class DiffQuery(_FromQuery):
    start = queries.Time("The event time to compare from. It is required.")
    to = queries.Time("The event time to compare with. By default, the present.")
    namespace = queries.Text("Only what concerns the datasets or jobs of this namespace.")
    pipeline = queries.Id("Only what concerns this pipeline or job, and the jobs within it.")
    upstream_of = queries.Id("Only what concerns this dataset, and all that fed it in the period.")
    limit = queries.limit(1000, 10_000, "The most results in each of `edges`, `schemas` and `pipelines`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        queries.require_one(attrs, ("from",))
        return super().validate(attrs)


class RecentQuery(queries.Query):
    days = queries.limit(7, 366, "How far back to compare from.")
    limit = queries.limit(5, 100, "The most pipelines.")


def _number(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, default=None, help_text=help_text)


class PipelineDiffQuery(_FromQuery):
    namespace = queries.Text("The pipeline's namespace.")
    name = queries.Text("The pipeline's name.")
    id = queries.Id("The pipeline's id, in place of its namespace and name.")
    from_version = _number("The number of the version to compare from. By default, the one before the other.")
    to_version = _number("The number of the version to compare with. By default, the latest.")
    start = queries.Time("In place of `from_version`: the pipeline as it was at this event time.")
    to = queries.Time("In place of `to_version`: the pipeline as it was at this event time.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        queries.require_one(attrs, ("namespace", "name"), ("id",))
        for side in ("from", "to"):
            if attrs[side]:
                queries.require_one(attrs, (side,), (f"{side}_version",))
            attrs[side] = attrs.pop(f"{side}_version") or attrs[side]
        return super().validate(attrs)


@route(DiffQuery)
def graph_diff(
    request: Request,
    start: datetime,
    to: datetime | None,
    namespace: str | None,
    pipeline: UUID | None,
    upstream_of: UUID | None,
    limit: int,
) -> replies.Diff:
    """The edges, schemas and pipeline versions at `to`, against those at `from`."""
    period = diff.Period(start, to)
    return diff.diff(period, narrowing_of(namespace, pipeline, upstream_of, *period.bounds), limit)


@route(RecentQuery)
def recent_changes(request: Request, days: int, limit: int) -> replies.RecentChanges:
    """How much has changed lately, and the pipelines that got a new version."""
    return diff.recent_changes(days, limit)


@route(PipelineDiffQuery)
def pipeline_diff(
    request: Request,
    namespace: str | None,
    name: str | None,
    id: UUID | None,
    start: int | datetime | None,
    to: int | datetime | None,
) -> replies.PipelineDiff:
    """One version of a pipeline against another, with its tasks' SQL and datasets, and its edges."""
    return versions.pipeline_diff(lookup.job_find(id, namespace, name), start, to)
