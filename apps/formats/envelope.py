"""The check at the door: is this an event with an identity, and what exactly is stored for it?"""

import json
from typing import Any
from uuid import UUID

from msgspec import Struct

from apps.core import ids
from apps.core.facts import Header
from apps.core.vocabulary import EventKind
from apps.formats import decoding, graph_event, values
from apps.formats.expired_logs import LOG, former_digest
from apps.formats.redaction import redact
from apps.formats.screening import may_hold_credentials
from apps.formats.values import InvalidEvent


class Envelope(Struct, frozen=True):
    header: Header
    digest: UUID
    body: bytes
    """The bytes as sent, unless they held credentials."""


def seal(body: bytes) -> Envelope:
    """Raises InvalidEvent, naming the field, for an event that nothing could be made of."""
    sent, is_plain = decoding.parse(body)
    if not isinstance(sent, dict):
        hint = " Send an array to /api/v1/lineage/batch." if isinstance(sent, list) else ""
        raise InvalidEvent(f"An event must be a JSON object.{hint}")
    canonical = ids.canonical_json(sent) if is_plain else None
    if (canonical is None or may_hold_credentials(canonical)) and redact(sent):
        body, canonical = json.dumps(sent, separators=(",", ":")).encode(), None
    event = sent if is_plain else decoding.cleaned(sent)
    header = read_header(event)
    if header.kind is EventKind.GRAPH:
        graph_event.read_graph(event, header.subject)  # Its senders can act on a 400, unlike most producers.
    former = former_digest(values.at(event, "run", "facets", LOG))
    return Envelope(header, former or ids.digest(canonical or ids.canonical_json(event)), body)


def read_header(event: dict[str, Any]) -> Header:
    if event.get("eventTime") is None:
        raise InvalidEvent("is required.", "eventTime")
    time = values.timestamp(event, "eventTime")
    if time is None:
        raise InvalidEvent("is not a time with one meaning. Write it like 2026-03-01T02:00:00Z.", "eventTime")

    if graph_event.is_graph_event(event):
        kind, event_type = EventKind.GRAPH, graph_event.read_kind(event)
    elif event.get("run") is not None:
        kind, event_type = EventKind.RUN, (values.text(event, "eventType") or "OTHER").strip().upper()
    elif event.get("job") is None and event.get("dataset") is not None:
        return Header(EventKind.DATASET, None, time, values.required_ref(event["dataset"], "dataset"))
    else:
        kind, event_type = EventKind.JOB, None
    return Header(kind, event_type, time, values.required_ref(event.get("job"), "job"), _run_id(event))


def _run_id(event: dict[str, Any]) -> str | None:
    if event.get("run") is None:
        return None
    reported = values.required_mapping(event["run"], "run").get("runId")
    return str(reported) if type(reported) is int else values.required_text(reported, "run.runId")
