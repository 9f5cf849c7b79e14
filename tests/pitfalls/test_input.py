import json
import logging
from copy import deepcopy
from itertools import product

import pytest

from apps.api.database import fetch
from apps.events import services
from apps.events.log import event_json
from apps.events.models import Event
from scripts.fuzz.addresses import Address, parameters_of
from tests.api.support import by_name, names
from tests.pitfalls.support import estate_with, every_reply, every_row, schema
from tests.support import dolphinscheduler, hop
from tests.support.events import (
    DB,
    at,
    dataset,
    graph_event,
    job_event,
    job_ref,
    lineage_facet,
    run_event,
    run_id,
    with_columns,
)

# Hashes do not compress, so this would not fit in an index on the text itself.
LONG = "".join(run_id(number).replace("-", "") for number in range(160))
ODD = " a@b+c%2Fd?e=f&g#h::i 🚀"


def assert_found_everywhere(api, text):
    """Each thing of `estate_with` by its name, and then by the id that a link to it would hold."""
    pipeline = {"namespace": f"etl{text}", "name": f"dag{text}"}
    graph = api.json("/api/pipelines/graph", **pipeline)
    assert [(each["from"], each["to"]) for each in graph["transitions"]] == [(f"t{text}", f"u{text}")]
    assert [each["status"] for each in api.json("/api/dependencies", **pipeline)["results"]] == ["ordered"]
    assert api.json("/api/readiness", **pipeline, date="2026-03-01")["ready"]

    walk = api.json("/api/lineage", namespace=f"db{text}", name=f"a{text}")
    assert {f"z{text}", f"v{text}"} <= set(names(walk["nodes"]))
    target = by_name(walk["nodes"])[f"z{text}"]
    assert api.json(f"/api/datasets/{target['id']}")["name"] == f"z{text}"
    hits = [hit for group in api.json("/api/search", q=f"z{text}")["groups"] for hit in group["results"]]
    assert target["id"] in [hit["id"] for hit in hits]

    columns = api.json("/api/columns/lineage", namespace=DB, name=f"b{text}", column=f"id{text}")
    assert [edge["target"]["column"] for edge in columns["edges"]] == [f"total{text}"]
    assert api.json(Address("/api/runs/{id}", {"id": f"run{text}"}).path)["job"]["name"] == f"view{text}"


@pytest.mark.pitfall("odd-names")
def test_odd_characters_in_every_name(api, ingest):
    ingest(estate_with(ODD))
    assert_found_everywhere(api, ODD)


@pytest.mark.pitfall("long-text")
def test_five_thousand_characters_in_every_name_and_text(api, ingest):
    ingest(estate_with(LONG))
    assert_found_everywhere(api, LONG)


@pytest.mark.pitfall("unstorable-text")
def test_a_nul_and_a_lone_surrogate_in_every_name_and_text(api, ingest):
    events = estate_with("\0\ud800")
    ingest(events)
    assert_found_everywhere(api, "\N{REPLACEMENT CHARACTER}" * 2)
    kept = [api.get(f"/api/events/{row['digest']}").getvalue() for row in api.all_rows("/api/events")]
    assert sorted(kept) == sorted(json.dumps(event).encode() for event in events)


@pytest.mark.pitfall("long-text")
def test_no_ordered_index_holds_a_text_of_any_length(db):
    indexed = fetch("""
        SELECT DISTINCT attname FROM pg_index
        JOIN pg_class ON pg_class.oid = indexrelid JOIN pg_am ON pg_am.oid = relam
        JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY(indkey)
        WHERE amname = 'btree' AND atttypid = 'text'::regtype AND relnamespace = 'public'::regnamespace
          AND indrelid::regclass::text !~ '^(auth|django|accounts)_'
    """)
    words_of_our_own = {"cause", "dialect", "kind", "role", "stamp", "state"}
    assert {column for (column,) in indexed} <= words_of_our_own


def holders(value, key):
    """The objects in an event that have this key."""
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    own = [value] if isinstance(value, dict) and key in value else []
    return own + [each for child in children for each in holders(child, key)]


