"""The impact list: each dataset that a focus reaches, with the best path to it."""

from typing import Any

from apps.api import spreadsheets
from apps.catalog import groups
from apps.catalog.browse import facets, rows
from apps.catalog.models import Dataset
from apps.core.traversal import Direction, best_routes
from apps.lineage.browse import stops
from apps.lineage.browse.focus import Exploration
from apps.lineage.browse.replies import EvidenceKind, Impact, ImpactRow

_HEADER = "namespace name direction distance certainty evidence owners state written_at path"


def impact(found: Exploration) -> Impact:
    start, walk = found.start, found.walk
    reached = Dataset.objects.filter(id__in=walk.nodes).defer("stamps")
    datasets = {dataset.id: dataset for dataset in groups.gathered(reached)}
    states = rows.write_states(datasets.values())
    refs = {id: rows.dataset_ref(dataset) for id, dataset in datasets.items()}
    described = facets.facets_of(datasets.values(), ["ownership"])
    results = []
    for way in found.directions:
        for id, route in best_routes(walk.edges, walk.nodes.intersection(start.seeds[way]), way).items():
            if id == start.focus.id or id not in datasets:
                continue
            path = route.path if way is Direction.DOWNSTREAM else route.path[::-1]
            results.append(
                ImpactRow(
                    dataset=refs[id],
                    direction=way.value,
                    distance=route.length + start.offset,
                    path=[refs[each] for each in path if each in refs],
                    path_omitted=route.length + 1 - len(path),
                    evidence=EvidenceKind.of(route.weakest) if route.weakest else None,
                    possible=not route.exact,
                    owners=facets.owners(described[id]),
                    state=states[id],
                    written_at=datasets[id].written_at,
                )
            )
    results.sort(
        key=lambda row: (row.possible, row.distance, row.dataset.name, row.dataset.id, row.direction)
    )
    return Impact(
        start.focus,
        results,
        bool(walk.omitted),
        len(walk.omitted),
        len(walk.hidden_assumed),
        found.hidden_edges,
    )


def as_csv(reply: Impact) -> str:
    lines = [_HEADER.split(), *map(_cells, reply.results)]
    if reply.truncated:
        # A file travels without its headers, so it has to say for itself that it is not whole.
        lines.append(["", f"Cut short: at least {reply.omitted} more datasets are not listed.", *[""] * 8])
    if reply.hidden_edges:
        lines.append(["", stops.sentence(reply.hidden_edges), *[""] * 8])
    return spreadsheets.as_csv(lines)


def _cells(row: ImpactRow) -> list[Any]:
    path = [each.name for each in row.path]
    if row.path_omitted:
        path.insert(len(path) // 2, f"({row.path_omitted} more)")
    return [
        row.dataset.namespace,
        row.dataset.name,
        row.direction,
        row.distance,
        "possible" if row.possible else "exact",
        row.evidence,
        "; ".join(owner.name for owner in row.owners),
        row.state,
        row.written_at and row.written_at.isoformat(),
        " > ".join(path),
    ]
