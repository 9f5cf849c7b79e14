"""How much work waits or has failed, at a cost that does not grow with the log or the queues."""

from typing import Any, NamedTuple

EXACT = 50_000
"""A count above this is estimated, from a sample of `SAMPLED_PAGES` of the table."""
SAMPLED_PAGES = 500


class Queue(NamedTuple):
    length: int
    oldest_seconds: float


class Backlog(NamedTuple):
    events: int
    queues: dict[str, Queue]
    replay_remaining: int
    rejects: int
    failed_derivations: int
    last_event_at: float
    """In Unix time, or 0."""
    database_bytes: int


def backlog(cursor: Any) -> Backlog:
    cursor.execute(
        """
        SELECT (SELECT coalesce(sum(change), 0)::bigint FROM events_tally),
               (SELECT count(*) FROM (
                   SELECT DISTINCT subject_id FROM lineage_mark WHERE error IS NOT NULL LIMIT %s
               ) failed),
               (SELECT extract(epoch FROM received_at)::float FROM events_event ORDER BY id DESC LIMIT 1),
               (SELECT coalesce(sum(remaining), 0)::bigint FROM events_replay),
               pg_database_size(current_database())
        """,
        [EXACT],
    )
    events, failed, last_event_at, replaying, size = cursor.fetchone()
    queues = {
        "events": _queue(cursor, "events_pending", "event_id"),
        "derivations": _queue(cursor, "lineage_mark", "id", "error IS NULL"),
    }
    rejects = _count(cursor, "events_reject", "event_id")
    return Backlog(events, queues, replaying, rejects, failed, last_event_at or 0, size)


def _queue(cursor: Any, table: str, key: str, condition: str = "true") -> Queue:
    cursor.execute(
        "SELECT greatest(extract(epoch FROM clock_timestamp() - queued_at), 0)::float"
        f" FROM {table} WHERE {condition} ORDER BY {key} LIMIT 1"
    )
    oldest = cursor.fetchone()
    return Queue(_count(cursor, table, key, condition), oldest[0]) if oldest else Queue(0, 0)


def _count(cursor: Any, table: str, key: str, condition: str = "true") -> int:
    # In the order of the key, so that it walks the index: a drained queue's table may be all empty pages.
    cursor.execute(
        f"SELECT count(*), pg_relation_size('{table}') / current_setting('block_size')::int"
        f" FROM (SELECT FROM {table} WHERE {condition} ORDER BY {key} LIMIT {EXACT + 1}) counted"
    )
    count, pages = cursor.fetchone()
    if count <= EXACT:
        return int(count)
    share = min(SAMPLED_PAGES / max(pages, 1), 1)
    cursor.execute(f"SELECT count(*) FROM {table} TABLESAMPLE SYSTEM ({100 * share}) WHERE {condition}")
    return int(max(count, round(cursor.fetchone()[0] / share)))
