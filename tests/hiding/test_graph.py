"""What hiding does to edges, and that restoring undoes it."""

import random

import pytest

from apps.catalog.models import Dataset, Hiding, Job
from apps.events import services
from apps.hiding import services as hiding
from apps.identity.entries import entries_delete, entry_save
from apps.identity.models import Merge
from apps.lineage.models import HiddenEvidence
from tests.dependencies.support import dag, task, workflow
from tests.hiding.support import hide, listed, restore
from tests.support import estates
from tests.support.events import DB, JOBS, at, dataset, graph_event, job_ref, run_event, with_columns
from tests.support.snapshot import forget_everything, snapshot

CHAIN = [
    run_event(job, minute, [source], [with_columns(target, id=[f"{source}.id"])])
    for minute, (job, source, target) in enumerate(["1ab", "2bc", "3cd"], start=1)
]


def walk(api, name, **parameters):
    reply = api.json("/api/lineage", namespace=DB, name=name, **parameters)
    return "".join(sorted(node["name"] for node in reply["nodes"])), reply["hidden_edges"]


@pytest.mark.pitfall("hidden-job")
def test_traversal_stops_at_the_hidden_middle_job_of_a_chain_and_says_so(api, ingest):
    ingest(CHAIN)
    hide(api, "job", "2")
    assert set(api.edges()) == {"a>b", "c>d"}
    assert (walk(api, "a"), walk(api, "d")) == (("ab", 1), ("cd", 1))
    assert walk(api, "a", depth=1) == ("ab", 0)
    assert walk(api, "b", direction="upstream") == ("ab", 0)
    asked = {"namespace": DB, "name": "a"}
    for path, more in (("impact", {}), ("columns/impact", {"column": "id"})):
        reply = api.json(f"/api/{path}", **asked, **more)
        assert ([row["dataset"]["name"] for row in reply["results"]], reply["hidden_edges"]) == (["b"], 1)
        assert b"1 hidden edge was not followed." in api.get(f"/api/{path}.csv", asked | more).content
    columns = api.json("/api/columns/lineage", **asked, column="id")
    assert (len(columns["edges"]), columns["hidden_edges"]) == (1, 1)
    assert "1 hidden edge was not followed." in api.json("/api/reruns", **asked)["summary"]
    diff = api.json("/api/diff", **{"from": at(0), "to": at(9)})
    assert (len(diff["added"]), diff["counts"]["hidden"]) == (2, 1)

    assert api.json("/api/edges")["hidden"] == {"count": 1, "capped": False, "shown": False}
    [edge] = api.edge_rows(hidden=True)
    assert (edge["source"]["name"], api.json(f"/api/edges/{edge['id']}")["hidden"]) == ("b", True)


def test_an_edge_that_a_visible_job_also_makes_stays(api, ingest):
    ingest(CHAIN, run_event("twin", 5, ["b"], ["c"]))
    hide(api, "job", "2")
    assert (api.edges()["b>c"], walk(api, "a")) == ("sole", ("abcd", 0))
    [edge] = (each for each in api.edge_rows() if each["source"]["name"] == "b")
    why = api.json(f"/api/edges/{edge['id']}")
    assert ([each["job"]["name"] for each in why["items"]], why["hidden_items"]) == (["twin"], 1)


def test_a_hidden_dataset_takes_its_edges_out_of_history_and_out_of_its_jobs_lineage(api, ingest):
    ingest(CHAIN, run_event("2", 10, ["a"], ["c"]))
    hide(api, "dataset", "b")
    assert set(api.edges(since=at(0))) == {"a>c", "c>d"}
    own = api.json("/api/lineage", namespace=DB, name="b")
    assert (own["focus"]["hidden"], own["edges"], own["hidden_edges"]) == (True, [], 1)
    job = api.json("/api/lineage", job=Job.objects.get(name="1").id)
    assert ({node["name"] for node in job["nodes"]}, job["hidden_edges"]) == ({"1", "a"}, 1)
    estate = api.json("/api/graph")
    assert ([node["name"] for node in estate["nodes"]], estate["hidden_datasets"]) == (["a", "c", "d"], 1)


