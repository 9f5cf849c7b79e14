import pytest

from tests.api.support import by_name, column, every_page, job_id, names, task_event
from tests.support.events import JOBS, dag_start, graph_event, job_ref, run_event, run_id


@pytest.fixture
def graph(api):
    return lambda name="dag", **parameters: api.json(
        "/api/pipelines/graph", namespace=JOBS, name=name, **parameters
    )


def transitions(reply):
    return [f"{each['from']}>{each['to']}" for each in reply["transitions"]]


def test_a_definition_has_groups_hops_and_docked_datasets_but_no_states(ingest, graph):
    event = graph_event("p", 0, [("in", "out"), ("in", "off", False)], {"in": "a"}, {"out": "x"})
    event["nodes"][0]["group"] = "inner"
    ingest(event | {"groups": [{"name": "inner", "parent": "outer"}]})
    reply = graph("p")
    nodes = by_name(reply["nodes"])
    assert (reply["carries_data"], reply["assembled"], reply["run"]) == (True, False, None)
    assert column(reply["groups"], "parent") == {"inner": "outer", "outer": None}
    assert [(each["to"], each["enabled"]) for each in reply["transitions"]] == [("off", False), ("out", True)]
    assert (nodes["in"]["group"], nodes["in"]["state"]) == ("inner", None)
    assert (names(nodes["in"]["inputs"]), names(nodes["out"]["outputs"])) == (["a"], ["x"])


def test_the_pipelines_own_account_of_states_outranks_its_tasks_runs(ingest, graph):
    told = {"airflowState": {"tasksState": {"a": "success", "b": "upstream_failed"}}}
    ingest(
        dag_start("dag", 0, {"a": ["b"], "b": ["c"], "c": ["d"]}, run=1),
        task_event("dag", "a", 1, type="START"),
        task_event("dag", "c", 2, type="FAIL"),
        run_event("dag", 3, type="FAIL", run=1, run_facets=told),
    )
    states = {"a": "succeeded", "b": "upstream_failed", "c": "failed", "d": None}
    assert column(graph()["nodes"], "state") == states


TRIES = {
    "a retry that succeeds": ([(None, 1, "FAIL"), (None, 2, "COMPLETE")], ("succeeded", 1, 2)),
    "a retry under way": ([(None, 1, "FAIL"), (None, 2, "START")], ("running", 1, 2)),
    "one failed instance": ([(0, 1, "FAIL"), (1, 1, "START"), (2, 1, "COMPLETE")], ("failed", 3, 1)),
    "one running instance": ([(0, 1, "START"), (1, 1, "COMPLETE")], ("running", 2, 1)),
    "a retried instance": ([(0, 1, "FAIL"), (1, 1, "COMPLETE"), (0, 2, "COMPLETE")], ("succeeded", 2, 2)),
}


@pytest.mark.parametrize(("tries", "expected"), TRIES.values(), ids=TRIES)
def test_tries_and_instances_make_one_node(ingest, graph, tries, expected):
    ingest(dag_start("dag", 0, {"t": []}, run=1))
    ingest(
        task_event("dag", "t", minute, instance=instance, attempt=attempt, type=type)
        for minute, (instance, attempt, type) in enumerate(tries, start=1)
    )
    (node,) = graph()["nodes"]
    assert (node["state"], node["instances"], node["attempts"]) == expected


@pytest.mark.pitfall("mapped-tasks")
def test_instances_that_share_a_run_id_are_counted(ingest, graph):
    ingest(task_event("dag", "t", n, instance=n, run="shared") for n in range(3))
    assert graph()["nodes"][0]["instances"] == 3


def test_a_run_that_starts_after_a_failure_is_a_retry(ingest, graph):
    ingest(
        graph_event("p", 0, [("in", "out")], run=1),
        run_event("p/out", 1, type="FAIL", parent=("p", 1)),
        run_event("p/out", 2, type="START", parent=("p", 1)),
    )
    assert column(graph("p")["nodes"], "state") == {"in": None, "out": "running"}


