"""The parameters of the lineage routes."""

from typing import Any

from rest_framework import serializers

from apps.api import queries
from apps.api.queries import Choice, Flag, Id, Ids, PageQuery, Query, Text, Time, require_one

MAX_NODES = 10_000
DIRECTIONS = ["upstream", "downstream", "both"]


def depth_field(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=1_000_000, required=False, help_text=help_text)


class PeriodQuery(Query):
    at = Time("The graph as it was at this event time.")
    since = Time("Every edge that was open at some time since then; with `at`, between the two.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["at"] and attrs["since"] and attrs["since"] > attrs["at"]:
            raise serializers.ValidationError({"since": "Must not be later than `at`."})
        return attrs


class EdgeQuery(PeriodQuery, PageQuery):
    limit = queries.limit(1000, 10_000, "The most results in one page.")
    hidden = Flag("List the hidden edges instead.")


class ScopeQuery(PeriodQuery):
    exact = Flag("Leave out assumed edges.")


class ExpandQuery(Query):
    expand_up = Ids("Also show what directly feeds this dataset. May be repeated.")
    expand_down = Ids("Also show what this dataset directly feeds. May be repeated.")


class FocusQuery(ScopeQuery):
    namespace = Text("The dataset's namespace.")
    name = Text("The dataset's name.")
    id = Id("The dataset's id, in place of its namespace and name.")
    job = Id("Start from this job instead of a dataset.")
    pipeline = Id("With `node`: start from a node of this pipeline instead of a dataset.")
    node = Text("The node's name.")
    run = Text("Start from what this run and its descendants read and wrote instead of a dataset.")
    direction = Choice(DIRECTIONS, "Which way to go.", default="both")
    depth = depth_field("The most dataset edges to follow. Without it, only `limit` stops the walk.")
    up = depth_field("The depth upstream, if it differs.")
    down = depth_field("The depth downstream, if it differs.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        require_one(attrs, ("namespace", "name"), ("id",), ("job",), ("pipeline", "node"), ("run",))
        return super().validate(attrs)


class LineageQuery(FocusQuery, ExpandQuery):
    limit = queries.limit(1000, MAX_NODES, "The most datasets to return. The nearest are kept.")


class ImpactQuery(FocusQuery):
    direction = Choice(DIRECTIONS, "Which way to go.", default="downstream")
    limit = queries.limit(1000, MAX_NODES, "The most datasets to return. The nearest are kept.")


class ImpactCsvQuery(ImpactQuery):
    limit = queries.limit(MAX_NODES, MAX_NODES, "The most datasets to return. The nearest are kept.")


class EstateQuery(ScopeQuery, ExpandQuery):
    q = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=6000,
        help_text="A selection such as `+orders`, `orders+2` or `a+ and +b`. Only what it selects is shown.",
    )
    open = Ids("Show the datasets of this group. May be repeated.")
    collapse = Flag("Without `open`, an estate of up to 60 datasets opens every group. This prevents that.")
    limit = queries.limit(300, 5000, "The most datasets to return.")
