from collections.abc import Sequence
from contextlib import nullcontext
from datetime import tzinfo
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, ProgressColumn, TextColumn, TimeRemainingColumn

from apps.formats.definitions.contract import BadOption, Given, Options
from apps.formats.definitions.importing import read_variables
from apps.formats.hop.executions.zones import zone_named
from lineage_site.client import Client, ClientError
from lineage_site.commands.importing.definitions import absolute, send_definitions
from lineage_site.commands.importing.execution_files import Form, Place
from lineage_site.commands.importing.executions import send_executions
from lineage_site.commands.importing.marquez import import_from_marquez
from lineage_site.commands.importing.reading import read_source
from lineage_site.commands.importing.report import Report, counted
from lineage_site.commands.importing.sending import Sender
from lineage_site.commands.importing.sources import Source, find_sources
from lineage_site.commands.importing.watching import watch
from lineage_site.progress import follow


def _variables(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    try:
        return read_variables(pairs)
    except BadOption as error:
        raise click.BadParameter(str(error)) from None


def _zone(context: click.Context, option: click.Parameter, name: str | None) -> tzinfo:
    try:
        return zone_named(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, type=click.Path(exists=True, allow_dash=True))
@click.option(
    "--from-marquez",
    metavar="URL",
    help="In place of PATH: copy a Marquez server's events, or go on doing so. Its key is MARQUEZ_API_KEY.",
)
@click.option(
    "--namespace",
    metavar="NS",
    help="The job namespace of definitions: by default hop, dolphinscheduler or sql. Events keep their own.",
)
@click.option("--dialect", metavar="D", help="The dialect of SQL whose file or connection names none.")
@click.option(
    "--dataset-namespace", metavar="NS", help="Where the tables of SQL files are, such as postgres://db:5432."
)
@click.option(
    "--database", metavar="NAME", help="The database of the tables that SQL files name without one."
)
@click.option("--schema", metavar="NAME", help="The schema of the tables that SQL files name without one.")
@click.option(
    "--environment",
    "environments",
    metavar="FILE",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    help="A Hop environment file, or kettle.properties. May be repeated; later files win.",
)
@click.option(
    "--variable",
    "variables",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_variables,
    help="A variable or parameter of Hop or DolphinScheduler, which wins over any file. May be repeated.",
)
@click.option(
    "--datasource",
    "datasources",
    metavar="ID=NAMESPACE[/DATABASE[/SCHEMA]]",
    multiple=True,
    help="Where a DolphinScheduler datasource's tables are: 3=postgres://db:5432/dw. May be repeated.",
)
@click.option("--project", metavar="NAME", help="The Hop project's name. By default, that of its folder.")
@click.option(
    "--time-zone",
    "zone",
    metavar="ZONE",
    default="UTC",
    callback=_zone,
    help="The zone of the times in a Neo4j export, which is that of the JVM that ran Hop.",
)
@click.option(
    "--watch", "follows", is_flag=True, help="Go on to follow Hop's execution folders until Ctrl-C."
)
@click.option(
    "--verbose", is_flag=True, help="List everything in the summary, not just the first 20 of each."
)
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The data folder of the `headwater up` to send to, unless HEADWATER_URL is set.",
)
@click.option("--no-wait", is_flag=True, help="Stop once the events are stored, before they show in queries.")
def import_command(
    paths: tuple[str, ...],
    from_marquez: str | None,
    environments: tuple[str, ...],
    zone: tzinfo,
    follows: bool,
    verbose: bool,
    data_dir: Path | None,
    no_wait: bool,
    **given: Any,
) -> None:
    """Send files or folders of events, Hop projects, DolphinScheduler workflows and SQL to a server.

    Reads Hop's and Kettle's pipelines and workflows, Hop's execution folders and exports of its Neo4j graphs,
    DolphinScheduler's exports and API replies, .sql files, and OpenLineage and graph events from JSON, JSON
    Lines, console logs and the files of `headwater export`, plain or gzip. A PATH of - is standard input.
    Sends to HEADWATER_URL with HEADWATER_TOKEN, or else to the local `headwater up`.

    Bad files and lines are named and the rest is imported; the exit status is then 1.
    Importing again is safe.
    """
    if bool(paths) == (from_marquez is not None):
        raise click.UsageError("Give either a PATH or --from-marquez URL.")
    if from_marquez is not None:
        import_from_marquez(from_marquez, data_dir, wait=not no_wait)
        return
    errors = Console(stderr=True)
    report = Report(Console(), errors, in_full=verbose)
    options = Options(environments=tuple(map(absolute, environments)), **given)
    if follows and not any(Path(each).is_dir() for each in paths):
        raise click.BadParameter("It needs a folder to follow.", param_hint="--watch")
    try:
        client = Client.connect(data_dir)
        # Also finds a wrong address or token before any file is read.
        failed_before = client.status()["failed"]
    except ClientError as error:
        raise _with_advice(error) from error

    try:
        found = list(find_sources(paths, report))
        _send([each for each in found if not isinstance(each, Place)], options, client, report, errors)
        # The watcher reads the folders itself, since it has patience with a file that is half-written.
        places = [
            each for each in found if isinstance(each, Place) and not (follows and _is_followed(each, paths))
        ]
        with errors.status("Reading executions") if errors.is_terminal and places else nullcontext():
            send_executions(places, options.namespace, zone, Sender(client, report), report)
        if follows:
            if report.files or report.problems:
                report.summarise()
            watch([each for each in paths if Path(each).is_dir()], options.namespace, client, report)
            raise SystemExit(1 if report.problems else 0)
    except BadOption as error:
        flag = f"--{error.option.removesuffix('s').replace('_', '-')}"
        raise click.BadParameter(str(error), param_hint=flag) from None
    except ClientError as error:
        if report.sent:
            report.say(f"Stopped after {counted(report.sent, 'event')}. Importing again is safe.")
        raise _with_advice(error) from error
    report.summarise()

    set_aside = 0
    if (report.sent or report.entries) and not no_wait:
        set_aside = follow(client, "Processing")["failed"] - failed_before
    if set_aside > 0:
        report.say(f"The server set {set_aside:,} aside: see {client.url}/admin/events/reject/")
    if report.problems or set_aside > 0:
        raise SystemExit(1)
    if not (report.sent or report.entries or report.unchanged or report.has_datasource_list):
        raise click.ClickException("No events were found.")


