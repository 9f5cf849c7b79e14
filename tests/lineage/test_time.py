"""When edges open and close. Each story is told forwards and backwards, an event at a time."""

import pytest

from apps.catalog.models import Observation, RunDataset
from apps.lineage.models import Evidence
from tests.lineage.stories import STORIES, task
from tests.support.events import (
    DAY,
    at,
    dag_start,
    dataset,
    dropped,
    run_event,
)


@pytest.mark.parametrize(("events", "current", "closed"), STORIES.values(), ids=STORIES.keys())
@pytest.mark.parametrize("step", [1, -1], ids=["forwards", "backwards"])
def test_story(api, ingest, step, events, current, closed):
    for event in events[::step]:
        ingest(event)
    assert set(api.edges()) == set(current.split())
    assert set(api.edges(since=at(-1))) == {*current.split(), *closed.split()}


def test_an_edge_opens_when_first_shown_and_closes_when_its_replacement_succeeds(api, ingest):
    ingest(
        run_event("j", 0, "a", type="START", run=1),
        run_event("j", 5, outputs="x", run=1),
        run_event("j", 20, "b", "x", type="START", run=2),
        run_event("j", 30, run=2),
    )
    seen = {minute: set(api.edges(at=at(minute))) for minute in (4, 5, 19, 20, 29, 30)}
    assert seen == {4: set(), 5: {"a>x"}, 19: {"a>x"}, 20: {"a>x", "b>x"}, 29: {"a>x", "b>x"}, 30: {"b>x"}}


def test_a_late_run_splits_an_interval_from_before_the_checkpoint(api, ingest):
    ingest(run_event("j", minute, "a", "x") for minute in range(0, 400, 10))
    ingest(run_event("j", 15, "b", "x"))
    assert [set(api.edges(at=at(minute))) for minute in (10, 15, 20)] == [{"a>x"}, {"b>x"}, {"a>x"}]
    assert Evidence.objects.count() == 3


def test_renaming_the_task_above_a_job_leaves_the_job_s_history(api, ingest):
    for minute, name in ((0, "t"), (10, "t"), (20, "u")):
        ingest(
            dag_start("dag", minute, {name: []}, run=minute),
            task(name, minute + 1, dag_run=minute, run=-minute - 1),
        )
        ingest(run_event("app", minute + 2, "a", "x", parent=(f"dag.{name}", -minute - 1)))
    assert [bool(api.edges(at=at(minute))) for minute in (5, 11, 15, 21, 25)] == [
        True,
        True,
        True,
        False,
        True,
    ]


def test_a_path_through_a_temporary_table_is_as_weak_as_its_weakest_step(api, ingest):
    ingest(task("fill", 0, "ab", ["tmp", "log"]), task("load", 1, ["tmp"], "x"))
    ingest(task("tidy", 2, "", [dropped("tmp")]))
    assert {edge: kind for edge, kind in api.edges().items() if "x" in edge} == {
        "a>x": "assumed",
        "b>x": "assumed",
    }


def test_the_days_before_an_output_is_stale_are_a_setting(api, ingest, settings):
    settings.HEADWATER_STALE_OUTPUT_DAYS = 2
    ingest(run_event("j", 0, "a", "xy"), run_event("j", 1 * DAY, "a", "y"), run_event("j", 3 * DAY, "a", "y"))
    assert set(api.edges()) == {"a>y"}


def test_a_month_of_heartbeats_adds_no_rows(api, ingest):
    topic = dataset("clicks", "kafka://broker:9092")
    ingest(
        run_event("stream", hour * 60, [topic], "x", type="RUNNING", run=1) for hour in range(0, 24 * 35, 6)
    )
    for window in ({}, {"at": at(0)}, {"at": at(17 * DAY)}, {"since": at(34 * DAY)}):
        assert api.edges(**window) == {"clicks>x": "sole"}
    assert (Evidence.objects.count(), Observation.objects.count(), RunDataset.objects.count()) == (1, 1, 2)
