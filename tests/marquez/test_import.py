"""`headwater import --from-marquez`, from a stand-in for Marquez. Most tests stand in for the target too."""

import json
from uuid import uuid4

import pytest
from click.testing import CliRunner
from urllib3 import Retry

from apps.formats.envelope import seal
from apps.formats.readers import read_event
from apps.formats.values import InvalidEvent
from lineage_site.client import Client, ClientError
from lineage_site.commands.importing import marquez_source
from lineage_site.commands.importing.command import import_command
from tests.support.captures import AIRFLOW, DBT, capture
from tests.support.events import job_event, run_event
from tests.support.marquez import MockMarquez, reserialised

KEY = "marquez-key-123"


class Target:
    """As much of `Client` as an import uses, with the real check at the door."""

    url = "http://headwater.test"

    def __init__(self):
        self.events, self.batches_left = {}, None

    def status(self):
        return {"events": len(self.events), "pending": 0, "failed": 0}

    def send_batch(self, bodies):
        if self.batches_left is not None and (left := self.batches_left) >= 0:
            self.batches_left = max(left - 1, 0)
            if not left:
                raise ClientError("No reply.")
        failed, before = [], len(self.events)
        for index, body in enumerate(bodies):
            try:
                self.events[seal(body).digest] = body
            except InvalidEvent as error:
                failed.append({"index": index, "reason": str(error)})
        stored = len(bodies) - len(failed)
        duplicates = stored - (len(self.events) - before)
        return {"failed_events": failed, "summary": {"successful": stored}, "duplicates": duplicates}

    @property
    def jobs(self):
        return sorted(json.loads(body)["job"]["name"] for body in self.events.values())


@pytest.fixture
def marquez(monkeypatch):
    monkeypatch.setattr(marquez_source, "SPAN_EVENTS", 10)
    monkeypatch.setattr(marquez_source, "RETRY", Retry(1, status_forcelist=[503], raise_on_status=False))
    with MockMarquez(KEY) as mock:
        yield mock


@pytest.fixture
def target(monkeypatch):
    target = Target()
    monkeypatch.setattr(Client, "connect", lambda data_dir: target)
    return target


@pytest.fixture
def run(tmp_path):
    def invoke(url, *flags, **settings):
        env = {
            "XDG_STATE_HOME": str(tmp_path),
            "MARQUEZ_API_KEY": KEY,
            "HEADWATER_URL": Target.url,
        } | settings
        arguments = ["--from-marquez", url, *flags] + ([] if "HEADWATER_TOKEN" in env else ["--no-wait"])
        return CliRunner().invoke(import_command, arguments, env=env, catch_exceptions=False)

    return invoke


def events(prefix, minutes):
    return [run_event(f"{prefix}{n:03}", minute, ["a"], ["b"]) for n, minute in enumerate(minutes)]


def names(*groups):
    return sorted(event["job"]["name"] for group in groups for event in group)


def timed(*times):
    return [event | {"eventTime": time} for event, time in zip(events("t", range(99)), times, strict=False)]