def test_a_hidden_pipeline_takes_its_tasks_and_later_ones_but_not_what_others_share(api, ingest):
    ingest(
        dag("etl", load=[]),
        task("etl", "load", 1, ["a"], ["b"]),
        run_event("spark", 2, ["b"], ["c"], parent=("etl.load", ("etl.load", 1))),
        run_event("shared", 3, ["c"], ["d"], parent=("etl.load", ("etl.load", 1))),
    )
    hide(api, "job", "etl")
    assert (api.edges(), listed(api, "jobs")) == ({}, ([], 4))
    ingest(task("etl", "later", 4, ["x"], ["y"]), run_event("shared", 5, ["c"], ["d"], parent=("other", 1)))
    assert (set(api.edges()), listed(api, "jobs")) == ({"c>d"}, (["other", "shared"], 4))
    # A task cannot come back alone, and the reply says what still hides it.
    assert restore(api, "job", "etl.load")["hiding"]["name"] == "etl"


def test_a_hidden_node_takes_the_edges_that_its_pipeline_s_graph_gives_it(api, ingest):
    nodes = {name: {"job": job_ref(name)} for name in ("one", "two")}
    ingest(
        workflow(
            "flow", 0, [("one", "two")], {"one": ["a"], "two": ["b"]}, {"one": ["b"], "two": ["c"]}, nodes
        ),
        graph_event("pipe", 0, [("in", "out")], {"in": ["x"]}, {"out": ["y"]}),
    )
    hide(api, "job", "two")
    assert set(api.edges()) == {"a>b", "x>y"}
    hide(api, "job", "pipe")
    assert set(api.edges()) == {"a>b"}


@pytest.mark.parametrize("kind", ["dataset_namespace", "job_namespace"])
def test_a_hidden_namespace_takes_what_is_in_it_and_what_comes_later(api, ingest, kind):
    def in_dev(job, minute, target):
        event = run_event(job, minute, ["a"], [dataset(target, "postgres://dev:5432")])
        return event | {"job": {"namespace": "dev", "name": job}}

    ingest(CHAIN[0], in_dev("early", 2, "x"))
    namespace = "POSTGRESQL://dev" if kind == "dataset_namespace" else "dev"
    assert hide(api, kind, namespace=namespace)["known"]
    ingest(in_dev("late", 3, "y"))
    assert (set(api.edges()), walk(api, "a")) == ({"a>b"}, ("ab", 2))
    assert listed(api, "datasets" if kind == "dataset_namespace" else "jobs")[1] == 2
    assert listed(api, "namespaces")[1] == 1
    restore(api, kind, namespace=namespace)
    assert set(api.edges()) == {"a>b", "a>x", "a>y"}


@pytest.mark.parametrize("hidden_name", ["b", "alias"])
def test_hiding_follows_a_merge_and_its_undoing(api, ingest, hidden_name):
    ingest(CHAIN[0], run_event("report", 2, ["alias"], ["z"]))
    hide(api, "dataset", hidden_name)
    alone = snapshot()
    merge = Merge(source_namespace=DB, source_name="alias", target_namespace=DB, target_name="b")
    entry_save(merge)
    services.drain()
    assert (api.edges(), listed(api, "datasets")) == ({}, (["a", "z"], 1))
    assert api.json("/api/search", q="alias")["groups"] == []
    entries_delete([merge])
    services.drain()
    assert snapshot() == alone

    entry_save(merge)
    services.drain()
    assert not restore(api, "dataset", "alias" if hidden_name == "b" else "b")["hidden"]
    assert set(api.edges()) == {"a>b", "b>z"}


def test_a_name_may_be_hidden_before_any_event_has_it(api, ingest):
    assert not hide(api, "dataset", "B", "postgresql://DB")["known"]
    ingest(CHAIN)
    assert set(api.edges()) == {"c>d"}


@pytest.mark.parametrize("seed", range(3))
def test_when_things_are_hidden_changes_nothing_and_restoring_undoes_it_all(api, ingest, seed):
    chance = random.Random(seed)
    events = estates.random_events(chance)
    ingest(events)
    never_hidden = snapshot()
    things = [
        *chance.sample(list(Dataset.objects.order_by("id")), 2),
        *chance.sample(list(Job.objects.filter(namespace=JOBS).order_by("id")), 2),
    ]
    hiding.hide(list(map(hiding.hiding_for, things)), "", "someone")
    services.drain()
    hidden_last = snapshot()
    assert HiddenEvidence.objects.exists()

    forget_everything()
    chance.shuffle(events)
    for start in range(0, len(events), 25):
        ingest(events[start : start + 25])
    assert snapshot() == hidden_last
    assert api.post("/api/replay").status_code == 202
    services.drain()
    assert snapshot() == hidden_last

    hiding.restore(Hiding.objects.values_list("id", flat=True))
    services.drain()
    assert snapshot() == never_hidden
