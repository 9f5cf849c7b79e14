"""How a pass is started, resumed and reported, and what it leaves alone."""

import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from apps.catalog.models import Document, Orphan, Run
from apps.events import log, waking
from apps.events.models import Event, Reject
from apps.events.replaying import replay
from apps.events.services import drain
from apps.retention import documents, judging, passes, runs, services, tasks
from apps.retention.models import Pretended, Prune
from apps.retention.passes import Pass
from tests.hiding.support import put
from tests.retention.support import (
    assert_lasts,
    day,
    derive_from_scratch,
    export_and_import,
    finish,
    kept,
    lasting,
    prune,
    start,
)
from tests.support.events import DAY, job_ref, run_event, run_id, sql_facet
from tests.support.snapshot import snapshot


def ran(number, job="j", **options):
    facets = {"headwater_log": {"text": f"Day {number}\n" * 50}, "team": {"name": "data"}}
    sql = sql_facet(f"INSERT INTO x SELECT p FROM a -- Day {number}")
    given = {"run": (job, number), "run_facets": facets, "job_facets": sql}
    return run_event(job, number * DAY, "a", "x", **given | options)


def path(number, part=""):
    return f"/api/runs/{run_id(('j', number))}{part}"


def days_left(job="j"):
    return [(run.seen_at - day(0)).days for run in Run.objects.filter(job__name=job).order_by("seen_at")]


@pytest.fixture
def ten_days(ingest):
    ingest(map(ran, range(10)))


@pytest.fixture
def no_calls(monkeypatch):
    monkeypatch.setattr(waking, "call", lambda task: None)
    monkeypatch.setattr(waking, "answer", lambda task: None)
    monkeypatch.setattr(tasks, "SLICE_SECONDS", 1000)


def test_each_age_takes_its_own_and_every_reply_says_what_is_gone(api, ten_days):
    expected = lasting()
    report = prune(day(10), logs_days=2, events_days=4, runs_days=6)
    assert (report.deleted.events, report.deleted.runs, report.deleted.logs) == (4, 2, 4)
    assert days_left() == [0, *range(3, 10)]
    assert api.json("/api/status") == {"events": 6, "pending": 0, "failed": 0}

    assert api.get(path(1)).status_code == 404
    assert api.json(path(4))["state"] == "succeeded"
    assert [api.json(path(number, "/facets"))["expired"] for number in (4, 6)] == [1, 0]
    logs = [api.json(path(number, "/log")) for number in (0, 4, 7, 8)]
    assert [(each["expired"], len(each["lines"])) for each in logs] == [(True, 0)] * 3 + [(False, 50)]
    assert not any(b"Day 0\\n" in log.event_json(event) for event in Event.objects.all())
    assert_lasts(expected)


def test_an_event_without_its_log_is_still_the_same_event(api, ten_days):
    expected, digests = snapshot(), set(Event.objects.values_list("digest", flat=True))
    assert [prune(day(10), logs_days=0).deleted.logs for _ in range(2)] == [10, 0]
    api.send(ran(3))
    export_and_import()
    assert set(Event.objects.values_list("digest", flat=True)) == digests
    assert snapshot() == expected


def test_a_run_outlives_its_events_whatever_the_ages(ten_days):
    report = prune(day(10), events_days=5, runs_days=1)
    assert (report.runs_days, days_left()) == (5, [0, *range(4, 10)])


def test_the_edges_of_a_hidden_job_come_back_when_it_is_restored(api, ten_days):
    expected, job = lasting(), {"kind": "job", **job_ref("j")}
    put(api, **job)
    drain()
    assert (prune(day(10), runs_days=0).deleted.runs, api.edges()) == (8, {})
    put(api, **job, hidden=False)
    drain()
    assert api.edges()
    assert_lasts(expected)


def test_a_dry_run_counts_what_a_real_one_deletes(ingest, monkeypatch, ten_days):
    monkeypatch.setattr(runs, "BATCH_RUNS", 1)
    ingest(ran(number, "k") for number in range(20))
    ingest(run_event("stream", minute, "a", "y", type="RUNNING", run=1) for minute in range(40))
    ages = {"events_days": 2, "runs_days": 5, "logs_days": 1}
    before = snapshot(), Document.objects.count(), list(Event.objects.order_by("id").values())
    dry = prune(day(30), dry_run=True, **ages)
    assert (snapshot(), Document.objects.count(), list(Event.objects.order_by("id").values())) == before
    assert not (Pretended.objects.exists() or Orphan.objects.exists())
    real = prune(day(30), **ages)
    assert (dry.deleted, dry.kept) == (real.deleted, real.kept)
    assert real.deleted.documents


def test_events_that_were_set_aside_or_wait_keep_their_runs(api, ten_days):
    aside = Event.objects.get(run_id=run_id(("j", 3)))
    Reject.objects.create(event=aside, reason="An older version failed.", rejected_at=aside.time)
    started = start(day(10), runs_days=0)
    api.send(ran(5, type="OTHER"))
    assert kept(finish(started)) == {"first_or_last": 2, "unprocessed": 2}
    assert days_left() == [0, 3, 5, 9]


