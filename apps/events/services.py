"""Processing the log: projection in batches, and rejects."""

import logging
import traceback
from collections.abc import Collection
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.catalog import transactions
from apps.catalog.services import catalog_merge
from apps.core.projection import project
from apps.core.records import Batch
from apps.events import log, waking
from apps.events.models import Pending, Reject
from apps.events.replaying import replay_advance
from apps.events.waking import wake_workers
from apps.formats.readers import read_event
from apps.formats.values import InvalidEvent
from apps.identity.marks import marks_linked
from apps.identity.services import identity_batch
from apps.lineage.deriving.marks import marks_add
from apps.lineage.services import derive_batch
from apps.operation.logs import logged_batch

logger = logging.getLogger(__name__)

BATCH_EVENTS = 1000
BATCH_BYTES = 16 * 1024 * 1024
"""Unpacked. The event that crosses the line is the batch's last."""

LARGE_EVENT = 1024 * 1024
"""A larger one is a batch of its own, so that another worker can take the events around it."""

_CHOSEN = """
    (%(only)s::bigint[] IS NULL OR event_id = ANY(%(only)s::bigint[])) AND event_id <> ALL(%(skip)s::bigint[])
"""
_CLAIM = f"""
    WITH oldest AS MATERIALIZED (
        SELECT event_id, size FROM events_pending WHERE {_CHOSEN}
        ORDER BY event_id LIMIT 1 FOR UPDATE SKIP LOCKED
    ), small AS MATERIALIZED (
        SELECT event_id, size FROM events_pending
        WHERE {_CHOSEN} AND size <= %(large)s AND (SELECT size FROM oldest) <= %(large)s
        ORDER BY event_id LIMIT %(events)s FOR UPDATE SKIP LOCKED
    ), locked AS (
        SELECT * FROM oldest WHERE size > %(large)s UNION ALL SELECT * FROM small
    ), taken AS (
        DELETE FROM events_pending WHERE event_id = ANY(ARRAY(
            SELECT event_id FROM (SELECT *, sum(size) OVER (ORDER BY event_id) AS total FROM locked) running
            WHERE total - size < %(bytes)s
        )) RETURNING event_id
    )
    SELECT id, digest, body, size FROM events_event WHERE id = ANY(ARRAY(SELECT event_id FROM taken))
"""

_Stored = tuple[int, UUID, bytes]


@logged_batch("events")
def project_batch(
    limit: int = BATCH_EVENTS, only: Collection[int] | None = None, skip: Collection[int] = ()
) -> int:
    """Merges one batch of pending events into the catalog, and returns how many there were."""
    claimed: list[_Stored] = []
    try:
        with transactions.work(from_queue=True):
            claimed = _claim(limit, only, skip)
            _project(claimed)
    except Exception as error:
        if transactions.will_pass(error) or not claimed:
            raise
        for event_id, _, _ in claimed:
            _project_alone(event_id)
    return len(claimed)


def pending_events(most: int) -> int:
    """How many wait or are being projected, counted no further than `most`."""
    return Pending.objects.order_by("event_id")[:most].count()


def _claim(limit: int, only: Collection[int] | None, skip: Collection[int] = ()) -> list[_Stored]:
    chosen = {"only": None if only is None else list(only), "skip": list(skip)}
    with connection.cursor() as cursor:
        cursor.execute(_CLAIM, {"events": limit, "bytes": BATCH_BYTES, "large": LARGE_EVENT, **chosen})
        rows = cursor.fetchall()
    if rows and rows[0][3] > LARGE_EVENT:
        waking.call(waking.PROJECT)
    return [row[:3] for row in rows]


def _project(events: list[_Stored]) -> None:
    if not events:
        return
    batch = Batch()
    for event_id, digest, body in events:
        try:
            project(read_event(log.unpack(body)), digest, batch)
        except InvalidEvent as error:
            _reject(event_id, str(error))
    changes = catalog_merge(batch)
    marks_add(changes)
    marks_linked(changes)


def _project_alone(event_id: int) -> None:
    """Finds the event that spoiled a batch."""
    with transactions.work():
        claimed = _claim(1, only=[event_id])
        try:
            with transaction.atomic():
                _project(claimed)
        except Exception as error:
            if transactions.will_pass(error):
                raise
            logger.exception("Could not process event %s", event_id)
            _reject(event_id, transactions.reason(error), "".join(traceback.format_tb(error.__traceback__)))


def event_set_aside(event_id: int, reason: str) -> bool:
    """False if it is not pending, or another transaction holds it."""
    with transactions.work():
        free = Pending.objects.filter(event_id=event_id).select_for_update(skip_locked=True).first()
        if free:
            free.delete()
            _reject(event_id, reason)
    return bool(free)


def _reject(event_id: int, reason: str, trace: str = "") -> None:
    Reject.objects.create(event_id=event_id, reason=reason, traceback=trace, rejected_at=timezone.now())


def drain() -> None:
    """Does all the waiting work in this process."""
    while project_batch() or replay_advance() or identity_batch() or derive_batch():
        pass


def rejects_retry(rejects: QuerySet[Reject]) -> int:
    """Queues rejected events again, and returns how many."""
    selection, parameters = rejects.order_by().values("event_id").query.sql_with_params()
    with transactions.work(), connection.cursor() as cursor:
        cursor.execute(
            f"""
            WITH retried AS (DELETE FROM events_reject WHERE event_id IN ({selection}) RETURNING event_id)
            INSERT INTO events_pending (event_id, size)
            SELECT id, size FROM events_event WHERE id IN (SELECT event_id FROM retried)
            ON CONFLICT DO NOTHING
            """,
            parameters,
        )
        wake_workers()
        return int(cursor.rowcount)
