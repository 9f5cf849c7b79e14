"""A short record of refused requests, for the engineer who asks why lineage is missing."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db import DatabaseError, connection

from apps.catalog import store
from apps.core import ids
from apps.formats import decoding
from apps.formats.redaction import redact
from apps.formats.values import InvalidEvent
from apps.operation.counters import count_refused

logger = logging.getLogger(__name__)

KEPT = 1000
EXCERPT_CHARACTERS = 4000
_LARGEST_EXCERPTED = 1024 * 1024
_FIRST_KEYS = ("job", "dataset", "eventTime", "eventType", "producer")


class Refused(NamedTuple):
    reason: str
    body: bytes = b""


def refusals_record(sender: str, refused: Sequence[Refused]) -> None:
    count_refused(len(refused))
    bodies = dict(refused)
    counts = Counter(each.reason for each in refused)
    rows = [
        {
            "id": ids.id_of(sender, reason),
            "reason": reason,
            "excerpt": _excerpt(bodies[reason]),
            "count": count,
        }
        for reason, count in counts.most_common(KEPT)
    ]
    try:
        with connection.cursor() as cursor:
            cursor.execute(
                """
                INSERT INTO events_refusal AS stored (id, reason, sender, excerpt, count, first_at, last_at)
                SELECT id, reason, %s, excerpt, count, now(), now()
                FROM json_populate_recordset(NULL::events_refusal, %s::json) ORDER BY id
                ON CONFLICT (id) DO UPDATE
                SET (excerpt, count, last_at) = (excluded.excerpt, stored.count + excluded.count, now())
                """,
                [sender, store.as_json(rows)],
            )
            cursor.execute(
                "DELETE FROM events_refusal"
                " WHERE id IN (SELECT id FROM events_refusal ORDER BY last_at DESC OFFSET %s)",
                [KEPT],
            )
    except DatabaseError as error:
        # The sender needs the real reason more than anyone needs this record.
        logger.warning("Could not record a refusal: %s", error)


def _excerpt(body: bytes) -> str:
    """Only JSON can be redacted reliably, so nothing else is kept."""
    try:
        event = decoding.decode(body) if len(body) <= _LARGEST_EXCERPTED else None
    except InvalidEvent:
        return ""
    if not isinstance(event, dict):
        return ""
    redact(event)
    event = {key: event[key] for key in _FIRST_KEYS if key in event} | event
    return json.dumps(event, ensure_ascii=False)[:EXCERPT_CHARACTERS]
