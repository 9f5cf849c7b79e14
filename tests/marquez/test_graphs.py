"""Marquez's lineage and column lineage routes."""

from apps.marquez import graph
from tests.marquez.support import V1, below, drawn
from tests.support.events import (
    DB,
    JOBS,
    dataset,
    graph_event,
    run_event,
    with_columns,
)


def test_false_pairs_pull_no_nodes_into_the_graph(api, ingest, monkeypatch):
    ingest(
        run_event("make", 0, [], ["a"]),
        graph_event(
            "both", 1, [("ra", "wx"), ("rb", "wy")], {"ra": ["a"], "rb": ["b"]}, {"wx": ["x"], "wy": ["y"]}
        ),
        run_event("next", 2, ["x"], ["z"]),
        run_event("show", 3, ["z"]),
        run_event("other", 4, ["y"], ["w"]),
    )
    line = {"make>a", "a>both", "both>x", "x>next", "next>z", "z>show"}
    assert drawn(api, f"dataset:{DB}:x") == drawn(api, f"job:{JOBS}:next") == line
    assert drawn(api, f"dataset:{DB}:x", depth=0) == {"a>both", "both>x"}
    assert drawn(api, f"dataset:{DB}:x", depth=1) == line - {"z>show"}
    assert drawn(api, f"dataset:{DB}:b", depth=0) == {"b>both", "both>y"}
    assert drawn(api, f"job:{JOBS}:both", depth=0) == {"a>both", "b>both", "both>x", "both>y"}
    edges = api.json(f"{V1}/lineage", nodeId=f"job:{JOBS}:both", depth=0)["datasetEdges"]
    assert [(each["origin"][-1], each["destination"][-1], each["evidence"]) for each in edges] == [
        ("a", "x", "hops"),
        ("b", "y", "hops"),
    ]
    monkeypatch.setattr(graph, "MAX_DATASETS", 2)
    assert api.json(f"{V1}/lineage", nodeId=f"dataset:{DB}:x")["omitted"] == 1


def test_a_job_has_only_its_current_datasets(api, ingest):
    ingest(
        run_event("job", 0, ["old"], ["x"]),
        run_event("job", 1, ["new"], ["x"]),
        run_event("job", 2, type="START"),
    )
    assert api.json(below(JOBS, "jobs", "job"))["inputs"] == [dataset("new")]
    assert drawn(api, f"dataset:{DB}:old") == set()


def test_column_lineage(api, ingest):
    ingest(
        run_event("one", 0, ["a"], [with_columns("b", total=["a.amount"], id=["a.id"])]),
        run_event("two", 1, ["b"], [with_columns("c", sum=["b.total"])]),
        run_event("two", 9, ["b"], [with_columns("c", sum=["b.id"])]),
    )

    def links(node, **parameters):
        nodes = api.json(f"{V1}/column-lineage", nodeId=node, **parameters)["graph"]
        return {
            f"{each['field']}>{node['data']['field']}"
            for node in nodes
            for each in node["data"]["inputFields"]
        }

    assert links(f"datasetField:{DB}:c:sum") == links(f"job:{JOBS}:two") == {"id>id", "id>sum"}
    assert links(f"datasetField:{DB}:c:SUM", depth=1) == {"id>sum"}
    assert links(f"dataset:{DB}:b") == {"id>id", "amount>total"}
    assert links(f"datasetField:{DB}:a:id") == set()
    assert links(f"datasetField:{DB}:a:id", withDownstream="True") == {"id>id", "id>sum"}
    earlier = api.json(below(DB, "datasets", "c", "versions"))["versions"][1]["version"]
    assert links(f"dataset:{DB}:c#{earlier}") == {"amount>total", "total>sum"}
    assert api.get(f"{V1}/column-lineage", {"nodeId": f"datasetField:{DB}:c:absent"}).status_code == 404

    source, target = api.json(f"{V1}/column-lineage", nodeId=f"dataset:{DB}:c", depth=1)["graph"]
    assert source["outEdges"] == [{"origin": f"datasetField:{DB}:b:id", "destination": target["id"]}]
    assert target["inEdges"] == [{"origin": f"datasetField:{DB}:c:sum", "destination": source["id"]}]
    (listed,) = api.json(below(DB, "datasets", "c"))["columnLineage"]
    assert (listed["name"], listed["inputFields"][0]["field"]) == ("sum", "id")