@pytest.mark.pitfall("empty-names")
def test_an_empty_name_anywhere_has_its_reason_or_is_left_out(api):
    source = dataset("a", symlinks={"identifiers": [dataset("alias")]})
    samples = [
        run_event("j", 0, [source], [with_columns("x", id=["b.id"])], parent=("dag", 1)),
        job_event("declares", 0, job_facets=lineage_facet(y=["c"])),
        graph_event("p", 0, ["12"], nodes=[{"name": "1", "job": job_ref("k"), "inputs": [dataset("d")]}]),
    ]
    events = []
    for sample, key, blank in product(samples, ["namespace", "name"], ["", " "]):
        for place in range(len(holders(sample, key))):
            events.append(deepcopy(sample))
            holders(events[-1], key)[place][key] = blank
    reasons = [each["reason"] for each in api.send(events, "/api/v1/lineage/batch").json()["failed_events"]]
    services.drain()
    reasons += [each["reason"] for each in api.all_rows("/api/rejects")]

    assert {reason.rpartition(".")[0].rpartition(".")[2] for reason in reasons} == {
        "name: must not be empty",
        "namespace: must not be empty",
    }
    listed = [row for kind in ("datasets", "jobs", "namespaces") for row in api.all_rows(f"/api/{kind}")]
    assert all(row["name"].strip() and row.get("namespace", "none").strip() for row in listed)
    lists = [route for route in parameters_of(schema()) if "{" not in route]
    assert max(api.get(route).status_code for route in lists) < 500


@pytest.mark.pitfall("time-spellings")
def test_a_time_is_read_or_its_field_is_named(api, ingest):
    spellings = ["2026-03-01 01:00:00+0100", "Sun Mar 01 00:00:00 UTC 2026", 1772323200000]
    ingest(run_event("j", 0, type="START", run=each) | {"eventTime": each} for each in spellings)
    assert [run["started_at"] for run in api.all_rows("/api/runs")] == [at(0)] * 3
    refused = api.send(run_event("j", 0) | {"eventTime": "03/01/2026"})
    assert (refused.status_code, refused.json()["field"]) == (400, "eventTime")


@pytest.mark.pitfall("passwords")
def test_a_password_from_any_source_is_in_no_table_reply_or_log(api, ingest, admin_client, caplog):
    caplog.set_level(logging.DEBUG)
    address = "postgres://etl:hunter2@db:5432"
    variables = [{"name": "PGPASSWORD", "value": "hunter2"}, {"name": "DATABASE_URL", "value": address}]
    environment = {
        "environmentVariables": {"environmentVariables": variables},
        "environment-properties": {"environment-properties": {"spark.jdbc.password": "hunter2"}},
    }
    event = run_event("j", 0, [dataset("a", address)], "x", run_facets=environment)
    ingest(event, estate_with(f" {address}/crm "))
    api.send(
        [event | {"eventTime": address}, event | {"inputs": [dataset("", address)]}], "/api/v1/lineage/batch"
    )

    files = hop.project({"p.hpl": hop.chain(hop.read("a"), hop.write("x"))})
    files["metadata/rdbms/dw.json"] = hop.connection(password="hunter2")
    settings = json.dumps({"jdbcUrl": "jdbc:mysql://db/crm?password=hunter2", "password": "hunter2"})
    files["sources.json"] = json.dumps(
        [{"id": 1, "name": "d", "type": "MYSQL", "connectionParams": settings}]
    )
    files["export.json"] = json.dumps([dolphinscheduler.workflow("w", [dolphinscheduler.load("y", "b")])])
    summary = api.post("/api/import", {"files": [dolphinscheduler.attached(hop.zipped(files), "a.zip")]})
    assert set(names(summary.json()["definitions"])) == {"p", "w"}
    services.drain()

    edge = {"source_namespace": address, "source_name": "a", "target_namespace": address, "target_name": "m"}
    edge |= {"note": f"From {address}", "valid_from_0": "2026-03-01", "valid_from_1": "0:00"}
    page = admin_client.post("/admin/lineage/manualedge/add/", edge, follow=True)
    tasks = {"upstream": job_ref("j"), "downstream": job_ref("j"), "note": address}
    assert api.put("/api/dependencies/waiver", tasks, content_type="application/json").status_code == 200
    split = {"type": "split", "namespace": address, "name": "s", "note": address}
    assert api.send({"entries": [split]}, "/api/import/entries").json()["added"] == 1
    hiding = {"kind": "dataset", "namespace": address, "name": "x", "note": address}
    assert api.put("/api/hiding", hiding, content_type="application/json").status_code == 200
    services.drain()
    assert api.edges()["a>m"] == "declared"

    places = every_row() | {"events": [event_json(each) for each in Event.objects.all()], "log": caplog.text}
    places |= {"replies": [every_reply(api), summary.text, page.text]}
    assert [place for place, held in places.items() if "hunter2" in str(held)] == []
