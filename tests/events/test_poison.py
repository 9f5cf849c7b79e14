"""Work that kills or hangs its worker is set aside, and nothing else is."""

import subprocess
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
from celery import current_app
from django.db import OperationalError, connection
from django.test import override_settings

from apps.api.database import fetch
from apps.core import ids
from apps.events import attempts, queues, services, tasks, waking
from apps.events.attempts import DEATHS, attempt_batch
from apps.events.models import Attempt, Pending, Reject
from apps.lineage import services as lineage
from apps.lineage.models import Mark
from lineage_site.launcher import processes
from tests.support.events import DB, JOBS, run_event
from tests.support.server import clean_environment, wait_for

BATCH = "/api/v1/lineage/batch"


def events(*jobs):
    return [run_event(job, 0, "a", [f"of_{job}"]) for job in jobs]


def own_database(database_url):
    return urlsplit(database_url)._replace(path=f"/{connection.settings_dict['NAME']}").geturl()


class Death(BaseException):
    """As a kill does, it undoes the transaction and runs no handler."""


@contextmanager
def dying(module, name, when):
    original = getattr(module, name)

    def poisoned(given):
        if when(given):
            raise Death
        return original(given)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, name, poisoned)
        yield


def work(most_deaths=20, **change):
    """Until there is nothing to do, or so many workers have died. Returns how many did."""
    for deaths in range(most_deaths):
        with suppress(Death):
            while tasks._without_redis():
                pass
            return deaths
        Attempt.objects.exclude(backend=None).update(backend=0, **change)
    return most_deaths


@pytest.mark.django_db(transaction=True)
def test_a_real_worker_that_is_killed_crashes_and_hangs(api, tmp_path, database_url, redis_url):
    innocent = [f"job{number}" for number in range(40)]
    api.send(
        [*events(*innocent[:20], "kills", "hangs", *innocent[20:]), run_event("j", 0, [], ["crashes"])], BATCH
    )
    environment = clean_environment(
        DJANGO_SETTINGS_MODULE="tests.events.poisoned_settings",
        PYTHONPATH=str(Path(__file__).parents[2]),
        DATABASE_URL=own_database(database_url),
        REDIS_URL=redis_url,
    )

    def is_done():
        assert worker.poll() is None, log.read_text()
        current_app.send_task("headwater.sweep", expires=1)
        return not api.json("/api/status")["pending"]

    with (log := tmp_path / "worker.log").open("w") as output:
        worker = subprocess.Popen(processes.worker(2), env=environment, stdout=output, stderr=output)
    try:
        wait_for(is_done, "the queues to empty")
    finally:
        worker.terminate()
        worker.wait()

    assert set(api.edges()) == {f"a>of_{job}" for job in innocent}
    assert (Reject.objects.get().event.name, api.json("/api/status")["failed"]) == ("kills", 3)
    assert "lost 5 times" in Reject.objects.get().reason
    assert set(Mark.objects.values_list("cause", "subject_id")) == {
        ("owner", ids.job_id(JOBS, "hangs")),
        ("identity", ids.dataset_id(DB, "crashes")),
    }
    assert all(sign in log.read_text() for sign in ("SIGKILL", "Segmentation fault", "in hangs"))

    services.rejects_retry(Reject.objects.all())
    lineage.marks_retry(Mark.objects.all())
    work()
    assert (len(api.edges()), api.json("/api/status")["failed"], Attempt.objects.count()) == (42, 0, 0)


def test_an_event_is_set_aside_after_five_deaths_and_a_retry_costs_one(api):
    api.send(events("one", "bad", "two"), BATCH)
    with dying(services, "read_event", lambda body: b'"bad"' in body):
        assert work() == DEATHS
        assert (set(api.edges()), Reject.objects.get().event.name) == ({"a>of_one", "a>of_two"}, "bad")
        services.rejects_retry(Reject.objects.all())
        api.send(events("three"), BATCH)
        assert (work(), len(api.edges()), Reject.objects.count()) == (1, 3, 1)


