"""The export, a piece at a time. It holds no transaction open, so a slow reader hinders nothing."""

from collections.abc import Iterator

from django.db import connection, transaction
from django.utils import timezone

from apps.api.database import fetch
from apps.events.packing import unpack
from apps.formats.files import records
from apps.transfer.entries import stored_entries

PIECE_EVENTS = 500
PIECE_BYTES = 2 * 1024 * 1024
"""Unpacked. The event that crosses the line is the piece's last."""

_PIECE = """
    SELECT id, body FROM events_event WHERE id = ANY(ARRAY(
        SELECT id FROM (
            SELECT id, size, sum(size) OVER (ORDER BY id) AS total FROM (
                SELECT id, size FROM events_event WHERE id > %(after)s AND id <= %(last)s
                ORDER BY id LIMIT %(events)s
            ) next
        ) running WHERE total - size < %(bytes)s
    )) ORDER BY id
"""


def export() -> Iterator[bytes]:
    """Has every event that was acknowledged before it began. Only a whole export has its last line."""
    start, entries = records.Start(records.VERSION, timezone.now()), _entries()
    yield b"".join(map(records.line, [start, *entries]))
    events = after = 0
    # Retention may delete an unread event since a newer one now says the same. The second pass has that one.
    for _ in range(2):
        [(last,)] = fetch("SELECT max(id) FROM events_event")
        while piece := fetch(
            _PIECE, {"after": after, "last": last, "events": PIECE_EVENTS, "bytes": PIECE_BYTES}
        ):
            events, after = events + len(piece), piece[-1][0]
            yield b"".join(records.event_line(unpack(body)) for _, body in piece)
    yield records.line(records.End(events, len(entries)))


def _entries() -> list[records.AnyEntry]:
    """As they were at one moment."""
    is_own_transaction = not connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if is_own_transaction:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        return list(stored_entries())
