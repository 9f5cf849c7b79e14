"""The formats that are read a file at a time, as streams. A new one is a row in `READERS`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO

from apps.formats import files
from apps.formats.definitions.contract import Options

_IS_LOG = {".json": False, ".jsonl": False, ".ndjson": False, ".log": True, ".out": True, ".txt": None}
"""By the suffixes of event files. None leaves it to the content."""


@dataclass(frozen=True)
class Reader:
    suffixes: frozenset[str]
    recognises: Callable[[IO[bytes]], bool]
    """Whether a file with none of the readers' suffixes is of this format, judged by its start."""
    read: Callable[[IO[bytes], PurePath, Options], Iterator[files.Finding]]


def suffix_of(path: PurePath) -> str:
    """The suffix that tells the format: `.log` for `driver.log.2026-03-01.gz`."""
    telling = [suffix.lower() for suffix in path.suffixes if not suffix[1:2].isdigit()]
    return next((suffix for suffix in reversed(telling) if suffix != ".gz"), "")


def _read_events(stream: IO[bytes], path: PurePath, options: Options) -> Iterator[files.Finding]:
    # Events name their own namespace and dialect, so the options do not apply.
    return files.read_events(stream, is_log=_IS_LOG.get(suffix_of(path)))


EVENTS = Reader(frozenset(_IS_LOG), files.starts_with_events, _read_events)

READERS = (EVENTS,)
