"""Work that repeats keeps a handful of runs, whoever sends it, and the graph stays as it is."""

from datetime import timedelta

import pytest

from apps.catalog.models import Definition, Document, Run
from apps.events.models import Event
from apps.lineage.models import Evidence, ParsedSql
from apps.retention import heartbeats, runs, trees
from tests.retention.support import IS_THOROUGH, assert_lasts, day, days_later, kept, lasting, prune
from tests.support import captures, sink
from tests.support.events import (
    DAY,
    dag_start,
    dataset,
    dropped,
    graph_event,
    run_event,
    sql_facet,
    with_schema,
)

DAYS = 365 if IS_THOROUGH else 40


def plain(number):
    return [run_event("j", number * DAY + step, "a", "x", type=type, run=number) for step, type in STEPS]


STEPS = [(0, "START"), (5, "COMPLETE")]


def alternating_sources(number):
    return [run_event("j", number * DAY, "ab"[number % 2], "x")]


def alternating_outputs(number):
    return [run_event("j", number * DAY, "a", "xy"[number % 2])]


def failing_now_and_then(number):
    return [run_event("j", number * DAY, "ab", "xy", type="FAIL" if number % 3 else "COMPLETE")]


def dag_with_mapped_tasks(number):
    events = [dag_start("dag", number * DAY, {"t": []}, run=("dag", number))]
    for index in range(1 + number % 3):
        facets = {"airflow": {"task": {"task_id": "t"}, "taskInstance": {"map_index": index}}}
        under = {"parent": ("dag", ("dag", number)), "run": (number, index), "run_facets": facets}
        events.append(run_event("dag.t", number * DAY + 1 + index, "abc"[index], "x", **under))
    return events


def sql_with_the_date(number):
    today = day(number).date()
    sql = (
        f"/* run {number:032x} */ INSERT INTO x (p) SELECT CASE WHEN q > '{today}' THEN p END FROM a"
        f" WHERE q IN ({', '.join(map(str, range(number + 1)))})"
    )
    return [
        run_event("j", number * DAY, [with_schema("db.s.a", "p", "q")], ["db.s.x"], job_facets=sql_facet(sql))
    ]


def script_with_a_temporary_table(number):
    minute, root = number * DAY, {"parent": ("root", number)}
    return [
        run_event("fill", minute, "a", ["tmp"], **root),
        run_event("use", minute + 1, ["tmp"], "x", **root),
        run_event("clean", minute + 2, [], [dropped("tmp")], **root),
        run_event("root.1", minute + 3, job_facets=sql_facet("INSERT INTO y SELECT p FROM x"), **root),
    ]


def graph_with_each_run(number):
    return [
        graph_event("p", number * DAY, [("1", "2")], run=number),
        run_event("p/1", number * DAY + 1, "a", parent=("p", number)),
        run_event("p/2", number * DAY + 2, [], "x", parent=("p", number)),
    ]


def nodes_that_name_no_parent(number):
    defined = [] if number else [graph_event("p", -1, [("1", "2")])]
    return [*defined, run_event("p/1", number * DAY, "a"), run_event("p/2", number * DAY + 2, [], "x")]


def hop_runs_before_their_definition(number):
    ran = sink.stock_run(
        number * DAY, ["in", "out"], sink.reads(sink.table("a")), sink.writes(sink.table("x", "p"))
    )
    nodes = {"in": {"inputs": [sink.listed("a")]}, "out": {"outputs": [sink.listed("x")]}}
    return ran + ([sink.definition(DAYS * DAY, nodes, ["in", "out"])] if number == DAYS - 1 else [])


def micro_batches_of_one_application(number):
    return [run_event("app.batch", number * DAY, "a", "x", parent=("app", 0), type="COMPLETE")]


