"""One real server with two web processes, through a day with faults. It is slow to start: one test."""

import json
import os
import signal
import stat
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import psycopg
import redis
import requests

from lineage_site.data_folder import DataFolder
from tests.support.events import run_event
from tests.support.operation import samples
from tests.support.server import Server, headwater, wait_for

SETTINGS = {"HEADWATER_LOG_FORMAT": "json", "HEADWATER_LOG_LEVEL": "info", "HEADWATER_SWEEP_SECONDS": "1"}
STORED = "events_received_total{stored}"


def ask(server, path, method="GET", **options):
    """On a new connection, which may go to either process."""
    headers = {"Connection": "close", **options.pop("headers", {})}
    return server.http.request(method, server.url + path, headers=headers, timeout=60, **options)


def scrape(server, **headers):
    """On a slow machine a service may miss a scrape's time limit."""

    def whole():
        found = samples(server.http.get(f"{server.url}/metrics", headers=headers, timeout=60).text)
        return found["database_up"] and found["redis_up"] and found

    return wait_for(whole, "a whole scrape")


def records(server):
    return [json.loads(line) for line in server.output.split("\n")[:-1] if line.startswith("{")]


def requests_logged(server, **fields):
    found = [each for each in records(server) if each["logger"] == "headwater.requests"]
    return [each for each in found if fields.items() <= each.items()]


@contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def test_a_server_tells_its_state_and_can_be_backed_up(tmp_path, new_database):
    with Server(tmp_path, "--web-processes=2", "--workers=1", **SETTINGS) as server:
        sent = counts_add_up_across_processes(server)
        requests_have_ids_and_bounded_labels(server)
        the_doctor_finds_no_fault(server)
        a_backup_restores(server, tmp_path, new_database(), sent)
        frozen_services_are_reported(server, sent)
    the_log_is_json_without_secrets(server)
    stopped = headwater("doctor", "--data-dir", server.data_dir, HEADWATER_PROFILE="production")
    assert stopped.returncode == 1 and "Every setting can be read" in stopped.stdout
    assert "is not running" in stopped.stdout and "was shut down cleanly" in stopped.stdout


def counts_add_up_across_processes(server):
    sent = 0

    def senders():
        nonlocal sent
        for _ in range(10):
            sent += 1
            assert ask(server, "/api/v1/lineage", "POST", json=run_event(f"j{sent}", 0, "a", f"x{sent}")).ok
        pids = {each["pid"] for each in requests_logged(server, method="POST")}
        return pids if len(pids) == 2 else None

    first, _ = wait_for(senders, "both processes to take events")
    os.kill(first, signal.SIGKILL)

    def is_replaced():
        try:
            ask(server, "/livez")
        except requests.ConnectionError:
            return False
        return len({each["pid"] for each in requests_logged(server)}) == 3

    wait_for(is_replaced, "a new process to answer")
    server.http.close()
    server.settle()
    for found in (scrape(server, Connection="close") for _ in range(4)):
        assert found[STORED] == found["log_events"] == sent
        assert found["http_requests_total{POST,/api/v1/lineage,200}"] == sent
        assert found["http_request_duration_seconds_count{/api/v1/lineage}"] == sent
    return sent


def requests_have_ids_and_bounded_labels(server):
    assert ask(server, "/livez", headers={"X-Request-ID": "mine-1"}).headers["X-Request-ID"] == "mine-1"
    made = ask(server, "/api/runs/private%0Dname", headers={"X-Request-ID": "a b"}).headers["X-Request-ID"]
    [line] = wait_for(lambda: requests_logged(server, request_id=made), "the request's line")
    assert (line["path"], line["status"]) == ("/api/runs/private\rname", 404)
    assert line["route"].startswith("/api/runs/{")
    for path, method in [("/private", "GET"), ("/api/private", "PRIVATE"), ("/static/private", "GET")]:
        ask(server, path, method)
    assert ask(server, server.sign_in_url.removeprefix(server.url), allow_redirects=False).is_redirect
    assert "private" not in ask(server, "/metrics").text.lower()


def the_doctor_finds_no_fault(server):
    wait_for(lambda: all(value for name, value in scrape(server).items() if "alive" in name), "heartbeats")
    for _ in range(3):  # It too has time limits.
        if (result := headwater("doctor", "--json", "--data-dir", server.data_dir)).returncode == 0:
            break
    found = {each["check"]: each["status"] for each in json.loads(result.stdout)["checks"]}
    assert {"folder", "token", "durability", "migrations", "backlog", "worker", "sweep"} <= found.keys()
    # The disk is the machine's, and may be in any state.
    assert {status for check, status in found.items() if "disk" not in check} == {"ok"}, result.stdout


def a_backup_restores(server, tmp_path, empty_url, sent):
    file = tmp_path / "backup.dump"
    result = headwater("backup", "--data-dir", server.data_dir, file)
    assert result.returncode == 0, result.stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    result = headwater("restore", file, DATABASE_URL=empty_url)
    assert result.stdout.startswith(f"Restored {sent} events"), result.stderr
    original = DataFolder(server.data_dir).running_server().environment["DATABASE_URL"]
    for table in ("events_event", "lineage_evidence", "catalog_dataset"):
        assert rows(empty_url, table) == rows(original, table)
        assert len(rows(empty_url, table)) >= sent


def rows(url, table):
    with psycopg.connect(url) as connection:
        return Counter(connection.execute(f"SELECT each::text FROM {table} each"))


def frozen_services_are_reported(server, sent):
    environment = DataFolder(server.data_dir).running_server().environment
    with redis.Redis.from_url(environment["REDIS_URL"]) as client:
        redis_pid = client.info()["process_id"]
    postgres_pid = int(Path(server.data_dir, "postgres", "postmaster.pid").read_text().split()[0])
    # One connection, and so one process, which then knows the token.
    scrape(server)
    with frozen(redis_pid), frozen(postgres_pid):
        found = samples(server.http.get(f"{server.url}/metrics", timeout=60).text)
        assert ask(server, "/livez").ok
    assert (found["database_up"], found["redis_up"], found[STORED]) == (0, 0, sent)


def the_log_is_json_without_secrets(server):
    lines = server.output.splitlines()
    greeted = next(number for number, line in enumerate(lines) if server.sign_in_url in line)
    assert [line for line in lines[greeted + 1 :] if not line.startswith("{")] == ["Headwater has stopped."]
    logged = records(server)
    assert all({"time", "level", "logger", "message"} <= each.keys() for each in logged)
    sources = {each["logger"].partition(".")[0] for each in logged}
    assert {"_granian", "celery", "headwater"} <= sources
    assert {each.get("stage") for each in logged} >= {"events", "derivations"}
    assert requests_logged(server, path="/sign-in/link")
    for secret in (server.admin_token, server.sign_in_url.partition("token=")[2]):
        assert secret not in json.dumps(logged)
