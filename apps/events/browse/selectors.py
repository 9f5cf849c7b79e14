"""The log, and what was refused or set aside on the way to it."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from rest_framework.exceptions import NotFound

from apps.api.paging import Pager
from apps.catalog.browse import rows
from apps.catalog.models import Notice
from apps.core.vocabulary import EventKind
from apps.events import log
from apps.events.browse import named, replies
from apps.events.models import Event, Pending, Refusal, Reject, Replay
from apps.formats.readers import read_event
from apps.formats.values import InvalidEvent
from apps.lineage.models import Mark


def event_list(pager: Pager, run: UUID | None, job: UUID | None, q: str | None) -> replies.EventPage:
    events = _events()
    if q:
        (before,) = pager.after(int) or (None,)
        events = events.filter(id__in=named.event_ids(q, before, pager.limit + 1))
    if run:
        events = events.filter(run_id=run)
    if job:
        events = events.filter(job_id=job)
    page, following = pager.page(events, descending=True, id=int)
    return replies.EventPage([_event_row(event) for event in page], following)


def event_body(digest: UUID) -> bytes:
    return log.event_json(_find(Event.objects.all(), digest))


def event_outcome(digest: UUID) -> replies.EventOutcome:
    event = _find(_events(), digest)
    row = _event_row(event)
    if row.status != "processed":
        reason = Reject.objects.filter(event_id=event.id).values_list("reason", flat=True).first()
        return replies.EventOutcome(row, None if reason is None else event.id, reason, [], None)
    failed = Mark.objects.filter(subject_id__in=[event.job_id, event.run_id], error__isnull=False)
    error = failed.order_by("id").values_list("error", flat=True).last()
    return replies.EventOutcome(row, None, None, _notices(event), error)


def _notices(event: Any) -> list[str]:
    """A stored notice names only the last event to cause it, so the event is read again for its own."""
    try:
        read = read_event(log.event_json(event)).notices
    except InvalidEvent:  # An earlier version, with other rules, processed it.
        read = []
    stored = Notice.objects.filter(job_id=event.job_id, last_stamp__endswith=event.digest.hex)
    return list(dict.fromkeys([*read, *stored.order_by("message").values_list("message", flat=True)]))


def reject_list(pager: Pager) -> replies.RejectPage:
    page, following = pager.page(Reject.objects.defer("traceback"), descending=True, event_id=int)
    events = _events().in_bulk([reject.event_id for reject in page])
    results = [
        replies.RejectRow(each.event_id, _event_row(events[each.event_id]), each.reason, each.rejected_at)
        for each in page
        if each.event_id in events
    ]
    return replies.RejectPage(results, following)


def refusal_list(pager: Pager) -> replies.RefusalPage:
    page, following = pager.page(Refusal.objects.all(), descending=True, last_at=datetime, id=UUID)
    results = [
        replies.RefusalRow(
            each.id, each.reason, each.sender, each.excerpt, each.count, each.first_at, each.last_at
        )
        for each in page
    ]
    return replies.RefusalPage(results, following)


def failed_derivation_list(pager: Pager) -> replies.FailedDerivationPage:
    failed = Mark.objects.filter(error__isnull=False)
    last_of_each = failed.order_by("subject_id", "-id").distinct("subject_id").values("id")
    page, following = pager.page(failed.filter(id__in=last_of_each), descending=True, id=int)
    subjects = [mark.subject_id for mark in page]
    known: dict[UUID, tuple[Literal["job", "dataset", "run"], Any]] = {}
    known |= {id: ("job", job) for id, job in rows.job_refs(subjects).items()}
    known |= {id: ("dataset", dataset) for id, dataset in rows.dataset_refs(subjects).items()}
    known |= {id: ("run", run.job) for id, run in rows.run_rows(subjects).items()}
    results = []
    for mark in page:
        kind, ref = known.get(mark.subject_id, (None, None))
        reason = mark.error or ""
        results.append(
            replies.FailedDerivation(mark.subject_id, kind, ref and ref.namespace, ref and ref.name, reason)
        )
    return replies.FailedDerivationPage(results, following)


def _find(events: QuerySet[Event], digest: UUID) -> Event:
    event = events.filter(digest=digest).first()
    if event is None:
        raise NotFound(f"There is no event with the digest {digest}. Retention may have deleted it.")
    return event


def _events() -> QuerySet[Event]:
    return Event.objects.defer("body").annotate(
        is_pending=Exists(Pending.objects.filter(event_id=OuterRef("id")))
        | Exists(Replay.objects.filter(queued_to__lt=OuterRef("id"), last_event_id__gte=OuterRef("id"))),
        is_rejected=Exists(Reject.objects.filter(event_id=OuterRef("id"))),
    )


def _event_row(event: Any) -> replies.EventRow:
    return replies.EventRow(
        digest=event.digest,
        kind=EventKind(event.kind),
        type=event.type,
        time=event.time,
        received_at=event.received_at,
        namespace=event.namespace,
        name=event.name,
        job_id=event.job_id,
        run=event.run_id,
        size=event.size,
        status="pending" if event.is_pending else "rejected" if event.is_rejected else "processed",
    )
