"""What the two webhooks do for a sender that is allowed to use them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest
from msgspec import Struct

from apps.api.errors import Error
from apps.events.bodies import UnknownEncoding, read_body, room_to_decode
from apps.events.confinement import OutsideNamespaces, seal_within
from apps.events.group_commit import GroupCommit
from apps.events.log import events_append_new
from apps.events.refusals import Refused, refusals_record
from apps.events.waking import wake_workers
from apps.formats import decoding
from apps.formats.envelope import Envelope
from apps.formats.values import InvalidEvent, TooLarge

_STATUS = {OutsideNamespaces: 403, TooLarge: 413, UnknownEncoding: 415}
_BRACKETS = 16
"""Room in a batch's body for one event of the largest size."""


class Receipt(Struct):
    digest: UUID
    duplicate: bool


class BatchSummary(Struct):
    received: int
    successful: int
    failed: int
    retriable: int
    non_retriable: int


class FailedEvent(Struct):
    index: int
    reason: str
    retriable: bool


class BatchReceipt(Struct):
    status: Literal["success", "partial_success"]
    summary: BatchSummary
    failed_events: list[FailedEvent]
    duplicates: int


class Reply(NamedTuple):
    data: Receipt | BatchReceipt | Error
    status: int = 200


def _store(envelopes: list[Envelope]) -> set[UUID]:
    new = events_append_new(envelopes)
    wake_workers()
    return new


_single_events = GroupCommit(_store)


def accept_event(request: HttpRequest, sender: str, namespaces: Sequence[str] = ()) -> Reply:
    body = b""
    try:
        body = decoding.as_utf8(read_body(request, settings.HEADWATER_MAX_BODY_BYTES))
        with room_to_decode(body):
            envelope = seal_within(body, namespaces)
    except InvalidEvent as error:
        return _refuse(sender, error, body)
    is_new = _single_events.append(envelope)
    return Reply(Receipt(envelope.digest, duplicate=not is_new))


def accept_batch(request: HttpRequest, sender: str, namespaces: Sequence[str] = ()) -> Reply:
    most = settings.HEADWATER_MAX_BATCH_EVENTS
    try:
        body = read_body(request, settings.HEADWATER_MAX_BODY_BYTES + _BRACKETS)
        with room_to_decode(body):
            items = decoding.split_array(decoding.as_utf8(body), most + 1)
        if len(items) > most:
            raise TooLarge(f"A batch may hold at most {most:,} events (HEADWATER_MAX_BATCH_EVENTS).")
    except InvalidEvent as error:
        return _refuse(sender, error)
    envelopes, failed = [], []
    for index, item in enumerate(items):
        try:
            with room_to_decode(item):
                envelopes.append(seal_within(item, namespaces))
        except InvalidEvent as error:
            failed.append(FailedEvent(index, str(error), retriable=False))
    duplicates = len(envelopes) - len(_store(envelopes))
    if failed:
        refusals_record(sender, [Refused(each.reason, items[each.index]) for each in failed])
    summary = BatchSummary(len(items), len(envelopes), len(failed), retriable=0, non_retriable=len(failed))
    return Reply(BatchReceipt("partial_success" if failed else "success", summary, failed, duplicates))


def _refuse(sender: str, error: InvalidEvent, body: bytes = b"") -> Reply:
    refusals_record(sender, [Refused(str(error), body)])
    return Reply(Error(str(error), error.field), _STATUS.get(type(error), 400))
