"""Marquez's routes: shapes, paging and errors."""

import jsonschema
import pytest
import yaml
from django.db import connection
from django.test.utils import CaptureQueriesContext
from drf_spectacular.generators import SchemaGenerator

from apps.accounts.models import Scope, Token
from apps.accounts.tokens import token_issue
from apps.core import ids
from apps.events.models import Event
from apps.marquez import datasets, logged
from tests.formats.test_public_samples import SAMPLES
from tests.hiding.support import hide
from tests.marquez.support import RUN, V1, below, drawn, facet
from tests.support.events import (
    DB,
    JOBS,
    at,
    dataset,
    dataset_event,
    job_event,
    run_event,
    run_id,
    with_schema,
)
from tests.support.ingest import Api

SPEC = SAMPLES.parent / "spec" / "marquez-openapi.yml"


def estate(width):
    for n in range(width):
        described = {
            "schema": facet(fields=[{"name": "id", "type": "int"}, {"name": "untyped"}]),
            "dataSource": facet(name=f"source{n}", uri=DB),
            "tags": facet(tags=[{"key": f"tag{n}", "value": "true"}]),
            "columnLineage": facet(fields={"id": {"inputFields": [dataset("hub") | {"field": "id"}]}}),
        }
        own = {"nominalTime": facet(nominalStartTime=at(0), nominalEndTime=at(60))}
        for job, outputs in (
            (f"job{n}", [dataset(f"x{n}", **described)]),
            ("job0", ["x0"]),
        ):
            yield run_event(job, n, ["hub"], outputs, type="START", run=(job, n), run_facets=own)
            yield run_event(job, n + 1, ["hub"], outputs, run=(job, n))


JOB_VERSION = str(ids.job_id(JOBS, "job0"))
READS = {
    "/namespaces": (f"{V1}/namespaces", 7),
    "/namespaces/{namespace}": (below(DB), 5),
    "/sources": (f"{V1}/sources", 5),
    "/sources/{source}": (f"{V1}/sources/source0", 5),
    "/tags": (f"{V1}/tags", 7),
    "/namespaces/{namespace}/datasets": (below(DB, "datasets"), 10),
    "/namespaces/{namespace}/datasets/{dataset}": (below(DB, "datasets", "x0"), 11),
    "/namespaces/{namespace}/datasets/{dataset}/versions": (below(DB, "datasets", "x0", "versions"), 17),
    "/namespaces/{namespace}/datasets/{dataset}/versions/{version}": (
        below(DB, "datasets", "hub", "versions", str(ids.dataset_id(DB, "hub"))),
        8,
    ),
    "/jobs": (f"{V1}/jobs", 10),
    "/namespaces/{namespace}/jobs": (below(JOBS, "jobs"), 11),
    "/namespaces/{namespace}/jobs/{job}": (below(JOBS, "jobs", "job0"), 10),
    "/namespaces/{namespace}/jobs/{job}/runs": (below(JOBS, "jobs", "job0", "runs"), 8),
    "/namespaces/{namespace}/jobs/{job}/versions": (below(JOBS, "jobs", "job0", "versions"), 10),
    "/namespaces/{namespace}/jobs/{job}/versions/{version}": (
        below(JOBS, "jobs", "job0", "versions", JOB_VERSION),
        10,
    ),
    "/jobs/runs/{id}": (f"{V1}/jobs/runs/{RUN}", 5),
    "/jobs/runs/{id}/facets": (f"{V1}/jobs/runs/{RUN}/facets?type=run", 5),
    "/lineage": (f"{V1}/lineage?nodeId=dataset:{DB}:hub", 22),
    "/column-lineage": (f"{V1}/column-lineage?nodeId=dataset:{DB}:hub&withDownstream=True", 9),
    "/search": (f"{V1}/search?q=%25", 5),
    "/events/lineage": (f"{V1}/events/lineage", 3),
    "/events": (f"{V1}/events", 3),
    "/events/{namespace}": (f"{V1}/events/{JOBS}", 4),
}
"""For each route: an address that answers on `estate`, and its queries."""


