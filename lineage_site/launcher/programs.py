"""Finds Postgres and Redis: the machine's own if they are fit for use, or else conda-forge's."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from click import ClickException

from lineage_site.launcher import conda
from lineage_site.launcher.account import Account

OLDEST_POSTGRES = 15
OLDEST_REDIS = 6
CONDA_POSTGRES = 18
CONDA_REDIS = "redis-server"

# Most systems keep the server's programs off the PATH.
POSTGRES_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def find_postgres(account: Account, major: int | None) -> Path:
    """The `postgres` program. `major` is the version that an existing database needs."""
    if _source() != "conda":
        for program in _machine_postgres():
            version = major_version(program, account)
            if version and (version == major if major else version >= OLDEST_POSTGRES):
                return program
    wanted = f"Postgres {major}, which made this data folder," if major else f"Postgres {OLDEST_POSTGRES}+"
    return _from_conda(f"postgresql {major or CONDA_POSTGRES}.*", "postgres", account, wanted, "DATABASE_URL")


def has_postgres(account: Account, major: int) -> bool:
    """Whether `find_postgres` would find it without installing anything."""
    fetched = conda.cache_folder().glob(f"postgresql-{major}/bin/postgres")
    return any(major_version(program, account) == major for program in [*_machine_postgres(), *fetched])


def find_redis(account: Account) -> Path:
    if _source() != "conda":
        for program in _on_path(["redis-server", "valkey-server"]):
            if (major_version(program, account) or 0) >= OLDEST_REDIS:
                return program
    return _from_conda(CONDA_REDIS, "redis-server", account, f"Redis {OLDEST_REDIS}+", "REDIS_URL")


def _source() -> str:
    source = os.environ.get("HEADWATER_PROGRAMS") or "auto"
    if source not in ("auto", "machine", "conda"):
        raise ClickException(f"HEADWATER_PROGRAMS must be auto, machine or conda, not {source!r}.")
    return source


def _on_path(names: Iterable[str]) -> list[Path]:
    return [Path(found).absolute() for name in names if (found := shutil.which(name))]


def _machine_postgres() -> Iterator[Path]:
    installed = [path for folder in POSTGRES_FOLDERS for path in Path("/").glob(f"{folder}/postgres")]
    for link in [*_on_path(["postgres"]), *sorted(installed, reverse=True)]:
        program = link.resolve()
        prefix = program.parent.parent
        # Search needs pg_trgm, which some systems package separately.
        has_trigrams = any(prefix.glob("lib*/pg_trgm.*")) or any(prefix.glob("lib*/p*/pg_trgm.*"))
        if has_trigrams and program.with_name("initdb").exists():
            yield program


def major_version(program: Path, account: Account) -> int | None:
    """None if the account cannot run the program."""
    try:
        reply = subprocess.run(
            [program, "--version"], capture_output=True, text=True, check=True, **account.process_options()
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    match = re.search(r"(?:\) |v=)(\d+)", reply.stdout)
    return int(match[1]) if match else None


def _from_conda(spec: str, name: str, account: Account, wanted: str, setting: str) -> Path:
    advice = f"Install {wanted} or set {setting}."
    if _source() == "machine":
        raise ClickException(f"HEADWATER_PROGRAMS is machine, but no usable {name} was found. {advice}")
    try:
        program = conda.programs(spec) / name
    except conda.InstallError as error:
        raise ClickException(f"{error}\n{advice}") from error
    if major_version(program, account) is None:
        raise ClickException(
            f"User {account.uid} cannot run {program}. "
            f"Set HEADWATER_CACHE_DIR to a folder which that user can reach. Or: {advice}"
        )
    return program
