"""What the home page shows: what broke, and how much of the graph is a guess."""

from collections import defaultdict
from uuid import UUID

from django.db.models import F, Model

from apps.api.database import LARGE_TABLE, estimated_rows, summary
from apps.catalog import groups, hidden
from apps.catalog.browse import rows
from apps.catalog.browse.hidings import hidden_dataset_count
from apps.catalog.browse.replies import RunRow
from apps.catalog.models import Dataset, Job, Run
from apps.core.traversal import Direction, distances
from apps.core.vocabulary import Kind, Role, State
from apps.lineage.browse.focus import run_datasets
from apps.lineage.browse.replies import AssumingJob, FailedRun, Home, Totals
from apps.lineage.browse.scope import Scope
from apps.lineage.models import Evidence

SHOWN = 10
RECENT_FAILURES = 200
RECENT_MINOR_FAILURES = 1000
MAX_REACH = 2000
"""Shared by all the failed runs shown."""


def home() -> Home:
    exact, assumed, guessers = summary(Evidence, "evidence", _evidence)
    jobs = rows.job_refs(job for job, _ in guessers)
    veil = hidden.load()
    return Home(
        failed_runs=_failed_runs(veil),
        exact=exact,
        assumed=assumed,
        exact_share=exact / (exact + assumed) if exact + assumed else None,
        assuming_jobs=[AssumingJob(jobs[job], count) for job, count in guessers if job in jobs],
        totals=_totals(veil),
    )


def _evidence() -> tuple[int, int, list[tuple[UUID, int]]]:
    """A guess that another job's evidence confirms is an exact edge, and is not held against its job."""
    scope = Scope()
    sql = f"""
        WITH edge AS ({scope.edges_sql()}), guess AS (SELECT * FROM edge WHERE kind = %(assumed)s)
        SELECT NULL::uuid,
               count(*) FILTER (WHERE kind < %(assumed)s), count(*) FILTER (WHERE kind = %(assumed)s)
        FROM edge
        UNION ALL (
            SELECT job_id, 0, count(DISTINCT (source_id, target_id))
            FROM guess JOIN lineage_evidence USING (source_id, target_id)
            WHERE closed_at IS NULL AND job_id IS NOT NULL
            GROUP BY job_id ORDER BY 3 DESC, job_id LIMIT %(most)s
        )
        ORDER BY 3 DESC, 1 NULLS FIRST
    """
    (_, exact, assumed), *jobs = scope.fetch(sql, assumed=int(Kind.ASSUMED), most=SHOWN)
    return exact, assumed, [(job, count) for job, _, count in jobs]


def _failed_runs(veil: hidden.Veil) -> list[FailedRun]:
    """Each job's latest failure, those still standing first."""
    recent, others = _recent_failures(veil)
    recovered = _recovered(recent)
    # A child that failed says more than its parent, unless a retry put it right and the parent still failed.
    explained = {
        run.parent_id
        for run in recent
        if run.parent_id and (not recovered[run.id] or recovered.get(run.parent_id))
    }
    by_job: dict[UUID, RunRow] = {}
    for run in recent:
        by_job.setdefault(run.job_id, run)
    runs = [run for run in by_job.values() if run.id not in explained]
    runs = sorted(runs, key=lambda run: recovered[run.id])[:SHOWN]

    named = run_datasets([run.id for run in runs])
    walk = Scope().walk(MAX_REACH)
    written = {dataset for run in runs for dataset in named[run.id, Role.WRITE]}
    if apart := veil.among(Dataset, written):
        for datasets in (written, *named.values()):
            datasets.difference_update(apart)
    walk.spread({Direction.DOWNSTREAM: written}, {Direction.DOWNSTREAM: None})
    return [
        FailedRun(
            run=run,
            reach=(reach := len(distances(walk.edges, named[run.id, Role.WRITE], Direction.DOWNSTREAM))),
            reach_capped=bool(reach and walk.omitted),
            recovered=recovered[run.id],
            others=others.get(run.id, 0),
        )
        for run in runs
    ]


def _recent_failures(veil: hidden.Veil) -> tuple[list[RunRow], dict[UUID, int]]:
    """Latest first, and by run, how many other minor ones it stands for.

    A failed statement is its task's failure. Under a pipeline, or a parent that has not failed, nothing else
    would tell of a minor failure, so the latest is kept.
    """
    failed = veil.visible(rows.runs()).filter(state=State.FAILED).order_by(*rows.LATEST_FIRST)
    main = {run.id: rows.run_row(run) for run in rows.plain(failed.filter(is_minor=False))[:RECENT_FAILURES]}
    minor = failed.filter(is_minor=True).annotate(
        in_pipeline=F("parent__job__is_pipeline"), parent_state=F("parent__state")
    )
    by_parent: dict[UUID, list[RunRow]] = defaultdict(list)
    for run in rows.plain(minor, "in_pipeline", "parent_state")[:RECENT_MINOR_FAILURES]:
        if run.in_pipeline or run.parent_state != State.FAILED:
            by_parent[run.parent_id or run.id].append(rows.run_row(run))
        elif run.parent_id and (parent := main.get(run.parent_id)):
            parent.error_message = parent.error_message or rows.run_row(run).error_message
    recent = [*main.values(), *(runs[0] for runs in by_parent.values())]
    recent.sort(key=lambda run: (run.seen_at, run.id), reverse=True)
    return recent, {runs[0].id: len(runs) - 1 for runs in by_parent.values()}


def _recovered(failures: list[RunRow]) -> dict[UUID, bool]:
    """By run: whether its job's latest run has succeeded."""
    latest = Run.objects.filter(rows.recent({run.job_id for run in failures}, 1), state=State.SUCCEEDED)
    successes = {
        job: (parent, sorted(map(int, instances)))
        for job, parent, instances in latest.values_list("job_id", "parent_id", "instances")
    }

    def is_made_up_for(failed: RunRow) -> bool:
        parent, instances = successes[failed.job_id]
        # Another instance of a mapped task does not make up for the one that failed.
        return parent != failed.parent_id or instances == failed.instances

    return {run.id: run.job_id in successes and is_made_up_for(run) for run in failures}


def _totals(veil: hidden.Veil) -> Totals:
    models: list[type[Model]] = [Job, Run]
    estimates = [estimated_rows(model) for model in models]
    datasets = summary(Dataset, f"datasets:{veil.key}", veil.visible(groups.listed()).count)
    jobs, runs = (
        estimate if estimate >= LARGE_TABLE else model._default_manager.count()
        for model, estimate in zip(models, estimates, strict=True)
    )
    hidden_jobs = veil.hidden(Job.objects.all()).count()
    hidden_runs = summary(Run, f"runs:{veil.key}", veil.hidden(Run.objects.all()).count) if hidden_jobs else 0
    return Totals(
        datasets=datasets,
        jobs=max(jobs - hidden_jobs, 0),
        pipelines=veil.visible(Job.objects.filter(is_pipeline=True)).count(),
        runs=max(runs - hidden_runs, 0),
        estimated=max(estimates) >= LARGE_TABLE,
        hidden_datasets=hidden_dataset_count(veil),
        hidden_jobs=hidden_jobs,
    )
