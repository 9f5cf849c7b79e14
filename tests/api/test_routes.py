"""What holds for every route."""

import re

import jsonschema
import pytest
from django.contrib.staticfiles import finders
from django.db import connection
from django.test.utils import CaptureQueriesContext
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema

from apps.accounts.models import Scope, Token
from apps.accounts.tokens import token_issue
from apps.explorer import views as explorer
from tests.api.support import dataset_id, edge_id, job_id, task_event
from tests.support.events import dag_start, dataset, run_event, run_id
from tests.support.ingest import Api

READS = {
    "/api/activity": ("", 1),
    "/api/columns": (f"/api/columns?id={dataset_id('hub')}", 6),
    "/api/columns/impact": (f"/api/columns/impact?id={dataset_id('hub')}&column=x", 8),
    "/api/columns/lineage": (f"/api/columns/lineage?id={dataset_id('hub')}&column=x", 8),
    "/api/datasets": ("", 6),
    "/api/datasets/{id}": (f"/api/datasets/{dataset_id('hub')}", 19),
    "/api/datasets/{id}/duplicates": (f"/api/datasets/{dataset_id('hub')}/duplicates", 10),
    "/api/datasets/{id}/schemas": (f"/api/datasets/{dataset_id('hub')}/schemas", 5),
    "/api/edges": ("", 3),
    "/api/edges/{id}": (f"/api/edges/{edge_id('hub', 'x0')}", 6),
    "/api/events": ("", 1),
    "/api/failed-derivations": ("", 1),
    "/api/graph": ("", 12),
    "/api/home": ("", 16),
    "/api/impact": (f"/api/impact?id={dataset_id('hub')}", 9),
    "/api/jobs": ("", 6),
    "/api/jobs/previous": (f"/api/jobs/previous?id={job_id('dag')}", 2),
    "/api/jobs/{id}": (f"/api/jobs/{job_id('dag')}", 12),
    "/api/jobs/{id}/links": (f"/api/jobs/{job_id('dag')}/links", 2),
    "/api/lineage": (f"/api/lineage?id={dataset_id('hub')}", 10),
    "/api/namespaces": ("", 6),
    "/api/notices": ("", 1),
    "/api/pipelines": ("", 6),
    "/api/pipelines/graph": (f"/api/pipelines/graph?id={job_id('dag')}", 15),
    "/api/pipelines/{id}/versions": (f"/api/pipelines/{job_id('dag')}/versions", 2),
    "/api/refusals": ("", 1),
    "/api/rejects": ("", 1),
    "/api/runs": ("", 3),
    "/api/runs/{id}/error-paths": (f"/api/runs/{run_id(1)}/error-paths", 7),
    "/api/runs/{id}/execution": (f"/api/runs/{run_id(1)}/execution", 2),
    "/api/runs/{id}/log": (f"/api/runs/{run_id(1)}/log", 1),
    "/api/runs/{id}/previous": (f"/api/runs/{run_id(1)}/previous", 2),
    "/api/runs/{id}/facets": (f"/api/runs/{run_id(1)}/facets", 2),
    "/api/runs/{run_id}": (f"/api/runs/{run_id(1)}", 12),
    "/api/search": ("/api/search?q=hub", 10),
    "/api/status": ("", 1),
}
"""For each route: an address that answers on `estate`, if the route is not one itself, and its queries."""

ADDRESSES = {route: address or route for route, (address, _) in READS.items()}


def estate(width):
    hub = dataset("hub", schema={"fields": [{"name": "x"}]}, ownership={"owners": [{"name": "data"}]})
    yield dag_start("dag", width, {f"t{n}": ["end"] for n in range(width)}, run=1)
    for n in range(width):
        yield task_event("dag", f"t{n}", 100, inputs=[hub], outputs=[f"x{n}"], type="FAIL", run=f"t{n}")
        yield run_event(f"app{n}", 101, [f"x{n}"], [f"y{n}"], parent=(f"dag.t{n}", f"t{n}"))


@pytest.fixture(scope="module")
def schema():
    return SchemaGenerator().get_schema(public=True)


def test_the_schema_is_valid_and_was_made_without_guessing():
    GENERATOR_STATS.reset()
    validate_schema(SchemaGenerator().get_schema(public=True))
    assert not GENERATOR_STATS


def test_replies_match_the_schema(api, ingest, schema):
    ingest(estate(2))
    for route, address in ADDRESSES.items():
        reply = schema["paths"][route]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        jsonschema.validate(api.json(address), reply | {"components": schema["components"]})


@pytest.mark.parametrize("width", [2, 20])
def test_the_number_of_queries_does_not_grow_with_the_answer(api, ingest, width):
    ingest(estate(width))
    counts = {}
    api.json(ADDRESSES["/api/columns"])  # The process keeps the schemas that it has read.
    for route, address in ADDRESSES.items():
        with CaptureQueriesContext(connection) as queries:
            api.json(address)
        counts[route] = len(queries)
    assert counts == {route: count for route, (_, count) in READS.items()}


@pytest.mark.parametrize(
    ("address", "field"),
    [
        ("/api/lineage", "namespace"),
        ("/api/lineage?namespace=n", "name"),
        ("/api/lineage?namespace=n&name=%00", "name"),
        ("/api/lineage?namespace=n&name=a&direction=sideways", "direction"),
        ("/api/lineage?namespace=n&name=a&depth=-1", "depth"),
        (f"/api/lineage?namespace=n&name=a&job={run_id(1)}", "job"),
        ("/api/edges?at=yesterday", "at"),
        ("/api/edges?at=2026-01-01&since=2026-02-01", "since"),
        ("/api/edges?cursor=abc", "cursor"),
        (f"/api/events?q=a&job={run_id(1)}", "q"),
        ("/api/runs?limit=0", "limit"),
    ],
)
def test_a_bad_parameter_is_named(api, address, field):
    response = api.get(address)
    assert (response.status_code, response.json()["field"]) == (400, field)


def test_an_empty_server_answers_every_list(api):
    for route in (route for route, (address, _) in READS.items() if not address):
        assert api.json(route).get("results", []) == []


def test_reading_needs_the_read_scope_but_status_takes_any_token(db, client):
    sender = Api(token_issue(Token(name="Airflow", scope=Scope.INGEST)))
    for route, address in ADDRESSES.items():
        assert client.get(address).status_code == 401
        assert sender.get(address).status_code == (200 if route == "/api/status" else 403)


@pytest.mark.parametrize("path", ["/api", "/api/absent", "/api/edges/", "/api/datasets/5", "/api/runs/%00"])
def test_an_unknown_route_is_a_json_404(api, path):
    response = api.get(path)
    assert (response.status_code, set(response.json())) == (404, {"error", "field"})


def test_the_docs_page_needs_nothing_from_another_origin(api):
    page = api.get("/api/docs").content.decode()
    assets = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert assets
    assert all(finders.find(asset.removeprefix("/static/")) for asset in assets)
    assert api.get("/api/schema").json()["openapi"] == "3.1.0"


def test_any_other_address_gets_the_front_end(client, monkeypatch, tmp_path):
    monkeypatch.setattr(explorer, "INDEX", tmp_path / "index.html")
    response = client.get("/")
    assert (response.status_code, b"not built" in response.content) == (503, True)

    explorer.INDEX.write_text("<p>shell")
    response = client.get("/lineage/dataset/5?up=2")
    assert (response.content, "no-store" in response["Cache-Control"]) == (b"<p>shell", True)
    assert any("csrf" in name for name in response.cookies)
    assert client.get("/static/explorer/absent.js").status_code == 404
    assert client.get("/admin").url == "/admin/"
