"""Lists and details of datasets."""

from collections.abc import Sequence
from uuid import UUID

import msgspec
from django.db.models import Count, F, Max, Q
from msgspec.structs import asdict

from apps.api.database import contains, fetch
from apps.api.paging import Pager
from apps.catalog import groups
from apps.catalog.browse import facets, hidings, jobs, lookup, rows, schemas
from apps.catalog.browse.minor import without_repeats
from apps.catalog.browse.names import other_names
from apps.catalog.browse.replies import DatasetDetail, DatasetPage, DatasetRow, QualityResult, Write
from apps.catalog.hidden import load as load_veil
from apps.catalog.models import SORT_NAME, Dataset, DatasetSchema, Job, JobDataset, RunDataset
from apps.core import ids
from apps.core.vocabulary import Role

QUALITY_WINDOW = 1000
"""How many of a dataset's latest reads and writes are searched for test results."""


def dataset_list(
    pager: Pager,
    *,
    namespace: str | None,
    name: str | None,
    q: str | None,
    job: UUID | None,
    role: str | None,
    hidden: bool = False,
) -> DatasetPage:
    datasets = groups.listed()
    if namespace and name:
        named = lookup.dataset_named(namespace, name)
        datasets = Dataset.objects.filter(id=named.id) if named else datasets.none()
    elif namespace:
        datasets = datasets.filter(namespace_key=ids.namespace_id("dataset", namespace))
    if q:
        datasets = datasets.filter(groups.having(contains("name", q)))
    if job:
        uses = JobDataset.objects.filter(job_id=job, role__in=[role] if role else list(Role))
        datasets = datasets.filter(id__in=uses.values(head=groups.head("dataset")))
    datasets, apart = hidings.divide(datasets, shown=hidden)
    page, following = pager.page(datasets.annotate(sort=SORT_NAME), sort=str, id=UUID)
    return DatasetPage(dataset_rows(page), following, apart)


def dataset_rows(datasets: Sequence[Dataset]) -> list[DatasetRow]:
    datasets = groups.gathered(datasets)
    described = facets.facets_of(datasets, facets.DESCRIPTIVE)
    writes = _last_writes(datasets)
    return [
        DatasetRow(
            **asdict(rows.dataset_ref(dataset)),
            description=facets.description(described[dataset.id]),
            owners=facets.owners(described[dataset.id]),
            tags=facets.tags(described[dataset.id]),
            last_write=writes.get(dataset.id),
            first_seen=dataset.first_seen,
            last_seen=dataset.last_seen,
            dropped_at=dataset.dropped_at,
        )
        for dataset in datasets
    ]


def dataset_detail(dataset: Dataset) -> DatasetDetail:
    members = groups.members(dataset.id)
    (row,) = dataset_rows([dataset])
    veil = load_veil()
    users, totals, hidden_jobs = jobs.latest_uses(F("job_id"), veil, Job, dataset_id__in=members)
    named = Job.objects.filter(id__in=[*users[Role.READ], *users[Role.WRITE]]).order_by(SORT_NAME, "id")
    job_rows = jobs.job_rows(list(named))
    names, name_count = other_names(members, jobs.SHOWN)
    reported = DatasetSchema.objects.filter(dataset_id__in=members).aggregate(
        read=Count("document_id", distinct=True, filter=Q(whole=False)),
        written=Count("document_id", distinct=True, filter=Q(whole=True)),
    )
    return DatasetDetail(
        **asdict(row),
        schema=schemas.current_schema(dataset.id),
        schema_count=reported["read"] + reported["written"],
        schema_change_count=max(reported["written"] - 1, 0),
        names=names,
        name_count=name_count,
        local_to=next(iter(rows.job_refs([dataset.local_to_id]).values()), None),
        readers=[job for job in job_rows if job.id in users[Role.READ]],
        reader_count=totals[Role.READ],
        writers=[job for job in job_rows if job.id in users[Role.WRITE]],
        writer_count=totals[Role.WRITE],
        quality=_quality(members),
        facets=facets.facets_of([dataset])[dataset.id],
        hiding=hidings.hiding_of(dataset) if veil else None,
        hidden_jobs=hidden_jobs,
    )


def _last_writes(datasets: Sequence[Dataset]) -> dict[UUID, Write]:
    runs = rows.run_rows(dataset.written_by_id for dataset in datasets)
    written = RunDataset.objects.filter(run_id__in=runs, role=Role.WRITE).values_list(
        groups.head("dataset"), "run_id"
    )
    figures = {row[:2]: row[2:] for row in written.annotate(Max("rows"), Max("size"))}
    return {
        dataset.id: Write(
            dataset.written_at,
            runs.get(dataset.written_by_id),
            *figures.get((dataset.id, dataset.written_by_id), (None, None)),
        )
        for dataset in datasets
        if dataset.written_at and dataset.written_by_id
    }


def _quality(members: list[UUID]) -> list[QualityResult]:
    # Name by name, since the index gives each name's uses in order, and not those of several.
    sql = """
        SELECT (SELECT job_id FROM catalog_run WHERE id = run_id), run_id, first_at, assertions::text
        FROM unnest(%(members)s::uuid[]) member, LATERAL (
            SELECT run_id, first_at, assertions FROM catalog_rundataset WHERE dataset_id = member
            ORDER BY first_at DESC LIMIT %(window)s
        ) recent WHERE assertions IS NOT NULL ORDER BY first_at DESC, run_id
    """
    latest = {}
    for job, run, at, text in fetch(sql, {"members": members, "window": QUALITY_WINDOW}):
        stored = msgspec.json.decode(text)
        if stored and job not in latest:
            latest[job] = run, at, stored
    runs = rows.run_rows(
        without_repeats({run: rows.assertions(stored) for run, _, stored in latest.values()})
    )
    return [
        QualityResult(runs[run], at, rows.assertions(stored))
        for run, at, stored in latest.values()
        if run in runs
    ]
