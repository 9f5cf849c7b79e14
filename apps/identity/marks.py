"""Marks that ask for a dataset's group to be settled again."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db import connection

from apps.api.database import uuid_array
from apps.catalog import store
from apps.catalog.services import Changes
from apps.core import records
from apps.core.ids import DAWN, stamp_time
from apps.lineage.models import ALL_EVIDENCE

_LOCK = (0x48570001, 2)


def identity_lock(*, wait: bool) -> bool:
    """One transaction at a time settles groups, or changes what administrators entered."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_{'' if wait else 'try_'}advisory_xact_lock(%s, %s)", _LOCK)
        return wait or bool(cursor.fetchone()[0])


def marks_linked(changes: Changes) -> None:
    """Marks the known datasets of a projected batch that have links, since any use may end a rename.

    An event that makes a link also locks both its ends, so of two concurrent batches the later sees the link.
    """
    if known := [dataset.id for before, dataset in changes[records.Dataset] if before]:
        marks_where(
            """id = ANY(%s::uuid[]) AND EXISTS (
                SELECT FROM catalog_datasetlink WHERE source_id = dataset.id
                UNION ALL SELECT FROM catalog_datasetlink WHERE target_id = dataset.id OFFSET 0
            )""",
            uuid_array(known),
        )
    _mark_written(changes)


def _mark_written(changes: Changes) -> None:
    """Only those in a group. Settling locks the rows that it groups, so it comes wholly before or after."""
    written = [
        {"subject_id": dataset.id, "since": stamp_time(stamp) if stamp else DAWN}
        for before, dataset in changes[records.Dataset]
        if before and (stamp := before.stamps.get("dropped_at")) != dataset.stamps.get("dropped_at")
    ]
    if not written:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            """
            INSERT INTO lineage_mark (cause, subject_id, since)
            SELECT 'written', subject_id, since FROM json_populate_recordset(NULL::lineage_mark, %s::json)
            WHERE EXISTS (
                SELECT FROM catalog_dataset WHERE id = subject_id AND merged_into_id IS NOT NULL
                UNION ALL SELECT FROM catalog_dataset WHERE merged_into_id = subject_id OFFSET 0
            )
            """,
            [store.as_json(written)],
        )


def marks_on(datasets: Iterable[UUID]) -> None:
    marks_where("id = ANY(%s::uuid[])", uuid_array(datasets))


def marks_on_evidence(datasets: Iterable[UUID]) -> None:
    """Marks the owners of these datasets' edges, whom no mark on a deleted row would find."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"""
            INSERT INTO lineage_mark (cause, subject_id, since)
            SELECT DISTINCT 'runs', owner_id, %(since)s FROM {ALL_EVIDENCE} evidence
            WHERE source_id = ANY(%(ids)s::uuid[]) OR target_id = ANY(%(ids)s::uuid[])
            """,
            {"since": DAWN, "ids": uuid_array(datasets)},
        )


def marks_where(condition: str, *parameters: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO lineage_mark (cause, subject_id, since)"
            f" SELECT 'identity', id, %s FROM catalog_dataset dataset WHERE {condition}",
            [DAWN, *parameters],
        )


def marks_claim(limit: int, only: Collection[UUID] | None = None, skip: Collection[UUID] = ()) -> list[UUID]:
    """Takes the oldest marks, and with them any failed ones of the same datasets. Needs the lock."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            SELECT DISTINCT subject_id FROM (
                SELECT subject_id FROM lineage_mark WHERE cause = 'identity' AND error IS NULL
                  AND (%(only)s::uuid[] IS NULL OR subject_id = ANY(%(only)s::uuid[]))
                  AND subject_id <> ALL(%(skip)s::uuid[])
                ORDER BY id LIMIT %(limit)s
            ) oldest
            """,
            {"limit": limit, "only": None if only is None else uuid_array(only), "skip": uuid_array(skip)},
        )
        if subjects := [row[0] for row in cursor.fetchall()]:
            cursor.execute(
                "DELETE FROM lineage_mark WHERE cause = 'identity' AND subject_id = ANY(%s::uuid[])",
                [uuid_array(subjects)],
            )
    return subjects
