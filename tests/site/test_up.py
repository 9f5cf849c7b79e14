"""`headwater up`, run for real. Starting takes seconds, so each test follows one server through a story."""

import json
import os
import re
import signal
import socket
import stat
import subprocess
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import requests
from psycopg.conninfo import conninfo_to_dict

from apps.demo import LANDING
from lineage_site.data_folder import DataFolder
from tests.support.server import Server, headwater, wait_for


def copy_event(name):
    return {
        "eventType": "COMPLETE",
        "eventTime": "2026-03-01T02:00:00Z",
        "run": {"runId": str(uuid.uuid4())},
        "job": {"namespace": "launcher", "name": name},
        "inputs": [{"namespace": "launcher", "name": f"{name}_in"}],
        "outputs": [{"namespace": "launcher", "name": f"{name}_out"}],
    }


def is_derived(server, name):
    server.settle()
    return len(server.get("/api/lineage", namespace="launcher", name=f"{name}_out")["edges"]) == 1


def processes():
    """The parent and the command line of each live process."""
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = [line.split(None, 3) for line in listing.splitlines()]
    return {int(pid): (int(parent), args) for pid, parent, state, args in rows if not state.startswith("Z")}


def children(server):
    return {pid: args for pid, (parent, args) in processes().items() if parent == server.process.pid}


def family(server):
    everyone, found = processes(), {server.process.pid}
    while more := {pid for pid, (parent, _) in everyone.items() if parent in found} - found:
        found |= more
    return found


def service_urls(server):
    environment = DataFolder(server.data_dir).running_server().environment
    return environment["DATABASE_URL"], environment["REDIS_URL"]


def ingest_token(server):
    return re.search(r"apiKey=(\S+)", server.output)[1]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_first_run_a_clean_stop_and_a_second_run(tmp_path):
    # Too deep for a Unix socket, and closed to the user that Postgres runs as under root.
    folder = tmp_path / ("a deep folder " * 8).strip()
    folder.mkdir(mode=0o700)
    with Server(folder) as first:
        transport = json.loads(re.search(r"AIRFLOW__OPENLINEAGE__TRANSPORT='(.*)'", first.output)[1])
        token = ingest_token(first)
        assert transport["auth"]["apiKey"] == token
        headers = {"Authorization": f"Bearer {token}"}
        assert requests.post(f"{transport['url']}/api/v1/lineage", json=copy_event("a"), headers=headers).ok
        assert is_derived(first, "a")
        for name in ("secret-key", "ingest-token", "server.json"):
            assert mode(first.data_dir / name) == 0o600
        database_url, redis_url = service_urls(first)
        with psycopg.connect(database_url) as connection:
            assert connection.execute("SHOW listen_addresses").fetchone() == ("",)
        sockets = [Path(conninfo_to_dict(database_url)["host"])]
        sockets.append(Path(urlsplit(redis_url).path).parent)
        assert [mode(each) for each in sockets] == [0o700, 0o700]
        browser = requests.Session()
        browser.get(first.sign_in_url, allow_redirects=False)

        pids = family(first)
        first.process.send_signal(signal.SIGINT)
        assert first.process.wait() == 0
    assert not pids & processes().keys()
    assert not any(path.exists() for path in [*sockets, first.data_dir / "server.json"])
    assert "Traceback" not in first.output
    assert mode(folder) == 0o700

    with Server(folder) as second:
        assert is_derived(second, "a")
        assert ingest_token(second) == token
        assert second.admin_token != first.admin_token
        assert browser.get(f"{second.url}/api/session").json()["user"] == {
            "name": "admin",
            "role": "administrator",
        }
        assert second.stop() == 0


