"""Marquez's own Python client against a real server, which decodes paths before Django sees them."""

from uuid import uuid4

import pytest
from marquez_client import MarquezClient
from marquez_client.errors import APIError

from tests.support.events import run_event

ODD = "in/100% a%2Fb+c?d=@e#f 📦:é/datasets/x/jobs/y"


def test_every_read_method(server, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    bucket, jobs, job = f"s3://marquez-{uuid4().hex}", f"spark://{uuid4().hex}:7077", f"{ODD}/runs"
    source, target = {"namespace": bucket, "name": ODD}, {"namespace": bucket, "name": "out/versions"}
    facets = {
        "schema": {"fields": [{"name": "a:b", "type": "int"}]},
        "dataSource": {"name": bucket, "uri": bucket},
        "tags": {"tags": [{"key": jobs, "value": "true"}]},
        "columnLineage": {"fields": {"a:b": {"inputFields": [source | {"field": "id"}]}}},
    }
    event = run_event(jobs, 0, [source], [target | {"facets": facets}]) | {
        "job": {"namespace": jobs, "name": job}
    }
    run = event["run"]["runId"]
    server.post(event)
    server.settle()
    real = MarquezClient(server.url, timeout_ms=300_000, api_key=server.admin_token)
    called = set()

    class Noting:
        def __getattr__(self, name):
            called.add(name)
            return getattr(real, name)

    client = Noting()

    def names(page, key):
        return [each["name"] for each in page[key]]

    assert {bucket, jobs} <= set(names(client.list_namespaces(limit=10_000), "namespaces"))
    assert client.get_namespace(bucket)["name"] == bucket
    assert bucket in names(client.list_sources(limit=10_000), "sources")
    assert client.get_source(bucket)["connectionUrl"] == bucket
    assert jobs in names(client.list_tags(limit=10_000), "tags")
    assert names(client.list_datasets(bucket), "datasets") == [ODD, "out/versions"]
    assert client.get_dataset(bucket, ODD)["id"] == source
    current = client.get_dataset(bucket, "out/versions")["currentVersion"]
    assert [each["version"] for each in client.list_dataset_versions(bucket, "out/versions")["versions"]] == [
        current
    ]
    assert client.get_dataset_version(bucket, "out/versions", current)["createdByRun"]["id"] == run
    assert names(client.list_jobs(jobs), "jobs") == [job]
    assert client.get_job(jobs, job)["inputs"] == [source]
    assert [each["id"] for each in client.list_job_runs(jobs, job)["runs"]] == [run]
    assert client.get_job_run(run)["state"] == "COMPLETED"
    assert client.list_events(jobs)["events"] == [event]
    assert len(client.list_events(limit=1)["events"]) == 1

    for graph in (
        client.get_column_lineage_by_dataset(bucket, "out/versions"),
        client.get_column_lineage_by_dataset(bucket, "out/versions", version=current),
        client.get_column_lineage_by_dataset(bucket, ODD, with_downstream=True),
        client.get_column_lineage_by_dataset_field(bucket, "out/versions", "a:b"),
        client.get_column_lineage_by_job(jobs, job),
    ):
        assert [node["data"]["field"] for node in graph["graph"]] == ["id", "a:b"]

    assert called == {name for name in dir(real) if name.startswith(("get_", "list_"))}
    with pytest.raises(APIError):
        real.get_dataset(bucket, "absent")
    with pytest.raises(APIError) as refusal:
        real.create_namespace("new", "me")
    assert refusal.value.__cause__.response.status_code == 405
