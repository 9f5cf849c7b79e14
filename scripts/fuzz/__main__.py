"""python -m scripts.fuzz [TARGET…]"""

import logging
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import django
from django.core.management import call_command

from lineage_site.launcher import services
from lineage_site.launcher.supervisor import Supervisor
from scripts.fuzz import running
from scripts.stamps import ROOT

KEPT = ROOT / ".fuzz"
_EXISTING = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("names", metavar="[TARGET]...", nargs=-1)
@click.option("--seconds", default=30.0, show_default=True, help="For each target.")
@click.option("--seed", type=int, help="Gives the same cases again. By default, a new one.")
@click.option("--also", type=_EXISTING, multiple=True, help="A file or folder of your own to mutate as well.")
@click.option("--again", type=_EXISTING, help="Only tries this case, as it was kept in .fuzz/.")
def main(
    names: tuple[str, ...], seconds: float, seed: int | None, also: tuple[Path, ...], again: Path | None
) -> None:
    """Gives each reader changed copies of its fixtures. It may only succeed, or refuse them with a cause."""
    with _private_django():
        from scripts.fuzz.seeds import files_in
        from scripts.fuzz.targets import TARGETS

        if unknown := set(names) - TARGETS.keys():
            raise click.UsageError(f"There is no target {min(unknown)!r}. Choose from {', '.join(TARGETS)}.")
        running.limit_memory()
        if again:
            TARGETS[again.name.rpartition("-")[0]].check(files_in(again))
            return
        seed = secrets.randbelow(10**6) if seed is None else seed
        print(f"Seed {seed}")
        more = [files_in(each) if each.is_dir() else {each.name: each.read_bytes()} for each in also]
        faults = [
            running.run(name, TARGETS[name].check, TARGETS[name].cases(seed, more), seconds, KEPT)
            for name in names or TARGETS
        ]
    raise SystemExit(any(faults))


@contextmanager
def _private_django() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, Supervisor(Path(folder)) as supervisor:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="lineage_site.settings",
            DATABASE_URL=services.start_postgres(supervisor, Path(folder), fsync="off"),
            REDIS_URL=services.start_redis(supervisor, Path(folder)),
            HEADWATER_SECRET_KEY=secrets.token_hex(),
        )
        django.setup()
        import lineage_site.celery  # noqa: F401 - or a task would go to Celery's default broker

        logging.getLogger().handlers = [logging.NullHandler()]
        call_command("migrate", verbosity=0)
        yield


if __name__ == "__main__":
    main()
