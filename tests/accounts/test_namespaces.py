"""Tokens that are limited to job namespaces."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.accounts.models import Token
from apps.accounts.tokens import token_issue
from apps.core import ids
from apps.events import confinement
from apps.events.models import Event, Refusal
from lineage_site.client import ClientError
from lineage_site.commands.consuming.delivery import Delivery, Record
from tests.accounts.support import token_with
from tests.support.events import JOBS, dag_start, dataset_event, graph_event, run_event, run_id

pytestmark = pytest.mark.django_db

THEIRS = {"namespace": "finance", "name": "close"}
THEIR_RUN = {"job": THEIRS, "run": {"runId": run_id("theirs")}}
OUR_RUN = {"job": {"namespace": JOBS, "name": "dag"}, "run": {"runId": run_id("dag")}}
OWN = run_event("load", 0, "a", "x", run="ours")
OTHER = run_event("close", 0, "x", "y", run="theirs") | {"job": THEIRS}


def with_node(**node):
    return graph_event("load", 0) | {"nodes": [{"name": "n", **node}]}


def with_facets(**facets):
    return run_event("load", 0, job_facets=facets)


OUTSIDE = {
    "its job": ("job.namespace", OTHER),
    "its graph": ("job.namespace", graph_event("load", 0) | {"job": THEIRS}),
    "parent": ("run.facets.parent.job", run_event("load", 0, run_facets={"parent": THEIR_RUN})),
    "old parent": ("run.facets.parent.job", run_event("load", 0, run_facets={"parentRun": THEIR_RUN})),
    "root": (
        "run.facets.parent.root.job",
        run_event("load", 0, run_facets={"parent": OUR_RUN | {"root": THEIR_RUN}}),
    ),
    "pipeline": (
        "job.facets.headwater_node.pipeline",
        with_facets(headwater_node={"name": "n", "pipeline": THEIRS}),
    ),
    "declared job": (
        "job.facets.lineage",
        with_facets(lineage={"entries": [THEIRS | {"type": "JOB", "inputs": []}]}),
    ),
    "node": ("nodes.job", with_node(job=THEIRS)),
    "stand-in": ("reportsAs", graph_event("load", 0, reportsAs=THEIRS)),
}


@pytest.mark.parametrize(("field", "event"), OUTSIDE.values(), ids=OUTSIDE)
def test_an_event_may_speak_for_no_job_outside_the_namespaces(field, event):
    reply = token_with("ingest", JOBS).send(event)
    assert (reply.status_code, reply.json()["field"]) == (403, field)
    assert "“finance”" in reply.json()["error"]
    assert not Event.objects.exists() and Refusal.objects.get().sender == "Team"
    assert token_with("ingest", JOBS, "finance").send(event).status_code == 200


@pytest.mark.parametrize("event", [OWN, with_node(calls=THEIRS), with_node(waitsFor=[{"job": THEIRS}])])
def test_it_may_point_at_other_jobs_and_name_any_dataset(event):
    assert token_with("ingest", JOBS).send(event).status_code == 200


@pytest.mark.parametrize("namespace", ["ETL", "etl ", "et", "etl2"])
def test_a_namespace_must_match_exactly(namespace):
    assert token_with("ingest", namespace).send(OWN).status_code == 403


def test_an_event_with_no_job_is_refused():
    reply = token_with("ingest", JOBS).send(dataset_event("a", 0))
    assert (reply.status_code, reply.json()["field"]) == (403, "dataset")


def test_an_event_that_cannot_be_read_is_not_stored_unchecked(monkeypatch):
    monkeypatch.setattr(confinement, "read_event", lambda body: 1 / 0)
    assert token_with("ingest", JOBS).send(OWN).status_code == 400
    assert not Event.objects.exists()


def test_a_batch_loses_only_the_events_outside():
    reply = token_with("ingest", JOBS).send([OTHER, OWN], "/api/v1/lineage/batch").json()
    (failed,) = reply["failed_events"]
    assert (reply["status"], failed["index"], failed["retriable"]) == ("partial_success", 0, False)
    assert "“finance”" in failed["reason"]
    assert Event.objects.get().namespace == JOBS


@pytest.mark.django_db(transaction=True)
def test_the_consumer_passes_a_refused_event_but_stops_for_a_refused_token(live_server, monkeypatch):
    def deliver(scope):
        monkeypatch.setenv("HEADWATER_URL", live_server.url)
        monkeypatch.setenv(
            "HEADWATER_TOKEN", token_issue(Token(name="Kafka", scope=scope, namespaces=[JOBS]))
        )
        delivery = Delivery(None)
        delivery.store([Record("lineage", 0, 0, json.dumps(OTHER).encode())])
        return delivery.refused

    assert deliver("ingest") == 1
    with pytest.raises(ClientError, match="ingest or admin scope"):
        deliver("read")


def upload(api, name, text, **form):
    return api.post("/api/import", {"files": [SimpleUploadedFile(name, text.encode())], **form})


def test_an_upload_loses_only_the_events_outside():
    reply = upload(token_with("ingest", JOBS), "e.jsonl", f"{json.dumps(OWN)}\n{json.dumps(OTHER)}").json()
    assert (reply["stored"], reply["problems"][0]["file"]) == (1, "e.jsonl:2")
    assert "“finance”" in reply["problems"][0]["cause"]


def test_definitions_outside_are_refused_even_if_unchanged(api):
    limited, script = token_with("ingest", JOBS), ("load.sql", "insert into x select * from a")
    assert upload(api, *script, namespace="finance").json()["stored"] == 1
    reply = upload(limited, *script, namespace="finance")
    assert (reply.status_code, "“finance”" in reply.json()["error"]) == (403, True)
    assert upload(limited, *script, namespace=JOBS).json()["stored"] == 1
    assert limited.send({"jobs": [THEIRS]}, "/api/import/definitions").status_code == 403
    assert limited.send({"jobs": [OUR_RUN["job"]]}, "/api/import/definitions").status_code == 200


def test_a_run_is_reported_only_inside(ingest):
    ingest(OWN, OTHER)
    limited = token_with("ingest", JOBS)
    for job, status in [(THEIRS, 403), ({"namespace": JOBS, "name": "load"}, 200)]:
        reply = limited.put("/api/readiness/report", {"job": job, "state": "failed"}, "application/json")
        assert reply.status_code == status
    assert Event.objects.filter(namespace="finance").count() == 1


ABOUT_A_JOB = [
    "/api/readiness?namespace={namespace}&name=dag",
    "/api/dependencies?namespace={namespace}&name=dag",
    "/api/dependencies?job={job}",
    "/api/jobs?namespace={namespace}",
    "/api/jobs/{job}",
    "/api/jobs/previous?id={job}",
    "/api/pipelines?namespace={namespace}",
    "/api/pipelines/graph?namespace={namespace}&name=dag",
    "/api/pipelines/graph?id={job}",
    "/api/pipelines/{job}/versions",
    "/api/runs?job={job}",
    "/api/runs?namespace={namespace}",
    "/api/runs/{run}",
    *(f"/api/runs/{{run}}/{part}" for part in ("facets", "execution", "log", "previous", "error-paths")),
]


@pytest.fixture
def reader(ingest):
    job = dag_start("dag", 0, {"t": []})["job"]
    ingest(
        dag_start("dag", 0, {"t": []}, run=namespace) | {"job": job | {"namespace": namespace}}
        for namespace in (JOBS, "finance")
    )
    return token_with("read", JOBS)


def test_a_limited_token_reads_its_own_jobs_and_no_others(reader):
    for route in ABOUT_A_JOB:
        for namespace, status in [(JOBS, 200), ("finance", 403)]:
            job, run = ids.job_id(namespace, "dag"), run_id(namespace)
            reply = reader.get(route.format(namespace=namespace, job=job, run=run))
            assert reply.status_code == status, (route, namespace)
            assert "finance" not in reply.text if status == 200 else "limited to" in reply.text


def test_naming_its_own_job_as_well_opens_no_other(reader):
    ours, theirs = ids.job_id(JOBS, "dag"), ids.job_id("finance", "dag")
    for address in [
        "/api/dependencies",
        f"/api/dependencies?id={ours}",
        f"/api/dependencies?namespace=etl&job={theirs}",
        f"/api/jobs?id={ours}&job={ours}",
        f"/api/jobs/{theirs}?namespace=etl",
        "/api/runs?namespace=",
        "/api/runs?namespace=etl&namespace=finance",
        f"/api/runs?job={ours}&job=",
        f"/api/runs/{run_id('finance')}?namespace=etl",
        "/api/datasets?namespace=etl",
        "/api/export/cypher?namespace=etl",
    ]:
        assert reader.get(address).status_code == 403, address
    assert reader.json("/api/jobs", namespace=JOBS, parent=theirs)["results"] == []
