import re
import subprocess
import sys

import click
import pytest

from lineage_site.cli import main
from scripts.stamps import ROOT
from tests.support.server import headwater


def test_help_lists_the_commands():
    listed = headwater("--help").stdout.partition("Commands:")[2]
    names = [line.split()[0] for line in listed.splitlines() if line[2:3].strip()]
    assert names == [
        *("backup", "check", "consume", "doctor", "export", "export-cypher", "export-dolphinscheduler"),
        *("import", "manage", "prune", "replay", "report", "restore", "sweep", "up", "wait", "web", "worker"),
    ]
    assert "..." not in listed


def test_the_manual_lists_every_command():
    rows = [
        line.split("|")[1] for line in (ROOT / "docs/commands.md").read_text().splitlines() if "| " in line
    ]
    listed = set(re.findall(r"`([a-z-]+)[^`]*`", " ".join(rows)))
    assert listed == set(main.list_commands(click.Context(main)))


def test_the_command_starts_without_django():
    script = "import sys, lineage_site.cli; print({'django', 'celery', 'rattler'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("web", "Set DATABASE_URL, REDIS_URL, HEADWATER_SECRET_KEY"),
        ("worker", "Set DATABASE_URL, REDIS_URL"),
        ("sweep", "Set REDIS_URL"),
        ("manage", "No Headwater is running"),
        ("replay", "No Headwater is running"),
    ],
)
def test_a_command_says_what_it_lacks(tmp_path, command, message):
    result = headwater(command, HEADWATER_DATA_DIR=str(tmp_path))
    assert result.returncode == 1
    assert message in result.stderr


def test_a_django_command_wakes_workers_through_our_redis(tmp_path):
    script = "from celery import current_app; print(current_app.conf.broker_url)"
    services = {"DATABASE_URL": f"postgres:///none?host={tmp_path}", "REDIS_URL": f"unix://{tmp_path}/none"}
    result = headwater("manage", "shell", "--no-imports", "-c", script, **services)
    assert result.stdout == f"redis+socket://{tmp_path}/none\n", result.stderr


def test_manage_reaches_the_running_server(server):
    result = headwater("manage", "--data-dir", server.data_dir, "sign_in_link", "--url", server.url)
    assert server.http.get(result.stdout.strip(), allow_redirects=False).headers["Location"] == "/"


def test_replay_waits_for_the_rebuild(server):
    server.post({"eventTime": "2026-03-01T02:00:00Z", "job": {"namespace": "cli", "name": "replayed"}})
    events = server.settle()["events"]
    result = headwater("replay", "--data-dir", server.data_dir)
    assert result.stdout.startswith(f"Replayed {events:,} event"), result.stderr
    assert server.get("/api/status")["pending"] == 0


def test_prune_has_the_workers_say_what_would_go(server):
    result = headwater("prune", "--dry-run", "--runs-days", "36500", "--data-dir", server.data_dir)
    assert "Would delete:\n  0 events\n" in result.stdout, result.stderr
