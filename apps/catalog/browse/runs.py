"""Lists and details of runs."""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, F, Q, When, Window
from django.db.models.lookups import IsNull

from apps.api.database import contains
from apps.api.paging import Pager
from apps.catalog import groups
from apps.catalog.browse import hidings, hierarchy, retries, rows, versions
from apps.catalog.browse.minor import fold
from apps.catalog.browse.replies import DescendantRun, RunDatasetRow, RunDetail, RunError, RunFailure, RunPage
from apps.catalog.browse.statements import statements_of
from apps.catalog.models import Run, RunDataset
from apps.core import ids
from apps.core.vocabulary import ReadMode, Ref, Role, State
from apps.formats import values

MAX_DESCENDANTS = 1000
MAX_DATASETS = 1000
MAX_FAILURES = 20


def run_list(
    pager: Pager,
    *,
    job: UUID | None,
    dataset: UUID | None,
    role: str | None,
    state: str | None,
    parent: UUID | None,
    top_level: bool,
    minor: bool,
    namespace: str | None,
    q: str | None,
    since: datetime | None,
    until: datetime | None,
    hidden: bool = False,
) -> RunPage:
    filters = {
        "job_id": job,
        "state": state,
        "parent_id": parent,
        "job__namespace_key": namespace and ids.namespace_id("job", namespace),
        "seen_at__lt": until,
    }
    runs = Run.objects.filter(**{column: value for column, value in filters.items() if value})
    if since:
        # A streaming job's run may have begun long before.
        runs = runs.filter(Q(seen_at__gte=since) | Q(state=State.RUNNING, last_at__gte=since))
    if top_level:
        runs = runs.filter(parent=None)
    if q:
        runs = runs.filter(contains("job__name", q))
    if dataset:
        uses = RunDataset.objects.filter(
            dataset_id__in=groups.members(dataset), role__in=[role] if role else list(Role)
        )
        runs = runs.filter(id__in=uses.values("run_id"))
    # The runs of one job, or under one run, belong to a page that a direct link opens.
    runs, apart = (
        (runs, hidings.counted(0, shown=True)) if job or parent else hidings.divide(runs, shown=hidden)
    )
    runs, folded = fold(runs, shown=bool(minor or hidden or job or parent or dataset))
    # Asked for apart, each kind has its index.
    kinds = [Q(seen_at__gte=since), Q(seen_at__lt=since, state=State.RUNNING)] if since else [Q()]
    found = [
        run
        for kind in kinds
        for run in pager.window(rows.runs() & runs.filter(kind), descending=True, seen_at=datetime, id=UUID)
    ]
    page, following = pager.cut(found, lambda run: (run.seen_at, run.id))
    return RunPage([rows.run_row(run) for run in page], following, folded, apart)


def run_detail(run: Run) -> RunDetail:
    line = hierarchy.ancestors(Run, run.id)
    depths = {each.id: each.depth for each in hierarchy.descendants(Run, [run.id])}
    # They come nearest first, so a cut drops the deepest and leaves no descendant without its parent.
    shown = list(depths)[:MAX_DESCENDANTS]
    related = {each.id: each for each in rows.runs().filter(id__in=[run.id, *line, *shown])}
    descendants = [
        DescendantRun(**rows.run_fields(related[id]), depth=depths[id], minor=related[id].is_minor)
        for id in shown
        if id in related
    ]
    failures, failure_count = _failures(depths)
    datasets, dataset_count = _datasets([run.id, *depths])
    upwards = [related[id] for id in [run.id, *reversed(line)] if id in related]
    jobs = rows.job_refs(each.job_id for each in upwards)
    host = next((each for each in upwards if jobs[each.job_id].is_pipeline), None)
    used = host and versions.runs_with_version(host.job_id).filter(id=host.id).values_list("used", flat=True)
    statements, statement_count = statements_of(run.id)
    return RunDetail(
        **rows.run_fields(related[run.id]),
        error=_error(run.error),
        failures=failures,
        failure_count=failure_count,
        ancestors=[rows.run_row(each) for each in reversed(upwards[1:])],
        descendants=sorted(
            descendants, key=lambda each: (each.started_at or each.seen_at, each.depth, each.id)
        ),
        descendant_count=len(depths),
        datasets=datasets,
        dataset_count=dataset_count,
        pipeline=jobs[host.job_id] if host else None,
        pipeline_run=host.id if host else None,
        version=used[0] if used else None,
        retry=retries.last_retry(run),
        statements=statements,
        statement_count=statement_count,
    )


def _error(stored: Any) -> RunError | None:
    return RunError(values.text(stored, "message"), values.text(stored, "stack_trace")) if stored else None


def _failures(descendants: Collection[UUID]) -> tuple[list[RunFailure], int]:
    """Those that still stand come first, of them those with a reason, and of those the latest."""
    recovered = retries.recovered(descendants)
    failed = Run.objects.filter(id__in=descendants, state=State.FAILED).annotate(total=Window(Count("id")))
    standing_first = [Case(When(id__in=recovered, then=1), default=0).asc()] if recovered else []
    ordered = failed.order_by(*standing_first, IsNull(F("error"), True).asc(), *rows.LATEST_FIRST)
    found = list(ordered.values_list("id", "error", "total")[:MAX_FAILURES])
    runs = rows.run_rows(id for id, _, _ in found)
    failures = [RunFailure(runs[id], _error(error), id in recovered) for id, error, _ in found if id in runs]
    return failures, found[0][2] if found else 0


def _datasets(runs: list[UUID]) -> tuple[list[RunDatasetRow], int]:
    uses = (
        RunDataset.objects.filter(run_id__in=runs)
        .defer("facets", "stamps")
        .annotate(namespace=F("run__job__namespace"), name=F("run__job__name"), total=Window(Count("role")))
        .order_by("first_at", "run_id", "role", "dataset__name", "dataset_id")
    )
    found = list(uses[:MAX_DATASETS])
    datasets = rows.dataset_refs(use.dataset_id for use in found)
    results = rows.once_each(
        RunDatasetRow(
            dataset=datasets[use.dataset_id],
            role=Role(use.role),
            run=use.run_id,
            job=Ref(use.namespace, use.name),
            rows=use.rows,
            size=use.size,
            partitions=sorted(use.partitions),
            mode=ReadMode(use.mode) if use.mode else None,
            assertions=rows.assertions(use.assertions),
        )
        for use in found
        if use.dataset_id in datasets
    )
    return results, found[0].total - len(found) + len(results) if found else 0