def _is_followed(place: Place, paths: Sequence[str]) -> bool:
    return place.form is not Form.EXPORT and any(
        Path(each).is_dir() and place.path.is_relative_to(each) for each in paths
    )


def _send(
    found: Sequence[Source | Given], options: Options, client: Client, report: Report, console: Console
) -> None:
    sender, used = Sender(client, report), set()
    if definitions := [each for each in found if isinstance(each, Given)]:
        with console.status("Reading definitions") if console.is_terminal else nullcontext():
            used = send_definitions(definitions, options, client, sender, report)
    sources = [each for each in found if isinstance(each, Source) and absolute(each.path) not in used]
    sizes = [source.size or 0 for source in sources]
    total = None if any(source.size is None for source in sources) else sum(sizes)
    columns: list[ProgressColumn] = [
        TextColumn("Importing"),
        BarColumn(),
        TextColumn("{task.fields[sent]:,} events"),
    ]
    if total is not None:
        columns += [DownloadColumn(), TimeRemainingColumn()]
    done = 0
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=total, sent=0)

        def show(position: int) -> None:
            progress.update(task, completed=done + position, sent=report.sent)

        for source, size in zip(sources, sizes, strict=True):
            read_source(source, options, sender, report, show)
            done += size
        sender.flush()


def _with_advice(error: ClientError) -> ClientError:
    if error.status not in (401, 403):
        return error
    return ClientError(f"{error.message} Set HEADWATER_TOKEN to a token that may send events.", error.status)
