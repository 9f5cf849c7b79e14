"""The lineage around one dataset, job, node or run."""

from collections.abc import Collection
from typing import Literal
from uuid import UUID

from apps.catalog.browse import rows
from apps.catalog.groups import standing_ids
from apps.core import ids
from apps.core.traversal import Direction, distances, only_exact
from apps.core.vocabulary import Kind, State
from apps.lineage.browse import drawing, links
from apps.lineage.browse.focus import Exploration, Paths
from apps.lineage.browse.replies import Carried, Lineage, LineageLink, LineageNode

_SIGN = {Direction.UPSTREAM: -1, Direction.DOWNSTREAM: 1}
MAX_DECLARED_LINKS = 200


def lineage(found: Exploration, expand_up: Collection[UUID], expand_down: Collection[UUID]) -> Lineage:
    scope, start, walk = found.scope, found.start, found.walk
    work_nodes: list[LineageNode] = []
    work_links: list[LineageLink] = []
    if start.focus.kind != "dataset":
        inputs, outputs = (walk.nodes.intersection(start.seeds[way]) for way in Direction)
        # Its own edges say which of its inputs feed which of its outputs.
        for pair, kind in scope.between(inputs, outputs).items():
            walk.take(pair, kind, Direction.DOWNSTREAM)
        work_nodes, work_links = _work(found)
    walk.expand(
        {Direction.UPSTREAM: standing_ids(expand_up), Direction.DOWNSTREAM: standing_ids(expand_down)}
    )
    nodes = drawing.dataset_nodes(scope, walk.nodes, walk.edges)
    _place(nodes, found, work_links)
    return Lineage(
        focus=start.focus,
        nodes=work_nodes + nodes,
        edges=drawing.lines(scope, walk.edges),
        links=work_links,
        carried=_paths(start.carried),
        feeds=_paths(start.feeds),
        truncated=bool(walk.omitted),
        omitted=len(walk.omitted),
        hidden_assumed=len(walk.hidden_assumed),
        hidden_edges=found.hidden_edges,
    )


def _work(found: Exploration) -> tuple[list[LineageNode], list[LineageLink]]:
    """The card of the job or node in focus and of the jobs declared beside it, and their links."""
    start, walk, focus = found.start, found.walk, found.start.focus
    kind: Literal["job", "node"] = "node" if focus.kind == "node" else "job"
    card = _card(focus.id, kind, focus.namespace, focus.name, start.state, 0)
    joined: dict[tuple[UUID, UUID], LineageLink] = {}
    for way, datasets in start.seeds.items():
        shown = walk.nodes.intersection(datasets) if way in found.directions else set()
        for id in shown:
            if way is Direction.UPSTREAM:
                link = LineageLink(id, focus.id, "read" if id in start.inputs else "carried", None)
            else:
                link = LineageLink(focus.id, id, "write" if id in start.outputs else "carried", None)
            joined[link.source, link.target] = link
        _hide(card, way, len(datasets) - len(shown))

    declared = links.declared(found.scope, focus.job.id) if focus.job and focus.kind != "run" else []
    neighbours: dict[UUID, Direction] = {}
    for place, each in enumerate(declared):
        ends = (each.other, focus.id) if each.direction is Direction.UPSTREAM else (focus.id, each.other)
        if ends in joined:
            joined[ends].edge = each.edge
        elif (
            each.direction in found.directions
            and place < MAX_DECLARED_LINKS
            and (each.is_job or walk.admit(each.other))
        ):
            joined[ends] = LineageLink(*ends, "declared", each.edge)
            if each.is_job and each.other != focus.id:
                neighbours[each.other] = each.direction
        elif each.other not in start.seeds[each.direction]:
            _hide(card, each.direction, 1)
    others = [
        _card(id, "job", job.namespace, job.name, state, _SIGN[neighbours[id]])
        for id, (job, state) in sorted(drawing.jobs_with_state(neighbours).items())
    ]
    return [card, *others], [joined[ends] for ends in sorted(joined)]


def _hide(card: LineageNode, direction: Direction, count: int) -> None:
    if direction is Direction.UPSTREAM:
        card.hidden_upstream += count
    else:
        card.hidden_downstream += count


def _card(
    id: UUID, kind: Literal["job", "node"], namespace: str, name: str, state: State | None, distance: int
) -> LineageNode:
    return LineageNode(
        id=id,
        kind=kind,
        namespace=namespace,
        name=name,
        namespace_id=ids.namespace_id("job", namespace),
        platform=None,
        state=state,
        written_at=None,
        dropped=False,
        distance=distance,
        hidden_upstream=0,
        hidden_downstream=0,
        possible=False,
        reads_itself=False,
    )


def _place(nodes: list[LineageNode], found: Exploration, work_links: list[LineageLink]) -> None:
    """Sets distances. A dataset on a cycle lies both ways, and takes the nearer that was asked for."""
    start, edges = found.start, found.walk.edges
    offers: dict[UUID, list[tuple[bool, int, int]]] = {node.id: [] for node in nodes}
    certain: set[UUID] = set()
    exact = only_exact(edges) if Kind.ASSUMED in edges.values() else None
    for way in Direction:
        ends = [(link.source, link.target)[:: _SIGN[way]] for link in work_links]
        seeds = {far for near, far in ends if near == start.focus.id} if start.offset else start.seeds[way]
        reached = distances(edges, seeds, way)
        for id, length in reached.items():
            offers.get(id, []).append((way not in found.directions, length + start.offset, -_SIGN[way]))
        certain.update(reached if exact is None else distances(exact, seeds, way))
    for node in nodes:
        if offers[node.id]:
            _, length, side = min(offers[node.id])
            node.distance, node.possible = -side * length, node.id not in certain


def _paths(paths: Paths) -> list[Carried]:
    return [Carried(ref, list(paths[ref.id])) for ref in rows.by_name(rows.dataset_refs(paths), paths)]
