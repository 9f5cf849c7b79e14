"""Column lineage, from events to replies."""

import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.catalog.models import Column, Document
from apps.lineage.models import Evidence
from tests.api.column_support import ask, label, listed, pairs, schema, traced
from tests.api.support import dataset_id, edge_id, loads
from tests.support.events import DB, at, dataset, run_event, with_columns

FILTER = {"type": "INDIRECT", "subtype": "FILTER"}
SUM = {"type": "DIRECT", "subtype": "AGGREGATION", "description": "sum(amount)"}


def use(column, *transformations):
    table, _, field = column.partition(".")
    return dataset(table) | {"field": field or None, "transformations": list(transformations)}


def output(name, fields, steered_by=(), **facets):
    """`fields` gives each column's uses, and `steered_by` those that act on the whole table."""
    mapped = {column: {"inputFields": uses} for column, uses in fields.items()}
    return dataset(name, columnLineage={"fields": mapped, "dataset": list(steered_by)}, **facets)


def load(target, minute=0, inputs=(), **options):
    return run_event(f"load {target['name']}", minute, inputs, [target], **options)


def gaps(reply):
    return {
        (gap["dataset"]["name"], gap["direction"]): [each["name"] for each in gap["beyond"]]
        for gap in reply["gaps"]
    }


@pytest.fixture
def shop(ingest):
    """raw → orders → sales → report, where a filter on orders.status chooses the rows of sales."""
    finance = {"owners": [{"name": "finance"}]}
    ingest(
        load(with_columns("orders", amount=["raw.cents"], status=["raw.code"], note=["raw.note"])),
        load(
            output("sales", {"total": [use("orders.amount", SUM)]}, [use("orders.status", FILTER)]),
            job_facets={"ownership": {"owners": [{"name": "platform"}]}},
        ),
        load(output("report", {"figure": [use("sales.total")]}, ownership=finance)),
        loads("report>slides", "export>raw"),
    )


def test_an_edge_has_the_fields_of_the_contract(api, shop):
    [edge] = ask(api, "orders.amount", direction="downstream", depth=1)["edges"]
    assert edge["source"] == {"namespace": DB, "name": "orders", "column": "amount"}
    assert edge["target"] == {"namespace": DB, "name": "sales", "column": "total"}
    assert (edge["type"], edge["subtype"], edge["expression"]) == ("DIRECT", "AGGREGATION", "sum(amount)")
    assert (edge["evidence"], edge["edge"]) == ("columns", edge_id("orders", "sales"))
    assert [job["name"] for job in edge["jobs"]] == ["load sales"]


def test_by_default_a_walk_goes_both_ways_to_the_end_and_meets_no_siblings(api, shop):
    assert traced(api, "orders.amount") == {
        "raw.cents>orders.amount": "DIRECT",
        "orders.amount>sales.total": "DIRECT",
        "sales.total>report.figure": "DIRECT",
    }


def test_upstream_includes_what_chose_the_rows_and_what_feeds_that(api, shop):
    reply = ask(api, "report.figure", direction="upstream")
    assert pairs(reply) == {
        "sales.total>report.figure": "DIRECT",
        "orders.amount>sales.total": "DIRECT",
        "raw.cents>orders.amount": "DIRECT",
        "orders.status>sales.*": "INDIRECT",
        "raw.code>orders.status": "DIRECT",
    }
    assert {each["column"]: (each["distance"], each["direct"]) for each in reply["columns"]} == {
        "figure": (0, True),
        "total": (-1, True),
        "amount": (-2, True),
        "cents": (-3, True),
        "status": (-2, False),
        "code": (-3, False),
    }
    direct = ask(api, "report.figure", direction="upstream", indirect="false")
    assert (len(direct["edges"]), direct["hidden_indirect"]) == (3, 1)


def test_downstream_of_a_filter_the_rows_go_on_by_dataset_edges(api, shop):
    reply = ask(api, "orders.status", direction="downstream")
    assert pairs(reply) == {"orders.status>sales.*": "INDIRECT"}
    assert {each["edge"] for each in reply["row_edges"]} == {
        edge_id("sales", "report"),
        edge_id("report", "slides"),
    }
    assert reply["gaps"] == []


def test_depth_counts_edges_and_what_lies_past_it(api, shop):
    reply = ask(api, "report.figure", direction="upstream", depth=1)
    assert pairs(reply) == {"sales.total>report.figure": "DIRECT"}
    assert {node["name"]: node["hidden_upstream"] for node in reply["nodes"]} == {"report": 0, "sales": 2}
    assert (reply["truncated"], traced(api, "report.figure", depth=0)) == (False, {})


def test_a_trace_says_where_it_runs_out(api, shop):
    assert gaps(ask(api, "sales.total")) == {
        ("raw", "upstream"): ["export"],
        ("report", "downstream"): ["slides"],
    }
    # The one consumer of orders reports its columns, so this one is known to be unused.
    assert gaps(ask(api, "orders.note", direction="downstream")) == {}


