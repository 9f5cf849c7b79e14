"""Measures Headwater's speed and scale beside a peer, and prints the table as Markdown.

Results, events and loaded databases stay in the folder. A later call measures only the parts that it is
given, and prints them along with the earlier ones.
"""

import os
import platform
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from importlib.metadata import version
from pathlib import Path

import click
import msgspec

from benchmarks.scale import machine, table
from benchmarks.scale.parts import delays, loads, queries, scale_out
from benchmarks.scale.plan import LARGE, SMALL, Plan
from benchmarks.scale.results import Delay, Outsize, Results, Setting, Timing
from benchmarks.scale.servers import Headwater, headwater
from lineage_site.launcher import conda, programs
from lineage_site.launcher.account import Account

HISTORY = timedelta(days=8)
"""The estate begins this long ago, so that its last runs are recent."""


def _loaded(plan: Plan, name: str) -> Path:
    if not (plan.folder / name / loads.LOADED).exists():
        raise click.ClickException(
            f"Measure the part `{name}` first: it loads the estate that this one needs."
        )
    return plan.folder / name


def _queries(plan: Plan, name: str, size: int) -> dict[str, Timing]:
    with headwater(_loaded(plan, name)) as server:
        return queries.explorer(server, plan.whole(size).truth)


@contextmanager
def _copy_of_small(plan: Plan) -> Iterator[Headwater]:
    data, folder = _loaded(plan, "small") / "data", plan.fresh("copy")
    subprocess.run(["cp", "-a", data, folder], check=True)
    os.sync()
    with headwater(folder) as server:
        yield server


def _delay(plan: Plan) -> Delay:
    with _copy_of_small(plan) as server:
        return delays.steady(server, plan.whole(SMALL))


def _outsize(plan: Plan) -> list[Outsize]:
    with _copy_of_small(plan) as server:
        return delays.shapes(server)


PARTS: dict[str, Callable[[Plan], object]] = {
    "postgres": loads.postgres,
    "peer": loads.peer,
    "single": loads.single,
    "intake": loads.intake,
    "batch": loads.batch,
    "small": lambda plan: loads.estate(plan, "small", SMALL),
    "small-queries": lambda plan: _queries(plan, "small", SMALL),
    "delay": _delay,
    "outsize": _outsize,
    "scale-out": scale_out.compare,
    "large": lambda plan: loads.estate(plan, "large", LARGE),
    "large-queries": lambda plan: _queries(plan, "large", LARGE),
}


def _parts(context: click.Context, option: click.Parameter, given: str | None) -> list[str]:
    names = [name.strip() for name in given.split(",")] if given else []
    if unknown := [name for name in names if name not in PARTS]:
        raise click.BadParameter(f"There is no part {unknown[0]!r}. The parts are {', '.join(PARTS)}.")
    return names


@click.command(help=__doc__, context_settings={"show_default": True, "max_content_width": 110})
@click.option("--only", callback=_parts, help=f"Some of these parts, with commas: {', '.join(PARTS)}.")
@click.option("--skip", callback=_parts, help="Parts to leave out.")
@click.option("--print", "only_print", is_flag=True, help="Measure nothing.")
@click.option("--scale", default=1.0, type=click.FloatRange(0, min_open=True), help="Multiplies every size.")
@click.option("--days", default=2, type=click.IntRange(1, 7), help="The days that the peer is compared on.")
@click.option("--seed", default=1)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to keep it all. By default, a folder for this scale and seed in Headwater's cache.",
)
def main(
    only: list[str],
    skip: list[str],
    only_print: bool,
    scale: float,
    days: int,
    seed: int,
    folder: Path | None,
) -> None:
    folder = (folder or conda.cache_folder() / "benchmarks" / f"scale-{scale:g}-seed-{seed}").resolve()
    plan = _plan(folder, scale, seed, days)
    saved = folder / "results.json"
    results = msgspec.json.decode(saved.read_bytes(), type=Results) if saved.exists() else Results()
    for name in (
        [] if only_print else [name for name in PARTS if name in (only or PARTS) and name not in skip]
    ):
        click.echo(f"Measuring {name}", err=True)
        results.setting[name], started = _setting(plan), time.monotonic()
        setattr(results, name.replace("-", "_"), PARTS[name](plan))
        saved.write_bytes(msgspec.json.format(msgspec.json.encode(results)))
        click.echo(f"  took {time.monotonic() - started:,.0f} s", err=True)
    click.echo(table.markdown(results))
    click.echo(f"\nThe figures are in {saved}", err=True)


def _plan(folder: Path, scale: float, seed: int, days: int) -> Plan:
    """All parts in one folder share a plan, or their figures could not stand in one table."""
    file, asked = folder / "plan.json", {"scale": scale, "seed": seed, "days": days}
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise click.ClickException(f"{folder} holds other files. Choose a new --folder.")
        file.write_bytes(msgspec.json.encode(asked | {"first_day": datetime.now(UTC).date() - HISTORY}))
    kept = msgspec.json.decode(file.read_bytes())
    first_day = date.fromisoformat(kept.pop("first_day"))
    if kept != asked:
        flags = " ".join(f"--{name} {value:g}" for name, value in kept.items())
        raise click.ClickException(f"{folder} was made with {flags}. Pass those, or choose a new --folder.")
    return Plan(folder, scale, seed, days, first_day)


def _setting(plan: Plan) -> Setting:
    postgres = programs.find_postgres(Account.for_services(plan.folder / "postgres"), None)
    number = subprocess.check_output([postgres, "--version"], text=True).split()[2]
    versions = f"Headwater {version('headwater')}, Python {platform.python_version()}, Postgres {number}"
    return Setting(str(datetime.now(UTC).date()), machine.hardware(), versions, os.getloadavg()[0], plan.seed)
