"""What the webhooks accept, what they refuse, and what they say."""

import codecs
import gzip
import json

import pytest

from apps.accounts.models import Scope, Token
from apps.accounts.tokens import token_issue
from apps.catalog.models import Dataset, Job, Notice, Run
from apps.events import services
from apps.events.log import event_json
from apps.events.models import Event, Refusal
from apps.formats.decoding import MAX_DEPTH
from tests.support.events import JOBS, dataset, dataset_event, graph_event, job_event, run_event, run_id
from tests.support.ingest import Api
from tests.support.snapshot import snapshot

BATCH = "/api/v1/lineage/batch"
EVENT = run_event("load", 0, "a", "x", run=1)
GRAPH = graph_event("p", 0, ["12"])


def counts(api):
    status = api.json("/api/status")
    return status["events"], status["pending"], status["failed"]


def nested(depth):
    return (
        json.dumps(EVENT | {"deep": 0}).replace('"deep": 0', '"deep": ' + "[" * depth + "]" * depth).encode()
    )


def test_an_event_is_stored_before_it_is_acknowledged_and_counted_until_it_is_visible(api):
    response = api.send(EVENT)
    assert (response.status_code, response.json()["duplicate"]) == (200, False)
    assert json.loads(event_json(Event.objects.get())) == EVENT
    assert counts(api) == (1, 1, 0)
    services.project_batch()
    assert counts(api)[1] > 0
    services.drain()
    assert (counts(api), api.edges()) == ((1, 0, 0), {"a>x": "sole"})


SPELLINGS = {
    "again": json.dumps(EVENT).encode(),
    "reformatted": json.dumps(EVENT, indent=2, sort_keys=True).replace("\n", "\r\n").encode(),
    "with a byte order mark": codecs.BOM_UTF8 + json.dumps(EVENT).encode(),
    "in UTF-16": json.dumps(EVENT).encode("utf-16"),
    "gzip": gzip.compress(json.dumps(EVENT).encode()),
}


@pytest.mark.parametrize("body", SPELLINGS.values(), ids=SPELLINGS.keys())
def test_the_same_event_is_stored_once(api, body):
    api.send(EVENT)
    assert api.send(body).json()["duplicate"] is True
    assert Event.objects.count() == 1


REFUSED = {
    "no time": ({key: value for key, value in EVENT.items() if key != "eventTime"}, "eventTime"),
    "an ambiguous time": (EVENT | {"eventTime": "03/01/2026 02:00"}, "eventTime"),
    "no job": ({"eventTime": EVENT["eventTime"]}, "job"),
    "a job that is text": (EVENT | {"job": "load"}, "job"),
    "an empty namespace": (EVENT | {"job": {"namespace": "", "name": "n"}}, "job.namespace"),
    "a blank name": (EVENT | {"job": {"namespace": "n", "name": " "}}, "job.name"),
    "no run id": (EVENT | {"run": {}}, "run.runId"),
    "a dataset with no name": (dataset_event("", 0), "dataset.name"),
    "an unknown graph": (GRAPH | {"kind": "OTHER_GRAPH"}, "kind"),
    "no transitions": (GRAPH | {"transitions": None}, "transitions"),
    "half a transition": (GRAPH | {"transitions": [{"from": "1"}]}, "transitions[0].to"),
    "enabled as text": (graph_event("p", 0, [("1", "2", "N")]), "transitions[0].enabled"),
    "two nodes of one name": (GRAPH | {"nodes": [{"name": "1"}, {"name": "1"}]}, "nodes[1].name"),
    "a node's nameless input": (graph_event("p", 0, reads={"1": [""]}), "nodes[0].inputs[0].name"),
}


@pytest.mark.parametrize(("event", "field"), REFUSED.values(), ids=REFUSED.keys())
def test_a_400_names_the_field(api, event, field):
    response = api.send(event)
    assert (response.status_code, response.json()["field"]) == (400, field)
    assert response.json()["error"].startswith(f"{field}: ")
    assert counts(api) == (0, 0, 0)
    assert Refusal.objects.get().reason == response.json()["error"]


UNREADABLE = {
    "empty": (b"\n", "empty"),
    "cut short": (b'{"eventTime": "2026', "line 1, column 15"),
    "an array": (b"[{}]", "/batch"),
    "Latin-1": ('{"name": "café"}'.encode("latin-1"), "UTF-8 at byte 13"),
    "broken gzip": (gzip.compress(b"{}" * 100)[:-6], "gzip"),
    "too deep": (nested(MAX_DEPTH), f"{MAX_DEPTH} levels"),
    "far too deep": (b"[" * 1_000_000, f"{MAX_DEPTH} levels"),
    "an endless number": (b'{"n": ' + b"9" * 10_000 + b"}", "too many digits"),
}


