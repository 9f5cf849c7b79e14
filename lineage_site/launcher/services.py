"""A private Postgres and a private Redis, which listen on Unix sockets only."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import psycopg
from click import ClickException

from lineage_site.launcher import programs
from lineage_site.launcher.account import Account
from lineage_site.launcher.supervisor import Child, Supervisor

ROLE = DATABASE = "headwater"
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"

POSTGRES_SETTINGS = {
    "listen_addresses": "",
    "shared_buffers": "256MB",
    "work_mem": "16MB",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    # Queries are short; compiling one takes longer than running it.
    "jit": "off",
    "log_checkpoints": "off",
    # Or a statement would run on, and hold its locks, after its worker was killed.
    "client_connection_check_interval": "2s",
}


def start_postgres(supervisor: Supervisor, folder: Path, **settings: object) -> str:
    """Starts the folder's database, making it if need be, and returns its URL."""
    cluster = folder / "postgres"
    account = Account.for_services(cluster)
    try:
        major = int((cluster / "PG_VERSION").read_text())
    except FileNotFoundError:
        major = None
    except PermissionError as error:
        raise ClickException(f"{cluster} belongs to another user. Run as the user who made it.") from error
    program = programs.find_postgres(account, major)
    if major is None:
        _create_cluster(program.with_name("initdb"), cluster, account)
    account.take(cluster)

    sockets = supervisor.socket_folder()
    account.take(sockets)
    path, descriptors = _path_for(account, cluster)
    settings = {**POSTGRES_SETTINGS, "unix_socket_directories": sockets, **settings}
    server = f"postgres://{ROLE}@{quote(str(sockets), safe='')}:5432"
    supervisor.start(
        Child(
            "database",
            [program, "-D", path, *(f"--{name}={value}" for name, value in settings.items())],
            options={**account.process_options(), "pass_fds": descriptors},
            log=folder / "postgres.log",
            stop_signal=signal.SIGINT,  # On SIGTERM it would wait for every client to leave.
            stops_last=True,
            is_ready=lambda: _takes_queries(f"{server}/postgres"),
            # The id in it may by now be another program's. No second server can start even so: Postgres also
            # looks for processes that still use the folder's shared memory, and those end by themselves.
            before_start=lambda: (cluster / "postmaster.pid").unlink(missing_ok=True),
            may_pass="pre-existing shared memory block",
        )
    )
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        if not connection.execute("SELECT FROM pg_database WHERE datname = %s", [DATABASE]).rowcount:
            connection.execute(f"CREATE DATABASE {DATABASE}")
    return f"{server}/{DATABASE}"


def start_redis(supervisor: Supervisor, folder: Path) -> str:
    """Starts a Redis and returns its URL. It saves nothing, as it only wakes the workers."""
    account = Account.for_services(folder / "postgres")
    program = programs.find_redis(account)
    sockets = supervisor.socket_folder()
    account.take(sockets)
    address = sockets / "redis.sock"
    supervisor.start(
        Child(
            "Redis server",
            [program, "--port", "0", "--unixsocket", address, "--dir", sockets, "--save", ""],
            options=account.process_options(),
            log=folder / "redis.log",
            stops_last=True,
            is_ready=lambda: _is_listening(address),
        )
    )
    return f"unix://{address}"


def _path_for(account: Account, folder: Path) -> tuple[str, list[int]]:
    """A path by which the account reaches its folder, and the descriptors that a child needs to use it.

    The folders above may be closed to the account, and are not ours to open up. Linux follows
    /proc/self/fd/N straight to the open folder, without asking them.
    """
    if not account.is_other or not Path("/proc/self/fd").exists():
        return str(folder), []
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    return f"/proc/self/fd/{descriptor}", [descriptor]


def _create_cluster(initdb: Path, cluster: Path, account: Account) -> None:
    # Made aside and moved into place, so that an interrupted first run leaves no half-made database.
    draft = cluster.with_name("postgres.new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    account.take(draft)
    path, descriptors = _path_for(account, draft)
    # No password is needed: only the owner of the socket's folder can connect.
    options = [f"--username={ROLE}", "--auth=trust", "--encoding=UTF8", f"--locale={LOCALE}"]
    result = subprocess.run(
        [initdb, "-D", path, *options],
        capture_output=True,
        text=True,
        pass_fds=descriptors,
        **account.process_options(),
    )
    for descriptor in descriptors:
        os.close(descriptor)
    if result.returncode != 0:
        raise ClickException(f"{initdb} could not create a database in {cluster}:\n{result.stderr.strip()}")
    try:
        draft.replace(cluster)
    except OSError as error:
        raise ClickException(f"{cluster} is in the way: it is not a Postgres database.") from error


def _is_listening(address: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(address)) == 0


def _takes_queries(url: str) -> bool:
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True
