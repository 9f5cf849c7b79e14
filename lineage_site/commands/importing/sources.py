"""From the paths on the command line to the files to read."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from apps.formats.definitions.contract import HEAD_BYTES, Given
from apps.formats.definitions.importing import format_by_content, format_of, may_be_told_by_content
from apps.formats.files import exports
from lineage_site.commands.importing.definitions import absolute
from lineage_site.commands.importing.execution_files import Place, is_unfinished, place_of
from lineage_site.commands.importing.readers import EVENTS, READERS, Reader, suffix_of
from lineage_site.commands.importing.report import Report

STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Source:
    path: str
    reader: Reader
    size: int | None
    """None for a pipe."""
    named: bool
    """It was asked for by name, so it must hold events. A folder may hold anything."""

    @property
    def label(self) -> str:
        return "<stdin>" if self.path == STANDARD_INPUT else self.path


def find_sources(paths: Iterable[str], report: Report) -> Iterator[Source | Given | Place]:
    """Files in the order given, and a folder's files by name. What is left out goes into the report."""
    walked: set[Path] = set()
    for given in paths:
        path = Path(given)
        if given == STANDARD_INPUT:
            yield Source(given, EVENTS, None, named=True)
        elif not format_of(given) and (place := place_of(path)):
            yield place
        elif path.is_dir():
            yield from _walk(path, absolute(path), walked, report)
        elif format_of(given) or _is_definition(path):
            yield Given(absolute(path), absolute(path.parent))
        else:
            size = path.stat().st_size if path.is_file() else None
            yield Source(given, _by_suffix(path) or EVENTS, size, named=True)


def _walk(folder: Path, root: str, walked: set[Path], report: Report) -> Iterator[Source | Given | Place]:
    real = Path(os.path.realpath(folder))
    if real in walked:  # Links can form a loop.
        return
    walked.add(real)
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        report.unreadable(str(folder), error)
        return
    for path in entries:
        try:
            if path.name.startswith("."):
                report.skip(str(path), "hidden")
            elif is_unfinished(path):
                report.skip(str(path), "still being written")
            elif not format_of(path.name) and (place := place_of(path)):
                yield place
            elif path.is_dir():
                yield from _walk(path, root, walked, report)
            elif path.is_file() and (format_of(path.name) or _is_definition(path)):
                yield Given(absolute(path), root)
            elif path.is_file() and (reader := _by_suffix(path) or _by_content(path)):
                yield Source(str(path), reader, path.stat().st_size, named=False)
            else:
                report.skip(str(path), "not a supported format")
        except OSError as error:
            report.unreadable(str(path), error)


def _is_definition(path: Path) -> bool:
    """Whatever cannot be read is left to the reader of events, which says why."""
    if not (may_be_told_by_content(path.name) and path.is_file()):
        return False
    try:
        with path.open("rb") as stream:
            head = stream.read(HEAD_BYTES)
        # The events in an export may hold anything.
        return not exports.START.match(head.decode("latin-1")) and format_by_content(head) is not None
    except OSError:
        return False


def _by_suffix(path: Path) -> Reader | None:
    return next((reader for reader in READERS if suffix_of(path) in reader.suffixes), None)


def _by_content(path: Path) -> Reader | None:
    for reader in READERS:
        with path.open("rb") as stream:
            if reader.recognises(stream):
                return reader
    return None
