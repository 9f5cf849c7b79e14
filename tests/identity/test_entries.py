"""Alias rules, merges and splits, through the admin's forms."""

import pytest

from apps.catalog.models import Dataset
from apps.core.identity.rules import Rule
from apps.events import services
from apps.events.replaying import replay
from apps.identity.models import AliasRule, Merge, Split
from tests.identity.support import HIVE, LAKE, found, id_of, listed, path, reasons, state, table
from tests.support.events import DB, at, dataset, run_event

OTHER = "postgres://db.internal:5432"
RULE = {"source_namespace": "postgresql://DB.internal", "target_namespace": DB}


@pytest.fixture
def submit(admin_client, api, django_capture_on_commit_callbacks):
    def post(page, data):
        with django_capture_on_commit_callbacks() as wake_ups:
            response = admin_client.post(f"/admin/identity/{page}", data, follow=True)
        assert wake_ups, response.text
        services.drain()
        return response.text

    return post


@pytest.fixture
def undo(submit):
    return lambda entry: submit(f"{entry._meta.model_name}/{entry.pk}/delete/", {"post": "yes"})


@pytest.fixture
def two_hosts(ingest):
    ingest(run_event("load", 1, ["s.a"], ["s.t"]))
    ingest(run_event("report", 2, [dataset("s.t", OTHER)], [dataset("s.x", OTHER)]))


def downstream(api, name, **parameters):
    nodes = api.json("/api/lineage", namespace=DB, name=name, direction="downstream", **parameters)["nodes"]
    return {node["name"]: node["namespace"] for node in nodes}


@pytest.mark.pitfall("alias-rule")
def test_a_rule_joins_two_spellings_of_a_host_in_history_and_from_then_on(api, ingest, two_hosts, submit):
    assert downstream(api, "s.a") == {"s.a": DB, "s.t": DB}
    submit("aliasrule/add/", RULE)
    assert downstream(api, "s.a") == downstream(api, "s.a", at=at(2)) == {"s.a": DB, "s.t": DB, "s.x": DB}
    assert reasons(api, "s.t") == {f"{OTHER} s.t": "rule"}

    ingest(run_event("export", 3, ["s.x"], [dataset("s.y", OTHER)]))
    assert downstream(api, "s.x") == {"s.x": DB, "s.y": DB}
    assert listed(api) == listed(api, namespace=DB) == ["s.a", "s.t", "s.x", "s.y"]


def test_deleting_a_rule_leaves_no_trace(two_hosts, submit, undo):
    before = state()
    submit("aliasrule/add/", RULE)
    submit(
        "aliasrule/add/", {"source_namespace": DB, "target_namespace": "warehouse", "target_prefix": "db."}
    )
    assert set(Dataset.objects.filter(merged_into=None).values_list("namespace", "name")) == {
        ("warehouse", f"db.s.{name}") for name in "atx"
    }
    for rule in AliasRule.objects.all():
        undo(rule)
    assert state() == before


def test_a_changed_rule_and_a_loop_give_what_a_replay_gives(api, two_hosts, submit):
    submit("aliasrule/add/", RULE | {"target_namespace": "warehouse"})
    submit(f"aliasrule/{AliasRule.objects.get().pk}/change/", RULE)
    submit("aliasrule/add/", {"source_namespace": DB, "target_namespace": OTHER})
    assert listed(api) == ["s.a", "s.t", "s.x"]
    before = state()
    replay()
    services.drain()
    assert state() == before


def test_a_rule_works_without_the_password_that_was_pasted_with_it(api, two_hosts, submit):
    page = submit("aliasrule/add/", RULE | {"source_namespace": "postgres://etl:hunter2@db.internal"})
    assert "hunter2" not in page + str(AliasRule.objects.values().get())
    assert listed(api) == ["s.a", "s.t", "s.x"]


def test_two_datasets_suggest_the_rule_that_joins_all_like_them(admin_client, ingest):
    ingest(run_event("job", 1, ["lake.s.t", table("s.t")]))
    ends = {"source": id_of("lake.s.t"), "target": id_of("s.t", HIVE)}
    initial = admin_client.get("/admin/identity/aliasrule/add/", ends).context["adminform"].form.initial
    assert [initial[field] for field in Rule.__struct_fields__[:4]] == [DB, "lake.", HIVE, ""]


