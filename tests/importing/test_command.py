import gzip
import json
import socket
from uuid import uuid4

import pytest
from click.testing import CliRunner

from lineage_site.client import Client, ClientError
from lineage_site.commands.importing import sending
from lineage_site.commands.importing.command import import_command
from tests.support import hop


@pytest.fixture
def namespace():
    return f"import-{uuid4().hex}"


@pytest.fixture
def line(namespace):
    """A JobEvent whose one edge leads from `name` to `out`."""

    def make(name, **changes):
        event = {
            "eventTime": "2026-03-01T02:00:00Z",
            "job": {"namespace": namespace, "name": name},
            "inputs": [{"namespace": namespace, "name": name}],
            "outputs": [{"namespace": namespace, "name": "out"}],
        }
        return json.dumps(event | changes) + "\n"

    return make


@pytest.fixture
def imported(server, namespace):
    def names():
        graph = server.get("/api/lineage", namespace=namespace, name="out")
        return {node["name"] for node in graph["nodes"]} - {"out"}

    return names


@pytest.fixture
def run(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, input=None, **settings):
        env = {"HEADWATER_URL": server.url, "HEADWATER_TOKEN": server.admin_token} | settings
        return CliRunner().invoke(import_command, arguments, input=input, env=env, catch_exceptions=False)

    return invoke


def test_a_folder_is_visible_once_the_command_ends(run, line, imported, tmp_path):
    (tmp_path / "in/deeper").mkdir(parents=True)
    (tmp_path / "in/a.json").write_text(line("a"))
    (tmp_path / "in/deeper/b.jsonl.gz").write_bytes(gzip.compress(line("b").encode()))
    (tmp_path / "in/driver.log.1").write_text(f"starting\nINFO ConsoleTransport: {line('c')}")
    (tmp_path / "in/no-suffix").write_text(line("d"))
    (tmp_path / "in/example.py").write_text(f"EVENT = {line('not this')}")
    (tmp_path / "in/manifest.json").write_text('{"nodes": {}}')
    (tmp_path / "in/.hidden.json").write_text(line("nor this"))
    (tmp_path / "in/deeper/loop").symlink_to(tmp_path / "in")

    result = run("in")

    assert imported() == {"a", "b", "c", "d"}
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        "Skipped 1 file (hidden):",
        "  in/.hidden.json",
        "Skipped 1 file (not a supported format):",
        "  in/example.py",
        "Skipped 1 file (no events):",
        "  in/manifest.json",
        "Skipped 1 log line with no event.",
        "Imported 4 events from 4 files.",
    ]


def test_bad_lines_are_named_in_order_and_the_rest_is_imported(run, line, imported, tmp_path):
    secret = "postgres://etl:hunter2@db"
    lines = [f"{secret}\n", line("a"), line("b", eventTime=secret), line("c")[:30] + "\n", line("d")]
    (tmp_path / "events.jsonl").write_text("".join(lines))

    result = run(".")

    assert (result.exit_code, imported()) == (1, {"a", "d"})
    first, second, third = result.stderr.splitlines()
    assert first == "events.jsonl:1: This line is not JSON."
    assert second.startswith("events.jsonl:3: ")
    assert "eventTime" in second
    assert third == "events.jsonl:4: The event is cut short."
    assert "hunter2" not in result.output
    assert result.stdout == "Imported 2 events from 1 file. 3 problems, named above.\n"


def test_standard_input_may_be_packed_and_hold_unstorable_text(run, line, imported):
    result = run("-", input=gzip.compress((line("a\0") + line("b\ud800")).encode()))
    assert (result.exit_code, imported()) == (0, {"a\ufffd", "b\ufffd"})


def test_importing_again_stores_nothing(run, line, server):
    run("-", input=line("a"))
    before = server.get("/api/status")["events"]
    assert run("-", input=line("a")).exit_code == 0
    assert server.get("/api/status")["events"] == before


@pytest.fixture
def batches(monkeypatch):
    """The size of each batch that passes a proxy which takes 2,000 bytes."""
    sizes, send = [], Client.send_batch

    def through_proxy(client, events):
        if sum(map(len, events)) > 2000:
            raise ClientError("Too large.", 413)
        sizes.append(len(events))
        return send(client, events)

    monkeypatch.setattr(Client, "send_batch", through_proxy)
    return sizes


