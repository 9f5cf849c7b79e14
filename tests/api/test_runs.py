from urllib.parse import quote

from tests.api.support import dataset_id, every_page, job_id, loads, task_event
from tests.support.events import JOBS, at, dataset, job_ref, run_event, run_id


def failure(message):
    return {"type": "FAIL", "run_facets": {"errorMessage": {"message": message, "stackTrace": "at line 1"}}}


def jobs_of(runs):
    return [run["job"]["name"] for run in runs]


def test_a_run_has_the_fields_of_the_contract(api, ingest):
    ingest(run_event("t", 1, type="START", run=1, parent=("dag", 2)), run_event("t", 5, run=1))
    reply = api.json(f"/api/runs/{run_id(1)}")
    expected = {"job": job_ref("t"), "state": "succeeded", "started_at": at(1), "ended_at": at(5)}
    assert reply.items() >= (expected | {"parent": run_id(2), "last_heard_at": at(5)}).items()
    parent = api.json(f"/api/runs/{run_id(2)}")
    assert (parent["placeholder"], parent["state"], parent["parent"]) == (True, None, None)


def test_a_run_id_that_is_no_uuid_is_found_and_shown_as_sent(api, ingest):
    event = run_event("t", 0, run_facets={"parent": {"job": job_ref("dag"), "run": {"runId": "manual 7"}}})
    event["run"]["runId"] = "2026/03/01 #1"
    ingest(event)
    reply = api.json(f"/api/runs/{quote('2026/03/01 #1', safe='')}")
    assert (reply["run_id"], reply["parent"]) == ("2026/03/01 #1", "manual 7")
    assert api.json(f"/api/runs/{reply['id']}") == reply
    assert api.get("/api/runs/absent").status_code == 404


def test_a_run_gathers_its_descendants_errors_and_datasets(api, ingest):
    written = dataset("out/dt=1", "s3://lake") | {"outputFacets": {"outputStatistics": {"rowCount": 7}}}
    ingest(
        run_event("dag", 9, type="FAIL", run=1),
        run_event("task", 8, type="FAIL", run=2, parent=("dag", 1)),
        run_event("query", 3, outputs=[written], run=3, parent=("task", 2), **failure("No such table")),
    )
    reply = api.json(f"/api/runs/{run_id(1)}")
    assert [each["error"] for each in reply["failures"]] == [
        {"message": "No such table", "stack_trace": "at line 1"},
        None,
    ]
    assert {run["job"]["name"]: run["depth"] for run in reply["descendants"]} == {"task": 1, "query": 2}
    (use,) = reply["datasets"]
    assert (use["rows"], use["partitions"], use["run"]) == (7, ["dt=1"], run_id(3))
    leaf = api.json(f"/api/runs/{run_id(3)}")
    assert (jobs_of(leaf["ancestors"]), leaf["error_message"]) == (["dag", "task"], "No such table")


def test_a_failure_that_a_retry_put_right_is_not_blamed_for_its_pipelines(api, ingest):
    ingest(
        task_event("dag", "broken", 1, type="FAIL"),
        task_event("dag", "broken", 2, attempt=2, type="FAIL"),
        task_event("dag", "mapped", 3, instance=0, type="FAIL", run="first instance"),
        task_event("dag", "mapped", 4, instance=1, type="FAIL"),
        task_event("dag", "mapped", 5, instance=1, attempt=2),
        task_event("dag", "flaky", 6, run="first try", **failure("Timeout")),
        run_event("query", 7, parent=("dag.flaky", "first try"), **failure("Timeout")),
        task_event("dag", "flaky", 8, attempt=2),
        task_event("dag", "broken", 9, attempt=3, dag_run=2),
    )
    failures = api.json(f"/api/runs/{run_id(1)}")["failures"]
    assert [
        (each["run"]["job"]["name"], each["run"]["instances"], each["recovered"]) for each in failures
    ] == [
        ("dag.mapped", [0], False),
        ("dag.broken", [], False),
        ("dag.broken", [], False),
        ("query", [], True),
        ("dag.flaky", [], True),
        ("dag.mapped", [1], True),
    ]
    retry = api.json(f"/api/runs/{run_id('first try')}")["retry"]
    assert (retry["attempt"], retry["state"]) == (2, "succeeded")
    assert api.json(f"/api/runs/{run_id('first instance')}")["retry"] is None


