"""What each node reads and writes, as rows. Unlike a dependency, a row may be of one transform."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

import msgspec

from apps.api.paging import Pager
from apps.catalog import groups, store
from apps.catalog.browse import lookup, rows
from apps.catalog.browse.nodes import node_work
from apps.catalog.browse.replies import DatasetRef
from apps.catalog.models import Job, JobDataset, PipelineVersion
from apps.core import ids
from apps.core.documents import Graph
from apps.core.ids import DAWN
from apps.core.vocabulary import Role
from apps.dependencies.replies import NodeLineagePage, NodeLineageRow
from apps.dependencies.survey import Survey
from apps.dependencies.tasks import Task

_JOBS_AT_ONCE = 100
_ROLES = {"input": Role.READ, "output": Role.WRITE}


class _Use(NamedTuple):
    task: Task
    workflow: UUID | None
    node: str
    role: Role
    dataset: UUID
    since: datetime


def node_lineage(
    pager: Pager,
    job: UUID | None,
    namespace: str | None,
    name: str | None,
    dataset: UUID | None,
    direction: str | None,
) -> NodeLineagePage:
    survey = Survey()
    roles = [_ROLES[direction]] if direction else list(_ROLES.values())
    only = lookup.dataset_find(dataset).id if dataset else None
    after = pager.after(UUID, str, str, Role, UUID)

    def rest(tasks: Collection[Task], group: UUID) -> list[tuple[tuple[UUID, str, str, Role, UUID], _Use]]:
        uses = (each for each in _uses(survey, tasks) if each.role in roles and only in (None, each.dataset))
        keyed = (((group, each.task.job.name, each.node, each.role, each.dataset), each) for each in uses)
        return sorted((each for each in keyed if not after or each[0] > after), key=lambda each: each[0])

    if job or name is not None:
        found = rest(survey.select(job, namespace, name), ids.id_of())
    elif only:
        found = rest({task for role in roles for task in survey.users([only], role)[only]}, ids.id_of())
    else:
        found = []
        for group, tasks in _all_tasks(survey, namespace, after[0] if after else None):
            found += rest(tasks, group)
            if len(found) > pager.limit:
                break
    page, following = pager.cut(found, lambda each: each[0])
    uses = _dated_by_graphs([use for _, use in page])
    refs = rows.dataset_refs(use.dataset for use in uses)
    results = [_row(survey, use, refs[use.dataset]) for use in uses]
    return NodeLineagePage(results, following, len(survey.screen.met))


def _all_tasks(
    survey: Survey, namespace: str | None, start: UUID | None
) -> Iterator[tuple[UUID, list[Task]]]:
    """In order of id: each job that is a task, with those of its nodes that have no job."""
    jobs = (
        Job.objects.filter(namespace_key=ids.namespace_id("job", namespace))
        if namespace
        else Job.objects.all()
    )
    rest = jobs.filter(id__gte=start) if start else jobs
    while batch := list(rest.order_by("id").values_list("id", flat=True)[:_JOBS_AT_ONCE]):
        roster, tasks = survey.roster, survey.tasks_of(batch)
        own = {
            id: [tasks[id], *(each for each in roster.tasks_in(id) if each.id not in roster.jobs)]
            for id in batch
            if id in tasks and tasks[id].id == id
        }
        survey.uses(task for each in own.values() for task in each)
        yield from own.items()
        rest = jobs.filter(id__gt=batch[-1])


def _uses(survey: Survey, tasks: Collection[Task]) -> Iterator[_Use]:
    for task, uses in survey.uses(tasks).items():
        transforms = _transforms(survey, task) if any(uses.values()) else {}
        for role, datasets in uses.items():
            for dataset, since in datasets.items():
                if nodes := transforms.get((role, dataset)):
                    yield from (_Use(task, task.id, node, role, dataset, since) for node in nodes)
                else:
                    yield _Use(task, task.pipeline_id, task.node or task.job.name, role, dataset, since)


def _transforms(survey: Survey, task: Task) -> dict[tuple[Role, UUID], list[str]]:
    """If it is a data pipeline: by role and dataset, the nodes that have it."""
    latest = survey.roster.graphs.get(task.id)
    if latest is None or not latest.graph.carries_data:
        return {}
    run = rows.runs().filter(job_id=task.id).order_by(*rows.LATEST_FIRST).first()
    found: dict[tuple[Role, UUID], list[str]] = {}
    for node, work in node_work(latest.graph, run, is_latest=True).items():
        for role, datasets in ((Role.READ, work.inputs), (Role.WRITE, work.outputs)):
            for dataset in datasets:
                found.setdefault((role, dataset), []).append(node)
    return found


def _dated_by_graphs(uses: list[_Use]) -> list[_Use]:
    """The catalog dates what a graph lists for the pipeline as a whole. A node may have come to it later."""
    pipelines = {use.workflow for use in uses if use.workflow}
    listing = JobDataset.objects.filter(job_id__in=pipelines).values("job_id")
    versions = dict(PipelineVersion.objects.filter(pipeline_id__in=listing).values_list("id", "first_at"))
    listed = []
    for version, body in store.documents(versions).items():
        graph = msgspec.json.decode(body, type=Graph)
        pipeline = ids.job_id(graph.pipeline.namespace, graph.pipeline.name)
        for node in graph.nodes:
            for role, datasets in ((Role.READ, node.inputs), (Role.WRITE, node.outputs)):
                listed += [(versions[version], pipeline, node.name, role, each) for each in datasets]
    standing = groups.standing(each[-1] for each in listed)
    first: dict[tuple[object, ...], datetime] = {}
    for at, *place, dataset in sorted(listed):
        first.setdefault((*place, standing[dataset]), at)
    return [
        use._replace(since=max(use.since, first.get((use.workflow, use.node, use.role, use.dataset), DAWN)))
        for use in uses
    ]


def _row(survey: Survey, use: _Use, dataset: DatasetRef) -> NodeLineageRow:
    return NodeLineageRow(
        workflow=survey.roster.jobs[use.workflow].reply if use.workflow else None,
        node=use.node,
        job=use.task.job,
        job_id=use.task.id,
        direction="input" if use.role is Role.READ else "output",
        dataset=dataset,
        since=use.since,
    )