def test_a_column_without_lineage_is_empty_and_an_unknown_dataset_is_not_found(api, ingest):
    ingest(run_event("load", 0, ["a"], [dataset("x", schema=schema("id"))]))
    assert [(ask(api, each)["edges"], ask(api, each)["focus"]["known"]) for each in ("x.id", "x.no")] == [
        ([], True),
        ([], False),
    ]
    assert api.get("/api/columns/lineage", {"namespace": DB, "name": "y", "column": "id"}).status_code == 404
    assert api.get("/api/columns/lineage", {"namespace": DB, "name": "x"}).json()["field"] == "column"


def test_two_columns_have_one_edge_whatever_the_uses_and_jobs(api, ingest):
    ingest(
        run_event("one", 0, [], [output("x", {"v": [use("a.v", FILTER), use("a.k", FILTER)]})]),
        run_event("two", 0, [], [output("x", {"v": [use("a.v", SUM)]})]),
    )
    reply = ask(api, "x.v")
    assert (len(reply["edges"]), pairs(reply)) == (2, {"a.v>x.v": "DIRECT", "a.k>x.v": "INDIRECT"})
    [both] = [edge for edge in reply["edges"] if edge["type"] == "DIRECT"]
    assert [each["subtype"] for each in both["transformations"]] == ["AGGREGATION", "FILTER"]
    assert both["job_count"] == 2


def test_case_is_ignored_and_the_schema_spells_the_name(api, ingest):
    ingest(
        load(output("b", {"ID": [use("a.id")]}, schema=schema("Id"))),
        load(with_columns("c", key=["b.id"])),
    )
    assert traced(api, "b.iD") == {"a.id>b.Id": "DIRECT", "b.Id>c.key": "DIRECT"}


def test_a_schema_with_both_spellings_keeps_them_apart(api, ingest):
    ingest(
        load(output("b", {"ID": [use("a.upper")], "id": [use("a.lower")]}, schema=schema("ID", "id"))),
        load(with_columns("c", key=["b.ID"])),
    )
    assert traced(api, "b.id") == {"a.lower>b.id": "DIRECT"}
    assert traced(api, "c.key") == {"a.upper>b.ID": "DIRECT", "b.ID>c.key": "DIRECT"}


def test_a_nested_column_goes_with_the_one_that_holds_it(api, ingest):
    ingest(
        load(with_columns("b", address=["a.address"])),
        load(output("c", {"city": [use("b.address.city")], "zip": [use("b.address.zip")]})),
    )
    assert set(traced(api, "c.city")) == {"a.address>b.address", "b.address.city>c.city"}
    assert len(traced(api, "a.address")) == 3


def test_a_trace_crosses_two_names_of_one_table(api, ingest):
    table = {"identifiers": [{"namespace": DB, "name": "b", "type": "TABLE"}]}
    folder = output("lake/b", {"v": [use("a.v")]}, schema=schema("V"), symlinks=table)
    ingest(load(folder | {"namespace": "s3://bucket"}), load(with_columns("c", v=["b.v"])))
    assert traced(api, "c.v") == {"a.v>b.V": "DIRECT", "b.V>c.v": "DIRECT"}
    assert [(each["column"], each["upstream"], each["downstream"]) for each in listed(api, "b")] == [
        ("V", 1, 1)
    ]


def test_a_cycle_ends(api, ingest):
    ingest(load(with_columns("a", v=["b.v", "a.v"])), load(with_columns("b", v=["a.v"])))
    assert set(traced(api, "a.v")) == {"a.v>a.v", "a.v>b.v", "b.v>a.v"}


@pytest.mark.pitfall("column-identity")
def test_repeated_runs_add_no_rows(api, ingest):
    def run(minute):
        fields = [{"name": "v"}, {"name": "w", "type": ("int", "text")[minute % 2]}]
        return load(output("x", {"v": [use("a.v")]}, schema={"fields": fields}), minute)

    def stored():
        maps = list(Evidence.objects.values_list("column_maps", flat=True))
        return Column.objects.count(), Document.objects.count(), maps

    ingest(run(0), run(1))
    before = stored()
    ingest(map(run, range(2, 200)))
    assert (stored(), before[0]) == (before, 3)
    assert [each["column"] for each in listed(api, "x")] == ["v", "w"]


@pytest.mark.pitfall("column-shapes")
def test_both_shapes_of_transformation_are_kept_with_no_schema(api, ingest):
    old = {
        "inputFields": [use("a.email")],
        "transformationType": "MASKED",
        "transformationDescription": "md5",
    }
    hashed = {"type": "DIRECT", "subtype": "TRANSFORMATION", "description": "sha2(phone)", "masking": True}
    fields = {"email": old, "phone": {"inputFields": [use("a.phone", hashed)]}}
    ingest(load(dataset("x", columnLineage={"fields": fields})))
    found = [edge for column in ("x.email", "x.phone") for edge in ask(api, column)["edges"]]
    assert [(edge["type"], edge["subtype"], edge["expression"], edge["masking"]) for edge in found] == [
        ("DIRECT", "TRANSFORMATION", "md5", True),
        ("DIRECT", "TRANSFORMATION", "sha2(phone)", True),
    ]
    assert [(each["column"], each["in_schema"]) for each in listed(api, "a")] == [
        ("email", False),
        ("phone", False),
    ]


