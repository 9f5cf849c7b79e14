"""The `headwater export-dolphinscheduler` command."""

import sys
from pathlib import Path
from typing import Any

import click
from rich.console import Console

from apps.formats.dolphinscheduler.export.writing import DEFAULT_PATIENCE, MOST_PATIENCE
from apps.formats.dolphinscheduler.names import DEFAULT_NAMESPACE
from lineage_site.client import Client
from lineage_site.commands.importing.report import Report, counted


@click.command("export-dolphinscheduler")
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--namespace",
    metavar="NS",
    default=DEFAULT_NAMESPACE,
    help="The job namespace that they were imported into.",
)
@click.option(
    "--every",
    metavar="N",
    type=click.IntRange(1, MOST_PATIENCE.every),
    default=DEFAULT_PATIENCE.every,
    help="Minutes between the checks of a new DEPENDENT node.",
)
@click.option(
    "--times",
    metavar="M",
    type=click.IntRange(1, MOST_PATIENCE.times),
    default=DEFAULT_PATIENCE.times,
    help="How many checks it makes before it fails.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(allow_dash=True),
    default="-",
    help="The file to write, or a folder to write each file into. Several files need a folder.",
)
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The data folder of the `headwater up` to ask, unless HEADWATER_URL is set.",
)
def export_command(files: tuple[Path, ...], output: str, data_dir: Path | None, **form: Any) -> None:
    """Write DolphinScheduler exports again, with the missing relations and DEPENDENT nodes added.

    Import them first. The server reads them in memory and keeps nothing. What was added, and what could not
    be, is listed on standard error.
    """
    is_folder = output != "-" and (len(files) > 1 or output.endswith("/") or Path(output).is_dir())
    if len(files) > 1 and not is_folder:
        raise click.BadParameter("Name a folder to write these files into.", param_hint="--output")
    if len({file.name for file in files}) < len(files):
        raise click.BadParameter("Two of them have the same name.", param_hint="FILE")
    try:
        contents = [(file.name, file.read_bytes()) for file in files]
        reply = Client.connect(data_dir).upload("/api/export/dolphinscheduler", contents, form)
        for each in reply["files"]:
            name = Path(each["name"]).name
            if output == "-":
                sys.stdout.buffer.write(each["content"].encode())
            else:
                _save(Path(output, name) if is_folder else Path(output), each["content"])
    except OSError as error:
        raise click.ClickException(f"{error.filename or output}: {error.strerror}.") from None
    _tell(reply)


def _save(target: Path, content: str) -> None:
    """The target may be the export itself, so only a complete file replaces it."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists() and not target.is_file():
        target.write_bytes(content.encode())
        return
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.touch(mode=target.stat().st_mode if target.exists() else 0o666)
        partial.write_bytes(content.encode())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _tell(reply: dict[str, Any]) -> None:
    errors = Console(stderr=True)
    report = Report(errors, errors, in_full=True)
    for heading, lines in (
        ("Added", [each["sentence"] for each in reply["added"]]),
        ("Not fixed", [each["sentence"] for each in reply["unfixed"]]),
        ("Before you import it", reply["caveats"]),
    ):
        if lines:
            report.itemise(heading, lines)
    relations = sum(each["kind"] == "relation" for each in reply["added"])
    nodes = len({each["downstream"]["name"] for each in reply["added"] if each["node"]})
    report.say(
        f"Added {counted(relations, 'relation')} and {counted(nodes, 'DEPENDENT node')}. "
        f"{len(reply['unfixed']):,} not fixed; {reply['left_alone']:,} waived, gated or switched off."
    )
