"""The dependencies of some tasks, or of the whole estate, as one reply."""

import threading
import time
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.cache import cache
from django.db.models import Exists, F, OuterRef, Q

from apps.catalog import hidden
from apps.catalog.browse import rows
from apps.catalog.models import Job, JobDataset
from apps.core import ids
from apps.core.vocabulary import Ref
from apps.dependencies import findings, services
from apps.dependencies.replies import (
    Dependencies,
    DependencyCounts,
    DependencyNode,
    DependencyRow,
    OrderStep,
    WaiverRow,
)
from apps.dependencies.survey import Dependency, Survey
from apps.dependencies.tasks import Task

MAX_JOBS = 2000
"""The whole estate means this many jobs, those last heard from."""
CACHED_FROM_TASKS = 500
CACHE_SECONDS = 60
REST = 50
"""A reply is kept at least this many times as long as it took, since every open Home page asks for it."""

_surveying = threading.Lock()


def dependencies(
    job: UUID | None, namespace: str | None, name: str | None, direction: str, **shown: Any
) -> Dependencies:
    if job or name is not None:
        survey = Survey()
        return _report(survey, survey.select(job, namespace, name), direction, **shown)
    key = f"dependencies:{ids.id_of(namespace, shown, services.revision(), hidden.load().key)}"
    reply: Dependencies | None = cache.get(key)
    if reply is None:
        with _surveying:
            reply = cache.get(key) or _estate(key, namespace, **shown)
    return reply


def _estate(key: str, namespace: str | None, **shown: Any) -> Dependencies:
    began = time.monotonic()
    jobs = Job.objects.filter(Q(is_pipeline=True) | Exists(JobDataset.objects.filter(job_id=OuterRef("id"))))
    jobs = jobs.filter(namespace_key=ids.namespace_id("job", namespace)) if namespace else jobs
    recent = list(
        jobs.order_by(F("last_seen").desc(nulls_last=True), "id").values_list("id", flat=True)[:MAX_JOBS]
    )
    survey = Survey()
    tasks = set(survey.tasks_of(recent).values())
    tasks |= {inner for task in tasks for inner in survey.roster.tasks_in(task.id)}
    apart = survey.screen.hidden_tasks(tasks)
    survey.uses(apart)  # So that they are counted.
    reply = _report(survey, sorted(tasks - apart, key=lambda task: task.job), "upstream", **shown)
    if len(recent) == MAX_JOBS:
        reply.unexamined = jobs.count() - MAX_JOBS
        reply.truncated |= reply.unexamined > 0
    if len(tasks) >= CACHED_FROM_TASKS:
        cache.set(key, reply, max(CACHE_SECONDS, REST * (time.monotonic() - began)))
    return reply


def _report(
    survey: Survey, tasks: list[Task], direction: str, status: str | None, limit: int
) -> Dependencies:
    upstream = survey.upstream(tasks)
    found = [] if direction == "downstream" else upstream
    found = found if direction == "upstream" else [*found, *survey.downstream(tasks)]
    found = list({(each.upstream, each.downstream): each for each in found}.values())
    overlaps = findings.overlaps([each for each in found if not (each.ordered or each.streaming)])
    cycles, cycles_cut = findings.cycles_through(survey, tasks)
    cycle_of = {id: index for index, cycle in enumerate(cycles) for id in cycle.nodes}
    found.sort(
        key=lambda each: (
            not each.problem,
            each.ordered,
            (each.upstream, each.downstream) not in overlaps,
            each.ordered and not _in_cycle(each, cycle_of),
            each.downstream.job,
            each.upstream.job,
        )
    )
    shared, unwritten = findings.several_writers(survey, tasks), findings.unwritten(survey, tasks)
    idle, unknown = findings.idle(survey, tasks, upstream), findings.unknown_waits(survey, tasks)

    ordered = sum(each.ordered for each in found)
    wanted = [each for each in found if status is None or status in _statuses(each)]
    reply = Dependencies(
        results=_rows(survey, wanted[:limit], cycle_of, overlaps),
        nodes=[],
        cycles=cycles[:limit],
        several_writers=shared[:limit],
        unwritten=unwritten[:limit],
        idle=idle[:limit],
        unknown_waits=unknown[:limit],
        counts=DependencyCounts(
            dependencies=len(found),
            ordered=ordered,
            missing=len(found) - ordered,
            problems=sum(each.problem for each in found),
            cycles=len(cycles),
            several_writers=len(shared),
            unwritten=len(unwritten),
            idle=len(idle),
            unknown_waits=len(unknown),
        ),
        truncated=any(len(each) > limit for each in (wanted, cycles, shared, unwritten, idle, unknown)),
        cycles_cut=cycles_cut,
    )
    # The one asked about is always there, so that its switch can be shown.
    uses = survey.uses(tasks)
    own = [*tasks[:1], *(task for task in tasks if any(uses[task].values()))][:limit]
    reply.nodes = _nodes(survey, {*(task.id for task in own), *_named(reply)}, {task.id for task in tasks})
    reply.hidden = len(survey.screen.met)
    return reply