@pytest.mark.parametrize(("body", "cause"), UNREADABLE.values(), ids=UNREADABLE.keys())
def test_an_unreadable_body_is_refused_with_its_cause(api, body, cause):
    response = api.send(body)
    assert response.status_code == 400
    assert cause in response.json()["error"]


def test_nesting_up_to_the_limit_is_processed(api):
    deep = json.loads("[" * (MAX_DEPTH - 4) + '"\\u0000"' + "]" * (MAX_DEPTH - 4))
    assert api.send(run_event("load", 0, "a", "x", job_facets={"deep": deep})).status_code == 200
    services.drain()
    assert counts(api) == (1, 0, 0)


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize("path", ["/api/v1/lineage", BATCH])
def test_the_size_limit_counts_unpacked_bytes(api, settings, path, pack):
    settings.HEADWATER_MAX_BODY_BYTES = 2**20
    response = api.send(pack(b" " * 2**21), path)
    assert response.status_code == 413
    assert "1 MB" in response.json()["error"]


def test_an_unknown_encoding_is_named(api):
    response = api.send(EVENT, **{"Content-Encoding": "br"})
    assert (response.status_code, response.json()["field"]) == (415, "Content-Encoding")


def test_a_batch_stores_the_good_events_and_names_the_bad(api):
    reply = api.send([EVENT, {"eventTime": "soon"}, EVENT, 7, GRAPH], BATCH).json()
    assert reply["status"] == "partial_success"
    assert reply["summary"] == {
        "received": 5,
        "successful": 3,
        "failed": 2,
        "retriable": 0,
        "non_retriable": 2,
    }
    assert [(each["index"], each["retriable"]) for each in reply["failed_events"]] == [(1, False), (3, False)]
    assert reply["failed_events"][0]["reason"].startswith("eventTime: ")
    assert (reply["duplicates"], Event.objects.count()) == (1, 2)


def test_a_batch_must_be_an_array_of_bounded_length(api, settings):
    settings.HEADWATER_MAX_BATCH_EVENTS = 2
    statuses = [api.send(body, BATCH).status_code for body in ([], [EVENT] * 2, [EVENT] * 3, EVENT)]
    assert statuses == [200, 200, 413, 400]


@pytest.mark.parametrize(("path", "body"), [("/api/v1/lineage", EVENT), (BATCH, [EVENT])])
@pytest.mark.pitfall("read-only-token")
def test_only_an_ingest_or_admin_token_may_post(db, client, path, body):
    tokens = {scope: token_issue(Token(name=scope, scope=scope)) for scope in Scope.values} | {
        "unknown": "hw_0"
    }
    statuses = {scope: Api(token).send(body, path).status_code for scope, token in tokens.items()}
    assert statuses == {"ingest": 200, "admin": 200, "read": 403, "unknown": 401}
    assert client.post(path, body, content_type="application/json").status_code == 401


@pytest.mark.parametrize("escape", ["\\u0000", "\\ud800", "\\udc00\\ud800"])
@pytest.mark.parametrize("path", ["/api/v1/lineage", BATCH])
@pytest.mark.pitfall("unstorable-text")
def test_unstorable_characters_are_cleaned_and_the_raw_bytes_kept(api, path, escape):
    facets = {"errorMessage": {"message": "bad", "stackTrace": "at HERE"}, "keyHERE": {}}
    event = run_event(
        "jHERE", 0, ["aHERE"], "x", run_facets=facets, job_facets={"sql": {"query": "SELECT 'HERE'"}}
    )
    body = json.dumps(event).replace("HERE", escape).encode()
    assert api.send(b"[%b]" % body if path == BATCH else body, path).status_code == 200
    services.drain()
    mark = "\N{REPLACEMENT CHARACTER}" * escape.count("\\u")
    assert api.edges() == {f"a{mark}>x": "sole"}
    assert Run.objects.get().error["stack_trace"] == f"at {mark}"
    assert event_json(Event.objects.get()) == body


def test_nan_from_a_python_producer_is_accepted(api, ingest):
    ingest(run_event("load", 0, [dataset("a", dataQualityMetrics={"rowCount": float("nan")})], "x"))
    assert api.edges() == {"a>x": "sole"}


