"""Reads a file from `headwater export`, and tells whether it is whole."""

import re
from collections.abc import Iterable, Iterator

import msgspec

from apps.formats.files import records
from apps.formats.files.findings import Entered, Event, Finding, Problem

HEAD_BYTES = 1024
START = re.compile(r'[^{]*\{[^{}]*"type"\s*:\s*"headwater_export"')

_CUT_SHORT = (
    "The export is cut short: its last line is missing, so events may be too. "
    "What it holds is imported. Export again, or copy the file again."
)
_decoder: msgspec.json.Decoder[records.AnyRecord] = msgspec.json.Decoder(records.AnyRecord)


def read_export(objects: Iterable[Finding]) -> Iterator[Finding]:
    """Takes each of the file's JSON objects as an Event. Several exports may follow one another."""
    is_open, line, events, entries = False, 1, 0, 0
    for found in objects:
        line = found.line
        if not isinstance(found, Event):
            yield Problem(line, found.cause) if isinstance(found, Problem) else found
            continue
        try:
            record = _decoder.decode(found.body)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            yield Problem(line, f"This is not a line of an export: {error}.")
            if is_open:
                continue
            return
        if isinstance(record, records.Start):
            if is_open:
                yield Problem(line, _CUT_SHORT)
            if not 1 <= record.version <= records.VERSION:
                yield Problem(line, _unknown(record.version))
                return
            is_open, events, entries = True, 0, 0
        elif isinstance(record, records.End):
            if (record.events, record.entries) != (events, entries):
                yield Problem(line, _miscounted(record, events, entries))
            is_open = False
        elif isinstance(record, records.PlainEvent):
            events += 1
            yield Event(line, bytes(record.event))
        elif isinstance(record, records.EncodedEvent):
            events += 1
            yield Event(line, record.data, alone=True)
        else:
            entries += 1
            yield Entered(line, record)
    if is_open:
        yield Problem(line, _CUT_SHORT)


def _unknown(version: int) -> str:
    if version < 1:
        return f"No export has version {version}, so none of this one was read."
    return (
        f"This export has format version {version}, and this Headwater reads up to {records.VERSION}. "
        "Upgrade Headwater to import it."
    )


def _miscounted(end: records.End, events: int, entries: int) -> str:
    return (
        f"The export is not as it was written. Events: {events:,} of {end.events:,} were read. "
        f"Entries: {entries:,} of {end.entries:,}."
    )
