"""The `headwater prune` command."""

import os
import time
from pathlib import Path

import click
import msgspec
from rich.console import Console

from apps.retention import wording
from apps.retention.replies import MAX_DAYS, PruneReport
from lineage_site.cli import _become_django, data_dir_option
from lineage_site.client import Client

POLL_SECONDS = 0.5

_DAYS = click.IntRange(0, MAX_DAYS)


@click.command("prune")
@click.option("--dry-run", is_flag=True, help="Say what would go, and delete nothing.")
@click.option("--events-days", type=_DAYS, metavar="N", help="Instead of HEADWATER_KEEP_EVENTS_DAYS.")
@click.option("--runs-days", type=_DAYS, metavar="N", help="Instead of HEADWATER_KEEP_RUNS_DAYS.")
@click.option("--logs-days", type=_DAYS, metavar="N", help="Instead of HEADWATER_KEEP_LOGS_DAYS.")
@data_dir_option
def prune_command(dry_run: bool, data_dir: Path | None, **ages: int | None) -> None:
    """Delete old events, runs and logs now. The current graph stays as it is.

    If this command is interrupted, the workers finish the work.
    """
    if os.environ.get("DATABASE_URL") and not (data_dir or os.environ.get("HEADWATER_URL")):
        flags = [f"--{age.replace('_', '-')}={days}" for age, days in ages.items() if days is not None]
        _become_django(["prune", *flags, *(["--dry-run"] if dry_run else [])])

    client = Client.connect(data_dir)
    report = msgspec.convert(client.prune({"dry_run": dry_run, **ages}), PruneReport)
    with Console(stderr=True).status("Pruning") as status:
        while report.finished_at is None:
            status.update(
                f"Pruning: {report.deleted.events:,} events and {report.deleted.runs:,} runs so far"
            )
            time.sleep(POLL_SECONDS)
            report = msgspec.convert(client.prune_report(report.id), PruneReport)
    click.echo("\n".join(wording.lines_of(report)))
    if report.problem_count:
        raise SystemExit(1)
