import pytest

from apps.events import services
from tests.api.column_support import traced
from tests.api.support import dataset_id, drawn, edge_id, job_id, names, task_event
from tests.pitfalls.support import every_row
from tests.support.events import (
    DAY,
    DB,
    JOBS,
    at,
    dag_start,
    dataset,
    job_event,
    run_event,
    run_id,
    sql_facet,
    with_columns,
    with_schema,
)
from tests.support.snapshot import snapshot


def in_sql(job, minute, query, inputs=(), outputs=(), dialect="postgres"):
    return run_event(job, minute, inputs, outputs, job_facets=sql_facet(query, dialect, namespace=DB))


@pytest.mark.pitfall("runs-apart")
@pytest.mark.parametrize("parent", [None, ("dag", 0)], ids=["alone", "under one parent run"])
def test_overlapping_runs_of_one_job_keep_their_own_pairs(api, ingest, parent):
    ingest(
        run_event("j", 0, "a", type="START", run=1, parent=parent),
        run_event("j", 0, "b", type="START", run=2, parent=parent),
        run_event("j", 5, outputs="y", run=2, parent=parent),
        run_event("j", 5, outputs="x", run=1, parent=parent),
    )
    assert api.edges() == api.edges(since=at(-1)) == {"a>x": "sole", "b>y": "sole"}
    assert set(names(api.json("/api/lineage", **dataset("a"))["nodes"])) == {"a", "x"}


@pytest.mark.pitfall("silent-event")
def test_no_later_event_without_datasets_removes_an_edge(api, ingest):
    ingest(run_event("j", 0, "a", [with_columns("x", id=["a.id"])], type="START", run=1))
    silences = [{"inputs": [], "outputs": []}, {"inputs": None, "outputs": None}, {}]
    for minute, kind in enumerate(["RUNNING", "OTHER", "FAIL", "ABORT", "COMPLETE"], 1):
        for run in (1, kind):
            event = run_event("j", minute, type=kind, run=run)
            del event["inputs"], event["outputs"]
            ingest(event | silence for silence in silences)
        assert (api.edges(), traced(api, "x.id")) == ({"a>x": "columns"}, {"a.id>x.id": "DIRECT"})


@pytest.mark.pitfall("no-inputs")
def test_a_success_with_only_an_output_closes_nothing(api, ingest):
    ingest(run_event("j", 0, "a", [with_columns("x", id=["a.id"])]))
    overwritten = dataset("x", lifecycleStateChange={"lifecycleStateChange": "OVERWRITE"})
    for day, output in enumerate(["x", with_schema("x", "id"), overwritten], 1):
        ingest(run_event("j", day * 20 * DAY, outputs=[output]))
        assert (api.edges(), traced(api, "x.id")) == ({"a>x": "columns"}, {"a.id>x.id": "DIRECT"})


VIEWS = {
    "job events": lambda minute, table: job_event("view", minute, table, "v"),
    "runs": lambda minute, table: run_event("view", minute, table, "v"),
    "only SQL": lambda minute, table: in_sql(
        "view", minute, f"CREATE OR REPLACE VIEW v AS SELECT id FROM {table}"
    ),
}


@pytest.mark.pitfall("redefinition")
@pytest.mark.parametrize("defined", VIEWS.values(), ids=VIEWS.keys())
def test_a_view_over_another_table_closes_its_old_edge_and_history_keeps_it(api, ingest, defined):
    ingest(defined(10, "b"), defined(0, "a"))
    assert (set(api.edges()), set(api.edges(at=at(5)))) == ({"b>v"}, {"a>v"})
    diff = api.json("/api/diff", **{"from": at(5), "to": at(15)})
    assert [[row["source"]["name"] for row in diff[part]] for part in ("added", "removed")] == [["b"], ["a"]]


@pytest.mark.pitfall("redefinition")
def test_tasks_that_move_into_a_group_leave_nothing_behind_but_history(api, ingest):
    for minute, prefix, source in ((0, "", "a"), (10, "g.", "b")):
        ingest(
            dag_start("dag", minute, {f"{prefix}t": [f"{prefix}u"], f"{prefix}u": []}, run=minute),
            task_event("dag", f"{prefix}t", minute + 1, inputs=source, outputs="x", dag_run=minute),
            task_event("dag", f"{prefix}u", minute + 2, inputs="x", outputs="y", dag_run=minute),
        )
    assert (set(api.edges()), set(api.edges(at=at(5)))) == ({"b>x", "x>y"}, {"a>x", "x>y"})
    items = api.json(f"/api/edges/{edge_id('x', 'y')}")["items"]
    assert {item["job"]["name"]: item["applies"] for item in items} == {"dag.g.u": True, "dag.u": False}
    graph = api.json("/api/pipelines/graph", namespace=JOBS, name="dag")
    assert [(each["from"], each["to"]) for each in graph["transitions"]] == [("g.t", "g.u")]


@pytest.mark.pitfall("repeats")
def test_events_sent_again_by_either_route_change_nothing(api, ingest):
    events = [run_event("j", 0, "a", type="START", run=1), run_event("j", 1, outputs="x", run=1)]
    ingest(events)
    once = snapshot(), api.json("/api/status")
    ingest(events * 2)
    assert [api.send(event).json()["duplicate"] for event in reversed(events)] == [True, True]
    services.drain()
    assert (snapshot(), api.json("/api/status")) == once