def test_a_job_that_was_set_aside_takes_no_other_with_it_when_it_runs_again(api):
    api.send(events("bad"), BATCH)
    with dying(lineage, "owners_derive", lambda owners: ids.job_id(JOBS, "bad") in owners):
        assert work() == DEATHS
        api.send([run_event("bad", 9, "b", "z"), *events("good")], BATCH)
        assert (work(), set(api.edges())) == (1, {"a>of_good"})
    assert api.json("/api/status") == {"events": 3, "pending": 0, "failed": 1}


def test_workers_that_are_killed_a_few_times_cost_no_event(api):
    for job in ("one", "two"):
        api.send(events(job), BATCH)
        with dying(services, "read_event", bool):
            work(most_deaths=DEATHS - 1)
        work()
    assert (len(api.edges()), Reject.objects.count(), Attempt.objects.count()) == (2, 0, 0)


def test_restarts_of_postgres_count_against_nothing(api):
    api.send(events("one"), BATCH)
    [(started,)] = fetch("SELECT pg_postmaster_start_time()")
    with dying(services, "read_event", bool):
        work(most_deaths=DEATHS - 1)
        work(most_deaths=2 * DEATHS, started_at=started - timedelta(seconds=1))
    assert (work(), len(api.edges())) == (0, 1)
    # After a crash its start time may stay as it was, but it empties such a table.
    assert fetch("SELECT relpersistence FROM pg_class WHERE relname = 'events_attempt'") == [("u",)]


@pytest.mark.django_db(transaction=True)
def test_a_cut_connection_is_no_death(api, monkeypatch):
    api.send(events("one"), BATCH)
    monkeypatch.setattr(
        services, "read_event", lambda _: fetch("SELECT pg_terminate_backend(pg_backend_pid())")
    )
    with pytest.raises(OperationalError):
        attempt_batch(queues.EVENTS)
    assert (Attempt.objects.count(), Pending.objects.count()) == (0, 1)


@pytest.mark.django_db(transaction=True)
def test_others_pass_a_suspect_that_hangs_and_later_cut_off_its_frozen_worker(api, database_url):
    api.send(events("slow", "next"), BATCH)
    slow = Pending.objects.earliest("event_id").event_id
    with psycopg.connect(own_database(database_url)) as frozen:
        [(now,)] = frozen.execute("SELECT now()")
        held = {"subjects": [str(slow)], "deaths": 2, "backend": frozen.info.backend_pid, "started_at": now}
        Attempt.objects.create(queue="events", **held)
        work()
        assert set(api.edges()) == {"a>of_next"}

        frozen.execute("SELECT FROM events_pending FOR UPDATE")
        with override_settings(HEADWATER_WORK_SECONDS=0), pytest.MonkeyPatch.context() as patch:
            patch.setattr(attempts, "_OVERDUE_SECONDS", 0)
            attempts._count_deaths(queues.EVENTS)
        with pytest.raises(psycopg.OperationalError):
            frozen.execute("SELECT")
    assert Attempt.objects.get().deaths == 3
    work()
    assert len(api.edges()) == 2


def test_the_record_costs_two_queries_a_batch_and_an_empty_queue_one(
    api, django_assert_num_queries, monkeypatch
):
    with django_assert_num_queries(3):
        assert not any(map(attempt_batch, (queues.EVENTS, queues.NAMES, queues.OWNERS)))
    api.send(events("one"), BATCH)
    monkeypatch.setattr(queues.Queue, "work", lambda *_, **__: 1)
    with django_assert_num_queries(2):
        attempt_batch(queues.EVENTS)


def test_workers_stand_in_until_a_sweep_is_heard(db):
    waking._redis().flushdb()
    assert not waking.sweep_is_heard()
    tasks.sweep()
    assert waking.sweep_is_heard()
