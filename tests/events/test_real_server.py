"""Real clients, over HTTP, against `headwater up` and its Celery worker."""

import gzip
import http.client
import json
from urllib.parse import urlsplit

import pytest
from openlineage.client import OpenLineageClient
from openlineage.client import event_v2 as events
from openlineage.client.facet_v2 import schema_dataset
from openlineage.client.uuid import generate_new_uuid

from tests.support.events import at, dataset, run_event

MEGABYTE = 2**20


def sources(server, namespace, name):
    server.settle()
    nodes = server.get("/api/lineage", namespace=namespace, name=name, direction="upstream")["nodes"]
    return {node["name"] for node in nodes} - {name}


@pytest.mark.parametrize("options", [{}, {"compression": "gzip"}], ids=["plain", "gzip"])
def test_the_official_python_client(server, options):
    auth = {"type": "api_key", "apiKey": server.admin_token}
    client = OpenLineageClient(
        config={"transport": {"type": "http", "url": server.url, "auth": auth, **options}}
    )
    namespace = f"official-{len(options)}"
    run, job = events.Run(str(generate_new_uuid())), events.Job(namespace, "load")
    schema = schema_dataset.SchemaDatasetFacet([schema_dataset.SchemaDatasetFacetFields("id", "int")])
    inputs, outputs = [events.InputDataset(namespace, "a")], [events.OutputDataset(namespace, "x")]

    client.emit(
        events.RunEvent(eventType=events.RunState.START, eventTime=at(0), run=run, job=job, inputs=inputs)
    )
    client.emit(
        events.RunEvent(
            eventType=events.RunState.COMPLETE, eventTime=at(1), run=run, job=job, outputs=outputs
        )
    )
    view = events.Job(namespace, "view")
    client.emit(
        events.JobEvent(
            eventTime=at(2), job=view, inputs=[events.InputDataset(namespace, "b")], outputs=outputs
        )
    )
    client.emit(
        events.DatasetEvent(
            eventTime=at(3), dataset=events.StaticDataset(namespace, "c", facets={"schema": schema})
        )
    )

    assert sources(server, namespace, "x") == {"a", "b"}
    assert sources(server, namespace, "c") == set()
    assert server.get(f"/api/runs/{run.runId}")["state"] == "succeeded"


def spark_event(namespace, megabytes):
    node = {"class": "org.apache.spark.sql.catalyst.plans.logical.Project", "output": [{"name": "c" * 900}]}
    plan = {"plan": [node] * (megabytes * MEGABYTE // len(json.dumps(node) + ", "))}
    reads, writes = [dataset("a", namespace)], [dataset("x", namespace)]
    return json.dumps(run_event(namespace, 0, reads, writes, run_facets={"spark.logicalPlan": plan})).encode()


def post_in_chunks(server, body, **headers):
    chunks = (body[start : start + 8192] for start in range(0, len(body), 8192))
    reply = server.http.post(f"{server.url}/api/v1/lineage", data=chunks, headers=headers)
    assert "Content-Length" not in reply.request.headers
    return reply


@pytest.mark.pitfall("large-events")
def test_gzip_in_chunks_with_no_length_as_java_sends_it(server):
    headers = {"Content-Encoding": "gzip", "Content-Type": "application/json; charset=UTF-8"}
    assert post_in_chunks(server, gzip.compress(spark_event("chunked", 25), 1), **headers).status_code == 200
    assert sources(server, "chunked", "x") == {"a"}


@pytest.mark.pitfall("large-events")
def test_an_event_just_under_the_limit(server):
    assert server.http.post(f"{server.url}/api/v1/lineage", data=spark_event("large", 63)).status_code == 200
    assert sources(server, "large", "x") == {"a"}


def test_a_small_gzip_that_unpacks_past_the_limit(server):
    assert post_in_chunks(server, gzip.compress(b" " * MEGABYTE) * 2000).status_code == 413


def test_a_length_past_the_limit_is_refused_before_the_body_is_sent(server):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    headers = {"Authorization": f"Bearer {server.admin_token}", "Content-Length": str(65 * MEGABYTE)}
    connection.request("POST", "/api/v1/lineage", headers=headers)
    assert connection.getresponse().status == 413
    connection.close()


def test_a_client_that_sends_the_whole_oversized_body_still_gets_the_413(server):
    assert server.http.post(f"{server.url}/api/v1/lineage", data=b" " * 65 * MEGABYTE).status_code == 413
