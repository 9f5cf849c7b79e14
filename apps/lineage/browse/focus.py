"""Where a walk starts: at a dataset, or at the datasets of a job, a pipeline's node or a run."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import Count

from apps.catalog import groups, hidden
from apps.catalog.browse import hierarchy, lookup, pipelines, rows
from apps.catalog.models import Dataset, Job, JobDataset, Run, RunDataset
from apps.core import ids, propagation
from apps.core.traversal import Direction, Seeds, Walk
from apps.core.vocabulary import Ends, Role, State
from apps.lineage.browse import stops
from apps.lineage.browse.replies import Focus
from apps.lineage.browse.scope import Scope
from apps.lineage.models import Evidence

Paths = dict[UUID, tuple[str, ...]]


@dataclass
class Start:
    focus: Focus
    state: State | None = None
    inputs: set[UUID] = field(default_factory=set)
    outputs: set[UUID] = field(default_factory=set)
    carried: Paths = field(default_factory=dict)
    """For a node of a data graph: the datasets whose rows reach it."""
    feeds: Paths = field(default_factory=dict)
    """And the datasets that its rows are written to."""
    owners: Collection[UUID] = ()
    """For a job: itself and the jobs below it."""

    @property
    def seeds(self) -> Seeds:
        if self.focus.kind == "dataset":
            return {direction: {self.focus.id} for direction in Direction}
        return {
            Direction.UPSTREAM: self.inputs | self.carried.keys(),
            Direction.DOWNSTREAM: self.outputs | self.feeds.keys(),
        }

    @property
    def offset(self) -> int:
        """The seeds' distance from the focus."""
        return 0 if self.focus.kind == "dataset" else 1


@dataclass
class Exploration:
    scope: Scope
    start: Start
    walk: Walk
    directions: list[Direction]
    """Those that were asked for."""

    @property
    def hidden_edges(self) -> int:
        return stops.hidden_edges(self.scope, self.walk.stepped, self.start.owners)


def explore(
    *,
    direction: str,
    limit: int,
    depth: int | None = None,
    up: int | None = None,
    down: int | None = None,
    **query: Any,
) -> Exploration:
    """Takes a `FocusQuery`."""
    scope = Scope(query.pop("at"), query.pop("since"), query.pop("exact"))
    start = _start(scope, **query)
    _leave_out_hidden(start, scope.veil)
    asked = {
        Direction.UPSTREAM: depth if up is None else up,
        Direction.DOWNSTREAM: depth if down is None else down,
    }
    depths = {
        way: None if levels is None else levels - start.offset
        for way, levels in asked.items()
        if direction in (way, "both") and levels != 0
    }
    walk = scope.walk(limit)
    if start.focus.kind == "dataset":
        walk.admit(start.focus.id)
    walk.spread({way: start.seeds[way] for way in depths}, depths)
    return Exploration(scope, start, walk, list(depths))


def _leave_out_hidden(start: Start, veil: hidden.Veil) -> None:
    focus = start.focus
    jobs = [each.id for each in (focus.job, focus.pipeline) if each]
    focus.hidden = bool(veil.among(Job, jobs) if jobs else veil.among(Dataset, [focus.id]))
    apart = veil.among(Dataset, {*start.inputs, *start.outputs, *start.carried, *start.feeds})
    start.inputs, start.outputs = start.inputs - apart, start.outputs - apart
    for paths in (start.carried, start.feeds):
        for id in apart & paths.keys():
            del paths[id]


def _start(
    scope: Scope, job: UUID | None, pipeline: UUID | None, node: str | None, run: str | None, **which: Any
) -> Start:
    if job:
        return _job_start(scope, lookup.job_find(job))
    if pipeline and node:
        return _node_start(scope, lookup.job_find(pipeline), node)
    if run:
        return _run_start(lookup.run_find(run))
    dataset = lookup.dataset_find(**which)
    return Start(Focus(dataset.id, "dataset", dataset.namespace, dataset.name, None, None))


