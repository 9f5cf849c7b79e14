"""Runs that Hop's sink reports, placed on the transforms of their definitions."""

import random
from itertools import product

import pytest

from apps.catalog.models import Dataset
from apps.core.derivation import history
from apps.lineage.models import Checkpoint, Evidence
from tests.lineage.hop_flows import (
    ANY_FILE,
    ANY_TABLE,
    FOUR,
    NAMES,
    PATHS,
    PROD,
    PROPAGATED,
    SPELLINGS,
    TABLES,
    TWO,
    TWO_TABLES,
    all_of,
    files,
    pattern,
    run_of,
    stamped_days,
    stamped_definition,
    two_flows,
    workflow_run,
)
from tests.lineage.test_properties import deliver
from tests.support import hop
from tests.support.events import DAY, JOBS, at, run_id
from tests.support.sink import (
    definition,
    event,
    file,
    later_run,
    listed,
    reads,
    stock_run,
    table,
    writes,
)
from tests.support.snapshot import forget_everything, snapshot

BEFORE, DURING, AFTER = 0, 10.1, 20


@pytest.mark.parametrize(
    ("case", "imported_at"), [*product(SPELLINGS, (BEFORE, AFTER)), ("variables", DURING), ("stamps", DURING)]
)
def test_two_flows_have_two_edges_once_their_file_is_imported(api, ingest, case, imported_at):
    ends, datasets, expected = SPELLINGS[case]
    ingest(run_of(10, *datasets))
    assert sorted(api.edges().values()) == ["assumed"] * 4
    ingest(two_flows(imported_at, *ends))
    assert api.edges() == expected
    assert Evidence.objects.filter(closed_at=None).count() == 2
    names = sorted(end for edge in expected for end in edge.split(">"))
    assert sorted(each["name"] for each in api.json("/api/datasets")["results"]) == names


def test_a_project_s_own_file_meets_its_runs(api, ingest):
    output = {"name": "${OUT}/y", "extention": "csv", "add_date": True}
    nodes = [
        hop.read("a", "SELECT id, net AS total FROM a"),
        hop.write("x"),
        hop.node("read b", "CSVInput", filename="${PROJECT_HOME}/in/b.csv", fields={"field": {"name": "id"}}),
        hop.node("write y", "TextFileOutput", file=output),
    ]
    project = hop.project({"p.hpl": hop.pipeline(nodes, "read a > write x", "read b > write y")})
    a, x = (table(f"dw.{name}", namespace=hop.WAREHOUSE) for name in "ax")
    b, y = files("/opt/etl/in/b.csv", "/srv/out/y_20260301.csv")
    ingest(stock_run(10, NAMES, reads(a, sql=nodes[0]["sql"]), reads(b), writes(y), writes(x)))
    ingest(hop.Read(project, namespace=JOBS).events["p"])
    assert api.edges() == all_of("hops", "dw.a>dw.x", "/opt/etl/in/b.csv>/srv/out/y_20260301.csv")
    assert len(api.json("/api/datasets")["results"]) == 4
    traced = api.json("/api/columns/lineage", namespace=hop.WAREHOUSE, name="dw.x", column="total")["edges"]
    assert [(edge["source"]["name"], edge["source"]["column"]) for edge in traced] == [("dw.a", "net")]
    traced = api.json("/api/columns/lineage", namespace="file", name="/opt/etl/in/b.csv", column="id")[
        "edges"
    ]
    assert [edge["target"]["name"] for edge in traced] == ["/srv/out/y_20260301.csv"]


def test_a_node_can_say_which_of_its_inputs_feed_each_output(api, ingest):
    outputs = [
        listed(name) | {"sources": list(map(listed, used))}
        for name, used in (("x", "a"), ("y", "b"), ("z", ""))
    ]
    ingest(definition(0, {"script": {"sql": "…", "inputs": [listed("a"), listed("b")], "outputs": outputs}}))
    assert api.edges() == all_of("sql", "a>x", "b>y")


