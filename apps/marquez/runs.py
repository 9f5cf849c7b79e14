"""Runs, with the dataset versions that they read and wrote."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

import msgspec

from apps.api.database import among, fetch, uuid_array
from apps.catalog.browse import lookup, rows
from apps.catalog.models import Run
from apps.core import ids
from apps.core.vocabulary import Role, State
from apps.formats import values
from apps.formats.openlineage.facets import read_facets
from apps.formats.values import JSON
from apps.marquez import logged, names
from apps.marquez.queries import SHORT_PAGE, Window
from apps.marquez.replies import (
    Facets,
    MarquezRun,
    MarquezRunFacets,
    MarquezRuns,
    MarquezUse,
    MarquezVersionId,
)
from apps.marquez.version_ids import version_of, versions_at

MAX_USES = 50_000
"""Of all the runs in one reply, which share it evenly."""

STATES = {
    State.RUNNING: "RUNNING",
    State.SUCCEEDED: "COMPLETED",
    State.SKIPPED: "COMPLETED",
    State.FAILED: "FAILED",
    State.UPSTREAM_FAILED: "FAILED",
    State.ABORTED: "ABORTED",
    None: "NEW",
}

_COLUMNS = (
    *("id", "job_id", "job__namespace", "job__name", "state", "facets"),
    *("seen_at", "last_at", "started_at", "ended_at", "nominal_at"),
)
_USES = """
    SELECT run, role, dataset_id, head.id, head.namespace, head.name, first_at, use.facets::text, total
    FROM unnest(%s::uuid[]) run, LATERAL (
        SELECT role, dataset_id, first_at, facets, count(*) OVER () AS total FROM catalog_rundataset
        WHERE run_id = run AND role IN ('read', 'write') ORDER BY role DESC, dataset_id LIMIT %s
    ) use
    JOIN catalog_dataset own ON own.id = dataset_id
    JOIN catalog_dataset head ON head.id = coalesce(own.merged_into_id, own.id)
    ORDER BY head.name, head.namespace, head.id
"""


class _Use(NamedTuple):
    run: UUID
    role: str
    reported: UUID
    dataset: UUID
    namespace: str
    name: str
    at: datetime
    stamps: dict[str, str]
    total: int


def run_page(job: UUID, window: Window) -> MarquezRuns:
    found = Run.objects.filter(job_id=job)
    page = list(found.order_by(*rows.LATEST_FIRST).values_list("id", flat=True)[window.upto(SHORT_PAGE)])
    described = described_runs(page, with_facets=page)
    shown = [described[id] for id in page if id in described]
    return MarquezRuns(*window.counts(found.count(), len(shown)), shown)


def run_named(run_id: str) -> MarquezRun:
    id = lookup.run_find(run_id).id
    return described_runs([id], with_facets=[id])[id]


def run_facets(run_id: str, whose: str) -> MarquezRunFacets:
    if whose == "run":
        run = run_named(run_id)
        return MarquezRunFacets(run.id, run.facets, run.omitted_facets)
    id = lookup.run_find(run_id).id
    sent = {key: each for event in logged.by_run([id])[id] for key, each in read_facets(event["job"]).items()}
    return MarquezRunFacets(id, {key: each for key, each in sent.items() if each is not None}, 0)


def described_runs(wanted: Collection[UUID], *, with_facets: Collection[UUID]) -> dict[UUID, MarquezRun]:
    if not wanted:
        return {}
    runs = list(Run.objects.filter(among("id", wanted)).values_list(*_COLUMNS, named=True))
    uses: dict[UUID, list[_Use]] = defaultdict(list)
    for *front, stamps, total in fetch(_USES, [uuid_array(set(wanted)), max(MAX_USES // len(wanted), 2)]):
        uses[front[0]].append(_Use._make([*front, msgspec.json.decode(stamps), total]))
    read = versions_at(
        {(use.dataset, use.at, use.run) for each in uses.values() for use in each if use.role == Role.READ}
    )
    detailed = set(with_facets)
    events = logged.by_digest(
        {
            ids.stamp_event(stamp)
            for run in runs
            if run.id in detailed
            for stamps in (run.facets, *(use.stamps for use in uses[run.id]))
            for stamp in stamps.values()
        }
    )
    return {run.id: _run(run, uses[run.id], read, events) for run in runs}


def _run(run: Any, uses: list[_Use], read: dict[Any, UUID], events: dict[UUID, JSON]) -> MarquezRun:
    facets = {
        key: sent[key]
        for key, stamp in sorted(run.facets.items())
        if key in (sent := values.mapping(events.get(ids.stamp_event(stamp)), "run", "facets"))
    }
    missing = len(run.facets) - len(facets)
    sides: dict[str, dict[UUID, MarquezUse]] = {Role.READ: {}, Role.WRITE: {}}
    for use, own in zip(uses, _use_facets(uses, run.job_id, events), strict=True):
        version = (
            read[use.dataset, use.at, use.run] if use.role == Role.READ else version_of(use.dataset, run.id)
        )
        entry = MarquezUse(MarquezVersionId(use.namespace, use.name, version), {})
        sides[use.role].setdefault(use.dataset, entry).facets.update(own)
        missing += len(use.stamps) - len(own)
    lasted = run.ended_at - run.started_at if run.started_at and run.ended_at else None
    return MarquezRun(
        id=run.id,
        state=STATES[run.state],
        created_at=run.seen_at,
        updated_at=run.last_at or run.seen_at,
        nominal_start_time=run.nominal_at,
        nominal_end_time=values.timestamp(facets, "nominalTime", "nominalEndTime"),
        started_at=run.started_at,
        ended_at=run.ended_at,
        duration_ms=None if lasted is None else lasted // timedelta(milliseconds=1),
        args=_arguments(facets),
        job_version=MarquezVersionId(run.job__namespace, run.job__name, run.job_id),
        input_dataset_versions=list(sides[Role.READ].values()),
        output_dataset_versions=list(sides[Role.WRITE].values()),
        facets=facets,
        omitted_facets=missing,
        omitted_datasets=uses[0].total - len(uses) if uses else 0,
    )


def _use_facets(uses: list[_Use], job: UUID, events: dict[UUID, JSON]) -> list[Facets]:
    sent: dict[tuple[UUID, str, UUID], Facets] = defaultdict(dict)
    for digest in events.keys() & {ids.stamp_event(stamp) for use in uses for stamp in use.stamps.values()}:
        for role, side in ((Role.READ, "inputs"), (Role.WRITE, "outputs")):
            for ref, entry in logged.entries(events[digest], side):
                own = values.mapping(entry, "inputFacets") | values.mapping(entry, "outputFacets")
                for id in names.dataset_ids(ref, job) if own else ():
                    sent[digest, role, id] |= own
    return [
        {
            key: found[key]
            for key, stamp in sorted(use.stamps.items())
            if key in (found := sent[ids.stamp_event(stamp), use.role, use.reported])
        }
        for use in uses
    ]


def _arguments(facets: Facets) -> dict[str, str]:
    """Marquez repeats these two facets here."""
    parent = facets.get("parent") or facets.get("parentRun")
    found = {
        "nominal_start_time": values.text(facets, "nominalTime", "nominalStartTime"),
        "nominal_end_time": values.text(facets, "nominalTime", "nominalEndTime"),
        "run_id": values.text(parent, "run", "runId"),
        "name": values.text(parent, "job", "name"),
        "namespace": values.text(parent, "job", "namespace"),
    }
    return {key: value for key, value in found.items() if value}