def _statuses(dependency: Dependency) -> list[str]:
    return (
        ["ordered"] if dependency.ordered else ["missing", "problem"] if dependency.problem else ["missing"]
    )


def _in_cycle(dependency: Dependency, cycle_of: dict[UUID, int]) -> bool:
    cycle = cycle_of.get(dependency.upstream.id)
    return not dependency.waiver and cycle is not None and cycle == cycle_of.get(dependency.downstream.id)


def _rows(
    survey: Survey,
    found: list[Dependency],
    cycle_of: dict[UUID, int],
    overlaps: dict[tuple[Task, Task], datetime],
) -> list[DependencyRow]:
    refs = rows.dataset_refs(id for each in found for id in each.datasets)
    tasks = survey.tasks_of(step.target for each in found for step in each.path or ())
    results = []
    for each in found:
        datasets, waiver = rows.by_name(refs, each.datasets), each.waiver
        results.append(
            DependencyRow(
                upstream=each.upstream.job,
                downstream=each.downstream.job,
                datasets=[Ref(dataset.namespace, dataset.name) for dataset in datasets],
                status="ordered" if each.ordered else "missing",
                upstream_id=each.upstream.id,
                downstream_id=each.downstream.id,
                dataset_ids=[dataset.id for dataset in datasets],
                path=[
                    OrderStep(tasks[step.target].job, tasks[step.target].node, step.means, step.note)
                    for step in each.path or ()
                ],
                reversed=each.reversed,
                in_cycle=_in_cycle(each, cycle_of),
                waiver=WaiverRow(waiver.note, waiver.author, waiver.changed_at) if waiver else None,
                streaming=each.streaming,
                problem=each.problem,
                overlapped_at=overlaps.get((each.upstream, each.downstream)),
            )
        )
    return results


def _named(reply: Dependencies) -> Iterable[UUID]:
    yield from (id for each in reply.results for id in (each.upstream_id, each.downstream_id))
    yield from (id for each in reply.idle for id in (each.upstream_id, each.downstream_id))
    yield from (id for each in reply.cycles for id in each.nodes)
    yield from (id for each in reply.several_writers for id in each.writers)
    yield from (id for each in reply.unwritten for id in each.readers)
    yield from (each.node_id for each in reply.unknown_waits)


def _nodes(survey: Survey, wanted: Collection[UUID], selected: Collection[UUID]) -> list[DependencyNode]:
    roster = survey.roster
    known = survey.tasks_of(wanted)
    tasks = {known.get(id) or roster.alone(roster.jobs[id]) for id in wanted}
    runs = rows.latest_runs(task.id for task in tasks)
    nodes = []
    for task in sorted(tasks, key=lambda each: each.job):
        job = roster.jobs.get(task.id)
        types = [*(seat.node.type for seat in roster.seats(task.id)), job.type if job else None]
        nodes.append(
            DependencyNode(
                id=task.id,
                namespace=task.job.namespace,
                name=task.job.name,
                node=task.node,
                type=next(filter(None, types), None),
                job=job.reply if job else None,
                pipeline=roster.jobs[task.pipeline_id].reply if task.pipeline_id else None,
                state=runs[task.id].state if task.id in runs else None,
                automatic=survey.is_automatic(task),
                gated=survey.switch(task).gated,
                selected=task.id in selected,
            )
        )
    return nodes