def test_an_edge_and_its_node_say_where_columns_stop(api, ingest):
    id = [{"field": "id", "column": "id"}]
    nodes = {"read": {"inputs": [listed("a", id)]}, "plugin": {}, "write": {"outputs": [listed("x", id)]}}
    ingest(definition(0, nodes | {"write": nodes["write"] | {"passes": "all"}}, list(nodes)))
    [item] = api.json(f"/api/edges/{api.edge_rows()[0]['id']}")["items"]
    assert (item["columns"], [(stop["node"], stop["reason"]) for stop in item["stops"]]) == (
        [],
        [("plugin", "unknown")],
    )
    graph = api.json("/api/pipelines/graph", namespace=JOBS, name="p")
    assert {node["name"]: node["rows"]["stops"] for node in graph["nodes"] if node["rows"]} == {
        "plugin": item["stops"],
        "write": [],
    }


def test_history_keeps_the_guesses_until_the_import(api, ingest):
    ingest(two_flows(20, *SPELLINGS["variables"][0]))
    assert api.edges() == all_of("hops", "${IN}/a.csv>${OUT}/x.csv", "${IN}/b.csv>${OUT}/y.csv")
    ingest(run_of(10, *files(*PATHS)))
    assert api.edges(at=at(15)) == FOUR
    assert api.edges(since=at(21)) == TWO


def test_an_import_settles_every_earlier_run_with_its_own_file_names(api, ingest):
    ingest(stamped_days(range(20)))
    assert Checkpoint.objects.exists()
    ingest(stamped_definition(20 * DAY), stamped_days([21]), stamped_definition(22 * DAY))
    days = [*range(20), 21]
    edges = [f"/in/{source}.csv>/out/{target}_{day}.csv" for source, target in ("ax", "by") for day in days]
    assert api.edges() == all_of("hops", *edges)


def test_an_import_does_not_bring_back_a_file_that_was_deleted(api, ingest):
    gone = file("/out/x_0.csv", lifecycleStateChange={"lifecycleStateChange": "DROP"})
    ingest(stamped_days([0]), event("OTHER", "clean", 1, 60, outputs=[gone]), stamped_definition(120))
    assert api.edges() == {"/in/b.csv>/out/y_0.csv": "hops"}


def test_a_run_that_fails_early_does_not_bring_back_the_variables(api, ingest):
    ingest(two_flows(0, *SPELLINGS["variables"][0]), run_of(10, *files(*PATHS)))
    ingest(stock_run(20, NAMES, reads(file("/in/a.csv")), end="FAIL"))
    assert api.edges() == TWO


def test_a_new_version_is_not_overruled_by_the_run_before_it(api, ingest):
    ingest(two_flows(0, *PATHS), run_of(10, *files(*PATHS)), two_flows(20, *PATHS[:3], "/new/y.csv"))
    assert api.edges() == all_of("hops", "/in/a.csv>/out/x.csv", "/in/b.csv>/new/y.csv")


@pytest.mark.parametrize(
    "readers",
    [[ANY_FILE, ANY_FILE], ["${A}/${B}.csv", "${C}/${D}.csv"], [pattern("*.csv"), ANY_FILE]],
    ids=["dynamic", "variables", "only an extension"],
)
def test_what_fits_two_transforms_stays_a_guess(api, ingest, readers):
    ingest(two_flows(0, *readers, *PATHS[2:]), run_of(10, *files(*PATHS)))
    assert api.edges() == FOUR
    why = api.json(f"/api/edges/{api.edge_rows()[0]['id']}")
    assert "“read a” or “read b”" in why["sentence"]


def test_what_fits_two_transforms_is_exact_where_both_lead(api, ingest):
    nodes = {name: {"dynamic": [ANY_FILE | {"role": "read"}]} for name in ("one", "two")}
    nodes |= {name: {"outputs": [listed(f"/out/{name}.csv")]} for name in "xyz"}
    ingest(definition(0, nodes, ["one", "x"], ["two", "x"], ["two", "y"]))
    ingest(stock_run(10, ["one", "two"], reads(file("/in/a.csv")), writes(file("/out/x.csv"))))
    assert api.edges() == {"/in/a.csv>/out/x.csv": "hops", "/in/a.csv>/out/y.csv": "assumed"}


@pytest.mark.parametrize("imported_at", [0, 20])
def test_what_fits_no_transform_stays_a_guess(api, ingest, imported_at):
    observations = [*map(reads, files(*PATHS[:2], "/in/c.csv")), *map(writes, files(*PATHS[2:]))]
    ingest(two_flows(imported_at, *PATHS), stock_run(10, NAMES, *observations))
    assert api.edges() == TWO | all_of("assumed", "/in/c.csv>/out/x.csv", "/in/c.csv>/out/y.csv")