def test_every_child_is_restarted_and_none_outlives_a_killed_launcher(tmp_path):
    with Server(tmp_path) as server:
        server.post(copy_event("before"))
        victims = [pid for pid, command in children(server).items() if "janitor" not in command]
        assert len(victims) == 5
        for pid in victims:
            os.kill(pid, signal.SIGKILL)

        def is_back():
            try:
                return len(children(server).keys() - victims) == 6 and server.http.get(
                    f"{server.url}/healthz"
                )
            except requests.ConnectionError:
                return False

        wait_for(is_back, "the children to come back")
        server.post(copy_event("after"))
        assert is_derived(server, "before") and is_derived(server, "after")

        pids = family(server)
        server.process.kill()
    with Server(tmp_path, f"--port={urlsplit(server.url).port}") as again:
        assert not pids & processes().keys()
        assert is_derived(again, "after")


def test_programs_from_conda_forge(tmp_path):
    with Server(tmp_path, HEADWATER_PROGRAMS="conda") as server:
        server.post(copy_event("conda"))
        assert is_derived(server, "conda")
        assert any("/postgresql-18/bin/postgres" in command for command in children(server).values())


def test_outside_services_and_a_given_admin_token(tmp_path, database_url, redis_url):
    name = f"outside_{uuid.uuid4().hex}"
    settings = {
        "DATABASE_URL": urlsplit(database_url)._replace(path=f"/{name}").geturl(),
        "REDIS_URL": f"{redis_url}?virtual_host=1",
        "HEADWATER_ADMIN_TOKEN": "given",
    }
    refused = headwater("up", "--port=0", "--data-dir", tmp_path / "data", **settings)
    assert refused.returncode == 1
    assert refused.stderr.startswith("Error: Cannot connect to the database at DATABASE_URL")

    with psycopg.connect(database_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            with Server(tmp_path, **settings) as server:
                assert server.admin_token == "given"
                server.post(copy_event("outside"))
                assert is_derived(server, "outside")
                assert not (server.data_dir / "postgres").exists()
                replay = headwater("replay", DATABASE_URL=settings["DATABASE_URL"], REDIS_URL=redis_url)
                assert replay.returncode == 0, replay.stderr
                assert is_derived(server, "outside")
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_a_busy_port_gets_a_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as busy:
        port = busy.getsockname()[1]
        result = headwater("up", "--port", port, "--data-dir", tmp_path)
    assert result.returncode == 1
    assert result.stderr == f"Error: Port {port} is already in use. Choose another with --port.\n"


def test_a_second_up_on_one_folder_gets_a_clear_message(server):
    result = headwater("up", "--port=0", "--data-dir", server.data_dir)
    assert result.returncode == 1
    assert (
        f"already running on {server.data_dir} (process {server.process.pid}, {server.url})" in result.stderr
    )
    assert DataFolder(server.data_dir).running_server().url == server.url


def test_two_servers_on_one_host_keep_their_sessions_apart(server, demo_server):
    browser = requests.Session()
    for each in (server, demo_server):
        browser.get(each.sign_in_url, allow_redirects=False)
    for each in (server, demo_server):
        assert browser.get(f"{each.url}/api/session").json()["user"]


def test_the_demo_link_opens_its_landing_page(demo_server):
    assert requests.get(demo_server.sign_in_url, allow_redirects=False).headers["Location"] == LANDING
    assert demo_server.get("/api/edges")["results"]


@pytest.mark.parametrize("was_interrupted", [False, True])
def test_loading_the_demo_again_adds_nothing(demo_server, was_interrupted):
    before = demo_server.settle()
    script = f"""
from apps.accounts.models import Token
from lineage_site.data_folder import DataFolder
from lineage_site.launcher.demo import TOKEN_NAME, load_demo
if {was_interrupted}:
    Token.objects.filter(name=TOKEN_NAME).update(revoked_at=None)
load_demo(DataFolder({str(demo_server.data_dir)!r}).running_server())
"""
    result = headwater("manage", "--data-dir", demo_server.data_dir, "shell", "-c", script)
    assert result.returncode == 0, result.stderr
    assert ("Loading the demo" in result.stdout) == was_interrupted
    assert demo_server.settle()["events"] == before["events"]
