"""Runs' logs. The catalog notes which event brought each, and the text is read from that event."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from apps.catalog.models import Run
from apps.core import ids, logs
from apps.events import log
from apps.events.models import Event
from apps.executions.replies import RunLog
from apps.formats import decoding, values
from apps.formats.execution_facets import LOG
from apps.formats.expired_logs import former_digest

MAX_ANCESTORS = 10


def run_log(run: Run) -> RunLog:
    """Markers pick lines from the parent's log, which may in turn be picked from its parent's."""
    holder: Run | None = run
    filters: list[list[str]] = []
    while holder and (markers := markers_of(holder.execution)) and len(filters) < MAX_ANCESTORS:
        filters.append(markers)
        holder = Run.objects.filter(id=holder.parent_id).first() if holder.parent_id else None
    if holder is None or (digest := event_of(holder.execution)) is None:
        return RunLog([], [], None)
    facet = log_facets([digest]).get(digest)
    if facet is None:
        return RunLog([], [], holder.id, expired=True)
    lines = lines_of(facet)
    for markers in filters:
        lines = logs.marked(lines, markers)
    lines, omitted = logs.cut(lines)
    return RunLog(
        lines=lines,
        errors=[index for index, line in enumerate(lines) if logs.is_error(line)],
        source=holder.id,
        omitted_lines=omitted + (values.whole_number(facet, "omittedLines") or 0),
        lines_in_children=0 if filters else values.whole_number(facet, "linesInChildren") or 0,
    )


def markers_of(execution: dict[str, Any]) -> list[str]:
    return values.texts(execution["log"][1], "markers") if "log" in execution else []


def event_of(execution: dict[str, Any]) -> UUID | None:
    """The digest of the event that holds the run's own log text."""
    return ids.stamp_event(execution["log"][0]) if "log" in execution and not markers_of(execution) else None


def log_facets(digests: Iterable[UUID]) -> dict[UUID, Any]:
    """Those whose event is kept, and still has its text."""
    found = {
        event.digest: values.mapping(decoding.decode(log.event_json(event)), "run", "facets", LOG)
        for event in Event.objects.filter(digest__in=list(digests))
    }
    return {digest: facet for digest, facet in found.items() if not former_digest(facet)}


def lines_of(facet: Any) -> list[str]:
    return logs.lines_of(values.text(facet, "text") or "")
