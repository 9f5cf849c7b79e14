"""Merges in the graph and its history, in any order of arrival."""

import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from apps.events import services
from apps.events.replaying import replay
from apps.identity import services as identity
from apps.identity.entries import entries_delete, entry_save
from apps.identity.models import AliasRule, Merge, Split
from apps.lineage.models import ManualEdge, Mark
from apps.lineage.services import manual_edge_changed, marks_retry
from tests.identity.support import (
    DROP,
    HIVE,
    LAKE,
    found,
    id_of,
    listed,
    path,
    reasons,
    renamed,
    state,
    table,
)
from tests.support.events import DB, at, dataset, run_event, run_id
from tests.support.ingest import Api
from tests.support.snapshot import forget_everything


@pytest.mark.pitfall("symlink")
def test_a_symlink_joins_edges_built_on_a_path_and_on_a_table(api, ingest):
    ingest(run_event("load", 1, ["a"], [path("w/t")]), run_event("report", 2, [table("db.t")], ["x"]))
    ingest(run_event("load", 3, ["b"], [path("w/t")]))
    former_edge = (id_of("b") + id_of("w/t", LAKE)).replace("-", "")
    ingest(run_event("check", 4, [path("w/t", of="db.t")]))
    ingest(run_event("check", 5, [path("w/t")]))
    assert api.edges() == {"b>db.t": "sole", "db.t>x": "sole"}
    assert api.edges(at=at(2)) == {"a>db.t": "sole", "db.t>x": "sole"}
    assert api.json(f"/api/edges/{former_edge}")["target"]["name"] == "db.t"


def test_a_job_that_changes_from_path_to_table_keeps_its_edge(api, ingest):
    ingest(
        run_event("report", 1, [path("w/t")], ["x"]), run_event("report", 2, [table("db.t", at="w/t")], ["x"])
    )
    (edge,) = api.edge_rows(since=at(0))
    assert [item["first_seen"] for item in api.json(f"/api/edges/{edge['id']}")["items"]] == [at(1)]


@pytest.mark.pitfall("partitions")
def test_a_thousand_partition_folders_are_their_table(api, ingest):
    days = [f"day={day:04}" for day in range(1000)]
    ingest(run_event("load", 1, ["a"], [path("w/t", of="db.t")]))
    ingest(run_event("report", 2, [path(f"w/t/{day}") for day in days], ["x"]))
    assert (listed(api), api.edges()) == (["a", "db.t", "x"], {"a>db.t": "sole", "db.t>x": "sole"})
    assert api.json(f"/api/runs/{run_id(('report', 2))}")["datasets"][0]["partitions"] == days


@pytest.mark.pitfall("quoted-names")
def test_a_quoted_table_stays_distinct_and_an_unquoted_one_folds(api, ingest):
    def reads(job, name, sql):
        return run_event(
            job, 1, [name], [job], job_facets={"sql": {"query": f"INSERT INTO {job} SELECT * FROM {sql}"}}
        )

    ingest(
        reads("x", "s.Orders", 's."Orders"'),
        reads("y", "s.Orders", "s.Orders"),
        reads("z", "s.orders", "s.orders"),
    )
    assert set(api.edges()) == {"s.Orders>x", "s.orders>y", "s.orders>z"}


def test_history_follows_a_rename_until_the_old_name_is_used_again(api, ingest):
    ingest(run_event("load", 1, ["a"], ["t"]), run_event("rename", 2, [], [renamed("t", "u")]))
    ingest(run_event("report", 3, ["u"], ["x"]), run_event("tidy", 4, [], [dataset("t", **DROP)]))
    assert api.edges() == {"a>u": "sole", "u>x": "sole"}
    assert (found(api, "t"), reasons(api, "u")) == ("u", {f"{DB} t": "rename"})
    assert api.json(f"/api/datasets/{id_of('u')}")["dropped_at"] is None

    ingest(run_event("another", 5, ["b"], ["t"]))
    assert (found(api, "t"), listed(api)) == ("t", ["a", "b", "t", "u", "x"])
    assert "b>u" not in api.edges()