def test_a_run_with_other_transforms_waits_for_its_own_definition(api, ingest):
    observations = [*map(reads, files(*PATHS[:2])), *map(writes, files(*PATHS[2:]))]
    ingest(two_flows(0, *PATHS), stock_run(10, [*NAMES, "a/join"], *observations))
    assert api.edges() == FOUR
    assert "“a/join”" in api.json(f"/api/edges/{api.edge_rows()[0]['id']}")["remedy"]

    edited = two_flows(20, *PATHS)
    edited["transitions"] += [{"from": "read a", "to": "a/join"}, {"from": "a/join", "to": "write y"}]
    ingest(edited)
    assert api.edges() == TWO | {"/in/a.csv>/out/y.csv": "hops"}


def test_sql_tells_two_readers_apart_and_is_not_the_job_s_own(api, ingest):
    queries = {"a": {"sql": "SELECT id\n  FROM ${A}"}, "b": {"sql": "SELECT * FROM ${B};"}}
    a, b, x, y = TABLES
    ingest(two_flows(0, "${A}", "${B}", "crm.public.x", "crm.public.y", **queries))
    ingest(
        stock_run(
            10, NAMES, reads(a, sql="SELECT id FROM a"), reads(b, sql="SELECT * FROM b"), writes(x), writes(y)
        )
    )
    assert api.edges() == TWO_TABLES
    assert not Evidence.objects.filter(explanation__has_key="sql").exists()


@pytest.mark.parametrize("imported_at", [0, 20])
def test_a_dimension_that_is_only_looked_up_is_read_like_a_lookup_that_is_never_reported(
    api, ingest, imported_at
):
    nodes = {
        "read": {"inputs": [listed("a")]},
        "dimension": {"type": "DimensionLookup", "inputs": [listed("dim")]},
        "lookup": {"type": "DBLookup", "inputs": [listed("rates")]},
        "write": {"dynamic": [ANY_TABLE | {"role": "write"}]},
    }
    ingest(definition(imported_at, nodes, list(nodes)))
    ingest(stock_run(10, nodes, reads(table("a")), writes(table("dim")), writes(table("x"))))
    assert api.edges() == all_of("hops", "a>x", "dim>x", "rates>x")


@pytest.mark.parametrize("imported", [False, True])
def test_an_operation_with_both_ends_pairs_its_own(api, ingest, imported):
    script = {"inputs": [table("c")], "outputs": [table("z")], "sql": "INSERT INTO z SELECT * FROM c"}
    emptying = {"outputs": [table("log")], "sql": "DELETE FROM log"}
    copies = [
        {"inputs": files(f"/in/{name}"), "outputs": files(f"/done/{name}")} for name in ("1.csv", "2.csv")
    ]
    moving = {"dynamic": [ANY_FILE | {"role": role} for role in ("read", "write")]}
    nodes = {
        "read": {"inputs": [listed("a")]},
        "write": {"outputs": [listed("x")]},
        "copy": moving,
        "script": {},
    }
    ingest(stock_run(10, nodes, script, emptying, *copies, reads(table("a")), writes(table("x"))))
    if imported:
        ingest(definition(20, nodes, ["read", "write"]))
    own = all_of("sole", "c>z", "/in/1.csv>/done/1.csv", "/in/2.csv>/done/2.csv")
    assert api.edges() == own | {"a>x": "hops" if imported else "sole"}


def test_a_script_s_statements_separate_its_own_datasets(api, ingest):
    sql = "INSERT INTO x SELECT * FROM a; INSERT INTO y SELECT * FROM b"
    script = {"inputs": TABLES[:2], "outputs": TABLES[2:], "sql": sql}
    ingest(stock_run(10, NAMES, script, reads(table("c"), sql="SELECT * FROM c"), writes(table("z"))))
    assert api.edges() == dict.fromkeys(TWO_TABLES, "sql") | {"c>z": "sole"}


def test_column_lineage_finds_its_source_on_another_server(api, ingest):
    field = {"namespace": PROD, "name": "a", "field": "id"}
    x = table("x", "id", namespace=PROD, columnLineage={"fields": {"id": {"inputFields": [field]}}})
    ingest(stock_run(10, NAMES, reads(table("a", "alias"), sql="SELECT id FROM a"), writes(x)))
    [row] = api.edge_rows()
    assert (row["source"]["namespace"], row["evidence"]) == ("postgres://db:5432", "columns")
    # Neither schema is that of a table.
    assert list(Dataset.objects.values_list("schema_id", flat=True)) == [None, None]


