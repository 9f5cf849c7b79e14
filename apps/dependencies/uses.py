"""What each task reads and writes at present."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

import msgspec
from django.conf import settings

from apps.api.database import fetch, uuid_array
from apps.catalog import store
from apps.catalog.browse import hierarchy
from apps.catalog.models import Job, PipelineVersion
from apps.core.documents import Graph, Node
from apps.core.ids import DAWN
from apps.core.vocabulary import Closure, Ends, Role
from apps.dependencies.tasks import Roster, Task
from apps.lineage.models import ALL_EVIDENCE

Uses = dict[Role, dict[UUID, datetime]]
"""By role and standing dataset: since when."""

_NAMINGS = """
    SELECT use.job_id, use.role, use.dataset_id, coalesce(dataset.merged_into_id, dataset.id),
           use.first_at, use.last_at,
           (SELECT min(at) FROM catalog_definition
            WHERE owner_id = use.job_id AND at > use.last_at
              AND EXISTS (SELECT FROM catalog_definition WHERE owner_id = use.job_id AND at = use.last_at))
    FROM catalog_jobdataset use JOIN catalog_dataset dataset ON dataset.id = use.dataset_id
    WHERE use.job_id = ANY(%s::uuid[]) AND use.role <> 'drop'
      AND NOT use.replaced AND NOT dataset.is_transient
"""
# That another job dropped a table says nothing of what this one goes on doing.
_ENDINGS = f"""
    SELECT owner_id, role, dataset, bool_or(closed_at IS NULL), max(closed_at)
    FROM {ALL_EVIDENCE} evidence,
         LATERAL (VALUES ('read', source_id), ('write', target_id)) ends (role, dataset)
    WHERE owner_id = ANY(%s::uuid[]) AND evidence.ends = '{Ends.DATASETS}'
      AND closure IS DISTINCT FROM '{Closure.DROPPED}'
    GROUP BY 1, 2, 3
"""


class _Naming(NamedTuple):
    role: str
    reported: UUID
    dataset: UUID
    first_at: datetime
    last_at: datetime
    redefined_at: datetime | None
    """If a definition was the last to name it: when the next one came."""


class _Ending(NamedTuple):
    is_open: bool
    closed_at: datetime | None


_Endings = dict[tuple[str, UUID], _Ending]
_Nodes = dict[tuple[UUID, str], Node]
"""By pipeline and name."""


def uses_of(roster: Roster, tasks: Collection[Task]) -> dict[Task, Uses]:
    """A pipeline's tasks come with it, and it has only what none of them has."""
    within = {task: roster.tasks_in(task.id) for task in tasks}
    members = _members(roster, {*tasks, *(each for inner in within.values() for each in inner)})
    earlier = _earlier_nodes(roster, members)
    listing = {task: _listed(roster, task, earlier) for task in members}
    jobs = {job for each in members.values() for job in each}
    homes = {pipeline for each in listing.values() for pipeline, _, _ in each}

    namings: dict[UUID, list[_Naming]] = defaultdict(list)
    for job, *row in fetch(_NAMINGS, [uuid_array(jobs | homes)]):
        namings[job].append(_Naming(*row))
    endings: dict[UUID, _Endings] = defaultdict(dict)
    for job, role, dataset, *row in fetch(_ENDINGS, [uuid_array(jobs & namings.keys())]):
        endings[job][role, dataset] = _Ending(*row)
    by_graph = {(home, each.role, each.reported): each for home in homes for each in namings[home]}

    found = {}
    for task, own in members.items():
        present = _present([each for job in own for each in namings[job]], [endings[job] for job in own])
        present += [by_graph[key] for key in listing[task] if key in by_graph]
        found[task] = _earliest(present)
    for pipeline, inner in within.items():
        for task in inner:
            for role, datasets in found[task].items() if task != pipeline else ():
                for dataset in datasets:
                    found[pipeline][role].pop(dataset, None)
    return found


def _members(roster: Roster, tasks: Collection[Task]) -> dict[Task, set[UUID]]:
    """The jobs that do each task's work. One that is disabled, or compiled into others, does none."""
    own = {job for task in tasks for job in task.job_ids}
    graphs = [roster.graphs[task.id].graph for task in tasks if task.id in roster.graphs]
    own |= {
        job for graph in graphs if graph.carries_data for node in graph.nodes for job in graph.jobs_of(node)
    }
    jobs = own | {each.id for each in hierarchy.descendants(Job, own, "NOT is_pipeline")}
    roster.load(jobs)
    members: dict[Task, set[UUID]] = {task: set() for task in tasks}
    for job in jobs & roster.jobs.keys():
        if (task := roster.task_of(job)) and task in members:
            nodes = [seat.node for seat in roster.seats(task.id)]
            if not nodes or any(node.enabled and not node.inlined for node in nodes):
                members[task].add(job)
    return members


def _earlier_nodes(roster: Roster, tasks: Iterable[Task]) -> _Nodes:
    """A graph that lists no datasets removes none, so its nodes keep those of the last that did."""
    bare = {
        pipeline
        for pipeline in {seat.pipeline for task in tasks for seat in roster.seats(task.id)}
        if not roster.graphs[pipeline].graph.makes_edges
    }
    versions = PipelineVersion.objects.filter(pipeline_id__in=bare, makes_edges=True)
    newest = versions.order_by("pipeline_id", "-last_stamp").distinct("pipeline_id")
    pipelines = dict(newest.values_list("id", "pipeline_id"))
    if not pipelines:
        return {}
    return {
        (pipelines[id], node.name): node
        for id, body in store.documents(list(pipelines)).items()
        for node in msgspec.json.decode(body, type=Graph).nodes
    }


def _listed(roster: Roster, task: Task, earlier: _Nodes) -> list[tuple[UUID, str, UUID]]:
    """The pipeline, role and dataset of each entry that a control graph lists for it."""
    return [
        (seat.pipeline, role, dataset)
        for seat in roster.seats(task.id)
        if seat.node.enabled and not seat.graph.carries_data
        for node in [earlier.get((seat.pipeline, seat.node.name), seat.node)]
        for role, datasets in ((Role.READ, node.inputs), (Role.WRITE, node.outputs))
        for dataset in datasets
    ]


def _present(namings: list[_Naming], endings: list[_Endings]) -> list[_Naming]:
    """A use lasts as long as its edges. One with no edge ends when it is redefined or goes stale."""
    latest = max((each.last_at for each in namings), default=DAWN)
    stale_after = timedelta(days=settings.HEADWATER_STALE_OUTPUT_DAYS)

    def lasts(naming: _Naming) -> bool:
        edges = [each[key] for each in endings if (key := (naming.role, naming.dataset)) in each]
        if any(edge.is_open for edge in edges):
            return True
        if any(edge.closed_at and naming.last_at < edge.closed_at for edge in edges):
            return False
        # A definition that names no dataset removes none.
        is_redefined = naming.redefined_at is not None and naming.redefined_at <= latest
        return not is_redefined and latest - naming.last_at < stale_after

    return list(filter(lasts, namings))


def _earliest(namings: Iterable[_Naming]) -> Uses:
    uses: Uses = {Role.READ: {}, Role.WRITE: {}}
    for each in sorted(namings, key=lambda naming: naming.first_at):
        uses[Role(each.role)].setdefault(each.dataset, each.first_at)
    return uses
