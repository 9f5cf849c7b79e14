import shutil
import subprocess
from uuid import uuid4

import pytest

from lineage_site.client import ClientError
from lineage_site.commands.importing.watching import PATIENCE_SECONDS, Watcher
from tests.executions.support import CACHE, CACHE_WHILE_RUNNING, FOLDERS, Outbox, edit, file_of
from tests.support.server import (
    HEADWATER,
    clean_environment,
    headwater,
    wait_for,
)
from tests.support.server import PATIENCE_SECONDS as WAIT_SECONDS


@pytest.fixture
def outbox():
    return Outbox()


@pytest.fixture
def poll(tmp_path, outbox):
    watcher = Watcher([tmp_path], None, outbox, outbox.report)

    def poll(now):
        outbox.events = []
        watcher.poll(now)
        return {(each["job"]["name"], each.get("eventType")) for each in outbox.events}

    return poll


def test_a_growing_run_sends_only_what_is_new(tmp_path, poll):
    assert poll(0) == set()
    shutil.copytree(CACHE_WHILE_RUNNING, tmp_path / "today")
    assert {("nightly", "START"), ("nightly", "RUNNING"), ("nightly/Start", "COMPLETE")} <= poll(1)
    assert poll(2) == set()

    def progress(text):
        def append(record):
            record["executionState"]["loggingText"] += f"{text}\n"

        edit(file_of(tmp_path, "nightly"), append)

    progress("too soon")
    assert poll(3) == set()
    progress("a while later")
    assert ("nightly", "RUNNING") in poll(20)

    shutil.copytree(CACHE, tmp_path / "today", dirs_exist_ok=True)
    news = poll(21)
    assert {("nightly", "FAIL"), ("load_orders", "START"), ("load_orders/Read orders", "FAIL")} <= news
    assert ("nightly", "START") not in news


def test_a_half_written_file_is_waited_for_and_named_only_if_it_stays_so(tmp_path, poll, outbox):
    shutil.copytree(FOLDERS, tmp_path / "history")
    mended, broken = (file_of(tmp_path, name, "state.json") for name in ("nightly", "Read products"))
    whole = mended.read_bytes()
    mended.write_bytes(whole[:100])
    (tmp_path / f"{uuid4()}.json.new").write_text(file_of(CACHE, "nightly").read_text())

    assert ("nightly", "FAIL") not in poll(0)
    mended.write_bytes(whole)
    broken.write_text("{")
    assert ("nightly", "FAIL") in poll(1)
    assert outbox.said == ""

    poll(1 + PATIENCE_SECONDS)
    poll(2 + PATIENCE_SECONDS * 2)
    assert (outbox.report.problems, outbox.said.split(": ")[0]) == (1, str(broken))


def test_what_the_server_missed_is_sent_again(tmp_path, poll, outbox, monkeypatch):
    def away(bodies):
        raise ClientError("No reply.")

    shutil.copytree(CACHE, tmp_path / "history")
    with monkeypatch.context() as patch, pytest.raises(ClientError):
        patch.setattr(outbox, "send_batch", away)
        poll(0)
    assert {("nightly", "START"), ("nightly", "FAIL"), ("nightly/Done", None)} <= poll(1)


def test_the_commands_follow_a_folder_and_export_it(server, tmp_path):
    namespace, folder = f"hop-{uuid4().hex}", tmp_path / "history"
    settings = {"HEADWATER_URL": server.url, "HEADWATER_TOKEN": server.admin_token}
    folder.mkdir()
    command = [*HEADWATER, "import", "--watch", "--namespace", namespace, str(folder)]
    with subprocess.Popen(
        command, env=clean_environment(**settings), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert "Watching" in process.stdout.readline()
            shutil.copytree(CACHE, folder / "today")
            wait_for(
                lambda: len(server.get("/api/runs", namespace=namespace, state="failed")["results"]) == 4,
                "runs",
            )
            # Not SIGINT, which a shell makes its background jobs ignore.
            process.terminate()
            assert "Stopped watching" in process.communicate(timeout=WAIT_SECONDS)[0]
        finally:
            process.kill()
    assert process.returncode == 0

    target = tmp_path / "hop.cypher"
    assert headwater("export-cypher", "--namespace", namespace, "-o", target, **settings).returncode == 0
    exported = target.read_text()
    assert "MERGE (e:Execution {name: 'Read orders', type: 'TRANSFORM'" in exported
    failed = headwater("export-cypher", "--namespace", "absent", "-o", target, **settings)
    assert (failed.returncode, "no job in the namespace" in failed.stderr) == (1, True)
    assert target.read_text() == exported
