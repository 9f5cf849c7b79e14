"""A column's trace as a list: what breaks if it is dropped, or where its values come from."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from apps.api import spreadsheets
from apps.catalog import groups
from apps.catalog.browse import facets
from apps.catalog.browse.replies import Owner
from apps.catalog.models import Dataset, Job
from apps.core.columns.walk import Place, Reach, order
from apps.core.traversal import PATH_ENDS, Direction
from apps.lineage.browse import stops
from apps.lineage.browse.drawing import MAX_EDGE_JOBS
from apps.lineage.browse.replies import EvidenceKind
from apps.lineage.columns.replies import (
    AffectedDataset,
    AffectedJob,
    ColumnImpact,
    ColumnImpactRow,
    ColumnRef,
)
from apps.lineage.columns.tracing import Trace, leading, transformations

_HEADER = (
    "namespace name column direction type distance certainty subtype expression masking jobs owners path"
)


def column_impact(trace: Trace) -> ColumnImpact:
    [(way, reaches)] = trace.reaches.items()
    walk = trace.walk
    subjects: list[Dataset | Job] = [
        *groups.gathered(Dataset.objects.filter(id__in=trace.dataset_ids).only("facets")),
        *Job.objects.filter(id__in=trace.jobs).only("facets"),
    ]
    owners = {id: facets.owners(each) for id, each in facets.facets_of(subjects, ["ownership"]).items()}
    results = []
    for place in sorted(reaches.keys() - {walk.start}, key=order):
        reach = reaches[place]
        assert reach.step
        found = transformations(reach.step)
        first = leading(reach.step, found)
        path = [trace.ref(each) for each in reach.path]
        results.append(
            ColumnImpactRow(
                dataset=trace.datasets[place.dataset],
                column=trace.column(place),
                type="DIRECT" if reach.direct else "INDIRECT",
                distance=reach.distance,
                path=path if way is Direction.DOWNSTREAM else path[::-1],
                path_omitted=reach.distance + 1 - len(path),
                subtype=first.subtype,
                expression=first.description,
                masking=any(each.masking for each in found),
                evidence=EvidenceKind.of(reach.step.kind),
                possible=not reach.exact,
                origin=place in walk.origins,
                jobs=trace.makers(reach.step)[:MAX_EDGE_JOBS],
                owners=owners.get(place.dataset, []),
            )
        )
    results.sort(key=lambda row: (row.type, row.possible, row.distance, row.dataset.name))
    datasets, jobs = _datasets(results), _jobs(trace, way, reaches, owners)
    listed = [*(row.job.id for row in jobs), *(row.dataset.id for row in datasets)]
    everyone = {each.name: each for id in listed for each in owners.get(id, [])}
    return ColumnImpact(
        focus=trace.focus,
        direction=way.value,
        results=results,
        datasets=datasets,
        jobs=jobs,
        owners=[everyone[name] for name in sorted(everyone)],
        gaps=trace.gaps(),
        truncated=bool(walk.omitted),
        omitted=len(walk.omitted),
        hidden_indirect=len(walk.hidden_indirect),
        hidden_assumed=len(walk.hidden_assumed),
        hidden_edges=trace.hidden_edges,
    )


def _datasets(results: Iterable[ColumnImpactRow]) -> list[AffectedDataset]:
    grouped: dict[UUID, list[ColumnImpactRow]] = defaultdict(list)
    for row in results:
        grouped[row.dataset.id].append(row)
    return [
        AffectedDataset(
            dataset=found[0].dataset,
            distance=min(row.distance for row in found),
            direct=sum(row.type == "DIRECT" for row in found),
            indirect=sum(row.type == "INDIRECT" and row.column is not None for row in found),
            rows=any(row.column is None for row in found),
            owners=found[0].owners,
        )
        for found in grouped.values()
    ]


def _jobs(
    trace: Trace, way: Direction, reaches: dict[Place, Reach], owners: dict[UUID, list[Owner]]
) -> list[AffectedJob]:
    """Those of every edge, since a job off the best path to a column uses it all the same."""
    distances: dict[UUID, int] = {}
    direct = set()
    for place, reach in reaches.items():
        for step in trace.walk.leaving(place, way):
            for use in step.uses:
                if (job := use.feed.job) in trace.jobs:
                    distances[job] = min(distances.get(job, reach.distance + 1), reach.distance + 1)
                    if reach.direct and use.direct:
                        direct.add(job)
    found = [
        AffectedJob(trace.jobs[id], distance, "DIRECT" if id in direct else "INDIRECT", owners.get(id, []))
        for id, distance in distances.items()
    ]
    return sorted(found, key=lambda row: (row.distance, row.type, row.job.name, row.job.id))


def as_csv(reply: ColumnImpact) -> str:
    header = _HEADER.split()
    lines = [header, *(_cells(row, reply.direction) for row in reply.results)]
    # A file travels without the rest of the reply, so it has to say for itself where it is not whole.
    notes = [
        f"No column lineage for {gap.beyond_count} of the edges {gap.direction} of {gap.dataset.name}."
        for gap in reply.gaps
    ]
    if reply.truncated:
        notes.append(f"Cut short: at least {reply.omitted} more edges were not followed.")
    if reply.hidden_edges:
        notes.append(stops.sentence(reply.hidden_edges))
    lines += (["", note, *[""] * (len(header) - 2)] for note in notes)
    return spreadsheets.as_csv(lines)


def _cells(row: ColumnImpactRow, direction: str) -> list[Any]:
    path = [_named(each) for each in row.path]
    if row.path_omitted:
        path.insert(PATH_ENDS, f"({row.path_omitted} more)")
    return [
        row.dataset.namespace,
        row.dataset.name,
        row.column,
        direction,
        row.type,
        row.distance,
        "possible" if row.possible else "exact",
        row.subtype,
        row.expression,
        "true" if row.masking else "false",
        "; ".join(job.name for job in row.jobs),
        "; ".join(owner.name for owner in row.owners),
        " > ".join(path),
    ]


def _named(ref: ColumnRef) -> str:
    return ref.name if ref.column is None else f"{ref.name}.{ref.column}"