def test_columns_follow_the_names_that_the_run_gave(api, ingest):
    nodes = {
        "read": {"inputs": [listed("${IN}/a.csv", "all")], "passes": "all"},
        "write": {"outputs": [listed("${OUT}", "all")], "passes": "all"},
    }
    ingest(definition(0, nodes, list(nodes)))
    ingest(stock_run(10, nodes, reads(file("/in/a.csv")), writes(table("x", "id", "name"))))
    [item] = [each for each in api.json(f"/api/edges/{api.edge_rows()[0]['id']}")["items"] if each["applies"]]
    assert [(each["source"], each["target"]) for each in item["columns"]] == [("id", "id"), ("name", "name")]


def test_copies_are_one_node_and_run_time_datasets_are_docked(api, ingest):
    observations = [*map(reads, files(*PATHS[:2])), *map(writes, files(*PATHS[2:]))]
    ingest(stock_run(10, [*NAMES, "write x", "write x"], *observations))
    ingest(two_flows(20, *SPELLINGS["variables"][0]))
    graph = api.json("/api/pipelines/graph", namespace=JOBS, name="p")
    found = {
        node["name"]: (
            node["state"],
            node["instances"],
            [each["name"] for each in node["inputs"] + node["outputs"]],
        )
        for node in graph["nodes"]
    }
    assert found == {
        name: ("succeeded", 3 if name == "write x" else 1, [path])
        for name, path in zip(NAMES, PATHS, strict=True)
    }
    assert api.json(f"/api/runs/{run_id(('p', 10))}")["nominal_at"] is None


@pytest.mark.parametrize("producer", [None, "https://example.com/our-hop"])
def test_actions_that_borrow_the_workflow_s_name_are_not_its_runs(api, ingest, producer):
    ingest(workflow_run(10, producer))
    run = api.json(f"/api/runs/{run_id(('w', 10))}")
    assert (run["state"], run["parent"], run["started_at"], run["ended_at"]) == (
        "succeeded",
        None,
        at(10),
        at(15),
    )
    assert [each["id"] for each in api.json("/api/runs", job=run["job_id"])["results"]] == [run["id"]]
    action = api.json(f"/api/runs/{run_id((('w', 10), 1))}")
    assert (action["job"]["name"], action["state"], action["parent"]) == ("w/(action)", "failed", run["id"])
    assert api.edges() == all_of("sole", "/in/1.csv>/done/1.csv", "/in/2.csv>/done/2.csv")


@pytest.mark.parametrize("imported_at", [0, 20])
def test_an_action_s_files_take_the_place_of_those_in_its_workflow(api, ingest, imported_at):
    nodes = {
        "copy": {"inputs": [listed("${IN}/1.csv")], "outputs": [listed("${DONE}/1.csv")]},
        "script": {"inputs": [listed("a")], "outputs": [listed("x")]},
    }
    ingest(workflow_run(10), definition(imported_at, nodes, list(nodes), name="w", kind="WORKFLOW_GRAPH"))
    assert api.edges() == all_of("sole", "/in/1.csv>/done/1.csv", "/in/2.csv>/done/2.csv", "a>x")


@pytest.mark.parametrize("seed", range(2))
def test_order_duplicates_and_batching_change_nothing(ingest, monkeypatch, seed):
    chance = random.Random(seed)
    events = [
        *stamped_days([0, 1, 2, 4, 7]),
        stamped_definition(3 * DAY),
        *stock_run(5 * DAY, ["edited"], reads(file("/in/c.csv")), writes(file("/out/x_5.csv"))),
        two_flows(6 * DAY, "${IN}/a.csv", ANY_FILE, pattern("/out/x*"), "${OUT}/y_${DAY}.csv"),
        *workflow_run(10),
        *(each for minute in (10, 20, 30) for each in later_run(minute, PROPAGATED, name="q")),
    ]
    monkeypatch.setattr(history, "TAIL", 1000)
    ingest(events)
    expected = snapshot()

    monkeypatch.setattr(history, "TAIL", 1)
    forget_everything()
    by_time = sorted(events, key=lambda each: each["eventTime"])
    nearly = sorted(by_time, key=lambda each: by_time.index(each) + chance.expovariate(0.2))
    deliver(nearly if seed else chance.sample(events, len(events)) + chance.choices(events, k=10), chance)
    assert snapshot() == expected
