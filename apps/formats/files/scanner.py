"""Finds the events in a stream of JSON or log text, and finds its feet again after a fault."""

import re
from collections.abc import Iterator
from typing import IO

from apps.formats import decoding
from apps.formats.files import exports
from apps.formats.files.findings import Event, Finding, LogLine, Problem
from apps.formats.files.unpacking import CHUNK_BYTES, utf8_chunks
from apps.formats.files.window import Fault, TooLarge, Value, Window
from apps.formats.values import InvalidEvent

MEGABYTE = 1024 * 1024
MAX_EVENT_BYTES = 64 * MEGABYTE

_EVENT_KEYS = frozenset({"eventTime", "eventType", "run", "job", "dataset", "transitions"})
_FIRST_KEYS = _EVENT_KEYS | {"producer", "schemaURL", "inputs", "outputs", "kind", "nodes", "groups"}
_MAX_FALSE_STARTS = 16
"""Bounds the work spent on looking for a whole event inside a broken one."""

_OPENING = rf'\{{[ \t\r\n]{{0,200}}"(?:{"|".join(sorted(_FIRST_KEYS))})"'
_MENTION = r'"event(?:Time|Type)"[ \t]{0,9}:'

# Between events: white space, commas, record separators, and the byte order marks of joined files.
_CONTENT = re.compile(r"[^ \t\r\n,\x1a\x1e\xef\xbb\xbf]")
# Log lines start with brackets too, as in "[2026-03-01 02:00:00] {console.py:30} INFO".
_ARRAY = re.compile(r'\[[ \t]{0,200}(?:[\r\n{\["\]]|null|\Z)')
_OBJECT = re.compile(r'\{[ \t]{0,200}(?:[\r\n"}]|\Z)')
_IN_TEXT = re.compile(rf'(?P<end>\n)|(?P<object>\{{[ \t\r\n]{{0,200}}")|(?P<mention>{_MENTION})')
_AFTER_FAULT = re.compile(rf'\n(?P<indent>[ \t]{{0,200}})(?=[^ \t\r\n"}}\],])|{_OPENING}')
_EVENT_OPENING = re.compile(_OPENING)
_EVENTS_AT_START = re.compile(
    rf"[^\w{{]*{_OPENING}.*?{_MENTION}|[^\w{{]*\{{\s*{_MENTION}", re.DOTALL | re.ASCII
)

_COMMENT = "This line is a comment or a code fence, which JSON does not allow."
_TOO_DEEP = f"The JSON is nested more than {decoding.MAX_DEPTH} levels deep."


def read_events(
    stream: IO[bytes], *, is_log: bool | None = None, max_bytes: int = MAX_EVENT_BYTES
) -> Iterator[Finding]:
    """Everything in a stream, in order, holding about one event in memory at a time.

    Text that holds no event is a LogLine in a log and a Problem elsewhere. Where `is_log` is None the first
    line decides, and any stream is a log from the first event that follows other text on its line.
    """
    window = Window(utf8_chunks(stream))
    if exports.START.match(window.peek(exports.HEAD_BYTES)):
        # Base64 makes an event a third larger.
        return exports.read_export(_Scanner(window, False, 2 * max_bytes, takes_all=True).scan())
    return _Scanner(window, is_log, max_bytes).scan()


def starts_with_events(stream: IO[bytes]) -> bool:
    """Whether a file whose name says nothing begins as a file of events does. Reads only its start."""
    head = Window(utf8_chunks(stream)).peek(CHUNK_BYTES)
    return bool(_EVENTS_AT_START.match(head) or exports.START.match(head[: exports.HEAD_BYTES]))


