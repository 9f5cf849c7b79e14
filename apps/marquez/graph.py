"""Marquez's graph of datasets and jobs. Dataset edges choose the nodes, and the jobs are then put between."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from msgspec.structs import astuple
from rest_framework.exceptions import ValidationError

from apps.api.database import among, fetch, uuid_array
from apps.catalog import hidden
from apps.catalog.models import Job
from apps.core.traversal import Direction, Pair, Walk, distances
from apps.core.vocabulary import Ends, Role
from apps.lineage.browse.scope import Scope
from apps.lineage.columns.reading import MEMBERS
from apps.lineage.models import Evidence
from apps.marquez import datasets, jobs, node_ids
from apps.marquez.node_ids import Node
from apps.marquez.replies import MarquezDatasetEdge, MarquezEdge, MarquezGraph, MarquezNode

MAX_DATASETS = 2000
MAX_JOBS = 2000

_USERS = {Direction.UPSTREAM: Role.WRITE, Direction.DOWNSTREAM: Role.READ}
"""What the next job in a direction does to a dataset."""


def graph(text: str, depth: int) -> MarquezGraph:
    node = next(node_ids.find(text))
    if node.field is not None:
        raise ValidationError({"nodeId": "This is a field. Ask /api/v1/column-lineage for it."})
    walk, links, inner = _walk(node, depth)
    links |= _through_jobs(walk)

    makers = {id for link in links for id in link} - walk.nodes
    users = {way: _users(inner[way], _USERS[way]) for way in Direction}
    others = set().union(*users.values()) - makers - {node.id}
    others -= set(hidden.load().among(Job, others))
    ranked = list(dict.fromkeys([*([node.id] if node.is_job else []), *sorted(makers), *sorted(others)]))
    uses = jobs.current_uses(ranked[:MAX_JOBS])
    # A job with no input, or no output, is on no dataset edge.
    for job, own in uses.items():
        links |= {(job, id) for id in inner[Direction.UPSTREAM] & own[Role.WRITE].keys()}
        links |= {(id, job) for id in inner[Direction.DOWNSTREAM] & own[Role.READ].keys()}
    shown = uses.keys() & {node.id, *(id for link in links for id in link)}
    return _drawn(node, walk, {id: uses[id] for id in shown}, links, len(ranked) - len(uses))


def _walk(node: Node, depth: int) -> tuple[Walk, set[Pair], dict[Direction, set[UUID]]]:
    """The walk, the links of a job that was asked for, and each way the datasets short of the last level.

    Marquez counts jobs, from the one asked for or from one that writes the dataset, or else reads it.
    """
    scope = Scope()
    walk, links = scope.walk(MAX_DATASETS), set()
    if node.is_job:
        own = jobs.current_uses([node.id])[node.id]
        seeds = {Direction.UPSTREAM: set(own[Role.READ]), Direction.DOWNSTREAM: set(own[Role.WRITE])}
        depths = dict.fromkeys(Direction, depth)
        links = {(id, node.id) for id in own[Role.READ]} | {(node.id, id) for id in own[Role.WRITE]}
    else:
        seeds = {way: {node.id} for way in Direction}
        depths = {
            Direction.UPSTREAM: depth + 1,
            Direction.DOWNSTREAM: depth + (not _users([node.id], Role.WRITE)),
        }
    walk.spread(seeds, depths)
    inner = {
        way: {
            id
            for id, length in distances(walk.edges, seeds[way] & walk.nodes, way).items()
            if length < depths[way]
        }
        for way in Direction
    }
    if node.is_job:
        walk.edges |= scope.between(*(seeds[way] & walk.nodes for way in Direction))
    return walk, {link for link in links if walk.nodes.intersection(link)}, inner


def _through_jobs(walk: Walk) -> set[Pair]:
    """Each edge as two links, by way of each job that makes it. One that no job makes stays whole."""
    targets = {target for _, target in walk.edges}
    evidence = Evidence.objects.filter(among("target_id", targets), ends=Ends.DATASETS, closed_at=None)
    makers = defaultdict(set)
    for source, target, job in evidence.filter(job__isnull=False).values_list(
        "source_id", "target_id", "job_id"
    ):
        makers[source, target].add(job)
    links = {pair for pair in walk.edges if pair not in makers}
    for source, target in walk.edges:
        links.update(link for job in makers[source, target] for link in ((source, job), (job, target)))
    return links


def _users(ids: Collection[UUID], role: Role) -> set[UUID]:
    """The jobs that have ever read, or written, any of these datasets."""
    sql = f"""
        SELECT DISTINCT job_id FROM ({MEMBERS}) member
        JOIN catalog_jobdataset ON dataset_id = member.id AND role = %(role)s AND NOT replaced
    """
    return {job for (job,) in fetch(sql, {"ids": uuid_array(ids), "role": role.value})}


def _drawn(asked: Node, walk: Walk, uses: dict[UUID, jobs.Uses], links: set[Pair], cut: int) -> MarquezGraph:
    rows = datasets.dataset_rows(walk.nodes)
    marks = {each.id: node_ids.local_mark(each) for each in rows}
    nodes = {
        id: MarquezNode(node_ids.node_id("dataset", *astuple(data.id)) + marks[id], "DATASET", data, [], [])
        for id, data in datasets.described_datasets(rows, with_lineage=False).items()
    } | {
        id: MarquezNode(node_ids.node_id("job", *astuple(data.id)), "JOB", data, [], [])
        for id, data in jobs.described_jobs(jobs.job_rows(uses), uses).items()
    }
    if first := nodes.get(asked.id):
        # A script finds its starting point by the id that it sent, whichever of the names that holds.
        first.id = node_ids.node_id(first.type.lower(), *astuple(asked.asked)) + marks.get(asked.id, "")

    def in_order(pairs: Collection[Pair]) -> list[Pair]:
        drawn = (pair for pair in pairs if pair[0] in nodes and pair[1] in nodes)
        return sorted(drawn, key=lambda pair: (nodes[pair[0]].id, nodes[pair[1]].id))

    for origin, destination in in_order(links):
        edge = MarquezEdge(nodes[origin].id, nodes[destination].id)
        nodes[origin].out_edges.append(edge)
        nodes[destination].in_edges.append(edge)
    true_edges = [
        MarquezDatasetEdge(nodes[source].id, nodes[target].id, walk.edges[source, target].label)
        for source, target in in_order(walk.edges)
    ]
    return MarquezGraph(sorted(nodes.values(), key=lambda node: node.id), true_edges, len(walk.omitted) + cut)
