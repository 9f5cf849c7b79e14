"""Seeded property tests of the two central promises: true edges, and a state that ignores arrival order."""

import json
import random
from datetime import timedelta
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from apps.core.derivation import history
from apps.core.vocabulary import Kind
from apps.events import log, services
from apps.events.replaying import replay
from apps.formats.envelope import seal
from apps.identity.services import identity_batch
from apps.lineage.models import Checkpoint, Evidence
from apps.lineage.services import derive_batch
from tests.support import estates, scripted_estates
from tests.support.events import graph_event, run_event
from tests.support.snapshot import forget_everything, snapshot

nodes = st.sampled_from("12345678")
hop_lists = st.lists(st.tuples(nodes, nodes, st.sampled_from([True, True, True, False])), max_size=14)
reads = st.dictionaries(nodes, st.sets(st.sampled_from("abcde"), min_size=1, max_size=2), max_size=5)
writes = st.dictionaries(nodes, st.sets(st.sampled_from("avwxyz"), min_size=1, max_size=2), max_size=5)


def reachable(hops, start):
    found = {start}
    while more := {target for source, target, enabled in hops if enabled and source in found} - found:
        found |= more
    return found


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(hops=hop_lists, reads=reads, writes=writes)
@pytest.mark.parametrize("reported", [False, True], ids=["listed on nodes", "reported by jobs"])
def test_hop_graphs_match_plain_reachability(api, ingest, reported, hops, reads, writes):
    forget_everything()
    if reported:
        ingest(graph_event("p", 0, hops, run=1))
        ingest(
            run_event(f"p/{node}", 1, reads.get(node, ()), writes.get(node, ()), parent=("p", 1))
            for node in reads | writes
        )
    else:
        ingest(graph_event("p", 0, hops, reads, writes))

    assert set(api.edges()) == {
        f"{source}>{target}"
        for reader, sources in reads.items()
        for writer in reachable(hops, reader)
        for source in sources
        for target in writes.get(writer, ())
    }
    enabled = {(source, target) for source, target, is_enabled in hops if is_enabled}
    for explanation in Evidence.objects.values_list("explanation", flat=True):
        path = explanation.get("path", [])
        assert set(pairwise(path)) <= enabled


def deliver(events, chance):
    """Stores and processes events in random batches, with derivation sometimes lagging behind."""
    while events:
        size = chance.choice([1, 1, 1, 2, 5, 20])
        log.events_append([seal(json.dumps(event).encode()) for event in events[:size]])
        events = events[size:]
        services.project_batch(limit=chance.choice([1, 3, 100]))
        if chance.random() < 0.7:
            identity_batch()
            derive_batch()
    services.drain()


@pytest.mark.parametrize("seed", estates.SEEDS)
def test_order_duplicates_batching_and_replay_change_nothing(ingest, monkeypatch, seed):
    chance = random.Random(seed)
    events = estates.random_events(chance)
    monkeypatch.setattr(history, "TAIL", 1000)
    monkeypatch.setattr(history, "SETTLED_AFTER", timedelta.max)
    ingest(events)
    expected = snapshot()
    assert Evidence.objects.exclude(closed_at=None).exists()

    # Checkpoints as close to the present as can be, so that resuming from one is tested too.
    monkeypatch.setattr(history, "TAIL", 1)
    shuffled = chance.sample(events, len(events)) + chance.choices(events, k=10)
    nearly_in_order = sorted(events, key=lambda event: events.index(event) + chance.expovariate(0.3))
    for arrival in (shuffled, nearly_in_order):
        forget_everything()
        deliver(arrival, chance)
        assert snapshot() == expected
    assert Checkpoint.objects.exists()

    monkeypatch.undo()
    replay()
    services.drain()
    assert snapshot() == expected


@pytest.mark.parametrize("seed", range(estates.SEED_COUNT))
def test_evidence_from_sql_ignores_the_order_in_which_the_catalog_was_learnt(ingest, monkeypatch, seed):
    chance = random.Random(seed)
    events = scripted_estates.random_events(chance)
    ingest(events)
    expected = snapshot()["lineage_evidence"]
    assert Evidence.objects.filter(kind=Kind.SQL).exists()

    monkeypatch.setattr(history, "TAIL", 1)
    forget_everything()
    deliver(chance.sample(events, len(events)), chance)
    assert snapshot()["lineage_evidence"] == expected
