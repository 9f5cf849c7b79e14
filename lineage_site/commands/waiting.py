"""The `headwater wait` and `headwater report` commands."""

import math
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
from requests.exceptions import SSLError

from apps.core.windows import Span
from lineage_site.client import Client, ClientError
from lineage_site.terminal import printable

OUT_OF_TRIES = 3
UPSTREAM_FAILED = 4
REPLY_SECONDS = 60

_FAILURES = {"failed", "aborted", "upstream_failed"}


def _not_blank(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    """An unset variable in a script must not quietly mean today."""
    if value is not None and not value.strip():
        raise click.BadParameter("It is empty.")
    return value


def _about_a_node(command: Callable[..., None]) -> Callable[..., None]:
    for decorate in (
        click.option(
            "--data-dir",
            type=click.Path(file_okay=False, path_type=Path),
            help="The data folder of the `headwater up` to use, unless HEADWATER_URL is set.",
        ),
        click.option(
            "--time-zone",
            metavar="ZONE",
            callback=_not_blank,
            help="Where days begin and end. By default the server's HEADWATER_TIME_ZONE.",
        ),
        click.option(
            "--date",
            metavar="WHEN",
            callback=_not_blank,
            help="The day or time that the run is for, such as 2026-03-01 or 20260301. By default now.",
        ),
        click.argument("name"),
        click.argument("namespace"),
    ):
        command = decorate(command)
    return command


@click.command("wait")
@click.option(
    "--every",
    type=click.FloatRange(0, 86_400),
    default=60,
    metavar="SECONDS",
    help="Seconds between tries. Fractions are allowed.",
)
@click.option("--times", type=click.IntRange(1), default=60, metavar="N", help="The most tries.")
@click.option(
    "--window",
    type=click.Choice([span.value for span in Span]),
    default=Span.DAY.value,
    help="The period around --date in which the upstream runs must lie.",
)
@click.option(
    "--fail-fast", is_flag=True, help="End when an upstream node fails, without hoping for a retry."
)
@_about_a_node
def wait_command(
    every: float, times: int, fail_fast: bool, date: str | None, data_dir: Path | None, **question: str | None
) -> None:
    """Wait until every node that writes what a task, job or pipeline reads has succeeded.

    \b
    Exit codes:
      0  ready
      1  an error, such as an unknown node or a bad token
      2  a mistake in the command line
      3  out of tries
      4  an upstream node failed, with --fail-fast
    """
    if math.isnan(every):
        raise click.BadParameter("It is not a number.", param_hint="'--every'")
    # Fixed now, so that midnight does not move the window.
    question["date"] = date or datetime.now(UTC).isoformat()
    client = Client.connect(data_dir)
    client.try_once(REPLY_SECONDS)
    shown = None
    for number in range(1, times + 1):
        if number > 1:
            time.sleep(every)
        reply: dict[str, Any] = {}
        try:
            reply = client.readiness(question)
            lines = _describe(reply)
        except ClientError as error:
            if not _may_pass(error):
                raise
            lines = [error.message]
        if lines != shown:
            shown = lines
            backlog = [f"  Events not yet processed: {reply['pending']:,}."] if reply.get("pending") else []
            _say(f"Try {number} of {times}. {lines[0]}", *lines[1:], *backlog)
        if reply.get("ready"):
            return
        if fail_fast and any(each["cause"] in _FAILURES for each in reply.get("waiting", ())):
            _say("Gave up: an upstream node failed.", to_errors=True)
            sys.exit(UPSTREAM_FAILED)
    _say(f"Gave up after try {times} of {times}. {lines[0]}", to_errors=True)
    sys.exit(OUT_OF_TRIES)


@click.command("report")
@click.option(
    "--state", type=click.Choice(["succeeded", "failed"]), required=True, help="How the run has ended."
)
@_about_a_node
def report_command(namespace: str, name: str, data_dir: Path | None, **report: str | None) -> None:
    """Record a run of a task or workflow whose scheduler sends no events, so that others can wait for it."""
    receipt = Client.connect(data_dir).report({"job": {"namespace": namespace, "name": name}, **report})
    _say(f"Recorded that {receipt['job']['name']} {report['state']}, for {receipt['nominal_at']}.")


def _may_pass(error: ClientError) -> bool:
    if error.status is None:
        return not isinstance(error.__cause__, SSLError)
    return error.status >= 500 or error.status in (408, 429)


def _describe(reply: dict[str, Any]) -> list[str]:
    if not {"ready", "summary", "waiting"} <= reply.keys():
        raise ClientError("That is not one of Headwater's replies; check HEADWATER_URL.", 200)
    waiting = [
        f"  {each['job']['name']} ({each['job']['namespace']}): {each['reason']}" for each in reply["waiting"]
    ]
    return [reply["summary"], *waiting]


def _say(*lines: str, to_errors: bool = False) -> None:
    for line in lines:
        # A name may hold anything, and must not forge a line of the log.
        click.echo(printable(line), err=to_errors)