def _job_start(scope: Scope, job: Job) -> Start:
    """What it and the jobs below it have named, except datasets whose edges from them have all closed."""
    family = hierarchy.family(Job, job.id)
    apart = scope.veil.among(Job, family)
    shown = family if job.id in apart else [id for id in family if id not in apart]
    uses = JobDataset.objects.filter(job_id__in=shown, replaced=False)
    if scope.at:
        uses = uses.filter(first_at__lte=scope.at)
    named: dict[str, set[UUID]] = defaultdict(set)
    for dataset, role in uses.values_list(groups.head("dataset"), "role"):
        named[role].add(dataset)
    evidence = Evidence.objects.filter(owner_id__in=family, ends=Ends.DATASETS)
    for role, end in ((Role.READ, "source_id"), (Role.WRITE, "target_id")):
        for dataset, applying in evidence.values_list(end).annotate(
            applying=Count("id", filter=scope.period)
        ):
            if applying:
                named[role].add(dataset)
            else:
                named[role].discard(dataset)
    latest = rows.latest_runs([job.id]).get(job.id)
    focus = Focus(job.id, "job", job.namespace, job.name, rows.job_ref(job), None)
    return Start(focus, latest.state if latest else None, named[Role.READ], named[Role.WRITE], owners=family)


def _node_start(scope: Scope, pipeline: Job, name: str) -> Start:
    graph, work = pipelines.graph_around(pipeline, name, scope.at)
    own = work[name]
    id = ids.id_of("node", pipeline.id, name)
    focus = Focus(id, "node", pipeline.namespace, name, own.job, rows.job_ref(pipeline))
    start = Start(focus, own.state, own.inputs, own.outputs)
    if graph.carries_data:
        start.carried = propagation.carried(graph, {node: each.inputs for node, each in work.items()})[name]
        trail = propagation.flow(propagation.hops(graph), [name])
        # The trail is in order of distance, so the nearest writer of a dataset gives its path.
        start.feeds = dict.fromkeys(own.outputs, (name,))
        for writer in trail:
            for dataset in work[writer].outputs - start.feeds.keys():
                start.feeds[dataset] = propagation.path(trail, [name], writer)
    return start


def _run_start(run: Run) -> Start:
    job = lookup.job_find(run.job_id)
    named = run_datasets([run.id])
    focus = Focus(job.id, "run", job.namespace, job.name, rows.job_ref(job), None, run.id)
    return Start(focus, rows.state_of(run.state), named[run.id, Role.READ], named[run.id, Role.WRITE])


def run_datasets(runs: Collection[UUID]) -> dict[tuple[UUID, str], set[UUID]]:
    """By run and role: what it and its descendants named.

    A run that failed before it named its outputs still leaves them unwritten, so its job's stand in.
    """
    tops: dict[UUID, set[UUID]] = defaultdict(set, {run: {run} for run in runs})
    for each in hierarchy.descendants(Run, runs):
        tops[each.id].add(each.top)
    named: dict[tuple[UUID, str], set[UUID]] = defaultdict(set)
    writers = set()
    uses = RunDataset.objects.filter(run_id__in=list(tops))
    for run, dataset, role in uses.values_list("run_id", groups.head("dataset"), "role"):
        if role == Role.WRITE:
            writers.add(run)
        for top in tops[run]:
            named[top, role].add(dataset)
    failed = Run.objects.filter(id__in=tops.keys() - writers, state__in=[State.FAILED, State.ABORTED])
    unwritten: dict[UUID, set[UUID]] = defaultdict(set)
    for run, job in failed.values_list("id", "job_id"):
        unwritten[job] |= tops[run]
    usual = JobDataset.objects.filter(job_id__in=list(unwritten), role=Role.WRITE, replaced=False)
    for job, dataset in usual.values_list("job_id", groups.head("dataset")):
        for top in unwritten[job]:
            named[top, Role.WRITE].add(dataset)
    return named