HISTORIES = {
    "one a minute": events("j", range(45)),
    "ties across every boundary": events("j", [n // 7 for n in range(60)]),
    "a tie larger than any page": events("j", [0, *[1] * 55, 2]),
    "nights apart": events("j", [n // 10 * 10_000 + n for n in range(40)]),
    "nanoseconds that round up": timed(*(f"2026-03-01T00:00:00.{n * 300:09}Z" for n in range(50))),
    "outside Marquez's default period, and in zones": timed(
        "1969-12-31T00:00:00Z", "2031-01-01T00:00:00Z", "2026-03-01T01:00:00+01:00[Europe/Paris]"
    ),
    "nothing": [],
}


@pytest.mark.parametrize("history", HISTORIES.values(), ids=HISTORIES)
def test_every_event_arrives_and_no_offset_is_deep(marquez, target, run, history):
    marquez.add(history)
    result = run(marquez.url)
    assert (result.exit_code, target.jobs) == (0, names(history))
    assert f"Imported {len(history)} events" in result.output
    assert max(int(query["offset"]) for query in marquez.requests) < 10


def test_a_tie_that_only_comes_in_unstable_pages_is_read_until_it_is_whole(marquez, target, run):
    marquez.add(history := events("j", [1] * 30))
    marquez.most = 12
    assert (run(marquez.url).exit_code, target.jobs) == (0, names(history))


def test_events_that_marquez_holds_twice_or_does_not_list_are_no_fault(marquez, target, run):
    history = events("j", range(25))
    marquez.add([*history, *history[:5], job_event("static", 3), job_event("static", 30)])
    result = run(marquez.url)
    assert (result.exit_code, target.jobs) == (0, names(history))
    assert "Marquez counts 2 more than it lists" in result.output


@pytest.mark.parametrize("side", ["marquez", "headwater"])
def test_it_resumes_after_an_outage(marquez, target, run, side, tmp_path):
    marquez.add(history := events("j", [n // 3 for n in range(120)]))
    if side == "marquez":
        marquez.on_request = lambda query: 503 if len(marquez.requests) > 25 else None
    else:
        target.batches_left = 7
    stopped = run(marquez.url)
    assert (stopped.exit_code, "The same command goes on" in stopped.output) == (1, True)
    assert 60 < len(target.events) < 120

    (journal,) = tmp_path.glob("headwater/*")
    journal.write_bytes(journal.read_bytes()[:-20])  # As a kill in the middle of a write leaves it.
    marquez.on_request, marquez.served, target.batches_left = lambda query: None, 0, None
    resumed = run(marquez.url)
    assert (resumed.exit_code, target.jobs) == (0, names(history))
    assert "Resuming after" in resumed.output
    assert marquez.served < 90


def test_late_events_are_found_during_an_import_and_by_the_next(marquez, target, run):
    history, during, since = events("j", range(100)), events("during", [2.5]), events("since", [-9, 50, 999])
    marquez.add(history)
    marquez.on_request = lambda query: marquez.add(during) if len(marquez.requests) == 15 else None
    assert "Imported 101 events" in run(marquez.url).output
    assert target.jobs == names(history, during)

    marquez.add(since)
    marquez.served = 0
    assert "Imported 3 events" in run(marquez.url).output
    assert target.jobs == names(history, during, since)
    assert marquez.served < 70
    assert "Imported 0 events" in run(marquez.url).output


def test_a_server_that_was_emptied_gets_everything_again(marquez, target, run):
    marquez.add(history := events("j", range(30)))
    run(marquez.url)
    target.events.clear()
    assert "all are sent again" in run(marquez.url).output
    assert target.jobs == names(history)


def test_a_refused_event_is_named_each_time_and_stops_no_other(marquez, target, run):
    history = events("j", range(30))
    nameless = run_event("", 5, run="nameless")
    odd = run_event("odd", 6, run_facets={"half": {"pair": "\ud83d"}})
    marquez.add([*history, nameless, odd])
    for _ in range(2):
        result = run(marquez.url)
        assert (result.exit_code, target.jobs) == (1, names(history, [odd]))
        assert f"run {nameless['run']['runId']}: job.name: must not be empty." in result.output


def test_it_works_where_no_resume_file_can_be_written(marquez, target, run, tmp_path):
    marquez.add(history := events("j", range(30)))
    (tmp_path / "file").touch()
    result = run(f"{marquez.url}/api/v1/", XDG_STATE_HOME=str(tmp_path / "file"))
    assert (result.exit_code, target.jobs, result.output.count("Cannot write")) == (0, names(history), 1)


@pytest.mark.parametrize(
    ("path", "flags", "key", "cause"),
    [
        ("", [], "wrong-secret", "Set MARQUEZ_API_KEY"),
        ("", [], "", "Set MARQUEZ_API_KEY"),
        ("", [], "wrong-secret\nx", "cannot be sent in a header"),
        ("/ui", [], KEY, "Check that this is the address"),
        ("", ["--namespace", "x"], KEY, "--namespace is for files"),
        ("", ["."], KEY, "Give either"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is(marquez, target, run, path, flags, key, cause):
    result = run(marquez.url.replace("//", "//me:wrong-secret@") + path, *flags, MARQUEZ_API_KEY=key)
    assert result.exit_code != 0
    assert cause in result.output
    assert "wrong-secret" not in result.output


@pytest.mark.parametrize("url", ["", "marquez:5000", "http://", "http://[", "http://127.0.0.1:port"])
def test_what_is_no_url_is_refused(target, run, url):
    assert "must be a URL" in run(url).output


@pytest.mark.parametrize("name", [*AIRFLOW, *DBT])
def test_what_marquez_does_to_an_event_changes_none_of_its_lineage(name):
    def lineage(event):
        facts = read_event(json.dumps(event).encode())
        used = [(each.ref, each.role, each.schema, each.columns, each.symlinks) for each in facts.datasets]
        return (
            facts.time,
            facts.job.sql,
            facts.job.parent,
            facts.run.state,
            facts.run.parent,
            used,
            facts.notices,
        )

    sent = [event for event in capture(name)[0] if "run" in event]
    assert [lineage(reserialised(event)) for event in sent] == [lineage(event) for event in sent]


def test_a_real_server_gets_the_graph_and_neither_side_the_others_secret(marquez, server, run, tmp_path):
    space = f"marquez-{uuid4().hex}"
    ends = [{"namespace": space, "name": name} for name in "abc"]
    marquez.add([run_event(f"{space}-{n}", n, [ends[n]], [ends[n + 1]]) for n in range(2)])
    settings = {"HEADWATER_URL": server.url, "HEADWATER_TOKEN": server.admin_token}
    outputs = [run(marquez.url, **settings).output for _ in range(2)]

    assert ("Imported 2 events" in outputs[0], "Imported 0 events" in outputs[1]) == (True, True)
    assert {node["name"] for node in server.get("/api/lineage", **ends[0])["nodes"]} == set("abc")
    assert marquez.credentials == {f"Bearer {KEY}"}
    kept = "".join([*outputs, *(file.read_text() for file in tmp_path.glob("headwater/*"))])
    assert KEY not in kept
    assert server.admin_token not in kept


def test_from_one_headwater_to_another(demo_server, target, run):
    result = run(demo_server.url, MARQUEZ_API_KEY=demo_server.admin_token)
    assert (result.exit_code, len(target.events)) == (0, demo_server.get("/api/status")["events"])
    assert "more than it lists" not in result.output
