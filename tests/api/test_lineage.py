import pytest

from tests.api.support import by_name, column, dataset_id, drawn, job_id, loads, names
from tests.support.events import DB, at, dataset, graph_event, job_ref, run_event, run_id, with_columns


@pytest.fixture
def around(api):
    return lambda name, **parameters: api.json("/api/lineage", namespace=DB, name=name, **parameters)


WALKS = {
    "both ways to the end": ({}, {"a": -2, "b": -1, "c": 0, "d": 1, "e": 2}),
    "upstream": ({"direction": "upstream"}, {"a": -2, "b": -1, "c": 0}),
    "downstream": ({"direction": "downstream"}, {"c": 0, "d": 1, "e": 2}),
    "one edge": ({"depth": 1}, {"b": -1, "c": 0, "d": 1}),
    "no edge": ({"depth": 0}, {"c": 0}),
    "a depth for each side": ({"up": 0, "down": 1}, {"c": 0, "d": 1}),
    "one side overrides depth": ({"depth": 1, "up": 2}, {"a": -2, "b": -1, "c": 0, "d": 1}),
}


@pytest.mark.parametrize(("parameters", "distances"), WALKS.values(), ids=WALKS)
def test_a_walk_meets_ancestors_and_descendants_but_no_siblings(ingest, around, parameters, distances):
    ingest(loads("a>b", "b>c", "c>d", "d>e", "b>sibling", "partner>d"))
    reply = around("c", **parameters)
    assert column(reply["nodes"], "distance") == distances
    assert len(reply["edges"]) == len(distances) - 1
    assert reply["truncated"] is False


def test_cards_count_the_edges_left_out_and_expanding_shows_them(ingest, around):
    ingest(loads("a>b", "b>c", "b>s1", "b>s2", "s1>far"))
    card = by_name(around("c", depth=1)["nodes"])["b"]
    assert (card["hidden_upstream"], card["hidden_downstream"]) == (1, 2)
    assert (card["kind"], card["platform"], card["state"]) == ("dataset", "postgres", "succeeded")

    reply = around("c", depth=1, expand_up=dataset_id("b"), expand_down=[dataset_id("s1"), dataset_id("b")])
    assert column(reply["nodes"], "distance") == {
        "a": -2,
        "b": -1,
        "c": 0,
        "s1": None,
        "s2": None,
        "far": None,
    }
    assert by_name(reply["nodes"])["b"]["hidden_downstream"] == 0


def test_cycles_and_self_edges_end(ingest, around):
    ingest(loads("a>b", "b>c", "c>a", "a>a"))
    reply = around("a")
    assert set(drawn(reply)) == {"a>b", "b>c", "c>a", "a>a"}
    assert column(reply["nodes"], "distance") == {"a": 0, "b": 1, "c": -1}
    assert column(reply["nodes"], "reads_itself") == {"a": True, "b": False, "c": False}
    assert column(around("a", direction="downstream")["nodes"], "distance") == {"a": 0, "b": 1, "c": 2}


def test_a_walk_does_not_cross_between_a_pipelines_branches(ingest, around):
    hops = [("read a", "write x"), ("read b", "sort"), ("sort", "write y")]
    ingest(graph_event("p", 0, hops, {"read a": "a", "read b": "b"}, {"write x": "x", "write y": "y"}))
    reply = around("y")
    assert drawn(reply) == {"b>y": "hops"}
    assert reply["edges"][0]["hops"] == 2


def test_an_edge_carries_its_best_evidence_and_every_job(ingest, around):
    ingest(
        run_event("guess", 0, "ab", "xy", type="FAIL"),
        run_event("map", 1, "a", [with_columns("x", total=["a.net", "a.tax"])]),
    )
    (edge,) = [each for each in around("x")["edges"] if each["source"] == dataset_id("a")]
    assert (edge["evidence"], edge["columns"], edge["closed"]) == ("columns", 2, False)
    jobs = [(job["name"], job["evidence"], job["state"]) for job in edge["jobs"]]
    assert jobs == [("map", "columns", "succeeded"), ("guess", "assumed", "failed")]
    assert names(around("x", exact=True)["edges"][0]["jobs"]) == ["map"]


def test_what_lies_beyond_a_guess_is_only_possible_and_exact_counts_what_it_hid(ingest, around):
    ingest(run_event("guess", 0, "ab", "xy"), loads("x>z", "a>m", "m>y"))
    possible = column(around("a")["nodes"], "possible")
    assert possible == {"a": False, "m": False, "y": False, "x": True, "z": True}
    exact = around("a", exact=True)
    assert (set(drawn(exact)), exact["hidden_assumed"]) == ({"a>m", "m>y"}, 2)


@pytest.mark.pitfall("budget")
def test_the_budget_keeps_the_nearest_on_both_sides_and_counts_the_rest(ingest, around):
    ingest(loads("far>up", "up>hub"), run_event("fan", 0, ["hub"], [f"d{n}" for n in range(30)]))
    reply = around("hub", limit=5)
    nodes = by_name(reply["nodes"])
    assert (len(nodes), reply["truncated"], reply["omitted"]) == (5, True, 28)
    assert (nodes["hub"]["hidden_downstream"], nodes["up"]["hidden_upstream"]) == (27, 1)
    assert around("hub", limit=33)["truncated"] is False