@pytest.mark.parametrize("width", [2, 12])
def test_the_number_of_queries_does_not_grow_with_the_answer(api, ingest, width):
    ingest(estate(width))
    api.json(below(DB, "datasets"))  # The process keeps the schemas and column maps that it has read.
    counts = {}
    for route, (address, _) in READS.items():
        with CaptureQueriesContext(connection) as queries:
            api.json(address)
        counts[route] = len(queries)
    assert counts == {route: count for route, (_, count) in READS.items()}


def test_replies_match_our_schema_and_no_parameter_causes_an_error(api, ingest):
    ingest(estate(2))
    schema = SchemaGenerator().get_schema(public=True)
    documented = {path for path, each in schema["paths"].items() if path.startswith(V1) and "get" in each}
    assert documented == {V1 + route for route in READS}
    for route, (address, _) in READS.items():
        operation = schema["paths"][V1 + route]["get"]
        reply = operation["responses"]["200"]["content"]["application/json"]["schema"]
        jsonschema.validate(api.json(address), reply | {"components": schema["components"]})
        for name in (each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"):
            for value in ("%00", "9" * 40, "0", "%5C", "0001-01-01T00:00:00%2B23:00"):
                response = api.get(f"{address}{'&' if '?' in address else '?'}{name}={value}")
                assert response.status_code == 200 or response.json()["field"].startswith(name), (
                    route,
                    name,
                    value,
                )


@pytest.mark.skipif(not SPEC.exists(), reason="Marquez's OpenAPI file is not beside this checkout.")
def test_replies_match_marquezs_own_schema_wherever_marquez_does(api, ingest):
    def without_nulls(value):
        """Marquez sends nulls, but its file marks no field as nullable."""
        if isinstance(value, dict):
            return {key: without_nulls(each) for key, each in value.items() if each is not None}
        return [without_nulls(each) for each in value] if isinstance(value, list) else value

    spec = yaml.safe_load(SPEC.read_text())
    shapes = spec["components"]["schemas"]
    # Where the file is at odds with Marquez's own classes.
    shapes["DatasetVersion"]["required"].remove("description")
    shapes["DatasetVersion"]["properties"]["tags"] = {"type": "array"}
    shapes["SearchResult"]["properties"] |= {"name": {"type": "string"}, "updatedAt": {"type": "string"}}
    shapes["FacetsResult"]["properties"]["facets"] = shapes["RunFacets"]
    shapes["NodeType"]["enum"].append("DATASET_FIELD")
    data = shapes["GraphNode"]["properties"]["data"]
    data["anyOf"] = data.pop("oneOf")

    ingest(estate(2))
    for route in READS.keys() & spec["paths"].keys():
        shape = next(iter(spec["paths"][route]["get"]["responses"].values()))["content"]["application/json"][
            "schema"
        ]
        reply = api.json(READS[route][0])
        jsonschema.Draft4Validator(shape | {"components": spec["components"]}).validate(without_nulls(reply))
        listed = shapes[shape["$ref"].rpartition("/")[2]].get("properties", {})
        assert listed.keys() - {"context"} <= reply.keys(), route
    served = {route for route, methods in spec["paths"].items() if "get" in methods}
    assert served - READS.keys() == {"/runlineage/upstream"}


def test_runs_tell_which_versions_they_read_and_wrote(api, ingest):
    counted = with_schema("x", "id", "more") | {"outputFacets": {"outputStatistics": {"rowCount": 7}}}
    ingest(
        run_event("early", 0, ["x"]),
        run_event("write", 1, [], [with_schema("x", "id")]),
        run_event("read", 2, ["x"]),
        run_event(
            "write", 3, ["x"], type="START", run="second", job_facets={"documentation": {"description": "d"}}
        ),
        run_event("write", 5, [], [counted], type="FAIL", run="second", run_facets={"mine": {"n": 1}}),
    )
    versions = api.json(below(DB, "datasets", "x", "versions"))["versions"]
    assert [[field["name"] for field in each["fields"]] for each in versions] == [["id", "more"], ["id"], []]
    assert [
        api.json(below(DB, "datasets", "x", "versions", each["version"])) for each in versions
    ] == versions
    assert api.json(below(DB, "datasets", "x", "versions"), offset=2, limit=1)["versions"] == versions[2:]
    second, first, unwritten = (each["id"] for each in versions)
    assert api.json(below(DB, "datasets", "x"))["currentVersion"] == second["version"]

    def read_by(label):
        return [
            each["datasetVersionId"]
            for each in api.json(f"{V1}/jobs/runs/{run_id(label)}")["inputDatasetVersions"]
        ]

    assert [read_by(each) for each in (("early", 0), ("read", 2), "second")] == [
        [unwritten],
        [first],
        [first],
    ]
    run = versions[0]["createdByRun"]
    assert (run["state"], run["durationMs"], run["facets"]) == ("FAILED", 120_000, {"mine": {"n": 1}})
    assert run["outputDatasetVersions"] == [{"datasetVersionId": second, "facets": counted["outputFacets"]}]
    assert api.json(f"{V1}/jobs/runs/{run['id']}/facets", type="JOB")["facets"] == {
        "documentation": {"description": "d"}
    }
    assert [job["name"] for job in api.json(f"{V1}/jobs", lastRunStates=["FAILED", "NEW"])["jobs"]] == [
        "write"
    ]

    Event.objects.all().delete()  # As retention may.
    pruned = api.json(below(DB, "datasets", "x", "versions"))["versions"]
    assert [each["fields"] for each in pruned] == [each["fields"] for each in versions]
    assert (pruned[0]["createdByRun"]["facets"], pruned[0]["createdByRun"]["omittedFacets"]) == ({}, 2)


def test_sources_and_tags_come_from_facets(api, ingest):
    tags = [{"key": "pii", "value": "true", "field": "id"}, {"key": "tier", "value": "gold"}]
    described = {"schema": {"fields": [{"name": "id"}]}, "dataSource": {"name": "shop", "uri": DB}}
    ingest(run_event("job", 0, ["a"], [dataset("x", **described, tags={"tags": tags})]))
    x = api.json(below(DB, "datasets", "x"))
    assert (x["sourceName"], x["tags"], x["fields"][0]["tags"]) == ("shop", ["tier:gold"], ["pii"])
    assert [each["name"] for each in api.json(f"{V1}/tags")["tags"]] == ["pii", "tier:gold"]
    sources = [(each["name"], each["type"]) for each in api.json(f"{V1}/sources")["sources"]]
    assert sources == [("default", "UNKNOWN"), ("shop", "POSTGRESQL")]


def test_search(api, ingest):
    ingest(
        run_event("load_orders", 0, ["orders_raw"]), dataset_event("a_orders", 3000), run_event("other", 1)
    )

    def found(q="ORDERS", **parameters):
        return [each["name"] for each in api.json(f"{V1}/search", q=q, **parameters)["results"]]

    assert found() == ["a_orders", "load_orders", "orders_raw"]
    assert found(filter="JOB") == found(namespace=JOBS) == found("l%ers") == ["load_orders"]
    assert found(sort="UPDATE_AT", limit=1) == found(after="2026-03-02") == ["a_orders"]
    page = api.json(f"{V1}/search", q="orders", limit=1)
    assert (page["totalCount"], page["omitted"], page["results"][0]["nodeId"]) == (
        1,
        2,
        f"dataset:{DB}:a_orders",
    )


def test_events_are_paged_by_time_and_what_is_cut_is_counted(api, ingest, monkeypatch):
    sent = [run_event(f"job{n}", n) for n in (2, 0, 1)]
    ingest(sent, job_event("static", 1))

    def page(**parameters):
        reply = api.json(f"{V1}/events/lineage", **parameters)
        return [each["job"]["name"][-1] for each in reply["events"]], reply["totalCount"], reply["omitted"]

    assert api.json(f"{V1}/events/lineage", limit=1)["events"] == sent[:1]
    assert page(sortDirection="ASC", offset=1) == (["1", "2"], 3, 0)
    assert page(after=at(1), before=at(2)) == (["1"], 1, 0)
    assert page(limit=0, allKinds=True) == ([], 4, 0)
    monkeypatch.setattr(logged, "MAX_BYTES", 1)
    assert page() == (["2"], 3, 2)


def test_a_limit_beyond_the_cap_is_cut_with_a_count(api, ingest, monkeypatch):
    ingest(run_event("job", 0, list("abcde")))
    monkeypatch.setattr(datasets, "LONG_PAGE", 2)
    page = api.json(below(DB, "datasets"), limit=10**9, offset=1)
    assert ([each["name"] for each in page["datasets"]], page["totalCount"], page["omitted"]) == (
        ["b", "c"],
        5,
        2,
    )


def test_hidden_things_are_left_out_but_found_by_name(api, ingest):
    secret = dataset("secret", dataSource={"name": "vault"}, tags={"tags": [{"key": "pii"}]})
    ingest(
        run_event("load", 0, ["a", secret], ["x"]),
        run_event("spy", 1, ["x"]),
        run_event("far", 2, ["x"], [dataset("y", "mysql://old:3306")]),
    )
    hide(api, "dataset", "secret")
    hide(api, "job", "spy")
    hide(api, "dataset_namespace", namespace="mysql://old:3306")

    def names(address, key):
        return [each["name"] for each in api.json(address)[key]]

    assert names(below(DB, "datasets"), "datasets") == ["a", "x"]
    assert names(f"{V1}/jobs", "jobs") == ["far", "load"]
    assert names(f"{V1}/namespaces", "namespaces") == [JOBS, DB]
    assert names(f"{V1}/search?q=%25", "results") == ["a", "far", "load", "x"]
    assert (names(f"{V1}/sources", "sources"), names(f"{V1}/tags", "tags")) == (["default"], [])
    assert drawn(api, f"dataset:{DB}:x") == {"a>load", "load>x", "x>far"}
    assert api.json(below(DB, "datasets", "secret"))["tags"] == ["pii"]


def test_errors_serve_both_shapes(api, ingest):
    ingest(run_event("job", 0, ["a"]))
    for address, status, field in [
        (f"{V1}/namespaces?limit=-1", 400, "limit"),
        (f"{below(JOBS, 'jobs')}?offset=x", 400, "offset"),
        (f"{V1}/lineage", 400, "nodeId"),
        (f"{V1}/lineage?nodeId=table:a:b", 400, "nodeId"),
        (f"{V1}/lineage?nodeId=datasetField:{DB}:a:b", 400, "nodeId"),
        (f"{V1}/lineage?nodeId=job:{':' * 20_000}", 400, "nodeId"),
        (f"{V1}/events/lineage?before=soon", 400, "before"),
        (f"{V1}/search", 400, "q"),
        (f"{V1}/lineage?nodeId=dataset:{DB}:absent", 404, None),
        (f"{V1}/column-lineage?nodeId=datasetField:{':' * 5000}", 404, None),
        (f"{V1}/column-lineage?nodeId=dataset:{DB}:a%23{RUN}", 404, None),
        (f"{V1}/jobs/runs/{RUN}", 404, None),
        (f"{V1}/sources/absent", 404, None),
        (f"{V1}/events/absent", 404, None),
        (below("absent", "jobs"), 404, None),
        (below(JOBS, "jobs", "absent", "runs"), 404, None),
        (below(DB, "datasets", "a", "versions", "1"), 404, None),
        (below(DB, "datasets", "a", "versions", RUN), 404, None),
    ]:
        response = api.get(address)
        body = response.json()
        assert (response.status_code, body["code"], body["field"]) == (status, status, field), address[:99]
        assert [body["message"]] == [body["error"]] == body["errors"]


def test_writes_are_refused_and_the_shared_path_takes_a_scope_for_each_method(db, client):
    reader, sender = (
        Api(token_issue(Token(name=scope, scope=scope))) for scope in (Scope.READ, Scope.INGEST)
    )
    event, lineage = run_event("job", 0), f"{V1}/lineage?nodeId=job:a:b"
    assert [each.get(lineage).status_code for each in (client, sender, reader)] == [401, 403, 404]
    assert [each.send(event).status_code for each in (Api("wrong"), reader, sender)] == [401, 403, 200]
    assert {sender.get(address).status_code for address, _ in READS.values()} == {403}
    for method, address in [
        ("PUT", below("n")),
        ("DELETE", below("n", "datasets", "a")),
        ("POST", below("n", "datasets", "a", "fields", "f", "tags", "t")),
        ("POST", f"{V1}/jobs/runs/{RUN}/start"),
        ("PUT", f"{V1}/sources/s"),
        ("PUT", f"{V1}/tags/t"),
    ]:
        response = sender.generic(method, address)
        assert (response.status_code, "only Marquez's read routes" in response.json()["message"]) == (
            405,
            True,
        )
