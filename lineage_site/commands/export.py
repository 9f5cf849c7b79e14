"""The `headwater export` command."""

import gzip
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

import click
import msgspec

from apps.formats.files import records
from lineage_site.client import Client, ClientError
from lineage_site.commands.importing.report import counted

_TAIL_BYTES = 200
_GZIP_LEVEL = 3


@click.command("export")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The data folder of the `headwater up` to read from, unless HEADWATER_URL is set.",
)
def export_command(file: str, data_dir: Path | None) -> None:
    """Write every event, and all that people entered, to a file that `headwater import` reads.

    That is manual edges, alias rules, merges, splits, switches, waivers and hidings, but no users or tokens.
    FILE is JSON Lines, in gzip if its name ends in .gz, and is replaced only by a complete export.
    A FILE of - is standard output. Needs a token with the admin scope.
    """
    chunks = Client.connect(data_dir).download("/api/export/all", {})
    is_packed = file.lower().endswith(".gz")
    try:
        with (
            _whole_or_nothing(file) as raw,
            gzip.GzipFile("", "wb", _GZIP_LEVEL, raw) if is_packed else nullcontext(raw) as stream,
        ):
            end = _write(chunks, stream)
    except OSError as error:
        raise click.ClickException(f"{file} cannot be written: {error.strerror}.") from None
    entries = f"{end.entries:,} {'entry' if end.entries == 1 else 'entries'}"
    click.echo(f"Exported {counted(end.events, 'event')} and {entries}.", err=True)


@contextmanager
def _whole_or_nothing(file: str) -> Iterator[IO[bytes]]:
    if file == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if Path(file).exists() and not Path(file).is_file():  # A pipe or a device cannot be replaced.
        with Path(file).open("wb") as stream:
            yield stream
        return
    target = Path(file).resolve()
    descriptor, partial = tempfile.mkstemp(prefix=".headwater-", suffix=".partial", dir=target.parent)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        Path(partial).replace(target)
    finally:
        Path(partial).unlink(missing_ok=True)


def _write(chunks: Iterable[bytes], stream: IO[bytes] | gzip.GzipFile) -> records.End:
    tail, lines = b"", 0
    for chunk in chunks:
        stream.write(chunk)
        tail, lines = (tail + chunk)[-_TAIL_BYTES:], lines + chunk.count(b"\n")
    try:
        end = msgspec.json.decode(tail.rstrip().rpartition(b"\n")[2], type=records.End)
    except (msgspec.DecodeError, UnicodeError):
        end = None
    if end is None or lines != end.events + end.entries + 2:
        raise ClientError("The export was cut short. Run it again.")
    return end
