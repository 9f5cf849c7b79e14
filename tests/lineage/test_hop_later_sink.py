"""Runs from the later version of Hop's sink, which reports each transform and its hops."""

from apps.catalog.models import PipelineVersion
from apps.lineage.models import Evidence
from tests.lineage.hop_flows import PROPAGATED, B, all_of, files
from tests.support.events import JOBS, run_id
from tests.support.sink import (
    definition,
    event,
    file,
    job_type,
    later_run,
    listed,
)


def test_the_later_sink_s_hops_are_followed_by_our_rule(api, ingest):
    ingest(later_run(10, PROPAGATED), later_run(20, PROPAGATED))
    assert api.edges() == all_of("hops", "a>x", "a>y", "b>y")
    assert Evidence.objects.count() == 3
    graph = api.json("/api/pipelines/graph", namespace=JOBS, name="p")
    assert {(hop["from"], hop["to"]) for hop in graph["transitions"]} == {
        (upstream[0], name) for name, (upstream, _, _) in PROPAGATED.items() if upstream
    }
    assert graph["carries_data"]


def test_the_later_sink_s_hops_leave_an_imported_definition_in_force(api, ingest):
    nodes = {name: {} for name in PROPAGATED} | {"pass": {"inputs": [listed("unreported")]}}
    ingest(definition(0, nodes, list(nodes)), later_run(10, PROPAGATED), later_run(20, PROPAGATED))
    assert api.edges() == all_of("hops", "a>x", "a>y", "b>y", "unreported>y")
    assert PipelineVersion.objects.count() == 1

    ingest(later_run(30, PROPAGATED | {"look up b": ([], [B], [])}))
    # No run can speak for a lookup that is never reported.
    assert api.edges() == all_of("hops", "a>x", "b>y", "unreported>y")


def test_the_later_sink_s_copies_and_actions(api, ingest):
    copies = [
        file(f"/done/{name}", hopCopiedFrom={"namespace": JOBS, "name": name}) for name in ("1.csv", "2.csv")
    ]
    facets = {
        "jobType": job_type("ACTION"),
        "hop": {"subjectType": "ACTION", "workflowName": "w", "actionName": "a/b"},
    }
    ended = facets | {"hop": facets["hop"] | {"upstreamActions": ["Start"]}}
    ingest(
        event("START", "w", 1, 0, jobType=job_type("WORKFLOW")),
        event("START", "w/a/b", 1, 1, parent=("w", 1), **facets),
        event(
            "FAIL",
            "w/a/b",
            2,
            2,
            parent=("w", 1),
            inputs=files("/in/1.csv", "/in/2.csv"),
            outputs=copies,
            **ended,
        ),
    )
    assert api.edges() == all_of("sole", "/in/1.csv>/done/1.csv", "/in/2.csv>/done/2.csv")
    run = api.json(f"/api/runs/{run_id(1)}")
    assert (run["job"]["name"], run["state"]) == ("w", "running")
    graph = api.json("/api/pipelines/graph", namespace=JOBS, name="w")
    assert {node["name"]: node["state"] for node in graph["nodes"]} == {"Start": None, "a/b": "failed"}
