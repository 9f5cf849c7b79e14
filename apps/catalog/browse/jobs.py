"""Lists and details of jobs. A pipeline is a job with a graph."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Count, F, Func, Max
from msgspec.structs import asdict

from apps.api.database import among, contains, fetch
from apps.api.paging import Pager
from apps.catalog import groups
from apps.catalog.browse import facets, hidings, hierarchy, notices, rows, versions
from apps.catalog.browse.minor import fold
from apps.catalog.browse.replies import JobDetail, JobPage, JobRow, NodeRef, PipelinePage, PipelineRow
from apps.catalog.hidden import Veil
from apps.catalog.hidden import load as load_veil
from apps.catalog.models import SORT_NAME, Dataset, Job, JobDataset, Notice
from apps.core import ids
from apps.core.documents import Fragment
from apps.core.vocabulary import Role
from apps.formats import values

SHOWN = 100
"""How much of each list a detail holds. The list routes have the rest."""
RECENT_RUNS = 14


def job_list(
    pager: Pager,
    *,
    namespace: str | None,
    name: str | None,
    q: str | None,
    parent: UUID | None,
    top_level: bool,
    dataset: UUID | None = None,
    role: str | None = None,
    minor: bool = False,
    pipelines: bool = False,
    hidden: bool = False,
) -> JobPage:
    jobs = Job.objects.filter(is_pipeline=True) if pipelines else Job.objects.all()
    if namespace:
        jobs = jobs.filter(namespace_key=ids.namespace_id("job", namespace))
    if namespace and name:
        jobs = jobs.filter(id=ids.job_id(namespace, name))
    if q:
        jobs = jobs.filter(contains("name", q))
    if parent:
        jobs = jobs.filter(parent_id=parent)
    if top_level:
        jobs = jobs.filter(parent=None)
    if dataset:
        uses = JobDataset.objects.filter(
            dataset_id__in=groups.members(dataset), role__in=[role] if role else list(Role)
        )
        jobs = jobs.filter(id__in=uses.values("job_id"))
    jobs, apart = hidings.divide(jobs, shown=hidden)
    jobs, folded = fold(jobs, shown=bool(minor or hidden or name or parent or dataset))
    page, following = pager.page(jobs.annotate(sort=SORT_NAME), sort=str, id=UUID)
    return JobPage(job_rows(page), following, folded, apart)


def pipeline_list(pager: Pager, **filters: Any) -> PipelinePage:
    page = job_list(pager, pipelines=True, **filters)
    recent = rows.recent_runs((job.id for job in page.results), RECENT_RUNS)
    results = [PipelineRow(**asdict(job), recent_runs=recent.get(job.id, [])) for job in page.results]
    return PipelinePage(results, page.next, page.hidden)


def job_rows(jobs: Sequence[Job]) -> list[JobRow]:
    keys = [job.id for job in jobs]
    described = facets.facets_of(jobs, facets.DESCRIPTIVE)
    parents = rows.job_refs(job.parent_id for job in jobs)
    latest = rows.latest_runs(keys)
    children = dict(Job.objects.filter(parent_id__in=keys).values_list("parent_id").annotate(Count("id")))
    return [
        JobRow(
            **asdict(rows.job_ref(job)),
            parent=parents.get(job.parent_id) if job.parent_id else None,
            description=facets.description(described[job.id]),
            owners=facets.owners(described[job.id]),
            tags=facets.tags(described[job.id]),
            latest_run=latest.get(job.id),
            child_count=children.get(job.id, 0),
            first_seen=job.first_seen,
            last_seen=job.last_seen,
            placeholder=job.first_seen is None,
        )
        for job in jobs
    ]


def latest_uses(
    end: F | Func, veil: Veil, model: type[Job | Dataset], **which: Any
) -> tuple[dict[str, list[UUID]], dict[str, int], int]:
    """By role: the jobs or datasets at `end` of the latest uses, and their number. Then the hidden number."""
    named = JobDataset.objects.filter(replaced=False, **which)
    if "job__in" not in which:  # A dataset's tests are shown by their results.
        named = named.exclude(job__is_minor=True, job__type="TEST")
    apart = veil.among(model, named.values_list(end, flat=True))
    if apart:
        named = named.alias(other=end).exclude(among("other", apart))
    uses = named.values("role", far=end).annotate(at=Max("last_at"))
    grouped, parameters = uses.query.sql_with_params()
    sql = f"""
        SELECT role, far, total FROM (
            SELECT *, row_number() OVER (PARTITION BY role ORDER BY at DESC, far) AS place,
                   count(*) OVER (PARTITION BY role) AS total
            FROM ({grouped}) uses
        ) ranked WHERE place <= {SHOWN}
    """
    shown: dict[str, list[UUID]] = {role: [] for role in Role}
    totals: dict[str, int] = dict.fromkeys(Role, 0)
    for role, id, total in fetch(sql, parameters):
        shown[role].append(id)
        totals[role] = total
    return shown, totals, len(apart)


def job_detail(job: Job) -> JobDetail:
    veil = load_veil()
    hiding = hidings.hiding_of(job) if veil else None
    children, hidden_children = Job.objects.filter(parent_id=job.id), 0
    if not hiding:  # Its own page still shows what is hidden with it.
        children, hidden_children = veil.visible(children), veil.hidden(children).count()
    row, *child_rows = job_rows([job, *children.order_by("is_minor", SORT_NAME, "id")[:SHOWN]])
    row.child_count -= hidden_children
    line = hierarchy.ancestors(Job, job.id)
    places = list(versions.current_nodes().filter(job_id=job.id).values_list("pipeline_id", "name"))
    places = places or _told_place(job)
    related = rows.job_refs([*line, *(pipeline for pipeline, _ in places)])
    used, totals, hidden_datasets = latest_uses(
        groups.head("dataset"), veil, Dataset, job__in=hierarchy.with_actions(job.id)
    )
    datasets = rows.dataset_refs([*used[Role.READ], *used[Role.WRITE]])
    own_notices = Notice.objects.filter(job__in=hierarchy.with_actions(job.id)).order_by("-last_at", "-id")
    own_facets = facets.facets_of([job])[job.id]
    return JobDetail(
        **asdict(row),
        processing=job.processing,
        sql=values.text(own_facets, "sql", "query"),
        ancestors=[related[id] for id in line if id in related],
        children=child_rows,
        nodes=[NodeRef(related[pipeline], name) for pipeline, name in sorted(places) if pipeline in related],
        inputs=rows.by_name(datasets, used[Role.READ]),
        input_count=totals[Role.READ],
        outputs=rows.by_name(datasets, used[Role.WRITE]),
        output_count=totals[Role.WRITE],
        notices=notices.notice_rows(list(own_notices[:SHOWN])),
        notice_count=own_notices.count(),
        facets=own_facets,
        hiding=hiding,
        hidden_datasets=hidden_datasets,
        hidden_children=hidden_children,
    )


def _told_place(job: Job) -> list[tuple[UUID, str]]:
    """A node that is placed by its datasets is in no stored version."""
    body = facets.documents([job.fragment_id]).get(job.fragment_id) if job.fragment_id else None
    fragment = msgspec.convert(body, Fragment) if body else None
    if job.parent_id and fragment and fragment.reads is not None:
        return [(job.parent_id, fragment.node.name)]
    return []