@pytest.mark.parametrize(
    ("work", "most"),
    [
        (plain, 2),
        (alternating_sources, 8),
        (alternating_outputs, 4 + DAYS // 14),
        (failing_now_and_then, 4),
        (dag_with_mapped_tasks, 10),
        (sql_with_the_date, 5),
        (script_with_a_temporary_table, 2),
        (graph_with_each_run, 2),
        (nodes_that_name_no_parent, 2),
        (hop_runs_before_their_definition, 2),
        (micro_batches_of_one_application, trees.SERIES_RUNS),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_daily_work_keeps_a_few_days(ingest, monkeypatch, work, most):
    monkeypatch.setattr(runs, "BATCH_RUNS", DAYS)
    ingest(*map(work, range(DAYS)))
    cutoff = day(DAYS - 2)
    expected, recent = lasting(cutoff), Event.objects.filter(time__gte=cutoff).count()
    assert expected["lineage_evidence"]

    prune(day(DAYS), runs_days=2)
    assert len(Event.objects.filter(time__lt=cutoff).exclude(run_id=None).dates("time", "day")) <= most
    assert len(Run.objects.filter(seen_at__lt=cutoff).dates("seen_at", "day")) <= most
    assert Definition.objects.count() <= most + 2
    assert Event.objects.filter(time__gte=cutoff).count() == recent
    assert_lasts(expected, cutoff)


def test_a_year_pruned_as_it_goes_keeps_its_first_run_its_changes_and_its_last(api, ingest):
    for first in (0, 120, 240):
        ingest(run_event("j", number * DAY, "ab"[number >= 150], "x") for number in range(first, first + 120))
        report = prune(day(first + 120), runs_days=0)
    assert [(run.seen_at - day(0)).days for run in Run.objects.order_by("seen_at")] == [0, 149, 150, 359]
    assert kept(report) == {"first_or_last": 4}
    assert [api.edges(at=day(number).isoformat()) for number in (100, 200)] == [
        {"a>x": "sole"},
        {"b>x": "sole"},
    ]


def test_an_edge_still_goes_stale_on_the_day_that_it_did(ingest):
    ingest(run_event("j", number * DAY, "a", "xy" if number < 5 else "x") for number in range(DAYS))
    expected = lasting(day(0))
    assert Evidence.objects.get(closure="stale").closed_at == day(34)
    assert kept(prune(day(DAYS), runs_days=0)) == {"first_or_last": 4, "evidence": 1}
    assert_lasts(expected, day(0))


def test_a_late_run_does_not_close_an_edge_that_later_runs_only_kept_alive(api, ingest):
    ingest(run_event("j", number * DAY, [] if number else "a", "x") for number in range(0, 100, 4))
    assert prune(day(100), runs_days=0).deleted.runs > 15
    ingest(run_event("j", 50 * DAY, "b", "y"))
    assert api.edges() == {"a>x": "sole"}


def test_whatever_a_run_alone_told_the_catalog_stays(ingest):
    link = {"identifiers": [dataset("lake", "s3://bucket") | {"type": "TABLE"}]}
    told = {10: dataset("x", symlinks=link), 20: dataset("x", documentation={"description": "Said once."})}
    ingest(run_event("j", number * DAY, "a", [told.get(number, "x")]) for number in range(30))
    expected = lasting()
    assert kept(prune(day(30), runs_days=0)) == {"first_or_last": 2, "catalog": 2}
    assert_lasts(expected)


def test_the_sql_of_each_day_goes_with_its_run(ingest):
    ingest(*map(sql_with_the_date, range(20)))
    before = Document.objects.count()
    first, second = (prune(day(20), runs_days=0).deleted for _ in range(2))
    assert first.documents + second.documents == before - Document.objects.count() > 40
    assert ParsedSql.objects.count() == Run.objects.count() <= 5


@pytest.mark.parametrize("facets", [{}, {"jobType": {"eventContentMode": "COMPLETE_SNAPSHOT"}}])
def test_a_stream_keeps_a_few_of_its_heartbeats(ingest, monkeypatch, facets):
    monkeypatch.setattr(heartbeats, "BATCH_EVENTS", 50)
    beats = [
        run_event("j", hour * 60, "a" if hour < 100 else "b", "x", type="RUNNING", run=1, job_facets=facets)
        for hour in range(0, 30 * 24, 3)
    ]
    ingest(run_event("j", -1, type="START", run=1), beats)
    expected = lasting(day(0))
    prune(day(30), events_days=1)
    assert Event.objects.filter(time__lt=day(29)).count() == 5
    assert_lasts(expected, day(0))


@pytest.mark.parametrize("name", [*captures.AIRFLOW, *captures.DBT] if IS_THOROUGH else captures.AIRFLOW[-1:])
def test_a_recording_that_repeats_keeps_its_first_and_last_days(ingest, name):
    """Each has a change of code within it, so some of its edges come and go every day."""
    events, _ = captures.capture(name)
    days = 12 if IS_THOROUGH else 6
    ingest(*(days_later(events, number) for number in range(days)))
    expected, first = lasting(), Event.objects.earliest("time").time
    prune(first + timedelta(days + 1), runs_days=0)
    assert {(time - first).days for time in Event.objects.values_list("time", flat=True)} <= {
        0,
        1,
        days - 2,
        days - 1,
    }
    assert_lasts(expected)