class _Scanner:
    def __init__(self, window: Window, is_log: bool | None, max_bytes: int, takes_all: bool = False) -> None:
        self.takes_all = takes_all
        """Every object is given as an Event."""
        self.window = window
        self.is_log = is_log
        self.max_bytes = max_bytes
        self.open_arrays = 0

    def scan(self) -> Iterator[Finding]:
        window = self.window
        while content := window.seek(_CONTENT):
            if self.is_log is None:
                self.is_log = not (window.match(_ARRAY) or window.match(_OBJECT))
            if content[0] == "]":
                self.open_arrays = max(0, self.open_arrays - 1)
                window.advance(1)
            elif self.is_log:
                yield from self._text()
            elif window.match(_ARRAY) and self.open_arrays < decoding.MAX_DEPTH:
                self.open_arrays += 1
                window.advance(1)
            elif content[0] == "{" or self.open_arrays:
                yield self._value()
            else:
                yield from self._text()
        if window.unreadable:
            yield Problem(window.line, window.unreadable)
        elif self.open_arrays:
            yield Problem(window.line, "The file ends before its array is closed, so events may be missing.")

    def _value(self) -> Finding:
        """A value where an event belongs."""
        line, parsed = self.window.line, self._parse()
        if not isinstance(parsed, Value):
            return self._broken(parsed)
        if isinstance(parsed.value, dict) and (self.takes_all or not _EVENT_KEYS.isdisjoint(parsed.value)):
            return self._take(parsed)
        self.window.advance(parsed.size)
        if isinstance(parsed.value, dict):
            return Problem(line, "This JSON object is not an event: it has no eventTime.", foreign=True)
        return Problem(line, "An event must be a JSON object.", foreign=True)

    def _text(self) -> Iterator[Finding]:
        """The rest of a line of text, and any events in it."""
        window = self.window
        line, has_events, mentions_event = window.line, False, False
        not_json = (
            _COMMENT if window.peek(3).startswith(("#", "//", "/*", "```")) else "This line is not JSON."
        )
        while (found := window.seek(_IN_TEXT)) and not found["end"]:
            if found["mention"]:
                mentions_event = True
                window.advance(1)
                continue
            parsed = self._parse()
            if isinstance(parsed, Value) and _is_surely_an_event(parsed):
                has_events = self.is_log = True
                yield self._take(parsed)
            elif isinstance(parsed, Value):
                window.advance(parsed.size)
            elif window.match(_EVENT_OPENING) or not isinstance(parsed, Fault):
                yield self._broken(parsed)
                return
            else:
                window.advance(max(1, parsed.offset - window.offset) if parsed.line == window.line else 1)
        if mentions_event:
            yield Problem(line, "This line holds only part of an event.")
        elif not has_events:
            yield LogLine(line) if self.is_log else Problem(line, not_json, foreign=True)

    def _parse(self) -> Value | Fault | str:
        """The value here, its fault, or the limit that it passes."""
        try:
            return self.window.parse(self.max_bytes)
        except RecursionError:
            return _TOO_DEEP
        except TooLarge:
            return f"The event is larger than {self.max_bytes / MEGABYTE:g} MB."

    def _take(self, parsed: Value) -> Event | Problem:
        line, body = self.window.line, self.window.peek(parsed.size).encode("latin-1")
        self.window.advance(parsed.size)
        parsed.value = None  # Frees a large event's objects before it is parsed again.
        # Whatever would make the server refuse a whole batch has to be caught here.
        try:
            body.decode(errors="surrogatepass")
            decoding.parse(body)
        except UnicodeDecodeError as error:
            return Problem(
                line + body.count(b"\n", 0, error.start),
                "The text is not UTF-8; it may be Windows-1252. Save the file as UTF-8, "
                "or convert it with `iconv -f windows-1252 -t utf-8`.",
            )
        except InvalidEvent as error:
            return Problem(line, str(error))
        return Event(line, body)

    def _broken(self, fault: Fault | str) -> Problem:
        line = self.window.line
        self.open_arrays = 0  # Their closing brackets may be lost with this event.
        if isinstance(fault, str):
            self._recover(None)
            return Problem(line, fault)
        self._recover(fault.offset)
        if fault.at_end or fault.offset >= self.window.offset:
            return Problem(line, "The event is cut short.")
        where = f"line {fault.line}, column {fault.column}"
        return Problem(line, f"The JSON is not valid: {fault.message} at {where}.")

    def _recover(self, fault: int | None) -> None:
        """Advances to what follows a broken value: a line that does not continue it, or another event.

        The search starts inside the value, because one that is cut short runs on into its successor.
        """
        window = self.window
        indent, false_starts = window.indent, 0
        window.advance(1)
        while found := window.seek(_AFTER_FAULT):
            if found["indent"] is not None:
                if len(found["indent"]) <= indent:
                    return
            elif false_starts < _MAX_FALSE_STARTS:
                parsed = self._parse()
                if isinstance(parsed, Value):
                    if "eventTime" in parsed.value:
                        return
                    window.advance(parsed.size - 1)
                elif fault is not None and window.offset > fault:
                    return
                else:
                    false_starts += 1
            window.advance(1)


def _is_surely_an_event(parsed: Value) -> bool:
    """Logs hold other JSON too, so one key is not enough there."""
    return "eventTime" in parsed.value or len(_EVENT_KEYS.intersection(parsed.value)) > 1
