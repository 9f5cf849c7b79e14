"""The other findings, switches and waivers, and the route's limits."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.dependencies import report as reports
from apps.events import services
from apps.events.replaying import replay
from tests.dependencies.support import dag, names, report, task, workflow
from tests.support.events import JOBS, at, job_ref, run_event


def put(api, what, **body):
    return api.put(f"/api/dependencies/{what}", json.dumps(body), content_type="application/json")


def problems(api, name=None):
    return [row["downstream"]["name"] for row in report(api, name, status="problem")["results"]]


def test_a_cycle_is_found_through_other_pipelines_until_it_is_waived(api, ingest):
    ingest(
        run_event("one", 1, ["c"], ["a"]),
        run_event("two", 1, ["a"], ["b"]),
        run_event("three", 1, ["b"], ["c"]),
        run_event("outside", 1, ["c", "x"], ["x"]),
    )
    reply = report(api, "two")
    assert [names(reply, each["loop"]) for each in reply["cycles"]] == [["two", "three", "one"]]
    assert [row["in_cycle"] for row in reply["results"]] == [True]
    assert report(api, "outside")["cycles"] == []

    put(api, "waiver", upstream=job_ref("three"), downstream=job_ref("one"))
    assert report(api)["cycles"] == []


def test_several_writers_unwritten_tables_and_idle_dependencies(api, ingest):
    hops = [("start", "one"), ("one", "two"), ("two", "idle"), ("one", "relay"), ("relay", "far")]
    reads = {"one": ["source"], "two": ["lined up"], "relay": ["source"], "far": ["raced"]}
    writes = {"one": ["lined up", "raced"], "two": ["lined up"], "idle": ["z"], "loose": ["raced"]}
    ingest(
        workflow("w", hops=hops, reads=reads, writes=writes),
        workflow("v", nodes={"wait": {"waitsFor": [{"job": job_ref("w"), "node": "idle"}]}}),
    )
    reply = report(api)
    assert [(each["dataset"]["name"], each["ordered"]) for each in reply["several_writers"]] == [
        ("raced", False),
        ("lined up", True),
    ]
    assert [(each["dataset"]["name"], names(reply, each["readers"])) for each in reply["unwritten"]] == [
        ("source", ["w/one", "w/relay"])
    ]
    assert [names(reply, [each["upstream_id"], each["downstream_id"]]) for each in reply["idle"]] == [
        ["w/idle", "v/wait"],
        ["w/two", "w/idle"],
    ]
    assert report(api, "w/relay")["idle"] == []


def test_switches_and_waivers_silence_a_problem_and_outlive_a_replay(api, ingest):
    ingest(run_event("load", 1, outputs=["a"]), workflow("w", reads={"p": ["a"], "q": ["a"], "r": ["a"]}))
    assert problems(api) == ["w/p", "w/q", "w/r"]

    waiver = {"upstream": job_ref("load"), "downstream": job_ref("w.p")}
    assert put(api, "waiver", **waiver, note="Yesterday's will do.\0").status_code == 200
    assert put(api, "switch", job=job_ref("w/q"), automatic=False).status_code == 200
    replay()
    services.drain()
    reply = report(api, "w")
    assert problems(api) == ["w/r"]
    assert (reply["counts"]["missing"], reply["counts"]["problems"]) == (3, 1)
    assert [row["waiver"]["note"] for row in reply["results"] if row["waiver"]] == [
        "Yesterday's will do.\ufffd"
    ]

    put(api, "waiver", **waiver, waived=False)
    put(api, "switch", job=job_ref("w"), automatic=False)
    put(api, "switch", job=job_ref("w/p"), automatic=True)
    assert problems(api) == ["w/p"]
    assert put(api, "switch", job=job_ref("w/p"), gated=True).json()["automatic"] is True
    assert problems(api) == []


def test_a_gate_before_a_pipeline_does_not_cover_the_races_inside_it(api, ingest):
    reads = {"outer": ["a"], "inner": ["b"]}
    ingest(run_event("load", 1, outputs=["a"]), workflow("w", reads=reads, writes={"own": ["b"]}))
    put(api, "switch", job=job_ref("w"), gated=True)
    assert problems(api) == ["w/inner"]
    put(api, "switch", job=job_ref("w/inner"), gated=True)
    assert problems(api) == []


def test_a_race_that_really_happened_comes_first_and_a_stream_is_none(api, ingest):
    streaming = {"jobType": {"processingType": "STREAMING", "integration": "FLINK"}}
    ingest(
        [run_event("load", 1, outputs=["a"], type="START", run=1), run_event("load", 5, run=1)],
        [run_event(name, minute, ["a"], type="START") for name, minute in (("after", 5), ("during", 4))],
        run_event("always", 2, ["a"], type="START", job_facets=streaming),
    )
    rows = report(api)["results"]
    assert [(row["downstream"]["name"], row["problem"], row["overlapped_at"]) for row in rows] == [
        ("during", True, at(4)),
        ("after", True, None),
        ("always", False, None),
    ]


def test_the_admin_adds_switches_and_waivers(api, ingest, admin_client):
    ingest(run_event("load", 1, outputs=["a"]), workflow("w", reads={"p": ["a"], "q": ["a"]}))
    ends = {"upstream_namespace": JOBS, "upstream_name": "load", "downstream_namespace": JOBS}
    admin_client.post("/admin/dependencies/waiver/add/", ends | {"downstream_name": "w.p", "note": "<b>"})
    admin_client.post("/admin/dependencies/switch/add/", job_ref("w/q"))
    assert problems(api) == []
    assert "&lt;b&gt;" in admin_client.get("/admin/dependencies/waiver/").text
    typo = admin_client.post("/admin/dependencies/switch/add/", job_ref("w/z"), follow=True)
    assert "No task is named “w/z”" in typo.text


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"job": job_ref("nobody"), "automatic": False}, 404, "There is no job “nobody”"),
        ({"job": job_ref("load"), "automatic": "no"}, 400, "$.automatic"),
        ({"automatic": False}, 400, "`job`"),
        ({"job": job_ref("x" * 70_000), "automatic": False}, 400, "at most 65,536 bytes"),
    ],
)
def test_a_bad_switch_is_refused_with_its_cause(api, ingest, body, status, cause):
    ingest(run_event("load", 1))
    response = put(api, "switch", **body)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_what_is_cut_is_counted(api, ingest, monkeypatch):
    ingest(run_event("load", 9, outputs=["a"]), [run_event(f"r{n}", n, ["a"]) for n in range(5)])
    reply = report(api, limit=2)
    assert (len(reply["results"]), reply["counts"]["missing"], reply["truncated"]) == (2, 5, True)

    monkeypatch.setattr(reports, "MAX_JOBS", 3)
    assert (problems(api), report(api)["unexamined"]) == (["r3", "r4"], 3)


def test_the_number_of_queries_does_not_grow_with_pipelines_or_tasks(api, ingest):
    def cost(name, size):
        for up in (f"{name} {n}" for n in range(size)):
            chain = {f"t{n}": [f"t{n + 1}"] for n in range(size)}
            ingest(dag(up, **chain), task(up, "t0", 1, outputs=[up]))
        ingest(workflow(name, reads={f"read {n}": [f"{name} {n}"] for n in range(size)}))
        with CaptureQueriesContext(connection) as queries:
            assert len(report(api, name)["results"]) == size
        return len(queries)

    assert cost("small", 2) == cost("large", 6)
