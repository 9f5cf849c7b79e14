"""What the stages of a pass share: its ages, its place, its counts, and the tables as it sees them."""

from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

import msgspec
from django.db import connection
from msgspec import Struct

from apps.api.database import fetch, uuid_array
from apps.catalog import transactions
from apps.core.ids import DUSK
from apps.core.retention.choosing import Why
from apps.retention.models import Prune

SETTLING = timedelta(days=1)
"""A scheduled pass leaves what arrived within this time, since the rest of an import may be on its way."""

LOCK_WAIT = "2s"


class Place(Struct, omit_defaults=True):
    stage: int = 0
    after: UUID | None = None
    """The last job, run or row that the stage has done with."""
    subject: UUID | None = None
    """The job or run that it is in the middle of."""
    time: datetime | None = None
    number: int = 0
    """These two say how far it is within the subject or the stage."""


class Counts(Struct):
    events: int = 0
    runs: int = 0
    logs: int = 0
    documents: int = 0
    event_bytes: int = 0
    kept: dict[Why, int] = {}
    problems: list[str] = []
    problem_count: int = 0


class Pass:
    def __init__(self, prune: Prune) -> None:
        self.prune = prune
        self.place = msgspec.convert(prune.place, Place)
        self.counts = msgspec.convert(prune.counts, Counts)
        self.received_before = prune.started_at - SETTLING if prune.is_scheduled else DUSK
        self.events = self._left("events_event", "digest")
        self.runs = self._left("catalog_run", "id")
        self.observations = self._left("catalog_observation", "run_id")
        self.definitions = self._left("catalog_definition", "run_id")

    def before(self, days: int | None) -> datetime:
        assert days is not None
        return self.prune.started_at - timedelta(days=days)

    def save(self) -> None:
        self.prune.place = msgspec.to_builtins(self.place)
        self.prune.counts = msgspec.to_builtins(self.counts)
        self.prune.tries = 0
        self.prune.save()

    def events_delete(self, events: Collection[int]) -> None:
        if self.prune.dry_run:
            sql = """
                WITH gone AS (SELECT digest, body FROM events_event WHERE id = ANY(%s)),
                noted AS (INSERT INTO retention_pretended SELECT digest FROM gone)
            """
        else:
            sql = "WITH gone AS (DELETE FROM events_event WHERE id = ANY(%s) RETURNING body)"
        sql += " SELECT count(*), coalesce(sum(octet_length(body)), 0) FROM gone"
        ((count, size),) = fetch(sql, [list(events)])
        self.counts.events += count
        self.counts.event_bytes += size

    def runs_delete(self, runs: Collection[UUID]) -> None:
        """Needs `stop_the_workers`."""
        self.counts.runs += len(runs)
        with connection.cursor() as cursor:
            if self.prune.dry_run:
                cursor.execute(
                    "INSERT INTO retention_pretended SELECT unnest(%s::uuid[])", [uuid_array(runs)]
                )
                return
            cursor.execute(
                """
                WITH gone AS (DELETE FROM catalog_run WHERE id = ANY(%(runs)s::uuid[]) RETURNING id),
                seen AS (DELETE FROM catalog_observation WHERE run_id = ANY(%(runs)s::uuid[]))
                DELETE FROM catalog_rundataset WHERE run_id = ANY(%(runs)s::uuid[])
                """,
                {"runs": uuid_array(runs)},
            )

    def stop_the_workers(self) -> None:
        """Waits for the batches under way, and lets no other begin until the step commits. Ingest goes on."""
        if not self.prune.dry_run:
            fetch("SELECT set_config('lock_timeout', %s, true)", [LOCK_WAIT])
            with transactions.work(exclusive=True):
                pass

    def _left(self, table: str, key: str) -> str:
        """SQL for a table without the rows that this pass has deleted."""
        if not self.prune.dry_run:
            return table
        gone = f"SELECT true FROM retention_pretended WHERE id = stored.{key}"
        return f"(SELECT * FROM {table} stored WHERE ({gone}) IS NULL)"


def is_processed(event: str) -> str:
    """SQL for whether an event is in the catalog. One that waits or was set aside is not retention's."""
    return f"""(
        (SELECT true FROM events_pending WHERE event_id = {event}.id) IS NULL
        AND (SELECT true FROM events_reject WHERE event_id = {event}.id) IS NULL
    )"""


def next_subject(state: Pass, table: str, condition: str, parameters: dict[str, object], look: int) -> bool:
    """Looks at the next rows of a table for a `subject` that meets the condition. False if there are none."""
    place = state.place
    ((found, last),) = fetch(
        f"""
        WITH ahead AS (SELECT id FROM {table} WHERE {after("id", place)} ORDER BY id LIMIT {look})
        SELECT (SELECT id FROM ahead subject WHERE {condition} ORDER BY id LIMIT 1),
               (SELECT id FROM ahead ORDER BY id DESC LIMIT 1)
        """,
        parameters,
    )
    state.place = Place(place.stage, after=found or last, subject=found)
    return last is not None


def after(column: str, place: Place) -> str:
    return f"{column} > '{place.after}'" if place.after else "true"
