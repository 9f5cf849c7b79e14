"""From changes in the catalog to the owners whose evidence they may affect.

Projection marks only what it changed. Working out who else that touches waits until it has committed: of two
concurrent changes that matter to each other, the later to be spread then always sees both.
"""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from uuid import UUID

from django.db import connection

from apps.api.database import uuid_array
from apps.catalog import store
from apps.catalog.services import Changes
from apps.core import records
from apps.core.ids import DAWN, DUSK
from apps.lineage.deriving.statements import IS_STATEMENT
from apps.lineage.deriving.trees import root_of, staging_runs, touches_dropped
from apps.lineage.models import Mark

Cause = Mark.Cause

SPREAD_BATCH = 5000

_TREE_JOBS = f"""
    SELECT 'runs', job_id, min(seen_at) FROM (
        SELECT DISTINCT root FROM marked, LATERAL ({root_of("marked.id")}) top {{where}}
    ) roots, LATERAL ({staging_runs("roots.root")}) run GROUP BY job_id
"""

_SPREAD = {
    Cause.RUNS: """
        SELECT 'owner', id, since FROM marked
        UNION ALL
        SELECT 'owner', pipeline_id, since FROM marked, LATERAL (
            SELECT DISTINCT node.pipeline_id
            FROM catalog_pipelinenode node
            JOIN catalog_pipelineversion version ON version.id = node.version_id
            WHERE node.job_id = marked.id AND version.makes_edges
            UNION
            SELECT parent_id FROM catalog_job WHERE id = marked.id AND is_step AND parent_id IS NOT NULL
        ) pipelines
    """,
    Cause.DATASET: """
        SELECT 'runs', owner, since FROM marked, LATERAL (
            SELECT coalesce(merged_into_id, id) AS id FROM catalog_dataset WHERE id = marked.id OFFSET 0
        ) standing, LATERAL (
            SELECT id, table_key FROM catalog_dataset WHERE id = standing.id OR merged_into_id = standing.id
            OFFSET 0
        ) named, LATERAL (
            SELECT job_id AS owner FROM catalog_jobdataset WHERE dataset_id = named.id
            UNION SELECT owner_id FROM catalog_declaredend WHERE end_id = named.id
            UNION SELECT owner_id FROM lineage_evidence WHERE source_id = named.id
            UNION SELECT owner_id FROM lineage_evidence WHERE target_id = named.id
            UNION SELECT owner_id FROM lineage_hiddenevidence WHERE named.id IN (source_id, target_id)
            UNION SELECT owner_id FROM lineage_reliance WHERE key IN (named.id, named.table_key)
        ) owners
    """,
    # That may undo the drop of another of its names. `since` is the word before it on this name.
    Cause.WRITTEN: """
        SELECT 'dataset', other.id, other.dropped_at FROM marked, LATERAL (
            SELECT coalesce(merged_into_id, id) AS id FROM catalog_dataset WHERE id = marked.id OFFSET 0
        ) standing, LATERAL (
            SELECT id, dropped_at FROM catalog_dataset WHERE id = standing.id OR merged_into_id = standing.id
            OFFSET 0
        ) other WHERE other.id <> marked.id AND other.dropped_at >= marked.since
    """,
    Cause.NAME: """
        SELECT 'runs', owner_id, since FROM marked, LATERAL (
            SELECT owner_id FROM lineage_reliance
            WHERE key IN (marked.id, (SELECT merged_into_id FROM catalog_dataset WHERE id = marked.id))
            OFFSET 0
        ) owners
    """,
    Cause.SCRIPT: """
        SELECT 'runs', job_id, seen_at FROM marked, LATERAL (
            SELECT job_id, seen_at FROM catalog_run WHERE id = marked.id OFFSET 0
        ) run
    """,
    # A script is made of some of its run's children, and may name the datasets of the others.
    Cause.TREE: f"""
        {_TREE_JOBS.format(where=f"WHERE {touches_dropped('marked.id')}")}
        UNION ALL
        SELECT DISTINCT 'script', parent_id, since FROM marked, LATERAL (
            SELECT parent_id FROM catalog_run run WHERE id = marked.id AND (
                SELECT true FROM catalog_run WHERE parent_id = run.parent_id AND {IS_STATEMENT} LIMIT 1
            ) OFFSET 0
        ) run
    """,
    Cause.TREE_LEFT: _TREE_JOBS.format(where=""),
    Cause.ANCESTRY: """
        WITH RECURSIVE below AS (
            SELECT id, NULL::uuid AS job_id, since AS seen_at FROM marked
            UNION
            SELECT child.* FROM below, LATERAL (
                SELECT id, job_id, seen_at FROM catalog_run WHERE parent_id = below.id
                UNION SELECT id, job_id, seen_at FROM catalog_run WHERE family = below.id AND id <> below.id
            ) child
        )
        SELECT 'runs', job_id, min(seen_at) FROM below WHERE job_id IS NOT NULL GROUP BY job_id
        UNION ALL SELECT 'tree', id, seen_at FROM below
    """,
    # Most definitions repeat the one before. Those matter only to a removed task that has run since then.
    Cause.GRAPH: """
        WITH RECURSIVE pipeline AS (
            SELECT marked.*, repeated.at, repeated.document_id FROM marked LEFT JOIN LATERAL (
                SELECT * FROM (
                    SELECT at, document_id FROM catalog_definition
                    WHERE owner_id = marked.id AND is_graph AND at < marked.since
                    ORDER BY at DESC, stamp DESC LIMIT 1
                ) previous
                WHERE NOT EXISTS (
                    SELECT FROM catalog_definition
                    WHERE owner_id = marked.id AND is_graph AND at >= marked.since
                      AND document_id <> previous.document_id
                )
            ) repeated ON true
        ), affected (id, since, active_since) AS (
            SELECT member.id, pipeline.since, pipeline.at FROM pipeline, LATERAL (
                SELECT job_id AS id FROM catalog_pipelinenode WHERE pipeline_id = pipeline.id
                UNION SELECT job_id FROM catalog_jobparent WHERE parent_id = pipeline.id
                UNION SELECT other.pipeline_id FROM catalog_pipelinenode own, LATERAL (
                    SELECT pipeline_id FROM catalog_pipelinenode WHERE job_id = own.job_id OFFSET 0
                ) other  -- Those that share a job with it.
                WHERE own.pipeline_id = pipeline.id AND own.is_named AND pipeline.at IS NULL
                  AND other.pipeline_id <> pipeline.id
                EXCEPT SELECT job_id FROM catalog_pipelinenode
                       WHERE pipeline_id = pipeline.id AND version_id = pipeline.document_id
            ) member
            UNION
            SELECT child.job_id, affected.since, affected.active_since FROM affected, LATERAL (
                SELECT job_id FROM catalog_jobparent WHERE parent_id = affected.id OFFSET 0
            ) child
        )
        SELECT 'owner', id, since FROM affected
        WHERE (SELECT last_seen FROM catalog_job WHERE id = affected.id)
            >= coalesce(active_since, '-infinity')
    """,
}