@pytest.mark.pitfall("long-text")
def test_very_long_names_and_texts(api, ingest):
    # Hashes do not compress, so these would not fit in an index on the text itself.
    long = "".join(run_id(number).replace("-", "") for number in range(160))
    schema = {"fields": [{"name": long, "type": long}]}
    event = run_event(long, 0, [dataset(long, long, schema=schema)], "x", parent=(f"p{long}", 1))
    event |= {"producer": long * 20, "eventType": long, "run": event["run"] | {"runId": long}}
    ingest(event, graph_event("p", 0, [(long, "2")], groups=[{"name": long}]))
    assert api.edges() == {f"{long}>x": "sole"}
    assert len(api.json("/api/lineage", namespace=long, name=long)["nodes"]) == 2


@pytest.mark.parametrize("odd", ["a@b", "a+b", "a%2Fb", "a?b=c&d", "a b", "a:b::c", "🚀/é", "a#b", "<b>'\""])
@pytest.mark.pitfall("odd-names")
def test_any_character_may_be_in_a_name(api, ingest, odd):
    ingest(run_event(odd, 0, [dataset(odd, odd)], "x") | {"job": {"namespace": odd, "name": odd}})
    nodes = api.json("/api/lineage", namespace=odd, name=odd)["nodes"]
    assert (odd, odd) in {(node["namespace"], node["name"]) for node in nodes}
    assert api.json(f"/api/runs/{run_id((odd, 0))}")["job"]["name"] == odd


def test_a_namespace_and_a_name_are_never_joined(ingest):
    ingest(run_event("load", 0, [dataset("b:c", "a"), dataset("c", "a:b")]))
    assert Dataset.objects.count() == 2


@pytest.mark.pitfall("empty-names")
def test_an_empty_dataset_name_sets_the_event_aside_and_every_list_still_loads(api):
    api.send([run_event("bad", 0, ["a", ""], "x"), EVENT], BATCH)
    services.drain()
    assert counts(api) == (2, 0, 1)
    assert Event.objects.get(name="bad").reject.reason == "inputs[1].name: must not be empty."
    for listing in ("datasets", "jobs", "runs", "edges", "events"):
        assert api.json(f"/api/{listing}")["results"]


@pytest.mark.pitfall("unknown-producer")
def test_an_unknown_producer_with_no_schema_url_and_a_free_form_run_id(api, ingest):
    for job in ("first", "second"):
        event = run_event(job, 0, "a", [job], job_facets={"acme": {"tier": 1}})
        ingest(event | {"producer": "acme", "run": {"runId": "manual__2026-03-01T00:00"}})
    assert Run.objects.count() == 2  # Such an id is unique only within its job.
    assert api.json("/api/runs/manual__2026-03-01T00:00")["state"] == "succeeded"
    assert "acme" in Job.objects.get(namespace=JOBS, name="first").facets


@pytest.mark.pitfall("static-events")
def test_job_and_dataset_events_make_no_run(api, ingest):
    ingest(job_event("view", 0, "a", "x"), dataset_event("b", 0))
    assert (Run.objects.count(), Job.objects.count(), Dataset.objects.count()) == (0, 1, 3)


def test_a_malformed_facet_is_a_notice_and_the_rest_is_used(api, ingest):
    ingest(run_event("load", minute, [dataset("a", schema={"fields": "id"})], "x") for minute in range(3))
    assert api.edges() == {"a>x": "sole"}
    assert (
        Notice.objects.get().message == "The `schema` facet of a was not used: its `fields` must be an array."
    )


def test_a_password_is_never_stored(api, ingest, caplog):
    address = "postgres://etl:hunter2@db:5432"
    environment = {"environmentVariables": [{"name": "DB_PASSWORD", "value": "hunter2"}]}
    source = dataset("a", address, dataSource={"uri": f"{address}/crm"})
    event = run_event("load", 0, [source], "x", run_facets={"environmentVariables": environment})
    ingest(event)
    refused = api.send(event | {"eventTime": None})

    stored = [event_json(Event.objects.get()).decode(), Refusal.objects.get().excerpt, str(snapshot())]
    assert not any("hunter2" in text for text in [*stored, refused.text, caplog.text])
    assert Dataset.objects.get(name="a").namespace == "postgres://db:5432"


@pytest.mark.parametrize(
    ("tail", "status"),
    [
        (gzip.compress(b" ") * 99 + b"\0" * 50_000, 200),
        (gzip.compress(b"") * 10_000, 413),
        (b"\x1f\x8b", 400),
    ],
    ids=["more members and padding", "too many members", "cut short"],
)
def test_what_follows_the_first_gzip_member(api, tail, status):
    assert (
        api.send(gzip.compress(json.dumps(run_event("j", 0, "a", "x")).encode()) + tail).status_code == status
    )
