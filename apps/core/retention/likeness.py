"""When two runs did the same. Names count as they were reported, so no later merge can tell the two apart."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable
from uuid import UUID

import msgspec
from msgspec.structs import replace

from apps.core import ids
from apps.core.column_maps import Map
from apps.core.derivation.executions import Execution
from apps.core.derivation.inputs import PastRun, Sighting
from apps.core.documents import ColumnSummary, Query, Report

# Ids, numbers, and the long numbers within words. `t1` and `t2` stay apart.
_VARYING = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{12,}|\d{4,}(?:[_T]\d+)*|(?<=\dT)\d+|\b\d+",
    re.IGNORECASE,
)
_LIST = re.compile(r"('?#'?)(?:\s*,\s*\1)+")


def without_figures(sql: str) -> str:
    """SQL as it is on any day."""
    return _LIST.sub(r"\1", _VARYING.sub("#", sql))


class Likeness:
    def __init__(self, texts: Callable[[Collection[UUID]], dict[UUID, str]], runs: Iterable[PastRun]) -> None:
        """`texts` gives the JSON of documents."""
        wanted = {each.report for run in runs for each in (*run.sightings, *run.statements)}
        reports = {key: msgspec.json.decode(text, type=Report) for key, text in texts(wanted).items()}
        queries = {each.sql for each in reports.values() if each.sql}
        queries |= {each.observed.query for each in reports.values() if each.observed and each.observed.query}
        maps = {use.column_map for each in reports.values() for to in each.columns for use in to.sources}
        self._parts = {key: _query(text) for key, text in texts(queries).items()}
        self._parts |= {key: _map(text) for key, text in texts(maps).items()}
        self._reports = {key: self._report(report) for key, report in reports.items()}

    def of(self, execution: Execution) -> Hashable:
        """Equal for executions that differ only in their times, their figures and how many instances ran."""
        own = execution.own and self._run(execution.own)
        return own, frozenset(map(self._run, execution.nodes)), execution.succeeded

    def _run(self, run: PastRun) -> Hashable:
        told = self._told(run.sightings), self._told(run.statements), run.shown
        return run.job_id, run.state, run.ended_at is None, run.version_id, run.homes, told

    def _told(self, sightings: list[Sighting]) -> frozenset[UUID]:
        """Their order is left out, since parallel work ends in another each day."""
        return frozenset(self._reports[each.report] for each in sightings)

    def _report(self, report: Report) -> UUID:
        columns = tuple(
            ColumnSummary(
                each.output,
                tuple(replace(use, column_map=self._parts[use.column_map]) for use in each.sources),
            )
            for each in report.columns
        )
        if observed := report.observed:
            observed = replace(observed, sql=None, query=observed.query and self._parts[observed.query])
        sql = report.sql and self._parts[report.sql]
        return ids.id_of(replace(report, columns=columns, sql=sql, observed=observed, instance=None))


def _query(text: str) -> UUID:
    query = msgspec.json.decode(text, type=Query)
    return ids.id_of(replace(query, query=without_figures(query.query)))


def _map(text: str) -> UUID:
    return ids.id_of(
        [
            (
                pair.source_column,
                pair.target_column,
                [
                    replace(how, description=without_figures(how.description or ""))
                    for how in pair.transformations
                ],
            )
            for pair in msgspec.json.decode(text, type=Map)
        ]
    )
