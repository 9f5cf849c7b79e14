"""`headwater wait` and `headwater report`, as a scheduler runs them."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import pytest
from click.testing import CliRunner

from lineage_site.commands import waiting
from tests.support.events import JOBS, job_event, run_event
from tests.support.server import HEADWATER, PATIENCE_SECONDS, clean_environment, headwater

DATE = "--date=2026-03-01"


@pytest.fixture
def estate(server):
    """A reader, and the writer of its table, which has not run."""
    key = uuid4().hex
    reader, writer = f"reader_{key}", f"writer_{key}"
    settings = {"HEADWATER_URL": server.url, "HEADWATER_TOKEN": server.admin_token}

    def write(minute, type):
        server.post(run_event(writer, minute, [], [key], type=type))
        server.settle()

    def wait(*flags, name=reader, **others):
        return headwater("wait", JOBS, name, DATE, *flags, **settings | others)

    server.post_batch([job_event(reader, 0, [key]), job_event(writer, 0, [], [key])])
    server.settle()
    return SimpleNamespace(reader=reader, writer=writer, settings=settings, write=write, wait=wait)


def test_success_after_the_writer_reports_its_run(estate, server):
    reported = headwater("report", JOBS, estate.writer, "--state=succeeded", DATE, **estate.settings)
    assert reported.returncode == 0, reported.stderr
    server.settle()
    result = estate.wait("--every=3600", "--times=2")
    assert result.returncode == 0
    assert result.stdout.startswith("Try 1 of 2. Ready for 2026-03-01 (UTC): 1 upstream node done.\n")


def test_late_success_after_a_failure(estate):
    estate.write(1, "FAIL")
    command = [*HEADWATER, "wait", JOBS, estate.reader, DATE, "--every=0.2", "--times=1000"]
    environment = clean_environment(**estate.settings)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "Not ready" in process.stdout.readline()
            assert process.stdout.readline() == f"  {estate.writer} (etl): Its latest run failed.\n"
            estate.write(2, "COMPLETE")
            assert process.wait(PATIENCE_SECONDS) == 0
            assert "Ready for 2026-03-01" in process.stdout.read()
        finally:
            process.kill()


def test_a_failure_ends_it_with_fail_fast(estate):
    estate.write(1, "FAIL")
    result = estate.wait("--fail-fast", "--every=3600")
    assert (result.returncode, result.stderr) == (4, "Gave up: an upstream node failed.\n")


def test_running_out_of_tries(estate):
    result = estate.wait("--every=0.05", "--times=3", "--fail-fast")
    assert result.returncode == 3
    assert result.stdout.count("never reported a run") == 1
    assert "after try 3 of 3" in result.stderr


def test_an_unknown_node_or_a_bad_token_ends_it_at_once(estate):
    unknown = estate.wait("--every=3600", name="nobody")
    assert (unknown.returncode, "404" in unknown.stderr) == (1, True)
    refused = estate.wait("--every=3600", HEADWATER_TOKEN="wrong")
    assert (refused.returncode, "401" in refused.stderr) == (1, True)


@pytest.fixture
def scripted(monkeypatch):
    """Runs the command against a server that gives these replies in turn. None hangs up."""
    replies, dates, sleeps = [], [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            dates.extend(parse_qs(urlsplit(self.path).query)["date"])
            if reply := replies.pop(0):
                self.send_response(reply[0])
                self.end_headers()
                self.wfile.write(json.dumps(reply[1]).encode())

    def run(given, *flags):
        replies.extend(given)
        settings = {"HEADWATER_URL": f"http://127.0.0.1:{server.server_port}", "HEADWATER_TOKEN": "any"}
        result = CliRunner().invoke(waiting.wait_command, ["etl", "job", *flags], env=settings)
        return result, dates, sleeps

    monkeypatch.setattr(waiting, "time", SimpleNamespace(sleep=sleeps.append))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield run
        server.shutdown()


def test_a_server_that_is_away_uses_a_try_and_the_window_stays(scripted):
    ready = {"ready": True, "summary": "Ready.", "waiting": []}
    result, dates, sleeps = scripted([None, (503, {"error": "Away."}), (200, ready)], "--every=1.5")
    assert result.exit_code == 0
    assert "Try 3 of 60. Ready." in result.output
    assert (len(dates), len(set(dates)), sleeps) == (3, 1, [1.5, 1.5])


def test_there_is_no_sleep_after_the_last_try(scripted):
    result, _, sleeps = scripted([None, None], "--times=2")
    assert (result.exit_code, sleeps) == (3, [60])


def test_another_service_is_not_taken_for_headwater(scripted):
    assert scripted([(200, {"ready": True})])[0].exit_code == 1


@pytest.mark.parametrize("flag", ["--every=nan", "--every=-1", "--times=0", "--date=", "--window=year"])
def test_a_mistake_in_the_command_line(flag):
    assert CliRunner().invoke(waiting.wait_command, ["etl", "job", flag]).exit_code == 2
