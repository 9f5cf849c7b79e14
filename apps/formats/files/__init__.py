"""Reads events out of files: single events, arrays, JSON Lines, console logs and exports, packed or not."""

from apps.formats.files.findings import Entered, Event, Finding, LogLine, Problem
from apps.formats.files.scanner import MAX_EVENT_BYTES, read_events, starts_with_events

__all__ = [
    "MAX_EVENT_BYTES",
    "Entered",
    "Event",
    "Finding",
    "LogLine",
    "Problem",
    "read_events",
    "starts_with_events",
]
