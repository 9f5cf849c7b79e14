"""Airflow, from events that real schedulers sent to the graphs that the API gives."""

import pytest

from apps.catalog.models import Job
from tests.support.captures import AIRFLOW, capture, pipeline
from tests.support.events import JOBS, run_event


@pytest.mark.parametrize("name", AIRFLOW)
def test_without_the_dag_s_events_the_tasks_describe_the_graph(api, ingest, name):
    events, expected = capture(name)
    ingest(event for event in events if event["job"]["facets"]["jobType"]["jobType"] != "DAG")
    for dag, graph in expected["graphs"].items():
        found = pipeline(api, events[0]["job"]["namespace"], dag)
        speakers = set(graph["nodes"]) - set(graph["silent_nodes"])
        # Nothing tells of a removed task's going when all its neighbours are silent, as sum_labour's are.
        edges = [edge for edge in found["edges"] if "sum_labour" not in edge]
        assert edges == [edge for edge in graph["edges"] if speakers.intersection(edge)]
        for key in ("node_group", "final_states"):
            assert {task: found[key][task] for task in speakers} == {
                task: graph[key][task] for task in speakers
            }
        assert found["groups"].items() <= graph["groups"].items()


SHAPES = {
    "the first proposal": {
        "taskTree": {"start": {"g.h.t": {"end": {}}, "end": {}}},
        "taskGroups": {"g": {}, "g.h": {"parentGroup": "g"}},
        "tasks": {"g.h.t": {"task_group": "g.h"}},
    },
    "downstream ids": {
        "taskTree": {},
        "taskGroups": {"g": {}, "g.h": {"parent_group": "g"}},
        "tasks": {
            "start": {"downstream_task_ids": ["g.h.t", "end"]},
            "g.h.t": {"task_group": "g.h", "downstream_task_ids": "['end']"},
            "end": {},
        },
    },
}


@pytest.mark.parametrize("facet", SHAPES.values(), ids=SHAPES.keys())
def test_shapes_of_the_dag_facet(api, ingest, facet):
    ingest(run_event("my.dag", 0, type="START", job_facets={"airflow": facet}))
    found = pipeline(api, JOBS, "my.dag")
    assert found["edges"] == [["g.h.t", "end"], ["start", "end"], ["start", "g.h.t"]]
    assert (found["groups"], found["node_group"]["g.h.t"]) == ({"g": None, "g.h": "g"}, "g.h")
    assert Job.objects.get(name="my.dag.end").parent.name == "my.dag"


def task_event(name, minute, downstream=(), **instance):
    task = {"task_id": name, "downstream_task_ids": str(list(downstream)), "upstream_task_ids": "[]"}
    facet = {"dag": {"dag_id": "dag"}, "task": task, "taskInstance": instance}
    return run_event(f"dag.{name}", minute, parent=("dag", 1), run_facets={"airflow": facet})


def test_tasks_supply_the_dependencies_when_airflow_could_not_build_the_tree(api, ingest):
    facet = {"taskTree": {}, "tasks": {"t": {}, "u": {}, "silent": {}}}
    ingest(run_event("dag", 0, type="START", run=1, job_facets={"airflow": facet}), task_event("t", 1, "u"))
    found = pipeline(api, JOBS, "dag")
    assert (found["nodes"], found["edges"]) == (["silent", "t", "u"], [["t", "u"]])


def test_a_long_chain_in_a_task_tree(api, ingest):
    tree = {}
    for number in range(400):
        tree = {f"t{number}": tree}
    ingest(run_event("dag", 0, type="START", job_facets={"airflow": {"taskTree": tree}}))
    assert len(pipeline(api, JOBS, "dag")["edges"]) == 399


@pytest.mark.pitfall("mapped-tasks")
def test_two_chained_mapped_tasks_are_one_node_each(api, ingest):
    facet = {"tasks": {"t": {"downstream_task_ids": ["u"]}, "u": {}}}
    ingest(run_event("dag", 0, type="START", run=1, job_facets={"airflow": facet}))
    ingest(task_event("t", 1 + index, map_index=index) for index in range(3))
    ingest(task_event("u", 5 + index, map_index=index) for index in range(2))
    graph = api.json("/api/pipelines/graph", namespace=JOBS, name="dag")
    assert {node["name"]: node["instances"] for node in graph["nodes"]} == {"t": 3, "u": 2}
    assert pipeline(api, JOBS, "dag")["edges"] == [["t", "u"]]


def test_a_task_that_is_cleared_after_its_dag_ended_shows_its_new_try(api, ingest):
    states = {"airflowState": {"tasksState": {"t": "failed"}}}
    ingest(
        task_event("t", 1, try_number=1) | {"eventType": "FAIL"},
        run_event("dag", 2, run=1, run_facets=states),
    )
    ingest(task_event("t", 3, try_number=2) | {"eventType": "START"})
    assert pipeline(api, JOBS, "dag")["final_states"] == {"t": "running"}


def test_instances_that_share_a_run_id_are_running_until_the_last_ends(api, ingest):
    first, second = task_event("t", 1, map_index=0), task_event("t", 1, map_index=1)
    ingest(first, second | {"eventType": "START"})
    assert pipeline(api, JOBS, "dag")["final_states"] == {"t": "running"}
    ingest(second)
    assert pipeline(api, JOBS, "dag")["final_states"] == {"t": "success"}


def test_a_task_that_triggers_a_dag_leads_to_it_but_has_none_of_its_datasets(api, ingest):
    ingest(capture(AIRFLOW[1])[0])
    graph = api.json("/api/pipelines/graph", namespace="retail-airflow", name="retail_daily")
    trigger = next(node for node in graph["nodes"] if node["name"] == "trigger_finance_close")
    assert [call["job"]["name"] for call in trigger["calls"]] == ["finance_close"]
    assert (trigger["inputs"], trigger["outputs"]) == ([], [])
