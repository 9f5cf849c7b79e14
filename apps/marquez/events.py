"""The log in the order of event time."""

from datetime import datetime
from itertools import accumulate
from typing import Any

import msgspec

from apps.catalog.models import Job
from apps.core.vocabulary import EventKind
from apps.events.log import unpack
from apps.events.models import Event
from apps.formats import decoding
from apps.marquez import logged
from apps.marquez.names import Space
from apps.marquez.queries import SHORT_PAGE, Window
from apps.marquez.replies import MarquezEvents


def event_page(
    space: Space | None,
    window: Window,
    *,
    sortDirection: str,
    after: datetime | None,
    before: datetime | None,
    allKinds: bool,
) -> MarquezEvents:
    filters = {"kind": None if allKinds else EventKind.RUN, "time__gte": after, "time__lt": before}
    found = Event.objects.filter(**{key: value for key, value in filters.items() if value})
    if space:
        found = found.filter(job_id__in=Job.objects.filter(namespace_key=space.jobs).values("id"))
    order = ("time", "id") if sortDirection == "asc" else ("-time", "-id")
    # Only ids are skipped over, which the index alone gives.
    page = Event.objects.filter(id__in=found.order_by(*order).values("id")[window.upto(SHORT_PAGE)])
    sizes = dict(page.order_by(*order).values_list("id", "size"))
    starts = accumulate(sizes.values(), initial=0)
    fitting = [id for id, start in zip(sizes, starts, strict=False) if start < logged.MAX_BYTES]
    bodies = Event.objects.filter(id__in=fitting).order_by(*order).values_list("body", flat=True)
    events = [_as_json(unpack(body)) for body in bodies]
    return MarquezEvents(*window.counts(found.count(), len(events)), events)


def _as_json(body: bytes) -> Any:
    """As it was sent, unless that was not strict JSON, which would spoil the whole reply."""
    value, is_plain = decoding.parse(body)
    return msgspec.Raw(body) if is_plain else decoding.cleaned(value)