def test_a_pass_waits_for_a_replay_and_for_the_events_that_came_before_it(api, ten_days):
    api.send(ran(10))
    started = start(timezone.now(), runs_days=0)
    assert not services.prune_step()
    drain()
    assert services.prune_step()
    replay()
    assert not services.prune_step()
    assert api.post("/api/prune", {"runs_days": 1}, "application/json").status_code == 409
    drain()
    finish(started)
    assert days_left() == [0, 10]


def test_a_step_that_is_cut_short_is_taken_again(ten_days, monkeypatch):
    expected, started = lasting(), start(day(10), runs_days=0, logs_days=0)
    while not Prune.objects.get().finished_at:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Pass, "save", interrupt)
            services.prune_step()
        services.prune_step()
    assert (finish(started).deleted.runs, days_left()) == (8, [0, 9])
    assert_lasts(expected)


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("fault", [KeyboardInterrupt, ValueError], ids=["ends its worker", "raises"])
def test_a_job_that_cannot_be_judged_is_named_and_kept_whole(ingest, ten_days, monkeypatch, fault):
    ingest(ran(number, "k") for number in range(10))
    judge = judging.Verdict._judge

    def fail_for_k(verdict, trial):
        if Run.objects.filter(id__in=verdict.members, job__name="k").exists():
            raise fault
        judge(verdict, trial)

    monkeypatch.setattr(judging.Verdict, "_judge", fail_for_k)
    started = start(day(10), runs_days=0)
    for _ in range(services.MAX_TRIES if fault is KeyboardInterrupt else 0):
        with pytest.raises(KeyboardInterrupt):
            finish(started)
    assert finish(started, problems=1).problems[0].startswith("k (etl): ")
    assert (days_left("j"), days_left("k")) == ([0, 9], list(range(10)))


def test_a_run_that_speaks_again_while_it_is_judged_keeps_its_rows(api, ten_days, monkeypatch):
    stop = Pass.stop_the_workers

    def stop_after_news(state):
        api.send(ran(4, type="OTHER"))
        drain()
        stop(state)

    monkeypatch.setattr(Pass, "stop_the_workers", stop_after_news)
    prune(day(10), runs_days=0)
    assert 4 in days_left()


def test_a_document_that_is_used_again_during_the_search_for_orphans_stays(ingest, ten_days, monkeypatch):
    delete = documents._delete

    def delete_after_news(state):
        assert Orphan.objects.exists() or state.counts.documents
        ingest(ran(4) | {"eventTime": ran(11)["eventTime"]})
        return delete(state)

    monkeypatch.setattr(documents, "_delete", delete_after_news)
    assert prune(day(10), runs_days=0).deleted.documents
    derive_from_scratch()
    assert_lasts(lasting())


def test_every_reference_to_a_document_is_searched(db):
    searched = {table: column for table, _, column in documents.referrers(Pass(Prune(started_at=day(0))))}
    for relation in Document._meta.get_fields(include_hidden=True):
        if relation.auto_created and not relation.concrete:
            assert relation.field.column in searched[relation.related_model._meta.db_table]


def test_the_settings_start_a_pass_each_day_which_leaves_what_has_just_arrived(ten_days, settings, no_calls):
    tasks.prune()
    assert not Prune.objects.exists()

    settings.HEADWATER_KEEP_RUNS_DAYS = settings.HEADWATER_KEEP_LOGS_DAYS = 1
    tasks.prune()
    tasks.prune()
    assert (Prune.objects.get().counts["kept"], len(days_left())) == ({"recent": 10}, 10)

    yesterday = timezone.now() - passes.SETTLING - timedelta(minutes=1)
    Event.objects.update(received_at=yesterday)
    Prune.objects.update(started_at=yesterday)
    tasks.prune()
    assert (days_left(), Prune.objects.latest("id").counts["logs"]) == ([0, 9], 2)


def test_turning_the_settings_off_ends_their_pass(ten_days, settings):
    settings.HEADWATER_KEEP_EVENTS_DAYS = 1
    services.prune_schedule()
    assert services.prune_step()
    settings.HEADWATER_KEEP_EVENTS_DAYS = None
    services.prune_schedule()
    assert not services.prune_step()


def test_the_route_starts_one_pass_at_a_time_and_reports_on_it(api, ten_days, no_calls):
    def post(body):
        return api.post("/api/prune", json.dumps(body), "application/json")

    assert api.get("/api/prune").status_code == 404
    for body, cause in (({}, "No age is set"), ({"runs_days": -1}, "runs_days"), ({"dryrun": 1}, "dryrun")):
        assert (post(body).status_code, cause in post(body).json()["error"]) == (400, True)
    started = post({"runs_days": 1})
    assert (started.status_code, started.json()["finished_at"], post({"runs_days": 2}).status_code) == (
        202,
        None,
        409,
    )
    tasks.prune()
    report = api.json(f"/api/prune/{started.json()['id']}")
    assert report == api.json("/api/prune")
    assert (report["deleted"]["runs"], report["kept"][0]["runs"]) == (8, 2)


def test_the_command_says_what_went_and_what_stayed(ten_days):
    with pytest.raises(CommandError, match="No age is set"):
        call_command("prune")
    call_command("prune", "--runs-days=1", stdout=(said := StringIO()))
    assert "Deleted:\n  8 events\n  8 runs\n" in said.getvalue()
    assert "2 runs: the first or last of their kind" in said.getvalue()
