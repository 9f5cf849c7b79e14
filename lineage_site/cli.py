"""The `headwater` command. Each command imports what it needs when it runs, so that all start quickly."""

import os
import pkgutil
from pathlib import Path
from typing import NoReturn

import click

from lineage_site.data_folder import DataFolder
from lineage_site.launcher import processes

LAZY_COMMANDS = {
    "backup": "lineage_site.commands.backup:backup_command",
    "check": "lineage_site.commands.checking.command:check_command",
    "consume": "lineage_site.commands.consuming.command:consume_command",
    "doctor": "lineage_site.commands.doctor.command:doctor_command",
    "export": "lineage_site.commands.export:export_command",
    "export-cypher": "lineage_site.commands.export_cypher:export_command",
    "export-dolphinscheduler": "lineage_site.commands.export_dolphinscheduler:export_command",
    "import": "lineage_site.commands.importing.command:import_command",
    "prune": "lineage_site.commands.prune:prune_command",
    "report": "lineage_site.commands.waiting:report_command",
    "restore": "lineage_site.commands.backup:restore_command",
    "wait": "lineage_site.commands.waiting:wait_command",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*super().list_commands(ctx), *LAZY_COMMANDS])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        lazy = LAZY_COMMANDS.get(cmd_name)
        command: click.Command | None = (
            pkgutil.resolve_name(lazy) if lazy else super().get_command(ctx, cmd_name)
        )
        if command and command.help:
            # Click wraps a summary that is given, and cuts off one that it makes.
            command.short_help = command.get_short_help_str(limit=200)
        return command


data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The data folder. By default .headwater in a checkout, or else ~/.local/share/headwater.",
)
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=processes.DEFAULT_PORT, help="The web server's port."
)
workers_option = click.option(
    "--workers", type=click.IntRange(1), default=processes.DEFAULT_WORKERS, help="Worker processes."
)
web_processes_option = click.option(
    "--web-processes", type=click.IntRange(1), default=1, help="Web server processes."
)
threads_option = click.option(
    "--threads", type=click.IntRange(1), default=processes.DEFAULT_THREADS, help="Threads per web process."
)


@click.group(cls=Commands, context_settings={"show_default": True, "max_content_width": 110})
@click.version_option(package_name="headwater")
def main() -> None:
    """A lineage explorer whose edges are true and can say why."""


@main.command()
@click.option("--demo", is_flag=True, help="Load a made-up estate to explore.")
@port_option
@data_dir_option
@workers_option
@web_processes_option
@threads_option
def up(demo: bool, port: int, data_dir: Path | None, workers: int, web_processes: int, threads: int) -> None:
    """Run the whole stack on this machine until Ctrl-C.

    That is Postgres, Redis, workers, the sweep and the web server, on loopback. Set DATABASE_URL or
    REDIS_URL to use a service of your own instead.
    """
    from lineage_site.launcher.up import run

    folder = DataFolder(data_dir)
    run(folder, port=port, demo=demo, workers=workers, web_processes=web_processes, threads=threads)


@main.command()
@data_dir_option
def replay(data_dir: Path | None) -> None:
    """Rebuild the catalog and the graph from the stored events."""
    if os.environ.get("DATABASE_URL") and not (data_dir or os.environ.get("HEADWATER_URL")):
        _become_django(["replay"])

    from lineage_site.client import Client
    from lineage_site.progress import follow

    client = Client.connect(data_dir)
    events = client.replay()
    failed = follow(client, "Replaying")["failed"]
    click.echo(f"Replayed {events:,} events.")
    if failed:
        click.echo(f"{failed:,} were set aside: see {client.url}/admin/events/reject/")


@main.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@data_dir_option
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(data_dir: Path | None, arguments: tuple[str, ...]) -> None:
    """Run a Django command, such as createsuperuser.

    It acts on DATABASE_URL, or else on the server that is running on the data folder.
    """
    if data_dir or not os.environ.get("DATABASE_URL"):
        folder = DataFolder(data_dir)
        server = folder.running_server()
        if server is None:
            raise click.ClickException(
                f"No Headwater is running on {folder.path}. "
                "Start one with `headwater up`, or set DATABASE_URL."
            )
        os.environ.update(server.environment)
    _become_django(list(arguments))


@main.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@port_option
@web_processes_option
@threads_option
def web(host: str, port: int, web_processes: int, threads: int) -> None:
    """Run the web server alone."""
    _require("DATABASE_URL", "REDIS_URL", "HEADWATER_SECRET_KEY")
    _require_known_database()
    _become(processes.web(host, port, web_processes, threads))


@main.command()
@workers_option
def worker(workers: int) -> None:
    """Run Celery workers alone."""
    _require("DATABASE_URL", "REDIS_URL")
    _require_known_database()
    # It logs to standard error. What it prints is chatter, and would be the only line that is not JSON.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    _become(processes.worker(workers))


@main.command()
def sweep() -> None:
    """Run the sweep alone: it wakes workers for work that Redis forgot."""
    _require("REDIS_URL")
    _become(processes.sweep())


def _require(*names: str) -> None:
    if missing := [name for name in names if not os.environ.get(name)]:
        raise click.ClickException(
            f"Set {', '.join(missing)}; or use `headwater up`, which needs no settings."
        )


def _require_known_database() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "lineage_site.settings"
    django.setup()
    from apps.operation.starting import reason_not_to_start

    if reason := reason_not_to_start():
        raise click.ClickException(reason)


def _become_django(arguments: list[str]) -> NoReturn:
    _become([*processes.PYTHON, "-m", "lineage_site.managing", *arguments])


def _become(command: list[str]) -> NoReturn:
    os.environ["DJANGO_SETTINGS_MODULE"] = "lineage_site.settings"
    os.execv(command[0], command)
