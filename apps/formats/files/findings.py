"""What a reader finds in a file. Lines count from 1."""

from msgspec import Struct

from apps.formats.files.records import AnyEntry


class Event(Struct, frozen=True):
    line: int
    body: bytes
    """One JSON object in UTF-8, as the file spells it."""
    alone: bool = False
    """It is not strict JSON, so in a batch it might not keep its exact text."""


class Entered(Struct, frozen=True):
    """Something that a person entered, from an export."""

    line: int
    entry: AnyEntry


class Problem(Struct, frozen=True):
    line: int
    cause: str
    """Never quotes the file, which may hold passwords."""
    foreign: bool = False
    """It is no attempt at an event. A file with nothing else is some other kind of file."""


class LogLine(Struct, frozen=True):
    """A line of a log that holds no event."""

    line: int


Finding = Event | Entered | Problem | LogLine
