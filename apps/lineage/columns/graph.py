"""The lineage of one column, as edges."""

from uuid import UUID

from apps.core.columns.walk import Place, Reach, Step, order
from apps.core.traversal import Direction
from apps.lineage.browse import drawing
from apps.lineage.browse.replies import EvidenceKind, LineageNode
from apps.lineage.browse.scope import edge_id
from apps.lineage.columns.replies import ColumnEdge, ColumnLineage, RowEdge, TracedColumn
from apps.lineage.columns.tracing import Trace, leading, transformations


def column_lineage(trace: Trace) -> ColumnLineage:
    walk = trace.walk
    steps = sorted(walk.steps.values(), key=lambda step: (order(step.source), order(step.target)))
    placed = _placed(trace)
    return ColumnLineage(
        focus=trace.focus,
        edges=[_edge(trace, step) for step in steps if step.pairs],
        row_edges=[_row_edge(step) for step in steps if not step.pairs],
        nodes=_nodes(trace, placed),
        columns=[
            TracedColumn(place.dataset, field.path, field.type, distance, reach.direct)
            for place, (distance, reach) in sorted(placed.items(), key=lambda each: order(each[0]))
            if place.key is not None and (field := trace.field(place))
        ],
        gaps=trace.gaps(),
        truncated=bool(walk.omitted),
        omitted=len(walk.omitted),
        hidden_indirect=len(walk.hidden_indirect),
        hidden_assumed=len(walk.hidden_assumed),
        hidden_edges=trace.hidden_edges,
    )


def _edge(trace: Trace, step: Step) -> ColumnEdge:
    found, jobs = transformations(step), trace.makers(step)
    first = leading(step, found)
    source, target = step.source.dataset, step.target.dataset
    return ColumnEdge(
        source=trace.ref(step.source),
        target=trace.ref(step.target),
        type="DIRECT" if step.direct else "INDIRECT",
        source_id=source,
        target_id=target,
        edge=edge_id(source, target) if any(use.feed.is_edge for use in step.uses) else None,
        subtype=first.subtype,
        expression=first.description,
        masking=any(each.masking for each in found),
        transformations=found,
        evidence=EvidenceKind.of(step.kind),
        jobs=jobs[: drawing.MAX_EDGE_JOBS],
        job_count=len(jobs),
        closed=not any(use.feed.current for use in step.uses),
    )


def _row_edge(step: Step) -> RowEdge:
    source, target = step.source.dataset, step.target.dataset
    closed = not any(use.feed.current for use in step.uses)
    return RowEdge(source, target, edge_id(source, target), EvidenceKind.of(step.kind), closed)


def _placed(trace: Trace) -> dict[Place, tuple[int, Reach]]:
    """Each place with its signed distance. One on a cycle lies both ways, and takes the better."""
    offers = [
        (place, -reach.distance if way is Direction.UPSTREAM else reach.distance, reach)
        for way, reaches in trace.reaches.items()
        for place, reach in reaches.items()
    ]
    offers.sort(key=lambda offer: (offer[2].direct, -offer[2].distance, offer[1]))
    placed = {place: (distance, reach) for place, distance, reach in offers}
    # An edge may leave a column that holds the one reached, or lies in it. It stands where that one does.
    for way, reaches in trace.reaches.items():
        for place in reaches:
            for step in trace.walk.leaving(place, way):
                placed.setdefault(step.source if way is Direction.DOWNSTREAM else step.target, placed[place])
    return placed


def _nearest(placed: dict[Place, tuple[int, Reach]]) -> dict[UUID, tuple[int, Reach]]:
    ranked = sorted(placed.items(), key=lambda each: (-abs(each[1][0]), each[1][0]))
    return {place.dataset: where for place, where in ranked}


def _nodes(trace: Trace, placed: dict[Place, tuple[int, Reach]]) -> list[LineageNode]:
    walk = trace.walk
    nodes = drawing.dataset_nodes(trace.scope, trace.dataset_ids, None)
    nearest = _nearest(placed)
    certain = {place.dataset for place, (_, reach) in placed.items() if reach.exact}
    loops = {source.dataset for source, target in walk.steps if source.dataset == target.dataset}
    for node in nodes:
        node.distance = nearest[node.id][0]
        node.possible = node.id not in certain
        node.reads_itself = node.id in loops
        node.hidden_upstream, node.hidden_downstream = (
            sum(ends not in walk.steps for ends in walk.beyond.get((node.id, way), ())) for way in Direction
        )
    return nodes
