"""The lines of a file from `headwater export`, as docs/export.md describes them.

People keep these files, so every later release must read them. Add a kind of line or a field only with a new
VERSION, and give the field a default that is right for older files.
"""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

import msgspec
from msgspec import Meta, Struct

from apps.core.ids import DAWN, DUSK
from apps.formats import decoding
from apps.formats.values import InvalidEvent

VERSION = 1

Text = Annotated[str, Meta(pattern=r"^[^\x00]*$")]
Name = Annotated[str, Meta(pattern=r"^[^\x00]+$")]
Time = Annotated[datetime, Meta(tz=True)]


class Record(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Start(Struct, tag="headwater_export"):
    """Whatever else a later version puts here, this much can be read."""

    version: int
    created_at: Time | None = None


class End(Record, tag="end"):
    events: int
    entries: int


class PlainEvent(Record, tag="event"):
    event: msgspec.Raw


class EncodedEvent(Record, tag="event_base64"):
    """An event that is not strict JSON, or that some JSON readers would change."""

    data: bytes


class Entry(Record, kw_only=True):
    """Something that a person entered. Its fields are named as its model's are."""

    author: Text = ""

    def __post_init__(self) -> None:
        for field, value in msgspec.structs.asdict(self).items():
            if isinstance(value, datetime):
                if not DAWN <= value <= DUSK:
                    raise ValueError(f"`{field}` is out of range")
                setattr(self, field, value.astimezone(UTC))  # Postgres takes no offset of 16 hours or more.


class ManualEdgeEntry(Entry, kw_only=True, tag="manual_edge"):
    id: UUID
    source_namespace: Name
    source_name: Name
    target_namespace: Name
    target_name: Name
    valid_from: Time
    valid_until: Time | None = None
    note: Text = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.valid_until and self.valid_until <= self.valid_from:
            raise ValueError("`valid_until` must be later than `valid_from`")


class AliasRuleEntry(Entry, kw_only=True, tag="alias_rule"):
    source_namespace: Name
    source_prefix: Text = ""
    target_namespace: Name
    target_prefix: Text = ""
    is_datasource: bool = False
    default_database: Text = ""
    default_schema: Text = ""
    note: Text = ""


class MergeEntry(Entry, kw_only=True, tag="merge"):
    source_namespace: Name
    source_name: Name
    source_job: UUID | None = None
    target_namespace: Name
    target_name: Name
    target_job: UUID | None = None
    note: Text = ""


class SplitEntry(Entry, kw_only=True, tag="split"):
    namespace: Name
    name: Name
    note: Text = ""


class SwitchEntry(Entry, kw_only=True, tag="switch"):
    namespace: Name
    name: Name
    automatic: bool
    gated: bool
    changed_at: Time


class WaiverEntry(Entry, kw_only=True, tag="waiver"):
    upstream_namespace: Name
    upstream_name: Name
    downstream_namespace: Name
    downstream_name: Name
    note: Text = ""
    changed_at: Time


class HidingEntry(Entry, kw_only=True, tag="hiding"):
    kind: Literal["dataset", "job", "dataset_namespace", "job_namespace"]
    namespace: Name
    name: Text = ""
    job: UUID | None = None
    note: Text = ""
    hidden_at: Time

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.name) == self.kind.endswith("namespace"):
            raise ValueError("A dataset or a job needs a `name`, and a namespace has none")


AnyEntry = (
    ManualEdgeEntry | AliasRuleEntry | MergeEntry | SplitEntry | SwitchEntry | WaiverEntry | HidingEntry
)
AnyRecord = Start | End | PlainEvent | EncodedEvent | AnyEntry


def line(record: Any) -> bytes:
    return msgspec.json.encode(record) + b"\n"


def event_line(body: bytes) -> bytes:
    """Importing it gives an event with the same digest, and so the same ids and tie-breaks."""
    text = line(PlainEvent(msgspec.Raw(body)))
    try:
        _, is_plain = decoding.parse(text)
    except InvalidEvent:  # Its wrapping may take it past a limit.
        is_plain = False
    if not is_plain:
        return line(EncodedEvent(body))
    # In strict JSON a line break can only be white space.
    return msgspec.json.format(text, indent=-1) + b"\n" if b"\n" in body or b"\r" in body else text
