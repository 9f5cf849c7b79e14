"""The workers' three queues, in the one shape that `attempts.py` needs. A subject is an id, as text."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from apps.events import services
from apps.events.models import Pending
from apps.identity.services import IDENTITY_BATCH, identity_batch, identity_set_aside
from apps.lineage.models import Mark
from apps.lineage.services import DERIVE_BATCH, derive_batch, owner_set_aside


@dataclass(frozen=True)
class Queue:
    name: str
    any_work: str
    """SQL for one value, which is null if it has no work."""
    rows: Callable[[], QuerySet[Any]]
    """Those that wait, oldest first."""
    column: str
    parse: Callable[[str], Any]
    size: int
    """The most subjects in a batch."""
    batch: Callable[..., int]
    set_aside: Callable[[Any, str], bool]
    """False if another transaction holds the subject."""

    def work(self, only: Collection[str] | None = None, skip: Collection[str] = ()) -> int:
        return self.batch(only=only and self._parsed(only), skip=self._parsed(skip))

    def next_batch(self, skip: Collection[str]) -> list[str]:
        """The subjects that a claim would take now. It needs a transaction."""
        rows = self.rows().exclude(**{f"{self.column}__in": skip})
        if rows.model is Pending:
            oldest = rows.select_for_update(skip_locked=True)[: self.size]
        else:
            oldest = rows[: self.size * 50]  # A subject may have many marks.
        return list(dict.fromkeys(map(str, oldest.values_list(self.column, flat=True))))[: self.size]

    def waiting(self, subjects: Collection[str]) -> set[str]:
        rows = self.rows().filter(**{f"{self.column}__in": subjects})
        return set(map(str, rows.order_by().values_list(self.column, flat=True).distinct()))

    def _parsed(self, subjects: Collection[str]) -> list[Any]:
        return [self.parse(subject) for subject in subjects]


EVENTS = Queue(
    name="events",
    any_work="SELECT min(event_id) FROM events_pending",
    rows=lambda: Pending.objects.order_by("event_id"),
    column="event_id",
    parse=int,
    size=services.BATCH_EVENTS,
    batch=services.project_batch,
    set_aside=services.event_set_aside,
)

NAMES = Queue(
    name="names",
    any_work="SELECT min(id) FROM lineage_mark WHERE cause = 'identity' AND error IS NULL",
    rows=lambda: Mark.objects.filter(cause=Mark.Cause.IDENTITY, error=None).order_by("id"),
    column="subject_id",
    parse=UUID,
    size=IDENTITY_BATCH,
    batch=identity_batch,
    set_aside=identity_set_aside,
)

OWNERS = Queue(
    name="owners",
    # Its batch also keeps what is hidden up to date, which no mark announces.
    any_work="""
        SELECT coalesce(
            (SELECT min(id) FROM lineage_mark WHERE cause <> 'identity' AND error IS NULL),
            (SELECT 0 FROM catalog_hiding UNION ALL SELECT 0 FROM catalog_hidden LIMIT 1)
        )
    """,
    rows=lambda: Mark.objects.filter(cause=Mark.Cause.OWNER, error=None).order_by("id"),
    column="subject_id",
    parse=UUID,
    size=DERIVE_BATCH,
    batch=derive_batch,
    set_aside=owner_set_aside,
)