def test_a_failed_copy_of_a_transform_fails_it(ingest, graph):
    ingest(
        graph_event("p", 0, [("in", "out")]),
        run_event("p/out", 1, type="FAIL", parent=("p", 1)),
        run_event("p/out", 2, parent=("p", 1)),
    )
    assert column(graph("p")["nodes"], "state") == {"in": None, "out": "failed"}


def test_runs_without_a_parent_count_by_latest(ingest, graph):
    ingest(graph_event("p", 0, [("in", "out")]), run_event("p.in", 1, type="FAIL"), run_event("p.in", 2, "a"))
    node = by_name(graph("p")["nodes"])["in"]
    assert (node["state"], node["job"]["name"], names(node["inputs"])) == ("succeeded", "p.in", ["a"])


def test_each_run_shows_the_version_that_it_used(api, ingest, graph):
    ingest(
        run_event("p", 0, run="early"),
        graph_event("p", 10, [("a", "b")]),
        run_event("p/a", 20, type="FAIL", parent=("p", "old")),
        graph_event("p", 30, [("a", "c")]),
        run_event("p/a", 40, parent=("p", "new")),
    )
    latest = graph("p")
    second, first = (version["id"] for version in latest["versions"])
    assert (transitions(latest), latest["nodes"][0]["state"]) == (["a>c"], "succeeded")
    assert [run["version"] for run in latest["runs"]] == [second, first, first]
    for old in (graph("p", run=run_id("old")), graph("p", version=first)):
        assert (transitions(old), old["nodes"][0]["state"]) == (["a>b"], "failed")
    assert api.json(f"/api/runs/{run_id('old')}")["version"] == first
    assert every_page(api, f"/api/pipelines/{job_id('p')}/versions", limit=1) == latest["versions"]


def test_a_node_keeps_its_datasets_but_not_its_state_in_a_run_that_has_not_reached_it(ingest, graph):
    ingest(
        dag_start("dag", 0, {"t": []}, run=1),
        task_event("dag", "t", 1, run="task"),
        run_event("dag.t.query.1", 1, "a", "x", parent=("dag.t", "task")),
        dag_start("dag", 9, {"t": []}, run=2),
    )
    (node,) = graph()["nodes"]
    assert (node["state"], names(node["inputs"]), names(node["outputs"])) == (None, ["a"], ["x"])


def test_tasks_describe_a_pipeline_whose_graph_never_came(ingest, graph):
    ingest(task_event("dag", "a", 0, after=["b"]), task_event("dag", "b", 1, before=["a"], after=["end"]))
    reply = graph()
    assert (transitions(reply), reply["assembled"], reply["version"]) == (["a>b", "b>end"], True, None)
    assert column(reply["nodes"], "state") == {"a": "succeeded", "b": "succeeded", "end": None}


def test_a_node_leads_to_what_it_started_or_calls(ingest, graph):
    event = graph_event("w", 0, [("spark", "call")], kind="WORKFLOW_GRAPH")
    ingest(
        event | {"nodes": [{"name": "call", "calls": job_ref("child")}]},
        run_event("w/spark", 1, run="task", parent=("w", 1)),
        run_event("app", 2, run="app", parent=("w/spark", "task")),
        run_event("q", 2, parent=("w/spark", "task"), job_facets={"jobType": {"jobType": "QUERY"}}),
    )
    calls = column(graph("w")["nodes"], "calls")
    assert [(call["job"]["name"], call["run"]) for call in calls["spark"]] == [("app", run_id("app"))]
    assert [(call["job"]["name"], call["run"]) for call in calls["call"]] == [("child", None)]


def test_what_is_no_pipeline_or_not_its_run_is_not_found(api, ingest):
    ingest(run_event("plain", 0, run=1), graph_event("p", 0, [("a", "b")]))
    for parameters in (
        {"id": job_id("plain")},
        {"id": job_id("absent")},
        {"id": job_id("p"), "run": run_id(1)},
    ):
        assert api.get("/api/pipelines/graph", parameters).status_code == 404
    assert names(api.json("/api/pipelines")["results"]) == ["p"]