def marks_add(changes: Changes) -> None:
    earliest: dict[tuple[str, UUID], datetime] = {}
    for cause, subject, since in _causes(changes):
        earliest[cause, subject] = min(since, earliest.get((cause, subject), since))
    marks_insert(earliest)


def marks_regrouped(datasets: Collection[UUID]) -> None:
    """Call with every dataset whose `merged_into` changed, and those that they left and joined."""
    marks_insert({(Cause.DATASET, dataset): DAWN for dataset in datasets})


def marks_insert(earliest: Mapping[tuple[str, UUID], datetime]) -> None:
    rows = [{"cause": cause, "subject_id": key, "since": since} for (cause, key), since in earliest.items()]
    if not rows:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO lineage_mark (cause, subject_id, since)"
            " SELECT cause, subject_id, since FROM json_populate_recordset(NULL::lineage_mark, %s::json)",
            [store.as_json(rows)],
        )


def _causes(changes: Changes) -> Iterator[tuple[str, UUID, datetime]]:
    observed = {observation.run_id for _, observation in changes[records.Observation]}
    for before, run in changes[records.Run]:
        if before == run and run.id not in observed:
            continue
        if run.first_at is None and (before is None or before.job_id == run.job_id):
            continue  # Known only as a parent, so it says nothing of its own.
        yield Cause.RUNS, run.job_id, run.seen_at
        yield Cause.TREE, run.id, run.seen_at
        if before and before.is_statement and before.parent_id:
            yield Cause.SCRIPT, before.parent_id, run.seen_at
        if before and _place(before) != _place(run):
            yield Cause.RUNS, before.job_id, run.seen_at
            yield Cause.ANCESTRY, run.id, run.seen_at
            if before.family not in (run.family, run.id):
                yield Cause.TREE_LEFT, before.family, run.seen_at
    for before, use in changes[records.RunDataset]:
        if before is None and not use.reported:
            yield Cause.TREE, use.run_id, use.first_at
    for _, definition in changes[records.Definition]:
        yield Cause.RUNS, definition.owner_id, definition.at
        if definition.is_graph:
            yield Cause.GRAPH, definition.owner_id, definition.at
    current = {dataset.id: dataset.schema_id for _, dataset in changes[records.Dataset]}
    for before, schema in changes[records.DatasetSchema]:
        # Seeing the current schema once more changes nothing for any run.
        is_repeat = (
            before and before.first_at == schema.first_at and schema.document_id == current[schema.dataset_id]
        )
        if schema.whole and before != schema and not is_repeat:
            yield Cause.NAME, schema.dataset_id, DAWN
    for before, dataset in changes[records.Dataset]:
        if before is None:
            yield Cause.IDENTITY, dataset.id, DAWN
        if before is None and dataset.table_key:
            yield Cause.NAME, dataset.table_key, DAWN
        if _layout(before) != _layout(dataset):
            yield Cause.NAME, dataset.id, DAWN
        was_dropped_at = before and before.dropped_at
        if was_dropped_at != dataset.dropped_at:
            yield Cause.DATASET, dataset.id, min(was_dropped_at or DUSK, dataset.dropped_at or DUSK)


