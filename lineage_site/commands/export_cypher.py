"""The `headwater export-cypher` command."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import click

from apps.formats.hop.executions.cypher import END
from lineage_site.client import Client, ClientError


@click.command("export-cypher")
@click.option("--namespace", metavar="NS", default="hop", help="The job namespace to export.")
@click.option("--since", metavar="TIME", help="Only executions that were still going at or after this time.")
@click.option(
    "--time-zone", metavar="ZONE", default="UTC", help="The zone to write times in. Hop uses its JVM's."
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    help="The file to write. It is replaced only by a complete export.",
)
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The data folder of the `headwater up` to read from, unless HEADWATER_URL is set.",
)
def export_command(output: str, data_dir: Path | None, **selection: str | None) -> None:
    """Write pipelines and executions as Cypher, in the schema of Hop's Neo4j logging.

    Pipe it to cypher-shell. Loading it again changes nothing.
    """
    chunks = Client.connect(data_dir).download("/api/export/cypher", selection)
    if output == "-":
        _write(chunks, sys.stdout.buffer)
        return
    target = Path(output)
    partial = target.with_name(f"{target.name}.partial")
    try:
        with partial.open("wb") as stream:
            _write(chunks, stream)
        partial.replace(target)
    except OSError as error:
        raise click.ClickException(f"{output} cannot be written: {error.strerror}.") from None
    finally:
        partial.unlink(missing_ok=True)


def _write(chunks: Iterable[bytes], stream: IO[bytes]) -> None:
    tail = b""
    for chunk in chunks:
        stream.write(chunk)
        tail = (tail + chunk)[-len(END) :]
    if tail != END.encode():
        raise ClientError("The export was cut short. Run it again.")