@pytest.mark.pitfall("dropped-column")
def test_a_column_that_leaves_a_view_closes_its_edges_and_history_keeps_them(api, ingest):
    ingest(
        load(with_columns("view", id=["a.id"], email=["a.email"]), 0),
        load(with_columns("view", id=["a.id"]), 60),
    )
    assert (traced(api, "a.email"), traced(api, "a.id")) == ({}, {"a.id>view.id": "DIRECT"})
    assert traced(api, "a.email", at=at(30)) == {"a.email>view.email": "DIRECT"}
    assert [traced(api, "a.email", at=at(minute)) for minute in (-1, 60)] == [{}, {}]
    closed = [
        edge["closed"] for each in ("a.email", "a.id") for edge in ask(api, each, since=at(30))["edges"]
    ]
    assert closed == [True, False]


def test_the_lineage_facet_gives_columns(api, ingest):
    def typed(each):
        return each | {"type": "DATASET"}

    entry = typed(dataset("x")) | {
        "inputs": [typed(use("b.active", FILTER))],
        "fields": {
            "total": {"inputs": [typed(use("a.amount", SUM))]},
            "count": {"inputs": [typed(use("a"))]},
        },
    }
    ingest(run_event("load", 0, job_facets={"lineage": {"entries": [entry]}}))
    reply = ask(api, "x.total")
    assert pairs(reply) == {"a.amount>x.total": "DIRECT", "b.active>x.*": "INDIRECT"}
    assert {edge["evidence"] for edge in reply["edges"]} == {"declared"}
    assert traced(api, "x.count", indirect="false") == {"a.*>x.count": "DIRECT"}


@pytest.mark.pitfall("budget")
def test_a_wide_table_with_many_consumers_takes_a_query_or_two_for_each_level(api, ingest):
    wide = with_columns("hub", **{f"c{n}": [f"raw.c{n}"] for n in range(2000)})
    ingest(load(wide), [load(with_columns(f"user{n}", v=["hub.c0"])) for n in range(60)])
    with CaptureQueriesContext(connection) as queries:
        assert len(ask(api, "raw.c0")["edges"]) == 61
    assert len(queries) < 20
    cut = ask(api, "hub.c0", limit=10)
    assert (len(cut["edges"]), cut["truncated"], cut["omitted"]) == (10, True, 51)
    assert "raw.c0>hub.c0" in pairs(cut)
    assert listed(api, "hub", limit=1) == [
        {
            "column": "c0",
            "type": None,
            "description": None,
            "in_schema": False,
            "upstream": 1,
            "downstream": 60,
        }
    ]


def test_the_list_has_the_schema_first_and_keeps_columns_with_lineage_when_cut(api, ingest):
    ingest(load(output("x", {"B": [use("a.v")], "extra": [use("a.v")]}, schema=schema("z", "b"))))
    assert [(each["column"], each["upstream"]) for each in listed(api, "x")] == [
        ("z", 0),
        ("b", 1),
        ("extra", 1),
    ]
    several = api.json("/api/columns", id=[dataset_id("x"), dataset_id("absent"), dataset_id("a")], limit=1)
    assert [(each["columns"][0]["column"], each["column_count"]) for each in several["results"]] == [
        ("b", 3),
        ("v", 1),
    ]


def test_impact_tells_values_from_influence(api, shop):
    def rows(reply):
        return [(each["dataset"]["name"], each["column"], each["type"]) for each in reply["results"]]

    reply = ask(api, "raw.code", "impact")
    assert rows(reply) == [
        ("orders", "status", "DIRECT"),
        ("sales", None, "INDIRECT"),
        ("report", None, "INDIRECT"),
        ("slides", None, "INDIRECT"),
    ]
    assert [(each["job"]["name"], each["distance"], each["type"]) for each in reply["jobs"]][:2] == [
        ("load orders", 1, "DIRECT"),
        ("load sales", 2, "INDIRECT"),
    ]
    assert [each["name"] for each in reply["owners"]] == ["finance", "platform"]

    sources = ask(api, "report.figure", "impact", direction="upstream")["results"]
    [origin] = [each for each in sources if each["origin"] and each["type"] == "DIRECT"]
    assert list(map(label, origin["path"])) == ["raw.cents", "orders.amount", "sales.total", "report.figure"]


def test_the_csv_keeps_formulas_as_text_and_says_where_it_is_not_whole(api, ingest):
    formula = {"type": "DIRECT", "description": "-amount"}
    ingest(load(output("x", {"=cmd()": [use("a.v", formula)], "w": [use("a.v")]})), loads("x>y"))
    reply = api.get("/api/columns/impact.csv", {"id": dataset_id("a"), "column": "v", "limit": 1})
    first, gap, cut = csv.DictReader(io.StringIO(reply.content.decode()))
    assert (first["column"], first["expression"]) == ("'=cmd()", "'-amount")
    assert gap["name"] == "No column lineage for 1 of the edges downstream of x."
    assert cut["name"].startswith("Cut short: at least 1 ")
