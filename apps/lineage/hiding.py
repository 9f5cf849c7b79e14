"""Keeps hidden evidence in a table of its own, so that no query of the graph has to leave it out.

Derivation always works on an owner's whole evidence, and what is hidden is set apart afterwards. So hiding
changes no row, and restoring only moves rows back.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import connection

from apps.api.database import fetch, uuid_array
from apps.catalog import transactions
from apps.catalog.concealing import hidden_update
from apps.core.ids import DAWN
from apps.lineage.models import Evidence, Mark

MOVE_BATCH = 1000

_LOCK = (0x48570001, 81)
"""Derivation shares it. Moving waits for all who may have gone by what was hidden before the marks."""

_SHOWN, _APART = "lineage_evidence", "lineage_hiddenevidence"
_COLUMNS = ", ".join(str(field.column) for field in Evidence._meta.concrete_fields)

_ENDS = "evidence.owner_id, evidence.source_id, evidence.target_id"
# A pipeline owns the evidence that its graph gives, so a hidden node is found by the path through it.
_IS_HIDDEN = f"""EXISTS (
    SELECT FROM catalog_hidden WHERE id = ANY(ARRAY[{_ENDS}] || ARRAY(
        SELECT namespace_key FROM catalog_dataset WHERE id IN ({_ENDS})
        UNION ALL SELECT namespace_key FROM catalog_job WHERE id IN ({_ENDS})
        UNION ALL
        SELECT node.job_id FROM jsonb_array_elements_text(evidence.explanation -> 'path') step, LATERAL (
            SELECT job_id FROM catalog_pipelinenode WHERE pipeline_id = evidence.owner_id AND name = step
              AND lower(left(name, 200)) COLLATE "C" = lower(left(step, 200)) OFFSET 0
        ) node
    )) OFFSET 0
)"""

_OF_OWNERS = "owner_id = ANY(%(ids)s::uuid[])"
_TOUCHING = """(
    source_id = ANY(%(ids)s::uuid[]) OR target_id = ANY(%(ids)s::uuid[])
    OR owner_id = ANY(%(ids)s::uuid[] || ARRAY(
        SELECT DISTINCT pipeline_id FROM catalog_pipelinenode WHERE job_id = ANY(%(ids)s::uuid[])
    ))
)"""

_CLAIM = """
    WITH claimed AS (
        DELETE FROM lineage_mark WHERE id = ANY(ARRAY(
            SELECT id FROM lineage_mark WHERE cause = 'hiding' ORDER BY id LIMIT %(most)s
        )) RETURNING subject_id
    ), members AS (
        INSERT INTO lineage_mark (cause, subject_id, since)
        SELECT 'hiding', id, %(since)s FROM (
            SELECT id FROM catalog_dataset WHERE namespace_key = ANY(ARRAY(SELECT subject_id FROM claimed))
            UNION ALL
            SELECT id FROM catalog_job WHERE namespace_key = ANY(ARRAY(SELECT subject_id FROM claimed))
        ) member
    )
    SELECT DISTINCT subject_id FROM claimed
"""


def hidings_apply() -> None:
    """Call in the transaction that changes a Hiding. Lists follow at once, and edges through a worker."""
    Mark.objects.bulk_create(
        Mark(cause=Mark.Cause.HIDING, subject_id=id, since=DAWN) for id in hidden_update()
    )


def hiding_batch() -> int:
    """Follows new tasks and merges, moves the evidence of some marked things, and returns their number."""
    sql = """
        SELECT EXISTS (SELECT FROM catalog_hiding) OR EXISTS (SELECT FROM catalog_hidden)
            OR EXISTS (SELECT FROM lineage_mark WHERE cause = 'hiding')
    """
    if not fetch(sql)[0][0]:
        return 0
    with transactions.work(from_queue=True):
        hidings_apply()
    if not Mark.objects.filter(cause=Mark.Cause.HIDING).exists():
        return 0
    with transactions.work(from_queue=True):
        fetch("SELECT pg_advisory_xact_lock(%s, %s)", _LOCK)
        marked = [id for (id,) in fetch(_CLAIM, {"most": MOVE_BATCH, "since": DAWN})]
        _move(_APART, _SHOWN, f"{_TOUCHING} AND NOT {_IS_HIDDEN}", marked)
        _move(_SHOWN, _APART, f"{_TOUCHING} AND {_IS_HIDDEN}", marked)
    return len(marked)


@contextmanager
def all_evidence_of(owners: Collection[UUID]) -> Iterator[None]:
    """Inside it, Evidence also holds what is hidden of these owners, whose locks the caller has."""
    fetch("SELECT pg_advisory_xact_lock_shared(%s, %s)", _LOCK)
    [(has_hidden, is_any_hidden)] = fetch(
        f"SELECT EXISTS (SELECT FROM {_APART} WHERE {_OF_OWNERS}), EXISTS (SELECT FROM catalog_hidden)",
        {"ids": uuid_array(owners)},
    )
    if has_hidden:
        _move(_APART, _SHOWN, _OF_OWNERS, owners)
    yield
    if is_any_hidden:
        _move(_SHOWN, _APART, f"{_OF_OWNERS} AND {_IS_HIDDEN}", owners)


def _move(source: str, target: str, condition: str, ids: Collection[UUID]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH moved AS (DELETE FROM {source} evidence WHERE {condition} RETURNING {_COLUMNS})"
            f" INSERT INTO {target} ({_COLUMNS}) SELECT {_COLUMNS} FROM moved",
            {"ids": uuid_array(ids)},
        )
