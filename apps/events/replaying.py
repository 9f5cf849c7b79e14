"""Rebuilding everything from the log. A stored cursor feeds the queue in slices, so any kill is resumed."""

from django.db import connection

from apps.api.database import fetch
from apps.catalog import transactions
from apps.catalog.services import KINDS, table_of
from apps.events.migrating import REQUEST
from apps.events.models import Reject, Replay
from apps.lineage.models import Checkpoint, CreatedTable, Evidence, HiddenEvidence, Mark, ParsedSql, Reliance
from apps.lineage.services import manual_edges_mark

SLICE_EVENTS = 2000

_LOG_END = "SELECT coalesce(max(id), 0) FROM events_event"

# Events that a worker has claimed are as good as done, so that no worker need wait for the slowest.
_AHEAD = "SELECT FROM events_pending WHERE event_id <= %s ORDER BY event_id LIMIT 1 FOR UPDATE SKIP LOCKED"

_QUEUE = """
    WITH slice AS MATERIALIZED (
        SELECT id, size FROM events_event WHERE id > %(after)s AND id <= %(last)s ORDER BY id LIMIT %(most)s
    ), queued AS (
        INSERT INTO events_pending (event_id, size) SELECT * FROM slice
        ON CONFLICT DO NOTHING RETURNING event_id
    )
    SELECT count(*), coalesce(max(id), %(last)s), ARRAY(SELECT event_id FROM queued) FROM slice
"""

_IS_RUNNING = """
    SELECT FROM events_replay WHERE queued_to IS DISTINCT FROM last_event_id
        OR (SELECT min(event_id) FROM events_pending) <= last_event_id
"""


def replay() -> int:
    """Empties all that was derived and has the whole log read again, rejects included. Returns its length."""
    with transactions.work(exclusive=True), connection.cursor() as cursor:
        cursor.execute(REQUEST)
        return _start()


def replay_is_running() -> bool:
    """Whether the catalog still lacks some of the events that a replay covers."""
    return bool(fetch(_IS_RUNNING))


def replay_advance() -> bool:
    """Queues a replay's next slice if its turn has come, and says whether that gave workers more to do."""
    if (seen := Replay.objects.first()) is None:
        return False
    is_requested = seen.last_event_id is None
    with transactions.work(exclusive=is_requested, from_queue=True):
        state = Replay.objects.select_for_update(skip_locked=True).first()
        if state is None or (state.last_event_id is None) != is_requested:
            return False
        if state.last_event_id is None:
            _start()
            state.refresh_from_db()
        if state.queued_to == state.last_event_id:
            if not replay_is_running():
                state.delete()
            return is_requested
        # The queue is taken in the order of ids, so new events get their turn only between slices.
        if fetch(_AHEAD, [state.turn_after]):
            return False
        _queue_slice(state)
    return True


def _start() -> int:
    """Needs the exclusive lock, so that no event past the log's end has been projected."""
    tables = [table_of(kind) for kind in KINDS] + [
        each._meta.db_table
        for each in (Evidence, HiddenEvidence, Mark, Checkpoint, CreatedTable, ParsedSql, Reliance)
    ]
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE events_replay SET last_event_id = ({_LOG_END}),"
            " remaining = (SELECT coalesce(sum(change), 0) FROM events_tally) RETURNING remaining"
        )
        (events,) = cursor.fetchone()
        # Last, because it makes every query wait until the commit.
        cursor.execute(f"TRUNCATE {', '.join(tables)}")
    manual_edges_mark()
    return int(events)


def _queue_slice(state: Replay) -> None:
    window = {"after": state.queued_to, "last": state.last_event_id, "most": SLICE_EVENTS}
    ((count, reached, queued),) = fetch(_QUEUE, window)
    # An event that was in the queue already may just have been rejected anew, and then stays so.
    Reject.objects.filter(event_id__in=queued).delete()
    state.queued_to = reached
    state.remaining = 0 if reached == state.last_event_id else max(state.remaining - count, 1)
    ((state.turn_after,),) = fetch(_LOG_END)
    state.save()