@pytest.mark.pitfall("streaming")
def test_a_month_of_heartbeats_is_in_every_period_and_grows_only_the_log(api, ingest):
    def heartbeat(hour):
        figures = {"outputFacets": {"outputStatistics": {"rowCount": hour}}}
        output = dataset(f"x/hour={hour}", "s3://lake") | figures
        return run_event(
            "j", hour * 60, "a", [output], type="RUNNING", run=1, run_facets={"lag": {"s": hour}}
        )

    def sizes():
        return {table: len(rows) for table, rows in every_row().items() if not table.startswith("events_")}

    ingest(heartbeat(0))
    assert api.edges() == {"a>x": "sole"}
    before = sizes()
    ingest(map(heartbeat, range(6, 24 * 35, 6)))
    assert sizes() == before

    ingest(run_event("batch", 20 * DAY), run_event("lost", 0, type="START"))
    for start, end in ((0, 1), (17 * DAY, 17 * DAY + 1), (34 * DAY, 40 * DAY)):
        assert api.edges(since=at(start), at=at(end)) == {"a>x": "sole"}
        assert run_id(1) in [run["id"] for run in api.all_rows("/api/runs", since=at(start), until=at(end))]
    assert [run["job"]["name"] for run in api.all_rows("/api/runs", since=at(DAY), limit=1)] == ["batch", "j"]


@pytest.mark.pitfall("one-sided-job")
@pytest.mark.parametrize("event", [run_event, job_event])
def test_a_job_with_one_side_is_shown_with_it(api, ingest, event):
    ingest(event("audit", 0, inputs="a"), event("seed", 0, outputs="x"))
    assert (api.edges(), names(api.all_rows("/api/jobs"))) == ({}, ["audit", "seed"])
    links = [drawn(api.json("/api/lineage", job=job_id(job)), "links", "kind") for job in ("audit", "seed")]
    assert links == [{"a>audit": "read"}, {"seed>x": "write"}]
    assert names(api.json(f"/api/datasets/{dataset_id('a')}")["readers"]) == ["audit"]
    assert names(api.json(f"/api/datasets/{dataset_id('x')}")["writers"]) == ["seed"]


@pytest.mark.pitfall("several-witnesses")
def test_a_task_a_script_and_an_administrator_give_one_edge(api, ingest, admin_client):
    ends = {"source_namespace": DB, "source_name": "a", "target_namespace": DB, "target_name": "b"}
    admin_client.post(
        "/admin/lineage/manualedge/add/", ends | {"valid_from_0": "2026-03-01", "valid_from_1": "0:00"}
    )
    ingest(
        task_event("dag", "t", 0, inputs="a", outputs="b"),
        in_sql("script", 0, "INSERT INTO b SELECT * FROM a"),
    )
    [edge] = api.edge_rows()
    assert [item["kind"] for item in api.json(f"/api/edges/{edge['id']}")["items"]] == [
        "declared",
        "sql",
        "sole",
    ]


MERGE = "MERGE INTO t USING a ON t.id = a.id WHEN MATCHED THEN UPDATE SET total = t.total + a.amount"


@pytest.mark.pitfall("self-edge")
@pytest.mark.parametrize("facets", [None, sql_facet(MERGE)], ids=["listed", "with its SQL"])
def test_a_merge_that_lists_its_target_twice_has_a_self_edge(api, ingest, facets):
    ingest(run_event("merge", 0, "at", "t", job_facets=facets), run_event("report", 1, "t", "x"))
    walk = api.json("/api/lineage", **dataset("t"))
    assert (set(drawn(walk)), len(walk["nodes"]), walk["truncated"]) == ({"a>t", "t>t", "t>x"}, 3, False)
    assert api.get("/api/impact.csv", dataset("a")).getvalue().count(b"\n") == 3


SCRIPTS = {
    "postgres": "CREATE TEMP TABLE work (id int); INSERT INTO work TABLE {}; INSERT INTO {} TABLE work",
    "tsql": "SELECT id INTO #work FROM {}; INSERT INTO {} SELECT id FROM #work",
    "spark": "CREATE TEMPORARY VIEW work AS SELECT id FROM {}; INSERT INTO {} SELECT id FROM work",
    "mysql": "CREATE TABLE work AS SELECT id FROM {}; INSERT INTO {} SELECT id FROM work; DROP TABLE work",
}


@pytest.mark.pitfall("temporary-table")
@pytest.mark.parametrize("dialect", SCRIPTS)
def test_a_temporary_table_is_passed_through_even_where_the_event_lists_it(api, ingest, dialect):
    listed = ["#work" if dialect == "tsql" else "work"]
    for source, target in ("ax", "by"):
        query = SCRIPTS[dialect].format(source, target)
        ingest(in_sql(f"load {target}", 0, query, [source, *listed], [*listed, target], dialect))
    assert api.edges(since=at(-1)) == {"a>x": "sql", "b>y": "sql"}