def test_a_preview_counts_and_saves_nothing(admin_client, two_hosts):
    page = admin_client.post("/admin/identity/aliasrule/add/", RULE | {"_preview": "1"})
    preview = page.context["preview"]
    assert (preview.matched, preview.known, [each.becomes.namespace for each in preview.examples]) == (
        2,
        1,
        [DB, DB],
    )
    assert "2 names match." in page.text and "errornote" not in page.text
    assert not AliasRule.objects.exists()


@pytest.mark.parametrize(
    ("page", "data", "error"),
    [
        ("aliasrule", {"source_namespace": "postgresql://DB", "target_namespace": DB}, "two spellings"),
        ("aliasrule", {"source_namespace": OTHER, "target_namespace": "elsewhere"}, "Another rule"),
        ("aliasrule", {"source_namespace": " ", "target_namespace": DB}, "is required"),
        (
            "merge",
            {"source_namespace": DB, "source_name": "T", "target_namespace": DB, "target_name": "t"},
            "two spell",
        ),
        ("split", {"namespace": DB, "name": "a\0"}, "Null characters"),
    ],
)
def test_an_entry_that_can_mean_nothing_is_refused(admin_client, page, data, error):
    AliasRule.objects.create(**RULE)
    assert error in admin_client.post(f"/admin/identity/{page}/add/", data).text
    assert (AliasRule.objects.count(), Merge.objects.count(), Split.objects.count()) == (1, 0, 0)


def merge_form(admin_client, *datasets):
    """What the action on the dataset list fills in."""
    action = {"action": "merge", "_selected_action": datasets}
    form = admin_client.post("/admin/catalog/dataset/", action, follow=True).context["adminform"].form
    return {field: value for field, value in form.initial.items() if value}


def test_two_selected_datasets_merge_outlive_a_replay_and_part_again(admin_client, api, ingest, submit, undo):
    ingest(run_event("load", 1, ["a"], [path("w/t")]), run_event("report", 2, [table("db.t")], ["x"]))
    before = state()
    submit("merge/add/", merge_form(admin_client, id_of("db.t", HIVE), id_of("w/t", LAKE)))
    replay()
    services.drain()
    assert api.edges() == {"a>db.t": "sole", "db.t>x": "sole"}
    assert reasons(api, "db.t", HIVE) == {f"{LAKE} w/t": "administrator"}
    assert (
        "db.t</a> (administrator)"
        in admin_client.get(f"/admin/catalog/dataset/{id_of('w/t', LAKE)}/change/").text
    )
    undo(Merge.objects.get())
    assert state() == before


def test_the_action_needs_two_datasets(admin_client, two_hosts):
    action = {"action": "merge", "_selected_action": [id_of("s.t")]}
    assert "exactly two" in admin_client.post("/admin/catalog/dataset/", action, follow=True).text


def test_a_merge_chooses_the_name_and_waits_for_one_that_is_unknown(api, ingest, submit):
    ingest(run_event("load", 1, ["a"], [path("w/t", of="db.t")]))
    form = {
        "source_namespace": HIVE,
        "source_name": "db.t",
        "target_namespace": LAKE,
        "target_name": "<b>w/u",
    }
    assert "Nothing has named “&lt;b&gt;w/u”" in submit("merge/add/", form)
    assert api.edges() == {"a>db.t": "sole"}
    ingest(run_event("report", 2, [path("<b>w/u")], ["x"]))
    assert api.edges() == {"a><b>w/u": "sole", "<b>w/u>x": "sole"}


def test_a_merge_takes_one_job_s_local_name_and_not_another_s(admin_client, api, ingest, submit):
    ingest(run_event(job, 1, ["LogicalRDD"], [job]) for job in ("x", "y"))
    ingest(run_event("load", 0, ["a"], ["t"]))
    typed = {"source_namespace": DB, "source_name": "LogicalRDD", "target_namespace": DB, "target_name": "t"}
    assert "Several jobs" in admin_client.post("/admin/identity/merge/add/", typed).text
    submit("merge/add/", merge_form(admin_client, id_of("t"), Dataset.objects.get(local_to__name="x").id))
    assert set(api.edges()) == {"a>t", "t>x", "LogicalRDD>y"}


