"""Reads one file into the sender."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from apps.formats.definitions.contract import Options
from apps.formats.files import Entered, Event, LogLine, Problem
from lineage_site.commands.importing.report import Report
from lineage_site.commands.importing.sending import Sender
from lineage_site.commands.importing.sources import STANDARD_INPUT, Source

MAX_FOREIGN = 1000
"""A folder's file that starts with this many values that are not events is some other kind of file."""


def read_source(
    source: Source, options: Options, sender: Sender, report: Report, on_position: Callable[[int], None]
) -> None:
    # In a folder, what is no event at all counts as a problem only in a file that also holds events.
    held: list[Problem] = []
    is_ours, log_lines = False, 0
    try:
        with _open(source) as stream:
            for finding in source.reader.read(stream, Path(source.path), options):
                on_position(0 if source.size is None else stream.tell())
                if isinstance(finding, LogLine):
                    log_lines += 1
                elif isinstance(finding, Problem) and finding.foreign and not (is_ours or source.named):
                    held.append(finding)
                    if len(held) == MAX_FOREIGN:
                        break
                else:
                    is_ours = True
                    for item in (*held, finding):
                        _pass_on(source, item, sender)
                    held.clear()
    except OSError as error:
        sender.add_problem(source.label, f"It cannot be read: {error.strerror}.")
        return
    if is_ours:
        report.files += 1
        report.log_lines += log_lines
    elif source.named:
        sender.add_problem(source.label, "It holds no events. They are read from JSON, JSON Lines and logs.")
    else:
        report.skip(source.label, "no events")


def _open(source: Source) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if source.path == STANDARD_INPUT else Path(source.path).open("rb")


def _pass_on(source: Source, finding: Event | Entered | Problem, sender: Sender) -> None:
    place = f"{source.label}:{finding.line}"
    if isinstance(finding, Event):
        sender.add_event(place, finding.body, alone=finding.alone)
    elif isinstance(finding, Entered):
        sender.entries.add(place, finding.entry)
    else:
        sender.add_problem(place, finding.cause)
