"""The short forms in which datasets, jobs and runs appear in replies, each loaded for many at once."""

from collections.abc import Iterable
from functools import cache
from typing import Any
from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import F, Func, OuterRef, Q, QuerySet, Subquery, TextField, UUIDField
from django.db.models.fields.json import KT
from django.db.models.functions import Left
from msgspec.structs import asdict

from apps.api.database import among
from apps.catalog.browse.replies import Assertion, DatasetRef, JobRef, RunDatasetRow, RunRow
from apps.catalog.models import Dataset, Job, Run
from apps.core import naming
from apps.core.vocabulary import Ref, Role, State
from apps.formats import values

LATEST_FIRST = ("-seen_at", "-id")
ERROR_EXCERPT = 500

_RUN_COLUMNS = (
    *("id", "reported_id", "job_id", "job_namespace", "job_name", "parent_id", "parent_reported_id"),
    *("state", "seen_at", "first_at", "last_at", "started_at", "ended_at", "nominal_at"),
    *("attempt", "instances", "error_message"),
)


def state_of(word: str | None) -> State | None:
    return State(word) if word else None


def dataset_ref(dataset: Dataset) -> DatasetRef:
    return DatasetRef(dataset.id, dataset.namespace, dataset.name, naming.platform(dataset.namespace))


def dataset_refs(ids: Iterable[UUID]) -> dict[UUID, DatasetRef]:
    """By each given id: the dataset that stands for it, whose own id may differ."""
    columns = ("id", "namespace", "name", "merged_into_id")
    wanted = set(ids)
    found = list(Dataset.objects.filter(among("id", wanted)).values_list(*columns)) if wanted else []
    heads = Dataset.objects.filter(id__in={head for *_, head in found if head}).values_list(*columns)
    refs = {
        id: DatasetRef(id, space, name, naming.platform(space)) for id, space, name, _ in [*found, *heads]
    }
    return {id: refs.get(head or id, refs[id]) for id, _, _, head in found}


def write_states(datasets: Iterable[Dataset]) -> dict[UUID, State | None]:
    """By dataset: the state of the run that last wrote it."""
    writers = {dataset.id: dataset.written_by_id for dataset in datasets}
    known = set(filter(None, writers.values()))
    states = dict(Run.objects.filter(among("id", known)).values_list("id", "state")) if known else {}
    return {id: state_of(states.get(run)) if run else None for id, run in writers.items()}


def by_name(refs: dict[UUID, DatasetRef], ids: Iterable[UUID]) -> list[DatasetRef]:
    distinct = {refs[id].id: refs[id] for id in ids if id in refs}
    return sorted(distinct.values(), key=lambda ref: (ref.name, ref.namespace, ref.id))


def once_each(uses: Iterable[RunDatasetRow]) -> list[RunDatasetRow]:
    """Joins the rows of a run that named one dataset in several ways."""
    joined: dict[tuple[UUID, UUID, Role], RunDatasetRow] = {}
    for use in uses:
        first = joined.setdefault((use.run, use.dataset.id, use.role), use)
        if first is not use:
            first.rows = use.rows if first.rows is None else first.rows
            first.size = use.size if first.size is None else first.size
            first.partitions = sorted({*first.partitions, *use.partitions})
            first.assertions += [each for each in use.assertions if each not in first.assertions]
    return list(joined.values())


def job_ref(job: Job) -> JobRef:
    return JobRef(job.id, job.namespace, job.name, job.type, job.integration, job.is_pipeline)


def job_refs(ids: Iterable[UUID | None]) -> dict[UUID, JobRef]:
    jobs = Job.objects.filter(id__in={id for id in ids if id})
    return {row[0]: JobRef(*row) for row in jobs.values_list(*JobRef.__struct_fields__)}


def runs() -> QuerySet[Run]:
    """Runs with what `run_row` needs, and without their large columns."""
    return _runs().all()


@cache
def _runs() -> QuerySet[Run]:
    """Never evaluated. Copying it takes a fraction of the time that building it does."""
    return Run.objects.defer("error", "execution", "facets", "stamps").annotate(
        job_namespace=F("job__namespace"),
        job_name=F("job__name"),
        parent_reported_id=F("parent__reported_id"),
        error_message=Left(KT("error__message"), ERROR_EXCERPT, output_field=TextField()),
    )


def plain(found: QuerySet[Run], *more: str) -> QuerySet[Run, Any]:
    """Rows of `runs()` as named tuples, which cost half of what models do."""
    return found.values_list(*_RUN_COLUMNS, *more, named=True)


def run_row(run: Any) -> RunRow:
    """`run` comes from `runs()`, as a model or through `plain`."""
    return RunRow(
        id=run.id,
        run_id=run.reported_id or str(run.id),
        job=Ref(run.job_namespace, run.job_name),
        job_id=run.job_id,
        state=state_of(run.state),
        seen_at=run.seen_at,
        started_at=run.started_at,
        ended_at=run.ended_at,
        nominal_at=run.nominal_at,
        last_heard_at=run.last_at,
        parent=run.parent_id and (run.parent_reported_id or str(run.parent_id)),
        parent_id=run.parent_id,
        attempt=run.attempt,
        instances=sorted(map(int, run.instances)),
        error_message=run.error_message,
        placeholder=run.first_at is None,
    )


def run_fields(run: Any) -> dict[str, Any]:
    """For building a reply that extends `RunRow`."""
    return asdict(run_row(run))


def run_rows(ids: Iterable[UUID | None]) -> dict[UUID, RunRow]:
    return {run.id: run_row(run) for run in plain(runs().filter(id__in={id for id in ids if id}))}


@cache
def latest_run(column: str, job: str = "id") -> Subquery:
    """A column of each job's latest run, as an annotation: one index probe, however many runs it has."""
    return Subquery(Run.objects.filter(job_id=OuterRef(job)).order_by(*LATEST_FIRST).values(column)[:1])


def latest_runs(jobs: Iterable[UUID]) -> dict[UUID, RunRow]:
    """By job."""
    latest = Job.objects.filter(among("id", jobs)).values(run=latest_run("id"))
    return {run.job_id: run_row(run) for run in plain(runs().filter(id__in=latest))}


def recent(jobs: Iterable[UUID], each: int) -> Q:
    """Matches the last few runs of these jobs. One short index scan for each, however many runs it has."""
    latest = Run.objects.filter(job_id=OuterRef("id")).order_by(*LATEST_FIRST).values("id")[:each]
    wanted = Job.objects.filter(among("id", jobs)).values(
        run=Func(ArraySubquery(latest), function="unnest", output_field=UUIDField())
    )
    return Q(id__in=wanted)


def recent_runs(jobs: Iterable[UUID], each: int) -> dict[UUID, list[RunRow]]:
    """By job, latest first."""
    found: dict[UUID, list[RunRow]] = {}
    for run in plain(runs().filter(recent(jobs, each)).order_by(*LATEST_FIRST)):
        found.setdefault(run.job_id, []).append(run_row(run))
    return found


def assertions(stored: Any) -> list[Assertion]:
    return [
        Assertion(
            values.text(each, "assertion") or "",
            success if isinstance(success := each.get("success"), bool) else None,
            values.text(each, "column"),
            values.text(each, "severity"),
        )
        for each in values.mappings(stored)
    ]