def test_at_and_since_show_closed_edges(ingest, around):
    ingest(run_event("load", 0, "a", "x"), run_event("load", 60, "b", "x"))
    assert drawn(around("x"), field="closed") == {"b>x": False}
    assert drawn(around("x", at=at(30)), field="closed") == {"a>x": True}
    assert drawn(around("x", at=at(60)), field="closed") == {"b>x": False}
    assert drawn(around("x", since=at(30)), field="closed") == {"a>x": True, "b>x": False}
    assert drawn(around("x", since=at(10), at=at(20)), field="closed") == {"a>x": True}


@pytest.mark.parametrize(
    "name", ["a b+c%2F?d=1&e#f", " padded ", "📦:x::y@z", "n" * 5000], ids=lambda n: n[:8]
)
def test_any_name_is_found(api, ingest, name):
    ingest(run_event("load", 0, [dataset(name, "odd ns/+?")], "x"))
    reply = api.json("/api/lineage", namespace="odd ns/+?", name=name)
    assert len(reply["edges"]) == 1
    assert api.json("/api/lineage", id=reply["focus"]["id"]) == reply


def test_a_dataset_is_found_by_any_spelling(api, ingest):
    ingest(run_event("load", 0, [dataset("Shop.Orders", "postgresql://DB")], "x"))
    for namespace, name in [
        ("postgresql://DB", "Shop.Orders"),
        (DB, "shop.orders"),
        ("postgres://db", "SHOP.orders"),
    ]:
        assert drawn(api.json("/api/lineage", namespace=namespace, name=name)) == {"shop.orders>x": "sole"}


def test_a_job_shows_its_datasets_with_only_the_true_edges_between_them(api, ingest):
    outputs = [with_columns("x", v=["a.v"]), with_columns("y", v=["b.v"])]
    ingest(run_event("split", 0, "ab", outputs), loads("raw>a", "x>report", "a>sibling"))
    reply = api.json("/api/lineage", job=job_id("split"))
    assert set(drawn(reply)) == {"raw>a", "a>x", "b>y", "x>report"}
    links = {"a>split": "read", "b>split": "read", "split>x": "write", "split>y": "write"}
    assert drawn(reply, "links", "kind") == links
    distances = {"split": 0, "a": -1, "b": -1, "raw": -2, "x": 1, "y": 1, "report": 2}
    assert column(reply["nodes"], "distance") == distances

    near = api.json("/api/lineage", job=job_id("split"), up=0, down=1)
    assert names(near["nodes"]) == ["split", "x", "y"]
    assert near["nodes"][0]["hidden_upstream"] == 2


def test_a_job_no_longer_shows_an_input_whose_edges_closed(api, ingest):
    ingest(run_event("load", 0, "a", "x"), run_event("load", 60, "b", "x"))
    assert names(api.json("/api/lineage", job=job_id("load"))["nodes"]) == ["load", "b", "x"]
    assert names(api.json("/api/lineage", job=job_id("load"), at=at(5))["nodes"]) == ["load", "a", "x"]


def test_a_job_that_only_reads_is_shown_with_its_reads(api, ingest):
    ingest(run_event("audit", 0, "a"))
    assert drawn(api.json("/api/lineage", job=job_id("audit")), "links", "kind") == {"a>audit": "read"}


def test_a_transform_shows_what_it_carries_and_where_that_goes(api, ingest):
    hops = [("read a", "sort"), ("sort", "look up"), ("look up", "write x"), ("read c", "write y")]
    reads = {"read a": "a", "look up": "b", "read c": "c"}
    ingest(graph_event("p", 0, hops, reads, {"write x": "x", "write y": "y"}))
    reply = api.json("/api/lineage", pipeline=job_id("p"), node="look up")
    paths = {each["dataset"]["name"]: each["path"] for each in reply["carried"] + reply["feeds"]}
    assert paths == {"a": ["read a", "sort", "look up"], "b": ["look up"], "x": ["look up", "write x"]}
    assert drawn(reply, "links", "kind") == {
        "a>look up": "carried",
        "b>look up": "read",
        "look up>x": "carried",
    }
    assert set(drawn(reply)) == {"a>x", "b>x"}
    assert api.get("/api/lineage", {"pipeline": job_id("p"), "node": "absent"}).status_code == 404


def test_nothing_is_carried_along_control_transitions(api, ingest):
    ingest(graph_event("w", 0, [("one", "two")], {"one": "a"}, {"two": "x"}, kind="WORKFLOW_GRAPH"))
    reply = api.json("/api/lineage", pipeline=job_id("w"), node="two")
    assert (reply["carried"], names(reply["nodes"])) == ([], ["two", "x"])


def test_declared_links_between_jobs_are_shown_and_explained(api, ingest):
    entry = job_ref("serve") | {"type": "JOB", "inputs": [job_ref("train") | {"type": "JOB"}]}
    ingest(run_event("serve", 0, job_facets={"lineage": {"entries": [entry]}}))
    reply = api.json("/api/lineage", job=job_id("serve"))
    assert drawn(reply, "links", "kind") == {"train>serve": "declared"}
    (link,) = api.json(f"/api/jobs/{job_id('train')}/links")["results"]
    assert (link["direction"], link["other"]["name"]) == ("downstream", "serve")
    assert link["edge"] == reply["links"][0]["edge"]
    assert api.json(f"/api/edges/{link['edge']}")["source"]["kind"] == "job"
    assert api.edges() == {}


def test_a_run_shows_what_it_and_its_children_touched(api, ingest):
    ingest(run_event("step", 0, "a", "x", parent=("app", 1)), run_event("step", 9, "b", "y"))
    reply = api.json("/api/lineage", run=run_id(1))
    assert names(reply["nodes"]) == ["app", "a", "x"]
    assert reply["nodes"][0]["id"] == reply["focus"]["id"] == job_id("app")