def test_a_write_under_one_name_undoes_a_drop_under_another(api, ingest):
    ingest(
        run_event("load", 1, ["a"], [table("db.t", at="w/t")]),
        run_event("drop", 2, [], [path("w/t", **DROP)]),
    )
    assert api.edges() == {}
    ingest(run_event("create", 3, [], [table("db.t")]))
    assert api.edges() == {"a>db.t": "sole"}


def test_a_manual_edge_follows_a_merge(api, ingest):
    ends = {"source_namespace": DB, "source_name": "a", "target_namespace": LAKE, "target_name": "w/t"}
    manual_edge_changed(ManualEdge.objects.create(**ends).id)
    ingest(run_event("check", 1, [path("w/t")]))
    ingest(run_event("check", 2, [path("w/t", of="db.t")]))
    assert api.edges() == {"a>db.t": "declared"}


def test_a_group_that_cannot_be_settled_is_set_aside_and_harms_no_other(api, monkeypatch):
    settle = identity.groups_settle

    def faulty(marked):
        if {id_of("w/bad", LAKE), id_of("db.bad", HIVE)} & set(map(str, marked)):
            raise ValueError("no")
        settle(marked)

    with monkeypatch.context() as patch:
        patch.setattr(identity, "groups_settle", faulty)
        api.send(run_event("load", 1, [], [path("w/bad", of="db.bad"), path("w/good", of="db.good")]))
        services.drain()
    assert listed(api) == ["db.bad", "db.good", "w/bad"]
    assert list(Mark.objects.values_list("error", flat=True)) == ["ValueError: no"] * 2
    marks_retry(Mark.objects.all())
    services.drain()
    assert (listed(api), Mark.objects.count()) == (["db.bad", "db.good"], 0)


def history(chance):
    """Few names, so that they collide in every way."""

    def plain():
        name = chance.choice("abcde")
        return chance.choice(
            [table(f"db.{name}"), path(f"w/{name}"), dataset(f"db.{name}", "spark://thrift")]
        )

    def any_name():
        one, other = chance.choice("abcde"), chance.choice("abcde")
        return chance.choice([plain(), plain(), plain(), path(f"w/{one}", of=f"db.{other}")])

    def output():
        return chance.choice([any_name(), any_name(), renamed(plain(), plain()), plain() | {"facets": DROP}])

    return [run_event(f"job {chance.randrange(6)}", minute, [any_name()], [output()]) for minute in range(14)]


def entries():
    return [
        AliasRule(source_namespace="spark://thrift", target_namespace=HIVE),
        Merge(source_namespace=HIVE, source_name="db.a", target_namespace=LAKE, target_name="w/b"),
        Split(namespace=HIVE, name="db.c"),
    ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("ESTATE_SEEDS", 3))))
def test_the_order_of_events_and_entries_changes_nothing(ingest, seed):
    chance = random.Random(seed)
    events = history(chance)
    for entry in entries():
        entry_save(entry)
    ingest(events)
    expected = state()

    forget_everything()
    for model in (AliasRule, Merge, Split):
        model.objects.all().delete()
    steps = [*events, *events[:2], *entries()]
    chance.shuffle(steps)
    for step in steps:
        ingest(step) if isinstance(step, dict) else entry_save(step)
    services.drain()
    assert state() == expected

    replay()
    services.drain()
    assert state() == expected


@pytest.mark.django_db(transaction=True)
def test_workers_side_by_side_settle_what_one_does(ingest):
    chance = random.Random(0)
    events = history(chance) + history(chance)
    rule, *others = entries()
    for entry in (rule, *others):
        entry_save(entry)
    ingest(events)
    expected = state()
    forget_everything()
    entries_delete([rule])

    def work(steps):
        try:
            for step in steps:
                Api().send(step) if isinstance(step, dict) else entry_save(step)
                services.drain()
        finally:
            connection.close()

    steps = [*events, rule]
    chance.shuffle(steps)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [steps[start::4] for start in range(4)]))
    services.drain()
    assert state() == expected