def test_parents_that_form_a_loop_end(api, ingest):
    ingest(run_event("a", 0, run=1, parent=("b", 2)), run_event("b", 0, run=2, parent=("a", 1)))
    reply = api.json(f"/api/runs/{run_id(1)}")
    assert jobs_of(reply["ancestors"]) == jobs_of(reply["descendants"]) == ["b"]
    assert [job["name"] for job in api.json(f"/api/jobs/{job_id('a')}")["ancestors"]] == ["b"]


def test_filters(api, ingest):
    ingest(
        run_event("dag", 0, run=1),
        run_event("load", 1, "a", "x", parent=("dag", 1)),
        run_event("check", 2, "x", type="FAIL", parent=("dag", 1)),
    )
    cases = [
        ({}, ["check", "load", "dag"]),
        ({"job": job_id("load")}, ["load"]),
        ({"dataset": dataset_id("x")}, ["check", "load"]),
        ({"dataset": dataset_id("x"), "role": "write"}, ["load"]),
        ({"state": "failed"}, ["check"]),
        ({"parent": run_id(1)}, ["check", "load"]),
        ({"top_level": True, "namespace": JOBS}, ["dag"]),
        ({"namespace": "other"}, []),
        ({"q": "OA"}, ["load"]),
        ({"since": at(1), "until": at(2)}, ["load"]),
    ]
    assert [(each, jobs_of(every_page(api, "/api/runs", limit=1, **each))) for each, _ in cases] == cases


def test_pages_do_not_skip_runs_of_one_instant(api, ingest):
    ingest(run_event("load", 0, run=n) for n in range(5))
    assert len({run["id"] for run in every_page(api, "/api/runs", limit=2)}) == 5


def test_facets_are_merged_over_the_runs_events(api, ingest):
    read = dataset("A", "postgresql://db") | {"inputFacets": {"scan": {"files": 2}}}
    ingest(
        run_event("t", 5, run=1, run_facets={"phase": {"n": 2}}),
        run_event("t", 0, [read], type="START", run=1, run_facets={"phase": {"n": 1}, "once": {"x": "a\0b"}}),
    )
    reply = api.json(f"/api/runs/{run_id(1)}/facets")
    assert (reply["facets"], reply["omitted"]) == ({"phase": {"n": 2}, "once": {"x": "a\ufffdb"}}, 0)
    assert [(each["dataset"]["name"], each["facets"]) for each in reply["datasets"]] == [
        ("a", {"scan": {"files": 2}})
    ]


def test_home_shows_the_failure_that_says_most_with_its_reach(api, ingest):
    ingest(
        run_event("dag", 2, type="FAIL", run=1),
        run_event("load", 1, "a", "x", parent=("dag", 1), **failure("Disk full")),
        run_event("flaky", 0, type="FAIL"),
        run_event("flaky", 5),
        run_event("guess", 0, "pq", "rs"),
        loads("x>y", "y>z", "p>r"),
    )
    reply = api.json("/api/home")
    failed = [(each["run"]["job"]["name"], each["reach"], each["recovered"]) for each in reply["failed_runs"]]
    assert failed == [("load", 3, False), ("flaky", 0, True)]
    assert (reply["exact"], reply["assumed"], reply["exact_share"]) == (4, 3, 4 / 7)
    assert [(each["job"]["name"], each["assumed"]) for each in reply["assuming_jobs"]] == [("guess", 3)]
    totals = {"datasets": 8, "jobs": 7, "pipelines": 0, "runs": 8, "hidden_datasets": 0, "hidden_jobs": 0}
    assert reply["totals"] == totals | {"estimated": False}


def test_a_retried_child_does_not_hide_its_parents_failure(api, ingest):
    ingest(
        run_event("load", 1, type="FAIL", parent=("dag", 1)),
        run_event("load", 2, parent=("dag", 1)),
        run_event("dag", 0, type="START", run=1),
        run_event("dag", 3, type="FAIL", run=1),
    )
    assert jobs_of(each["run"] for each in api.json("/api/home")["failed_runs"]) == ["dag", "load"]
