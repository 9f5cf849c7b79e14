"""Reads definitions, such as a Hop project, from the disk into the sender."""

import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import msgspec

from apps.core.vocabulary import Ref
from apps.formats.definitions.contract import MAX_FILE_BYTES, Context, Given, Held, Options, Unusable
from apps.formats.definitions.importing import read_definitions
from lineage_site.client import Client
from lineage_site.commands.importing.report import Report
from lineage_site.commands.importing.sending import Sender

JOBS_PER_REQUEST = 2000


class Disk:
    def __init__(self) -> None:
        self.entries = cache(self._entries)

    def read(self, path: str) -> bytes | None:
        try:
            if not Path(path).is_file():
                return None
            with Path(path).open("rb") as stream:
                if os.fstat(stream.fileno()).st_size > MAX_FILE_BYTES:
                    raise Unusable(f"It is larger than {MAX_FILE_BYTES // 2**20} MB.")
                return stream.read()
        except OSError as error:
            raise Unusable(f"It cannot be read: {error.strerror}.") from None

    def label(self, path: str) -> str:
        return path.removeprefix(f"{Path.cwd()}/")

    def _entries(self, folder: str) -> Sequence[str]:
        try:
            return sorted(os.listdir(folder))  # noqa: PTH208 - names are all that is wanted
        except (OSError, ValueError):
            return ()


def absolute(path: str | Path) -> str:
    """Links are kept, since Hop keeps them in the names that it reports."""
    return os.path.abspath(path)  # noqa: PTH100


@contextmanager
def _seldom_collected() -> Iterator[None]:
    """A project's graphs all stay alive, and searching them for garbage takes a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def send_definitions(
    files: Sequence[Given], options: Options, client: Client, sender: Sender, report: Report
) -> set[str]:
    """Returns the other files that the definitions made use of."""

    def held(jobs: Sequence[Ref]) -> dict[Ref, Held]:
        rows = [
            row
            for start in range(0, len(jobs), JOBS_PER_REQUEST)
            for row in client.definitions(msgspec.to_builtins(jobs[start : start + JOBS_PER_REQUEST]))
        ]
        return {each.job: each for each in msgspec.convert(rows, list[Held])}

    disk = Disk()
    context = Context(disk, options, held)
    with _seldom_collected():
        outcome = read_definitions(files, context, datetime.now(UTC))
    for refused in outcome.refused:
        sender.add_problem(disk.label(refused.path), refused.cause)
    for changed in outcome.changed:
        sender.add_event(disk.label(changed.definition.path), changed.body)
    report.add_definitions(outcome)
    return context.used
