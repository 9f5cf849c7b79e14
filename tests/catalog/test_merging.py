"""What the catalog makes of events that are late, repeated or partial."""

from itertools import permutations

import pytest

from apps.catalog import models
from apps.catalog.models import Column, Dataset, DatasetName, DatasetSchema, Document, Job, Run, RunDataset
from apps.catalog.services import KINDS, table_of
from tests.support.events import at, dag_start, dataset, dataset_event, job_ref, run_event, run_id
from tests.support.snapshot import forget_everything, snapshot


def run_summary(api, label):
    run = api.json(f"/api/runs/{run_id(label)}")
    return run["state"], run["started_at"], run["ended_at"]


@pytest.mark.parametrize("kind", KINDS)
def test_each_record_has_exactly_its_table_s_columns(kind):
    model = getattr(models, kind.__name__)
    assert model._meta.db_table == table_of(kind)
    stored = {field.column for field in model._meta.concrete_fields if not field.generated}
    set_by_no_event = {"merged_into_id", "merged_because", "replaced"}
    assert set(kind.__struct_fields__) == stored - set_by_no_event


LIVES = {
    "the earliest start counts": ([(1, "START"), (2, "START"), (3, "COMPLETE")], ("succeeded", at(1), at(3))),
    "a failure outranks a later success": (
        [(1, "START"), (2, "FAIL"), (3, "COMPLETE")],
        ("failed", at(1), at(3)),
    ),
    "so does an abort": ([(2, "ABORT"), (3, "COMPLETE")], ("aborted", None, at(3))),
    "nothing reopens a run": ([(2, "COMPLETE"), (3, "RUNNING"), (4, "OTHER")], ("succeeded", None, at(2))),
    "silence is not a failure": ([(1, "START")], ("running", at(1), None)),
    "metadata alone gives no state": ([(1, "OTHER")], (None, None, None)),
}


@pytest.mark.parametrize(("life", "expected"), LIVES.values(), ids=LIVES.keys())
@pytest.mark.pitfall("late-start")
def test_a_run_s_state_in_every_order(api, ingest, life, expected):
    for order in permutations(life):
        forget_everything()
        for minute, event_type in order:
            ingest(run_event("j", minute, type=event_type, run=1))
        assert run_summary(api, 1) == expected


def test_posting_twice_changes_nothing(ingest):
    events = [run_event("j", 0, "a", "x", type="START", run=1), run_event("j", 1, run=1)]
    ingest(events)
    once = snapshot()
    ingest(events)
    assert snapshot() == once


@pytest.mark.pitfall("parents")
def test_a_parent_named_on_start_only_is_kept_whenever_it_arrives(api, ingest):
    ingest(run_event("task", 1, type="START", run=1, parent=("dag", 2)), run_event("task", 2, run=1))
    assert api.json(f"/api/runs/{run_id(1)}")["parent"] == run_id(2)
    ingest(run_event("dag", 3, run=2))
    assert (Job.objects.count(), Run.objects.count()) == (2, 2)
    assert Job.objects.get(name="task").parent.name == "dag"
    assert run_summary(api, 2)[0] == "succeeded"


def test_a_run_s_own_events_name_its_job_better_than_its_children_do(api, ingest):
    ingest(run_event("app", 0, run=1), run_event("action", 5, parent=("misspelt", 1)))
    assert api.json(f"/api/runs/{run_id(1)}")["job"].items() >= job_ref("app").items()


def test_parents_that_form_a_loop(api, ingest):
    ingest(
        run_event("j", 0, "a", "x", run=1, parent=("k", 2)),
        run_event("k", 0, "b", "y", run=2, parent=("j", 1)),
        run_event("self", 0, run=3, parent=("self", 3)),
    )
    parents = [api.json(f"/api/runs/{run_id(label)}")["parent"] for label in (1, 2, 3)]
    assert parents == [run_id(2), run_id(1), None]
    assert set(api.edges()) == {"a>x", "b>y"}