@pytest.mark.parametrize(("limit", "value"), [("BATCH_EVENTS", 2), ("BATCH_BYTES", 700)])
def test_batches_are_bounded(run, line, batches, monkeypatch, limit, value):
    monkeypatch.setattr(sending, limit, value)
    assert run("-", input="".join(map(line, "abcde"))).exit_code == 0
    assert batches == [2, 2, 1]


def test_a_batch_that_is_too_large_is_split(run, line, imported, batches):
    result = run("-", input=line("a") + line("b", padding="x" * 3000) + line("c"))
    assert (result.exit_code, imported()) == (1, {"a", "c"})
    assert result.stderr.startswith("<stdin>:2: The event is larger than the server")


@pytest.mark.parametrize("content", ["", "print(1)"])
def test_a_named_file_must_hold_events(run, tmp_path, content):
    (tmp_path / "file.py").write_text(content)
    result = run("file.py")
    assert (result.exit_code, "file.py: It holds no events" in result.stderr) == (1, True)


def test_a_folder_without_events_is_an_error(run):
    result = run(".")
    assert (result.exit_code, result.stderr) == (1, "Error: No events were found.\n")


def test_a_file_name_cannot_steer_the_terminal(run, tmp_path):
    (tmp_path / "[red]\x1b[2J.bin").touch()
    assert r"  [red]\x1b[2J.bin" in run(".").stdout.splitlines()


def test_a_missing_path_is_named(run):
    result = run("nowhere.json")
    assert (result.exit_code, "'nowhere.json' does not exist" in result.stderr) == (2, True)


def test_a_bad_token_says_what_to_set(run, line):
    result = run("-", input=line("a"), HEADWATER_TOKEN="wrong")
    assert result.exit_code == 1
    assert "401" in result.stderr
    assert "Set HEADWATER_TOKEN" in result.stderr


def test_no_server_is_said_plainly(run, line):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        result = run("-", input=line("a"), HEADWATER_URL=url)
    assert (result.exit_code, f"No reply from {url}" in result.stderr) == (1, True)


def test_a_local_server_needs_no_settings(run, line, imported, server):
    result = run(
        "-", f"--data-dir={server.data_dir}", input=line("a"), HEADWATER_URL=None, HEADWATER_TOKEN=None
    )
    assert (result.exit_code, imported()) == (0, {"a"})


def test_a_hop_project_is_imported_once_whether_whole_or_by_the_file(run, server, namespace, tmp_path):
    files = {
        "etl/load.hpl": hop.chain(
            hop.read(namespace.replace("-", "_")), hop.node("odd", "Homemade"), hop.write("${T}")
        ),
        "bad.hwf": "<",
    }
    hop.save(tmp_path / "sales", hop.project(files))
    hop.save(tmp_path, {"prod.json": json.dumps(hop.variables(T="${U}"))})
    flags = ["--namespace", namespace, "--environment", "prod.json", "--variable", f"U={namespace}"]

    result = run("sales", *flags)

    graph = server.get("/api/lineage", namespace=hop.WAREHOUSE, name=f"dw.{namespace}")
    assert [edge["evidence"] for edge in graph["edges"]] == ["hops"]
    assert (result.exit_code, result.stderr) == (
        1,
        "sales/bad.hwf: The XML is malformed at line 1: unclosed token.\n",
    )
    assert result.stdout.splitlines() == [
        "Unknown types, taken to pass their rows on (1):",
        "  Homemade  [sales/etl/load.hpl]",
        "Read 1 pipeline: 1 new or changed, 0 unchanged.",
        "Imported 1 event from 1 file. 1 problem, named above.",
    ]
    before = server.get("/api/status")["events"]
    assert run("sales/etl/load.hpl", *flags).exit_code == 0
    assert server.get("/api/status")["events"] == before


def test_sql_files_are_jobs_named_by_their_paths(run, server, namespace, tmp_path):
    hop.save(
        tmp_path,
        {
            "a/marts/load.sql": "SELECT 1".encode("utf-16"),
            "b/marts/load.sql": "SELECT 2",
            "a/caf\udce9.sql": "SELECT 3",
        },
    )
    result = run("a", "b", "--namespace", namespace)
    assert {job["name"] for job in server.get("/api/jobs", namespace=namespace)["results"]} == {
        "marts/load",
        "b/marts/load",
    }
    assert result.stderr == "a/caf\\udce9.sql: Its path is not UTF-8. Rename it.\n"
    assert "will only match datasets that are already known" in result.stdout
    refused = run("a", "--dialect", "klingon")
    assert (refused.exit_code, "--dialect: The dialect 'klingon' is not known" in refused.stderr) == (2, True)
