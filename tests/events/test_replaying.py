"""A replay is a cursor over the log, which the workers move."""

import pytest
from django.db import connection, migrations
from django.db.migrations.state import ProjectState

from apps.catalog.models import Job, Run
from apps.events import replaying, services, tasks, waking
from apps.events.migrating import REBUILD
from apps.events.models import Event, Pending, Reject, Replay
from apps.events.replaying import replay, replay_advance, replay_is_running
from tests.support.events import run_event
from tests.support.snapshot import snapshot

EVENTS = [run_event(f"job{number % 3}", number, "a", [f"x{number % 4}"]) for number in range(10)]


@pytest.fixture
def expected(ingest, monkeypatch):
    monkeypatch.setattr(replaying, "SLICE_EVENTS", 4)
    ingest(EVENTS)
    return snapshot()


def test_starting_queues_nothing_and_the_queue_stays_small_while_pending_counts_it_all(api, expected):
    assert replay() == 10
    assert (Pending.objects.count(), Run.objects.count()) == (0, 0)
    assert api.json("/api/status") == {"events": 10, "pending": 10, "failed": 0}
    assert {row["status"] for row in api.all_rows("/api/events")} == {"pending"}

    assert replay_advance()
    assert not replay_advance()
    assert (Pending.objects.count(), api.json("/api/status")["pending"]) == (4, 10)
    services.project_batch()
    assert replay_is_running()

    services.drain()
    assert (snapshot(), api.json("/api/status")["pending"]) == (expected, 0)
    assert not Replay.objects.exists()


@pytest.mark.pitfall("upgrade")
def test_a_slice_that_was_cut_short_is_queued_again(expected, monkeypatch):
    replay()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Replay, "save", lambda self: 1 / 0)
        replay_advance()
    assert not Pending.objects.exists()
    services.drain()
    assert snapshot() == expected


def test_a_new_event_waits_for_one_slice_at_most_and_new_events_do_not_stop_the_replay(api, expected):
    replay()
    for number in range(3):
        replay_advance()
        api.send(run_event(f"new{number}", 50, "b", "y"))
        services.project_batch(limit=4)
        replay_advance()
        services.project_batch(limit=4)
        replay_advance()
        services.project_batch(limit=4)
        assert Job.objects.filter(name=f"new{number}").exists()
    assert not replay_is_running()


def test_the_workers_call_each_other_until_it_is_done(api, expected, monkeypatch):
    calls = [waking.PROJECT]
    monkeypatch.setattr(waking, "call", calls.append)
    monkeypatch.setattr(waking, "answer", lambda task: None)
    replay()
    while calls:
        {waking.PROJECT: tasks.project, waking.DERIVE: tasks.derive}[calls.pop(0)]()
    assert (snapshot(), api.json("/api/status")["pending"]) == (expected, 0)


def test_rejects_and_events_that_were_still_pending_are_read_too(api, expected):
    first = Event.objects.earliest("id")
    Reject.objects.create(event=first, reason="An older version failed.", rejected_at=first.time)
    api.send(run_event("waiting", 50, "b", "y"))
    assert replay() == 11
    services.drain()
    assert api.json("/api/status") == {"events": 11, "pending": 0, "failed": 0}
    assert Run.objects.count() == 11


@pytest.mark.pitfall("upgrade")
def test_a_migration_only_asks_and_the_workers_rebuild(api, expected, django_assert_max_num_queries):
    class Migration(migrations.Migration):
        operations = [REBUILD]

    Job.objects.update(name="as an older version had it")
    with connection.schema_editor() as editor, django_assert_max_num_queries(1):
        Migration("0002_later", "catalog").apply(ProjectState(), editor)
    assert (api.json("/api/status")["pending"], Pending.objects.count(), len(api.edges())) == (10, 0, 4)
    assert replay_is_running()
    services.drain()
    assert snapshot() == expected


def test_an_empty_log_is_replayed_at_once(api):
    assert replay() == 0
    assert not replay_is_running()
    services.drain()
    assert not Replay.objects.exists()