def test_a_facet_is_replaced_whole_kept_if_not_resent_and_deleted_by_a_dated_tombstone(ingest):
    events = [
        dataset_event("a", 0, documentation={"description": "old", "contentType": "text"}, acme={}, tags={}),
        dataset_event("a", 1, documentation={"description": "new"}),
        dataset_event("a", 2, tags={"_deleted": True}),
    ]
    for event in reversed(events):
        ingest(event)
    facets = {
        key: body and Document.objects.get(id=body).body
        for key, (_, body) in Dataset.objects.get().facets.items()
    }
    assert facets == {"documentation": {"description": "new"}, "acme": {}, "tags": None}


def test_complete_outranks_a_start_of_the_same_instant(ingest):
    for rows, event_type in ((9, "COMPLETE"), (0, "START")):
        output = dataset("x") | {"outputFacets": {"outputStatistics": {"rowCount": rows}}}
        ingest(run_event("j", 0, outputs=[output], type=event_type))
    assert RunDataset.objects.get().rows == 9


@pytest.mark.pitfall("column-identity")
def test_what_repeats_is_stored_once(ingest):
    def day(minute, id_type=None):
        schema = {"fields": [{"name": "id", "type": id_type}, {"name": "geo", "fields": [{"name": "lat"}]}]}
        return dag_start("dag", minute, {"t": []}), run_event(
            "dag.t", minute, "a", [dataset("x", schema=schema)]
        )

    ingest(day(0))
    documents = Document.objects.count()
    ingest(event for minute in range(1, 1000) for event in day(minute))
    assert (Document.objects.count(), DatasetSchema.objects.count()) == (documents, 1)
    assert models.PipelineVersion.objects.count() == 1

    ingest(day(1000, "int"), day(1001, "text"))
    assert sorted(Column.objects.values_list("path", flat=True)) == ["geo", "geo.lat", "id"]


@pytest.mark.pitfall("partitions")
def test_partition_folders_are_one_dataset_and_are_kept_on_the_run(api, ingest):
    folders = [dataset(f"/lake/sales/day={day:04}", "s3a://bucket") for day in range(1000)]
    ingest(
        run_event("write", 0, "a", [dataset("lake/sales", "s3://bucket")]),
        run_event("read", 1, folders, "xy"),
    )
    assert api.edges() == dict.fromkeys(["a>lake/sales", "lake/sales>x", "lake/sales>y"], "sole")
    partitions = RunDataset.objects.get(dataset__name="lake/sales", role="read").partitions
    assert (len(partitions), partitions[0]) == (1000, "day=0000")
    assert list(DatasetName.objects.values_list("namespace", "name")) == [("s3a://bucket", "/lake/sales")]


def test_a_quoted_table_stays_distinct_from_one_typed_in_mixed_case(api, ingest):
    ingest(
        run_event(
            "quoted", 0, ["crm.Orders"], "x", job_facets={"sql": {"query": 'SELECT 1 FROM crm."Orders"'}}
        ),
        run_event("typed", 0, ["crm.Orders"], "y", job_facets={"sql": {"query": "SELECT 1 FROM crm.Orders"}}),
    )
    assert set(api.edges()) == {"crm.Orders>x", "crm.orders>y"}


def test_any_spelling_finds_the_dataset(api, ingest):
    ingest(run_event("j", 0, [dataset("CRM.Public.A", "postgresql://DB")], "x"))
    for namespace, name in (("postgresql://DB", "CRM.Public.A"), ("postgres://db/", "crm.PUBLIC.a")):
        nodes = api.json("/api/lineage", namespace=namespace, name=name)["nodes"]
        assert {node["name"] for node in nodes} == {"crm.public.a", "x"}


def test_a_plan_class_never_joins_two_jobs(api, ingest):
    relation = dataset("HadoopFsRelation", "spark")
    ingest(run_event("j", 0, "a", [relation]), run_event("k", 1, [relation], "x"))
    names = {node["name"] for node in api.json("/api/lineage", **dataset("a"), depth=5)["nodes"]}
    assert names == {"a", "HadoopFsRelation"}
