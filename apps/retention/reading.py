"""Stored events, read again as the records that they make."""

from collections.abc import Collection, Iterator
from uuid import UUID

from apps.catalog.services import KINDS
from apps.core import records
from apps.core.merging import Record
from apps.core.projection import project
from apps.events import log
from apps.events.models import Event
from apps.formats.readers import read_event

_AT_ONCE = 200


def bodies(events: Collection[int]) -> Iterator[tuple[int, UUID, bytes]]:
    """In the order given, a few in memory at a time."""
    wanted = list(events)
    for start in range(0, len(wanted), _AT_ONCE):
        some = wanted[start : start + _AT_ONCE]
        rows = {row[0]: row for row in Event.objects.filter(id__in=some).values_list("id", "digest", "body")}
        yield from ((event, rows[event][1], log.unpack(rows[event][2])) for event in some)


def add_event(batch: records.Batch, digest: UUID, body: bytes) -> records.Batch:
    return project(read_event(body), digest, batch)


def records_of(batch: records.Batch) -> Iterator[Record]:
    """Documents and columns are left out: they follow from the rows that refer to them."""
    return (record for kind in KINDS if kind is not records.Document for record in batch.of(kind))
