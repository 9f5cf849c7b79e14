"""`headwater check`. It reads files exactly as `headwater import` does, and sends them to be tried."""

import json
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import msgspec

from apps.formats.definitions.contract import BadOption, Given, Options, Unusable
from apps.formats.definitions.text import read_text
from lineage_site.client import Client, ClientError
from lineage_site.commands.checking.reading import Proposals, Reading
from lineage_site.commands.checking.writing import MARKDOWN, TEXT, write
from lineage_site.commands.importing.command import import_command
from lineage_site.commands.importing.definitions import Disk, absolute, send_definitions
from lineage_site.commands.importing.sources import Source, find_sources

FOUND = 1
UNCHECKED = 3

_BREAK = ("breaks",)
_POSSIBLE = (*_BREAK, "possible_breaks")
_REMOVAL = (*_POSSIBLE, "removed", "removed_columns")
FAILING = {
    "never": (),
    "break": _BREAK,
    "possible-break": _POSSIBLE,
    "removal": _REMOVAL,
    "change": (*_REMOVAL, "added", "changed"),
}
"""The counts that fail a check, for each value of --fail-on."""


class Unchecked(click.ClickException):
    exit_code = UNCHECKED


def _with_import_options(command: Callable[..., None]) -> click.Command:
    assert isinstance(command, click.Command)
    command.params[1:1] = [each for each in import_command.params if each.name in Options.__struct_fields__]
    return command


@_with_import_options
@click.command("check")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True))
@click.option(
    "--format", "form", type=click.Choice(["text", "markdown", "json"]), default="text", help="Of the report."
)
@click.option(
    "--fail-on",
    type=click.Choice(list(FAILING)),
    default="break",
    help="What makes the exit status 1. Each includes those before it.",
)
@click.option("--allow-unparsed", is_flag=True, help="Only warn of SQL statements that are not understood.")
@click.option("--verbose", is_flag=True, help="List everything, not just the first 50 of each kind.")
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The data folder of the `headwater up` to ask, unless HEADWATER_URL is set.",
)
def check_command(
    paths: tuple[str, ...],
    environments: tuple[str, ...],
    form: str,
    fail_on: str,
    allow_unparsed: bool,
    verbose: bool,
    data_dir: Path | None,
    **given: Any,
) -> None:
    """Say what importing SQL, Hop or DolphinScheduler files would change and break. Nothing is stored.

    Give the same folder and options as to `headwater import`, since they name the jobs.
    It asks HEADWATER_URL with HEADWATER_TOKEN, which needs the read scope, or else the local `headwater up`.

    The exit status is 0 if it passed, 1 if it found what --fail-on names, 2 for a wrong path or flag,
    and 3 if it could not check everything.
    """
    options = Options(environments=tuple(map(absolute, environments)), **given)
    try:
        report = _check(paths, options, Client.connect(data_dir))
    except BadOption as error:
        flag = f"--{error.option.removesuffix('s').replace('_', '-')}"
        raise click.BadParameter(str(error), param_hint=flag) from None
    except ClientError as error:
        advice = " Set HEADWATER_TOKEN to a token that may read." if error.status in (401, 403) else ""
        raise Unchecked(error.message + advice) from error
    except Unchecked:
        raise
    except Exception as error:
        # Python's own exit status would say that a break was found.
        traceback.print_exc()
        raise Unchecked("The check failed unexpectedly.") from error

    # What was not understood may show as a break that is none, so that outranks what was found.
    is_whole = all(allow_unparsed and each["kind"] == "unparsed" for each in report["problems"])
    status = FOUND if any(report["counts"][count] for count in FAILING[fail_on]) else 0
    if form == "json":
        click.echo(msgspec.json.format(msgspec.json.encode(report)))
    else:
        click.echo(write(report, MARKDOWN if form == "markdown" else TEXT, is_whole, verbose))
    raise SystemExit(status if is_whole else UNCHECKED)


def _check(paths: tuple[str, ...], options: Options, client: Client) -> dict[str, Any]:
    reading = Reading()
    proposals = Proposals(client, reading)
    found = list(find_sources(paths, reading))
    used = send_definitions(
        [each for each in found if isinstance(each, Given)], options, client, proposals, reading
    )
    for each in found:
        if isinstance(each, Given) or absolute(each.path) in used:
            continue
        if isinstance(each, Source) and (each.named or _is_damaged(each)):
            reading.problem(each.path, "It is not a definition, or is too damaged to be known as one.")
        else:
            reading.skip(str(each.path), "not a definition")
    outcome = reading.outcome
    if not (outcome.wholes or reading.unusable):
        raise Unchecked("No SQL, Hop or DolphinScheduler definitions were found.")

    report = client.check(msgspec.json.encode({"definitions": proposals.definitions}))
    named = {each["file"] for each in report["problems"]}
    report["problems"] = [
        *({"file": file, "kind": "unusable", "cause": cause} for file, cause in reading.unusable),
        *report["problems"],
        *(
            {"file": file, "kind": "unparsed", "cause": cause}
            for file, cause in outcome.unparsed(Disk())
            if file not in named
        ),
    ]
    topics = msgspec.to_builtins(outcome.topics)
    return report | {"read": len(outcome.wholes), "skipped": reading.skipped, "topics": topics}


def _is_damaged(source: Source) -> bool:
    """A JSON file that is cut short may have been an export."""
    if not source.path.lower().endswith(".json"):
        return False
    try:
        text = read_text(Disk(), absolute(source.path)) or ""
        json.JSONDecoder().raw_decode(text.lstrip() or "null")
    except (Unusable, ValueError, RecursionError):
        return True
    return False