def _layout(dataset: records.Dataset | None) -> object:
    return dataset and (dataset.schema_id or dataset.widest_schema)


def _place(run: records.Run) -> tuple[object, ...]:
    return run.job_id, run.parent_id, run.root_id, run.parent_job_id, run.is_task


def marks_spread() -> int:
    """Turns a batch of marks into marks on owners, within the caller's transaction. Returns how many."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            WITH claimed AS (
                DELETE FROM lineage_mark WHERE id = ANY(ARRAY(
                    SELECT id FROM lineage_mark WHERE cause NOT IN ('owner', 'identity', 'hiding')
                    ORDER BY id LIMIT %s FOR UPDATE SKIP LOCKED
                )) RETURNING *
            ), merged AS (SELECT cause, subject_id, min(since) AS since FROM claimed GROUP BY 1, 2)
            SELECT cause, array_agg(subject_id), array_agg(since) FROM merged GROUP BY cause
            """,
            [SPREAD_BATCH],
        )
        claimed = cursor.fetchall()
        for cause, subjects, times in claimed:
            cursor.execute(
                "WITH marked (id, since) AS (SELECT * FROM unnest(%s::uuid[], %s::timestamptz[]))"
                f" INSERT INTO lineage_mark (cause, subject_id, since) ({_SPREAD[cause]})",
                [subjects, times],
            )
    return sum(len(subjects) for _, subjects, _ in claimed)


def owners_claim(limit: int, only: UUID | None = None) -> dict[UUID, datetime]:
    """Locks some marked owners for the transaction, and takes their marks: for each, the earliest `since`."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            WITH waiting AS MATERIALIZED (
                SELECT subject_id FROM (
                    SELECT id, subject_id FROM lineage_mark
                    WHERE cause = 'owner' AND error IS NULL AND subject_id = coalesce(%(only)s, subject_id)
                    ORDER BY id LIMIT %(limit)s * 50
                ) oldest GROUP BY subject_id ORDER BY min(id)
            )
            SELECT subject_id FROM waiting
            WHERE pg_try_advisory_xact_lock(hashtextextended(subject_id::text, 0)) LIMIT %(limit)s
            """,
            {"limit": limit, "only": only},
        )
        owners = [row[0] for row in cursor.fetchall()]
        if not owners:
            return {}
        # A separate statement, so that its snapshot is taken under the locks.
        cursor.execute(
            """
            WITH taken AS (
                DELETE FROM lineage_mark WHERE cause = 'owner' AND subject_id = ANY(%s::uuid[]) RETURNING *
            )
            SELECT subject_id, min(since) FROM taken GROUP BY subject_id
            """,
            [uuid_array(owners)],
        )
        return dict(cursor.fetchall())
