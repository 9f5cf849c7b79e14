"""`headwater up`: the whole stack in the foreground."""

import errno
import os
import secrets
import signal
import socket
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from types import FrameType

import click
import django

from lineage_site.base_path import base_path
from lineage_site.data_folder import DataFolder, RunningServer
from lineage_site.launcher import processes, services
from lineage_site.launcher.supervisor import Child, Supervisor

HOST = "127.0.0.1"
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
SPARE_CONNECTIONS = 50


def run(folder: DataFolder, *, port: int, demo: bool, workers: int, web_processes: int, threads: int) -> None:
    for number in STOP_SIGNALS:
        # Under nohup, a hang-up stays ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    try:
        with folder.claim(), Supervisor(folder.path) as supervisor:
            folder.server_file.unlink(missing_ok=True)
            supervisor.remove_on_stop(folder.server_file)
            port = _free_port(port)
            click.echo(f"Starting Headwater on {folder.path}")
            connections = workers + web_processes * threads + SPARE_CONNECTIONS
            server = _start_services(supervisor, folder, port, connections)

            os.environ.update(server.environment, HEADWATER_ADMIN_TOKEN=server.token)
            os.environ["DJANGO_SETTINGS_MODULE"] = "lineage_site.settings"
            django.setup()
            from lineage_site.launcher import welcome  # Its models can be imported only now.

            welcome.migrate()
            web = processes.web(HOST, port, web_processes, threads)
            supervisor.start(
                Child("web server", web, is_ready=lambda: _answers(port)),
                # It logs to standard error, and prints only chatter.
                Child("worker", processes.worker(workers), options={"stdout": subprocess.DEVNULL}),
                Child("sweep", processes.sweep()),
            )
            folder.announce(server)
            welcome.greet(folder, server, demo=demo)
            while True:
                time.sleep(3600)
    except KeyboardInterrupt:
        click.echo("Headwater has stopped.")


def _interrupt(number: int, frame: FrameType | None) -> None:
    # A second signal must not cut the shutdown short.
    for each in STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    raise KeyboardInterrupt


def _start_services(supervisor: Supervisor, folder: DataFolder, port: int, connections: int) -> RunningServer:
    given = os.environ.get
    return RunningServer(
        url=f"http://{HOST}:{port}{base_path()}",
        token=given("HEADWATER_ADMIN_TOKEN") or f"hw_{secrets.token_hex(24)}",
        environment={
            "HEADWATER_BASE_PATH": base_path(),
            "HEADWATER_SECRET_KEY": given("HEADWATER_SECRET_KEY") or folder.secret_key(),
            "DATABASE_URL": given("DATABASE_URL")
            or services.start_postgres(supervisor, folder.path, max_connections=connections),
            "REDIS_URL": given("REDIS_URL") or services.start_redis(supervisor, folder.path),
        },
    )


def _free_port(port: int) -> int:
    """The port itself, or any free one for 0. Granian would quietly share a port with another granian."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError as error:
            cause = (
                "is already in use" if error.errno == errno.EADDRINUSE else f"is closed ({error.strerror})"
            )
            raise click.ClickException(f"Port {port} {cause}. Choose another with --port.") from error
        return int(probe.getsockname()[1])


def _answers(port: int) -> bool:
    with closing(HTTPConnection(HOST, port, timeout=5)) as connection:
        try:
            connection.request("GET", "/healthz")
            status = connection.getresponse().status
        except (OSError, HTTPException):
            return False
    if status not in (200, 503):
        raise click.ClickException(f"The web server did not start: /healthz answered {status}.")
    return status == 200
