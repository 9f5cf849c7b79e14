"""What keeps a read's cost from growing with the estate."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.api import database, tallies
from apps.catalog.browse import search
from apps.events.models import Event, Pending, Tally
from tests.support.events import graph_event, run_event


def plans(api, address):
    """Each query's plan, as it would be for tables too large to read whole."""
    with CaptureQueriesContext(connection) as queries:
        api.get(address)
    database.fetch("SELECT set_config('enable_seqscan', 'off', true)")
    return "\n".join(line for query in queries for (line,) in database.fetch(f"EXPLAIN {query['sql']}"))


def test_the_status_counts_each_event_once_without_reading_the_log(api, ingest):
    ingest(run_event("load", 0), run_event("load", 1))
    ingest(run_event("load", 1), run_event("load", 2))
    assert api.json("/api/status")["events"] == 3
    Event.objects.earliest("id").delete()
    assert api.json("/api/status")["events"] == 2
    assert "events_event" not in plans(api, "/api/status")


def test_the_tally_folds_up(api):
    api.send(run_event("load", 0))
    database.fetch("SELECT setval('events_tally_id_seq', %s)", [1000 * tallies.FOLD_EVERY - 2])
    for minute in 1, 2:
        api.send(run_event("load", minute))
    assert list(Tally.objects.values_list("change", flat=True)) == [3]
    assert api.json("/api/status")["events"] == Pending.objects.count() == 3


@pytest.mark.parametrize("kind", ["dataset", "job", "node"])
def test_the_best_of_too_many_matches_come_from_an_index(api, ingest, monkeypatch, kind):
    monkeypatch.setattr(search, "MAX_MATCHES", 1)
    ingest(run_event("load a", 0, ["a", "aa"]), run_event("load aa", 0), graph_event("p", 0, [("a", "aa")]))
    database.fetch("SELECT set_config('enable_sort', 'off', true)")
    assert f"{kind}_by_last_part" in plans(api, f"/api/search?q=a kind:{kind}")


def test_the_recent_changes_of_a_large_estate_are_kept_a_while(api, ingest, monkeypatch):
    def run(job, days_ago, source, target):
        time = datetime.now(UTC) - timedelta(days=days_ago)
        return run_event(job, -days_ago, source, target) | {"eventTime": time.isoformat()}

    def changes(days):
        counts = api.json("/api/diff/recent", days=days)["counts"]
        return counts["added"], counts["removed"]

    ingest(run("load", 20, "a", "x"), run("load", 3, "b", "x"))
    monkeypatch.setattr(database, "estimated_rows", lambda model: database.LARGE_TABLE)
    try:
        assert (changes(7), changes(2)) == ((1, 1), (0, 0))
        ingest(run("other", 1, "c", "y"))
        assert changes(7) == (1, 1)
    finally:
        cache.clear()
    assert changes(7) == (2, 1)
    cache.clear()


def test_the_sizes_of_large_namespaces_are_kept_a_while(api, ingest, monkeypatch):
    def sizes():
        return [row["count"] for row in api.json("/api/namespaces", kind="job")["results"]]

    ingest(run_event("first", 0))
    monkeypatch.setattr(database, "estimated_rows", lambda model: database.LARGE_TABLE)
    try:
        assert sizes() == [1]
        ingest(run_event("second", 0))
        assert sizes() == [1]
    finally:
        cache.clear()
    assert sizes() == [2]
    cache.clear()
