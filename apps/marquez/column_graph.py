"""Column lineage as Marquez's graph of fields."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from uuid import UUID

from msgspec.structs import astuple
from rest_framework.exceptions import NotFound

from apps.core.columns.walk import Ends, Place, order
from apps.core.ids import DUSK
from apps.core.traversal import Direction
from apps.core.vocabulary import Role
from apps.lineage.browse.scope import Scope
from apps.lineage.columns import listing
from apps.lineage.columns.reading import ColumnReader
from apps.marquez import jobs, node_ids, versions
from apps.marquez.column_links import ColumnLinks
from apps.marquez.node_ids import Node
from apps.marquez.replies import (
    MarquezColumn,
    MarquezColumnGraph,
    MarquezColumnInput,
    MarquezColumnNode,
    MarquezEdge,
)
from apps.marquez.version_ids import versions_of

MAX_LINKS = 10_000

_Columns = Mapping[UUID, Collection[str] | None]


def column_graph(text: str, depth: int, with_downstream: bool) -> MarquezColumnGraph:
    node, at, reader, start = _start(text)
    links = ColumnLinks(reader)
    ways = list(Direction) if with_downstream else [Direction.UPSTREAM]
    omitted = _spread(links, dict.fromkeys(ways, start), max(depth, 1))
    return MarquezColumnGraph(_nodes(links, node, at), omitted)


def _start(text: str) -> tuple[Node, datetime | None, ColumnReader, _Columns]:
    for node in node_ids.find(text):
        if node.is_job:
            jobs.check_version(node.id, node.version or node.id)
            outputs = jobs.current_uses([node.id])[node.id][Role.WRITE]
            return node, None, ColumnReader(Scope()), dict.fromkeys(outputs)
        at = versions.finished_at(node.id, node.version) if node.version else None
        reader = ColumnReader(Scope(at))
        if node.field is None:
            return node, at, reader, {node.id: None}
        spelling = reader.spellings([node.id])[node.id]
        key = spelling.key(node.field)
        if (
            key in spelling.fields
            or key in listing.ever_named([node.id], {node.id: spelling})[node.id]
            or any(ColumnLinks(reader).offered(way, {node.id: [key]}) for way in Direction)
        ):
            return node, at, reader, {node.id: [key]}
    raise NotFound(f"The dataset has no field for the node id “{text}”.")


def _spread(links: ColumnLinks, frontier: Mapping[Direction, _Columns], depth: int) -> int:
    """Takes links level by level without turning round, and returns how many did not fit."""
    seen: set[tuple[Direction, Place]] = set()
    omitted: set[Ends] = set()
    for _ in range(depth):
        reached: dict[Direction, dict[UUID, set[str]]] = defaultdict(lambda: defaultdict(set))
        for way, columns in frontier.items():
            offered = links.offered(way, columns)
            for link in sorted(offered, key=lambda link: (order(link[0]), order(link[1]))):
                if link not in links.taken and len(links.taken) >= MAX_LINKS:
                    omitted.add(link)
                    continue
                links.take(link, offered[link])
                far = link[way is Direction.DOWNSTREAM]
                if (way, far) not in seen:
                    seen.add((way, far))
                    reached[way][far.dataset].add(far.key or "")
        if not (frontier := reached):
            break
    return len(omitted)


def _nodes(links: ColumnLinks, asked: Node, at: datetime | None) -> list[MarquezColumnNode]:
    inputs = links.inputs()
    current = versions_of(links.datasets, at or DUSK)
    if asked.version and not asked.is_job:
        current[asked.id] = asked.version
    outputs = defaultdict(list)
    for target, sources in inputs.items():
        for source, _ in sources:
            outputs[source].append(target)

    def name(place: Place) -> str:
        dataset = links.datasets[place.dataset]
        ref = astuple(asked.asked) if dataset.id == asked.id else (dataset.namespace, dataset.name)
        end = node_ids.local_mark(dataset) or (f"#{current[dataset.id]}" if asked.version else "")
        return node_ids.node_id("datasetField", *ref, links.field(place).path) + end

    names = {place: name(place) for place in {*inputs, *outputs}}

    def edges(place: Place, others: Iterable[Place]) -> list[MarquezEdge]:
        # In this graph Marquez makes the node itself the origin, of its in-edges too.
        return [MarquezEdge(names[place], other) for other in sorted(names[each] for each in others)]

    nodes = []
    for place in sorted(names, key=names.__getitem__):
        dataset, field, sources = links.datasets[place.dataset], links.field(place), inputs.get(place, [])
        fields = [MarquezColumnInput(*astuple(each), current[source.dataset]) for source, each in sources]  # type: ignore[call-arg]
        data = MarquezColumn(
            namespace=dataset.namespace,
            dataset=dataset.name,
            field=field.path,
            transformation_description=fields[0].transformation_description if fields else None,
            transformation_type=fields[0].transformation_type if fields else None,
            dataset_version=current[dataset.id],
            field_type=field.type,
            input_fields=fields,
        )
        incoming = edges(place, (source for source, _ in sources))
        nodes.append(
            MarquezColumnNode(names[place], "DATASET_FIELD", data, incoming, edges(place, outputs[place]))
        )
    return nodes
