"""Marquez's query parameters, under its own names."""

from dataclasses import dataclass
from typing import Any

from rest_framework import serializers

from apps.api.queries import Choice, Flag, Query, Text, Time

JAVA_INT = 2**31 - 1
RUN_STATES = ("NEW", "RUNNING", "COMPLETED", "FAILED", "ABORTED")

LONG_PAGE = 10_000
SHORT_PAGE = 1000
"""For results that hold events, or facets that are read from events."""


@dataclass(frozen=True)
class Window:
    """Marquez has no greatest `limit`, which scripts rely on, so one beyond our cap is cut, not refused."""

    limit: int
    offset: int

    def upto(self, most: int) -> slice:
        return slice(self.offset, self.offset + min(self.limit, most))

    def counts(self, total: int, shown: int) -> tuple[int, int]:
        """A page's `totalCount` and `omitted`."""
        return total, max(min(self.limit, total - self.offset) - shown, 0)


class AnyCase(Choice):
    def to_internal_value(self, data: Any) -> Any:
        given = str(data).casefold()
        return super().to_internal_value(
            next((each for each in self.choices if each.casefold() == given), "?")
        )


def _number(default: int, help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=JAVA_INT, default=default, help_text=help_text)


class ListQuery(Query):
    limit = _number(100, "The most results. What a cap leaves out is counted in `omitted`.")
    offset = _number(0, "How many results to skip.")

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        window = Window(values.pop("limit"), values.pop("offset"))
        return values | {"window": window}


class JobsQuery(ListQuery):
    lastRunStates = serializers.ListField(
        child=AnyCase(RUN_STATES, "A state."),
        default=list,
        help_text="Only jobs whose latest run is in one of these states.",
    )

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        return {"window": Window(values["limit"], values["offset"]), "states": values["lastRunStates"]}


class EventsQuery(ListQuery):
    sortDirection = AnyCase(["asc", "desc"], "By event time.", default="desc")
    after = Time("Only events at or after this time.")
    before = Time("Only events before this time.")
    allKinds = Flag("Also job, dataset and graph events. Marquez has no such parameter.")


class FacetsQuery(Query):
    type = AnyCase(["run", "job"], "The run's own facets, or its job's as the run sent them.", default="run")


class LineageQuery(Query):
    nodeId = serializers.CharField(
        trim_whitespace=False, help_text="`dataset:NAMESPACE:NAME` or `job:NAMESPACE:NAME`."
    )
    depth = _number(20, "How many jobs to go beyond the first.")


class ColumnLineageQuery(Query):
    nodeId = serializers.CharField(
        trim_whitespace=False,
        help_text="As for lineage, or `datasetField:NAMESPACE:NAME:FIELD`. It may end in `#VERSION`.",
    )
    depth = _number(20, "How many column edges to follow.")
    withDownstream = Flag("Also the columns that these feed.")


class SearchQuery(Query):
    q = serializers.CharField(
        trim_whitespace=False, help_text="Part of a name, in any case. `%` and `_` are wildcards, as in SQL."
    )
    filter = AnyCase(["dataset", "job"], "Only this kind.")
    sort = AnyCase(["name", "update_at", "updated_at"], "By name, or the latest first.", default="name")
    limit = _number(10, "The most results. The others are counted in `omitted`.")
    namespace = Text("Only in this namespace.")
    after = Time("Only those updated after this time.")
    before = Time("Only those updated before this time.")
