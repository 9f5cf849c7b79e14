"""The resume file: a line for each span of time whose events the server has acknowledged.

A line holds two times and three counts, and nothing of either server but a hash in the file's name.
"""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec

from apps.core import ids

_Time = Annotated[datetime, msgspec.Meta(tz=True)]


class Span(msgspec.Struct, frozen=True):
    start: _Time
    end: _Time
    count: int
    """Marquez's own, from before the span was read. If it has changed, events have come since."""
    stored: int
    refused: int


def journal_path(source: str, target: str) -> Path:
    folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "headwater"
    return folder / f"marquez-{ids.id_of(source, target).hex[:16]}.jsonl"


class Journal:
    """Losing a line only means reading its span again, so nothing here waits for the disk or fails."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self.path = path
        self.spans: list[Span] = []
        """In order. They never overlap, and may leave gaps."""
        self.is_kept = True
        self._warn = warn
        with suppress(OSError):
            for line in path.read_bytes().splitlines():
                with suppress(msgspec.DecodeError, UnicodeError):
                    self._place(msgspec.json.decode(line, type=Span))

    def keep_only(self, spans: Iterable[Span]) -> None:
        self.spans = list(spans)
        self._write("wb", self.spans)

    def add(self, span: Span) -> None:
        self._place(span)
        self._write("ab", [span])

    def gaps(self, first: datetime, last: datetime) -> list[tuple[datetime, datetime]]:
        starts = [first, *(span.end for span in self.spans)]
        ends = [*(span.start for span in self.spans), last]
        return [(start, end) for start, end in zip(starts, ends, strict=True) if start < end]

    def _place(self, span: Span) -> None:
        """It takes the place of all that it overlaps. What is left of those is a gap."""
        if span.start < span.end:
            first = bisect_right(self.spans, span.start, key=lambda each: each.end)
            self.spans[first : bisect_left(self.spans, span.end, key=lambda each: each.start)] = [span]

    def _write(self, mode: str, spans: Iterable[Span]) -> None:
        if not self.is_kept:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open(mode) as file:
                file.writelines(msgspec.json.encode(span) + b"\n" for span in spans)
        except OSError as error:
            self.is_kept = False
            self._warn(
                f"Cannot write {self.path}: {error.strerror}. The import goes on, but will not resume from "
                "here. Set XDG_STATE_HOME to a folder that can be written."
            )
