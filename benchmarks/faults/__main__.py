"""Kills each part of a loaded `headwater up` in turn, and prints what was acknowledged and what was lost."""

import os
import shutil
import signal
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import click

from benchmarks.faults import suite
from benchmarks.faults.strikes import FAULTS
from benchmarks.scale import machine
from benchmarks.scale.estate.history import History

DATASETS_PER_FAULT = 1000
"""So many run at once in the estate, so that each fault meets jobs and edges that are new."""

_HEAD = "| Killed | Sent | Acknowledged | Lost | Edges wrong | Recovered | All back | Notes |"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--only", multiple=True, type=click.Choice(list(FAULTS)), help="One fault. May be repeated.")
@click.option("--rate", default=150, type=click.IntRange(1), help="Events a second.")
@click.option("--seed", default=1)
def main(only: tuple[str, ...], rate: int, seed: int) -> None:
    faults, folder, load = only or list(FAULTS), Path(tempfile.mkdtemp(prefix="faults-")), os.getloadavg()[0]
    click.echo(f"The server's data and logs are in {folder}, and stay if anything fails.\n", err=True)
    click.echo(f"{_HEAD}\n|---|--:|--:|--:|--:|--:|--:|---|")
    outcomes = []
    for each in suite.run(folder, faults, History(DATASETS_PER_FAULT * len(faults), seed), rate):
        outcomes.append(each)
        click.echo(
            f"| {each.title} | {each.sent:,} | {each.acknowledged:,} | {each.lost:,} "
            f"| {each.wrong_edges:,} of {each.edges:,} | {each.recovered:.1f} s | {each.whole:.1f} s "
            f"| {' '.join([each.note, *each.problems])} |"
        )
    click.echo(
        f"\n{sum(each.acknowledged for each in outcomes):,} events acknowledged, {outcomes[-1].lost:,} lost. "
        f"{datetime.now(UTC):%Y-%m-%d}, seed {seed}, {rate} events a second: {machine.hardware()}. "
        f"The load average beforehand was {load:.1f}."
    )
    if not all(each.is_good for each in outcomes):
        raise SystemExit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    # So that being ended stops the server too, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    main()
