"""The append-only log."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
import psycopg
from django.conf import settings
from django.db import InterfaceError, OperationalError, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from apps.core import ids
from apps.core.vocabulary import EventKind
from apps.events.models import Event
from apps.events.packing import NO_DICTIONARY, pack
from apps.events.packing import unpack as unpack
from apps.formats.envelope import Envelope
from apps.operation.counters import count_appended

_COLUMNS = "digest, kind, type, time, namespace, name, job_id, run_id, size"

# The rows travel as one JSON value, which is much quicker to write than an array for each column.
# Nothing is stored unless it was packed with the newest dictionary; the reply says which that is.
_APPEND = f"""
    WITH newest AS (
        SELECT coalesce(
            (SELECT id FROM events_dictionary ORDER BY last_event_id DESC LIMIT 1), {NO_DICTIONARY}
        ) AS dictionary
    ), given AS MATERIALIZED (
        SELECT nextval('events_event_id_seq') AS id, * FROM jsonb_to_recordset(%(rows)s::jsonb) AS given (
            digest uuid, kind text, type text, time timestamptz, namespace text, name text,
            job_id uuid, run_id uuid, size int, body_at int, body_length int
        )
        WHERE (SELECT dictionary FROM newest) = %(dictionary)s::int
    ), stored AS (
        INSERT INTO events_event (id, received_at, {_COLUMNS}, body)
        SELECT id, now(), {_COLUMNS}, substr(%(bodies)b, body_at, body_length) FROM given
        ORDER BY digest  -- Two batches that share events then wait for each other in one direction only.
        ON CONFLICT (digest) DO NOTHING RETURNING id, size, digest
    ), queued AS (
        INSERT INTO events_pending (event_id, size, is_new) SELECT id, size, true FROM stored
    )
    SELECT dictionary, ARRAY(SELECT digest FROM stored) FROM newest
"""


class _Row(msgspec.Struct):
    digest: UUID
    kind: EventKind
    type: str | None
    time: datetime
    namespace: str
    name: str
    job_id: UUID | None
    run_id: UUID | None
    size: int
    body_at: int
    body_length: int


_newest_dictionary = NO_DICTIONARY
"""As far as this process knows."""


def events_append(envelopes: Sequence[Envelope]) -> int:
    """Stores and queues the events that are new, in one statement, and returns how many those were."""
    return len(events_append_new(envelopes))


def events_append_new(envelopes: Sequence[Envelope]) -> set[UUID]:
    """The same, returning the digests of the new events."""
    if not envelopes:
        return set()
    database = connections["default"]
    may_be_stale = database.connection is not None and not database.in_atomic_block
    try:
        return _append(database, envelopes)
    except (OperationalError, InterfaceError):
        if not may_be_stale or database.is_usable():
            raise
    # Postgres ended the connection while it was idle. Checking beforehand would cost every event a query.
    database.close()
    return _append(database, envelopes)


def _append(database: BaseDatabaseWrapper, envelopes: Sequence[Envelope]) -> set[UUID]:
    global _newest_dictionary
    database.ensure_connection()
    while True:
        used = _newest_dictionary
        with database.wrap_database_errors, _preparing_cursor(database.connection) as cursor:
            ((newest, stored),) = cursor.execute(_APPEND, _parameters(envelopes, used))
        if newest == used:
            count_appended(len(stored), len(envelopes) - len(stored))
            return set(stored)
        _newest_dictionary = newest


@contextmanager
def _preparing_cursor(connection: psycopg.Connection[Any]) -> Iterator[psycopg.Cursor[Any]]:
    """Django's own cursor would send the bodies as escaped text, and have the statement planned each time.

    Preparing is on only meanwhile. With it, psycopg keeps the text of the last hundred statements, and
    Django's hold their parameters, which are megabytes in a worker.
    """
    connection.prepare_threshold = None if settings.HEADWATER_PGBOUNCER else 0
    try:
        with psycopg.Cursor(connection) as cursor:
            yield cursor
    finally:
        connection.prepare_threshold = None


def _parameters(envelopes: Sequence[Envelope], dictionary: int) -> dict[str, object]:
    rows, bodies = [], bytearray()
    for envelope in envelopes:
        body = pack(envelope.body, dictionary)
        rows.append(_row(envelope, len(bodies) + 1, len(body)))
        bodies += body
    return {"rows": msgspec.json.encode(rows).decode(), "bodies": bodies, "dictionary": dictionary}


def _row(envelope: Envelope, body_at: int, body_length: int) -> _Row:
    header, subject = envelope.header, envelope.header.subject
    job = None if header.kind is EventKind.DATASET else ids.job_id(subject.namespace, subject.name)
    run = ids.run_id(header.run_id, job) if job and header.run_id else None
    return _Row(
        *(envelope.digest, header.kind, header.type, header.time, subject.namespace, subject.name),
        *(job, run, len(envelope.body), body_at, body_length),
    )


def event_json(event: Event) -> bytes:
    return unpack(event.body)
