"""`headwater backup` and `headwater restore`: pg_dump and pg_restore, without having to find them."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click
import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from apps.operation.logs.hiding import hide, secrets_in
from lineage_site.data_folder import DataFolder
from lineage_site.launcher import programs, services
from lineage_site.launcher.account import Account
from lineage_site.launcher.supervisor import Supervisor

CONNECT_SECONDS = 10
ARCHIVE_MARK = b"PGDMP"

data_dir_option = click.option(
    "--data-dir", type=click.Path(file_okay=False, path_type=Path), help="A data folder of `headwater up`."
)


@click.command("backup")
@data_dir_option
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup_command(data_dir: Path | None, file: Path) -> None:
    """Write the whole database to a new FILE, whether or not Headwater is running.

    That is the database at DATABASE_URL, or else the data folder's. FILE is an archive of pg_dump's.
    """
    if file.exists():
        raise click.ClickException(f"{file} exists, and a backup is never written over. Choose another name.")
    with _database(data_dir, to_restore=False) as url, _connect(url) as connection:
        if not _has_log(connection):
            raise click.ClickException("That database is not Headwater's: it has no event log.")
        program = _program("pg_dump", connection)
        with _new_file(file) as output:
            # Events are compressed already, so trying harder would only take longer.
            _run(program, url, "--format=custom", "--compress=1", stdout=output)
    click.echo(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@click.command("restore")
@data_dir_option
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore_command(data_dir: Path | None, file: Path) -> None:
    """Load a backup into an empty database, or a new data folder.

    That is the database at DATABASE_URL, or else the data folder's. Nothing is ever written over.
    """
    with file.open("rb") as archive:
        if archive.read(len(ARCHIVE_MARK)) != ARCHIVE_MARK:
            raise click.ClickException(f"{file} is not from `headwater backup` or `pg_dump --format=custom`.")
    with _database(data_dir, to_restore=True) as url, _connect(url) as connection:
        if connection.execute("SELECT FROM pg_tables WHERE schemaname = current_schema()").rowcount:
            raise click.ClickException("The database is not empty. Restore into a new one.")
        options = ["--single-transaction", "--no-owner", "--no-privileges", "--no-comments"]
        _run(_program("pg_restore", connection), url, *options, "--", str(file))
        if not _has_log(connection):
            raise click.ClickException(f"{file} is not a backup of Headwater: it has no event log.")
        # A dump holds no statistics, and without them the first queries are planned badly.
        connection.execute("ANALYZE")
        [(events,)] = connection.execute("SELECT coalesce(sum(change), 0) FROM events_tally")
        major = _major(connection)
    click.echo(f"Restored {events:,} event{'' if events == 1 else 's'} into Postgres {major}.")


@contextmanager
def _database(data_dir: Path | None, *, to_restore: bool) -> Iterator[str]:
    # Lets a time-out or a service manager end this as Ctrl-C does, with nothing half-made left behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if not data_dir and (url := os.environ.get("DATABASE_URL")):
        yield url
        return
    folder = DataFolder(data_dir)
    cluster = folder.path / "postgres"
    if not to_restore and folder.is_claimed() and (server := folder.running_server()):
        yield server.environment["DATABASE_URL"]
        return
    if not to_restore and not cluster.exists():
        raise click.ClickException(
            f"There is no database in {folder.path}. Give --data-dir, or set DATABASE_URL."
        )
    with folder.claim():
        if to_restore and cluster.exists():
            raise click.ClickException(
                f"{folder.path} has a database. Move it aside, or choose another --data-dir."
            )
        try:
            with Supervisor(folder.path) as supervisor:
                yield services.start_postgres(supervisor, folder.path)
        except BaseException:
            if to_restore:
                # `up` would otherwise take the empty database for the restored one.
                shutil.rmtree(cluster, ignore_errors=True)
            raise


@contextmanager
def _connect(url: str) -> Iterator[psycopg.Connection]:
    try:
        with psycopg.connect(url, autocommit=True, connect_timeout=CONNECT_SECONDS) as connection:
            yield connection
    except psycopg.Error as error:
        raise click.ClickException(_without_password(f"The database failed: {error}", url)) from None


@contextmanager
def _new_file(file: Path) -> Iterator[IO[bytes]]:
    """It is private, and has its name only once it is whole and on the disk."""
    draft = file.with_name(f"{file.name}.{os.getpid()}.part")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as output:
            yield output
            os.fsync(output.fileno())
        draft.rename(file)
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def _has_log(connection: psycopg.Connection) -> bool:
    return bool(connection.execute("SELECT WHERE to_regclass('events_event') IS NOT NULL").rowcount)


def _major(connection: psycopg.Connection) -> int:
    return connection.info.server_version // 10_000


def _program(name: str, connection: psycopg.Connection) -> Path:
    """Of the server's own version: an older one refuses it, and a newer one writes what it cannot read."""
    major = _major(connection)
    if (found := shutil.which(name)) and programs.major_version(Path(found), Account.current()) == major:
        return Path(found)
    return programs.find_postgres(Account.current(), major).with_name(name)


def _run(program: Path, url: str, *arguments: str, stdout: IO[bytes] | None = None) -> None:
    parameters = conninfo_to_dict(url)
    # Any user of the machine can read a command line.
    password = {"PGPASSWORD": str(parameters.pop("password"))} if "password" in parameters else {}
    command = [str(program), "--no-password", f"--dbname={make_conninfo('', **parameters)}", *arguments]
    try:
        result = subprocess.run(
            command, env=os.environ | password, stdout=stdout, stderr=subprocess.PIPE, errors="replace"
        )
    except OSError as error:
        raise click.ClickException(f"Cannot run {program}: {error.strerror}.") from error
    if result.returncode:
        message = f"{program.name} failed: {result.stderr.strip()[:2000]}"
        if "unsupported version" in message:
            message += (
                "\nThe backup is from a newer Postgres. Restore it into that version; "
                f"for a data folder, HEADWATER_PROGRAMS=conda gives Postgres {programs.CONDA_POSTGRES}."
            )
        raise click.ClickException(_without_password(message, url))


def _without_password(text: str, url: str) -> str:
    return hide(text, secrets_in(os.environ, {"DATABASE_URL": url}))