def script(job, sql, **connection):
    facets = {"sql": {"query": sql}} | ({"headwater_connection": connection} if connection else {})
    return run_event(job, 1, job_facets=facets)


def test_names_that_only_sql_has_follow_rules_and_merges(admin_client, api, ingest, submit, undo):
    ingest(run_event("load", 0, ["a"], ["shop.s.t"]), script("loose", "INSERT INTO mine SELECT * FROM tt"))
    ingest(script("report", "INSERT INTO s.x SELECT * FROM s.t", namespace=OTHER, database="shop"))
    before = state()
    submit("aliasrule/add/", RULE)
    submit("merge/add/", merge_form(admin_client, id_of("shop.s.t"), Dataset.objects.get(name="tt").id))
    assert set(api.edges()) == {"a>shop.s.t", "shop.s.t>shop.s.x", "shop.s.t>mine"}
    assert (listed(api), listed(api, namespace=OTHER)) == (["a", "mine", "shop.s.t", "shop.s.x"], [])
    joined = state()
    replay()
    services.drain()
    assert state() == joined
    undo(Merge.objects.get())
    undo(AliasRule.objects.get())
    assert state() == before


def test_a_merge_of_a_quoted_table_leaves_the_unquoted_one(admin_client, api, ingest, submit):
    ingest(run_event("one", 1, ['s."T"'], ["x"]), run_event("two", 1, ["s.t"], ["y"]))
    ingest(run_event("load", 0, ["a"], ["s.u"]))
    submit(
        "merge/add/",
        {"source_namespace": DB, "source_name": "s.T", "target_namespace": DB, "target_name": "s.u"},
    )
    assert set(api.edges()) == {"a>s.u", "s.u>x", "s.t>y"}


def test_a_split_keeps_a_name_from_its_symlink_until_it_is_deleted(admin_client, api, ingest, submit, undo):
    ingest(
        run_event("load", 1, ["a"], [path("w/t", of="db.t")]), run_event("report", 2, [table("db.t")], ["x"])
    )
    before = state()
    form = admin_client.get("/admin/identity/split/add/", {"dataset": id_of("w/t", LAKE)})
    submit("split/add/", form.context["adminform"].form.initial)
    assert api.edges() == {"a>w/t": "sole", "db.t>x": "sole"}
    assert found(api, "w/t", LAKE) == "w/t"
    undo(Split.objects.get())
    assert state() == before


def test_a_split_is_an_exception_to_a_rule(api, two_hosts, submit):
    submit("aliasrule/add/", RULE)
    for name in ("s.t", "s.x"):
        submit("split/add/", {"namespace": OTHER, "name": name})
    assert (listed(api, namespace=DB), listed(api, namespace=OTHER)) == (["s.a", "s.t"], ["s.t", "s.x"])
    assert api.json(f"/api/datasets/{id_of('s.t')}/duplicates")["results"] == []


def test_a_likely_duplicate_is_suggested_until_it_is_joined(api, ingest, two_hosts, submit):
    ingest(run_event("copy", 3, ["s.t"], [dataset("s.t", "postgres://replica")]))
    address = f"/api/datasets/{id_of('s.t')}/duplicates"
    (suggested,) = api.json(address)["results"]
    assert (suggested["dataset"]["namespace"], suggested["signs"]) == (OTHER, ["same_name", "similar_host"])
    submit("aliasrule/add/", RULE)
    assert api.json(address) == {"results": [], "count": 0, "count_capped": False}


def test_a_table_and_its_folder_find_each_other_by_their_columns(api, ingest):
    schema = {"fields": [{"name": name} for name in "abc"]}
    ingest(run_event("j", 1, [], [table("db.orders", schema=schema), path("raw/Orders", schema=schema)]))
    for id, is_preferred in ((id_of("db.orders", HIVE), False), (id_of("raw/Orders", LAKE), True)):
        (suggested,) = api.json(f"/api/datasets/{id}/duplicates")["results"]
        assert (suggested["signs"], suggested["is_preferred"]) == (["folder", "same_columns"], is_preferred)
