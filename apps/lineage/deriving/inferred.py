"""Keeps what was inferred from SQL in step with the latest derivation."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from uuid import UUID

from django.db import connection
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from apps.catalog import store
from apps.catalog.models import Column, Dataset, JobDataset, RunDataset
from apps.core.derivation.inferences import Creation, Inferences
from apps.core.ids import DAWN
from apps.lineage.deriving.marks import Cause, marks_insert
from apps.lineage.models import CreatedTable, Evidence, HiddenEvidence

MAX_REVISIONS = 50
QUIET = timedelta(minutes=10)
"""Scripts that take their columns from each other may never agree. A table whose columns change that often,
with no such pause, stops waking its readers."""


def inferences_store(owners: Collection[Inferences]) -> None:
    """Call once their rows are merged into the catalog and their evidence is stored."""
    _store_creations(owners)
    _withdraw_from_runs(owners)
    _forget_datasets(_withdraw_from_jobs(owners))


def reliances_add(wanted: Iterable[tuple[UUID, UUID]]) -> set[UUID]:
    """Takes keys with their owners, and returns the owners to which any was new."""
    rows = [{"key": key, "owner_id": owner} for key, owner in sorted(wanted)]
    if not rows:
        return set()
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO lineage_reliance"
            " SELECT * FROM json_populate_recordset(NULL::lineage_reliance, %s::json)"
            " ON CONFLICT DO NOTHING RETURNING owner_id",
            [store.as_json(rows)],
        )
        return {row[0] for row in cursor.fetchall()}


def _store_creations(owners: Collection[Inferences]) -> None:
    by_owner = {each.owner: each for each in owners}
    stored = {row.pk: row for row in CreatedTable.objects.filter(owner_id__in=by_owner)}
    wanted = {key: Creation(row.at, None) for key, row in stored.items() if row.at >= by_owner[key[0]].since}
    wanted |= {(each.owner, table): made for each in owners for table, made in each.creations.items()}
    now, rows, changed = timezone.now(), [], set()
    for (owner, table), made in wanted.items():
        row = stored.get((owner, table)) or CreatedTable(
            owner_id=owner, dataset_id=table, revised_at=now, revisions=0
        )
        if row.columns != (columns := list(made.columns) if made.columns else None):
            row.revisions = row.revisions + 1 if now - row.revised_at < QUIET else 1
            row.columns, row.revised_at = columns, now
            changed |= {table} if row.revisions <= MAX_REVISIONS else set()
        row.at = made.at
        rows.append(row)
    CreatedTable.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["owner_id", "dataset_id"],
        update_fields=["at", "columns", "revised_at", "revisions"],
    )
    marks_insert({(Cause.NAME, table): DAWN for table in changed})


def _withdraw_from_runs(owners: Collection[Inferences]) -> None:
    runs = {run.id: run for each in owners for run in each.runs}
    kept = {row for each in owners for row in each.of_runs}
    stored = RunDataset.objects.filter(run_id__in=runs, reported=False)
    if gone := sorted(set(stored.values_list("run_id", "dataset_id", "role")) - kept):
        stored.filter(pk__in=gone).delete()
        marks_insert({(Cause.TREE_LEFT, run): runs[run].seen_at for run, _, _ in gone})


def _withdraw_from_jobs(owners: Collection[Inferences]) -> set[UUID]:
    """Returns the datasets that lost a job. A row from before `since` was not derived again."""
    by_owner = {each.owner: each for each in owners}
    stored = JobDataset.objects.filter(job_id__in=by_owner, reported=False)
    gone = sorted(
        (job, dataset, role)
        for job, dataset, role, first_at in stored.values_list("job_id", "dataset_id", "role", "first_at")
        if first_at >= by_owner[job].since and (dataset, role) not in by_owner[job].of_job
    )
    stored.filter(pk__in=gone).delete()
    return {dataset for _, dataset, _ in gone}


def _forget_datasets(candidates: set[UUID]) -> None:
    """Deletes those that no event named and nothing uses any more."""
    unreported = Dataset.objects.filter(id__in=candidates, first_seen=None, merged_into=None)
    # Locked first, so that the next statement sees what another worker was about to use them for.
    if not list(unreported.order_by("id").select_for_update().values_list("id")):
        return
    itself = OuterRef("id")
    unused = unreported.filter(
        ~Exists(JobDataset.objects.filter(dataset_id=itself)),
        ~Exists(Dataset.objects.filter(merged_into=itself)),
        ~Exists(Evidence.objects.filter(Q(source_id=itself) | Q(target_id=itself), job=None)),
        ~Exists(HiddenEvidence.objects.filter(Q(source_id=itself) | Q(target_id=itself), job=None)),
    )
    keys = dict(unused.values_list("id", "table_key"))
    Column.objects.filter(dataset_id__in=keys).delete()
    Dataset.objects.filter(id__in=keys).delete()
    marks_insert({(Cause.NAME, key): DAWN for pair in keys.items() for key in pair if key})
