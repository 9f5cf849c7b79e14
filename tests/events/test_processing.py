"""Faults stay with the event or job that has them, and workers can run side by side."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from apps.catalog.models import Column, Dataset
from apps.core import ids
from apps.core.derivation import history
from apps.core.memo import Memo
from apps.events import log, services, tasks, waking
from apps.events.models import Pending, Reject
from apps.formats.envelope import seal
from apps.lineage.deriving import estate
from apps.lineage.models import ManualEdge, Mark
from apps.lineage.services import derive_batch, manual_edge_changed, marks_retry
from tests.support import estates
from tests.support.events import DB, JOBS, at, dataset, run_event
from tests.support.snapshot import forget_everything, snapshot

BATCH = "/api/v1/lineage/batch"
THREE = [run_event(job, 0, "a", [job]) for job in ("one", "bad", "two")]


def test_an_event_that_the_database_refuses_harms_no_other_and_can_be_retried(api):
    api.send(THREE, BATCH)
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE catalog_job ADD CONSTRAINT trap CHECK (name <> 'bad')")
        services.drain()
        assert set(api.edges()) == {"a>one", "a>two"}
        assert "trap" in Reject.objects.get(event__name="bad").reason
        assert api.json("/api/status")["failed"] == 1
        cursor.execute("ALTER TABLE catalog_job DROP CONSTRAINT trap")

    assert services.rejects_retry(Reject.objects.all()) == 1
    services.drain()
    assert (len(api.edges()), api.json("/api/status")["failed"]) == (3, 0)


def test_a_job_whose_derivation_fails_harms_no_other_and_can_be_retried(api, monkeypatch):
    derive = history.derive

    def derive_or_fail(past, *arguments):
        if past.owner == ids.job_id(JOBS, "bad"):
            raise KeyError("a bug")
        return derive(past, *arguments)

    api.send(THREE, BATCH)
    with monkeypatch.context() as patch:
        patch.setattr(history, "derive", derive_or_fail)
        services.drain()
    status = api.json("/api/status")
    assert (set(api.edges()), status["pending"], status["failed"]) == ({"a>one", "a>two"}, 0, 1)

    marks_retry(Mark.objects.all())
    services.drain()
    assert (len(api.edges()), api.json("/api/status")["failed"]) == (3, 0)


def test_a_batch_is_bounded_in_bytes_but_always_takes_one_event(api, monkeypatch):
    monkeypatch.setattr(services, "BATCH_BYTES", 1)
    api.send(THREE, BATCH)
    assert (services.project_batch(), Pending.objects.count()) == (1, 2)


def test_a_large_event_is_a_batch_of_its_own_and_calls_a_worker_for_the_rest(api, monkeypatch):
    calls = []
    monkeypatch.setattr(waking, "call", lambda task: calls.append((task, Pending.objects.count())))
    large = run_event("large", 0, "a", "x") | {"padding": "x" * services.LARGE_EVENT}
    api.send([THREE[0], large, THREE[1]], BATCH)
    assert services.project_batch() == 2
    api.send(THREE[2])
    assert (services.project_batch(), Pending.objects.get().event.name) == (1, "two")
    assert (waking.PROJECT, 1) in calls


def test_the_sweep_finds_work_that_no_call_announced(api, monkeypatch):
    monkeypatch.setattr(tasks, "SLICE_SECONDS", 60)
    api.send(THREE, BATCH)
    tasks.sweep()
    assert len(api.edges()) == 3


def test_a_backlog_is_projected_before_it_is_derived_except_by_the_sweep(api, monkeypatch):
    calls = []
    monkeypatch.setattr(waking, "call", calls.append)
    monkeypatch.setattr(services, "BATCH_BYTES", 1)
    monkeypatch.setattr(tasks, "BACKLOG", 1)
    monkeypatch.setattr(tasks, "SLICE_SECONDS", 60)
    api.send(THREE, BATCH)
    tasks.project()
    tasks.derive()
    assert (Pending.objects.count(), len(api.edges())) == (2, 0)
    tasks.sweep()
    assert (Pending.objects.count(), len(api.edges())) == (1, 2)

    monkeypatch.setattr(tasks, "BACKLOG", 10)
    api.send(run_event("last", 0, "a", "z"))
    calls.clear()
    tasks.project()
    tasks.project()
    assert calls == [waking.PROJECT, waking.DERIVE, waking.DERIVE]
    tasks.derive()
    assert len(api.edges()) == 4


def test_what_a_process_remembers_does_not_outlive_a_rollback(api, ingest):
    schema = {"fields": [{"name": "id"}]}
    event = run_event("j", 0, [dataset("a", schema=schema)], "x")
    with transaction.atomic():
        ingest(event)
        expected = snapshot()
        transaction.set_rollback(True)
    assert not Column.objects.exists()
    ingest(event)
    assert (snapshot(), Column.objects.get().path) == (expected, "id")


def test_replay_rebuilds_from_the_log_and_keeps_ids_and_manual_edges(api, ingest):
    edge = ManualEdge.objects.create(
        source_namespace=DB, source_name="m", target_namespace=DB, target_name="a"
    )
    manual_edge_changed(edge.id)
    ingest(THREE)
    expected = snapshot()
    Dataset.objects.update(name="damaged")
    call_command("replay")
    assert snapshot() == expected

    assert api.post("/api/replay").json() == {"events": 3}
    services.drain()
    assert snapshot() == expected


@pytest.mark.parametrize("jobs", [1, 50])
def test_the_number_of_queries_does_not_grow_with_the_batch(
    api, ingest, monkeypatch, django_assert_num_queries, jobs
):
    monkeypatch.setattr(estate, "_texts", Memo(0))
    ingest(run_event(f"job{number}", 0, "a", [f"x{number}"]) for number in range(jobs))
    api.send([run_event(f"job{number}", 9, "b", [f"x{number}"]) for number in range(jobs)], BATCH)
    # Savepoints count too, and so does finding each queue empty.
    with django_assert_num_queries(104):
        services.drain()
    assert len(api.edges(at=at(9))) == jobs


@pytest.mark.parametrize(
    ("count", "minutes_apart", "read"), [(300, 1, history.TAIL + 1), (3, 24 * 60, 2)], ids=["busy", "daily"]
)
def test_a_new_run_reads_only_the_runs_after_its_checkpoint(ingest, monkeypatch, count, minutes_apart, read):
    ingest(run_event("j", number * minutes_apart, "a", "x") for number in range(count))
    derive, loaded = history.derive, []
    monkeypatch.setattr(history, "derive", lambda past, *rest: loaded.append(past) or derive(past, *rest))
    ingest(run_event("j", count * minutes_apart, "a", "x"))
    assert [len(past.runs) for past in loaded] == [read]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.pitfall("parallel-ingest")
def test_parallel_senders_and_workers_neither_deadlock_nor_change_the_result(seed):
    chance = random.Random(seed)
    envelopes = [seal(json.dumps(event).encode()) for event in estates.random_events(chance, episodes=50)]
    log.events_append(envelopes)
    services.drain()
    expected = snapshot()
    forget_everything()

    def send_and_work(mine):
        try:
            for start in range(0, len(mine), 8):
                log.events_append(mine[start : start + 8])
                services.project_batch(limit=4)
                derive_batch()
            services.drain()
        finally:
            connection.close()

    # A deadlock is raised as an error, and so would fail the test.
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send_and_work, [chance.sample(envelopes, len(envelopes)) for _ in range(4)]))
    assert snapshot() == expected
