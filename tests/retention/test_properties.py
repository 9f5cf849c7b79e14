"""Seeded histories: whatever retention deletes, the graph stays the same. Set ESTATE_SEEDS for more."""

import random
from datetime import timedelta

import pytest
from django.db import transaction

from apps.api.database import fetch
from apps.core.derivation import history
from apps.events.models import Event
from apps.events.services import drain
from apps.identity.entries import entries_delete, entry_save
from apps.identity.models import Merge
from apps.retention import heartbeats, runs
from tests.retention.support import (
    IS_THOROUGH,
    assert_lasts,
    assert_same,
    day,
    derive_from_scratch,
    export_and_import,
    lasting,
    prune,
    replay_whole,
)
from tests.support import estates, scripted_estates
from tests.support.events import DAY, DB

SEEDS = range(estates.SEED_COUNT if IS_THOROUGH else 1)
PLAIN = [estates._runs, estates._dag_run, estates._pipeline_run], [estates._definition, estates._dataset_news]
SCRIPTED = [scripted_estates._run, scripted_estates._script], [scripted_estates._file, scripted_estates._news]


def habits(chance, kinds, count=45):
    """Episodes of the other property tests: a few that recur in any order, and now and then a new one."""
    usual, rare = kinds
    recurring = [(chance.choice(usual), chance.random()) for _ in range(chance.randint(1, 4))]
    episodes, minute = [], 0
    for label in range(count):
        minute += chance.choice([3, 30, DAY, DAY, DAY, 3 * DAY, 3 * DAY, 12 * DAY])
        kind, seed = chance.choice(recurring)
        if chance.random() < 0.08:
            kind, seed = chance.choice(usual + rare), chance.random()
        if chance.random() < 0.04:
            recurring[0] = chance.choice(usual), chance.random()
        episodes.append((minute, kind(_Habit(seed), minute, label)))
    return episodes


class _Habit(random.Random):
    def randrange(self, start, stop=None, step=1):
        """A generator that picks an earlier episode picks the same distance back each time."""
        if stop is None and start > 2:
            return start - 1 - super().randrange(2)
        return super().randrange(2) % start if stop is None else super().randrange(start, stop, step)


def graph():
    """The current edges with their kinds, and their columns."""
    return fetch(
        """
        SELECT owner_id, source_id, target_id, ends, kind, ARRAY(
            SELECT map ->> 0 FROM jsonb_array_elements(column_maps) map WHERE map ->> 2 IS NULL ORDER BY 1
        ) FROM lineage_evidence WHERE closed_at IS NULL ORDER BY 1, 2, 3, 4
        """
    )


def afterwards(ingest, new, late, merge):
    """The graph after each of the things that may happen later, none of which is committed."""
    found = {}
    for name, happen in {
        "new runs": lambda: ingest(*new),
        "a late run": lambda: ingest(late),
        "a merge or its undoing": merge,
    }.items():
        with transaction.atomic():
            happen()
            found[name] = graph()
            transaction.set_rollback(True)
    return found


@pytest.mark.parametrize("kinds", [PLAIN, SCRIPTED], ids=["plain", "scripted"])
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.pitfall("retention")
def test_retention_changes_nothing_that_lasts(ingest, monkeypatch, seed, kinds):
    chance = random.Random(seed)
    monkeypatch.setattr(runs, "BATCH_RUNS", chance.choice([1, 1000]))
    monkeypatch.setattr(history, "TAIL", chance.choice([1, 8]))
    monkeypatch.setattr(heartbeats, "FEW", chance.choice([1, 12]))
    episodes = habits(chance, kinds)
    new = [events for _, events in episodes[-5:]]
    _, late = episodes.pop(chance.randrange(len(episodes) - 5))
    del episodes[-5:]

    prefix = "db.s." if kinds is SCRIPTED else ""
    source, target = (prefix + name for name in chance.sample(estates.NAMES, 2))
    merge = Merge(source_namespace=DB, source_name=source, target_namespace=DB, target_name=target)

    def toggle():
        entries_delete(Merge.objects.all()) if Merge.objects.exists() else entry_save(merge)
        drain()

    if chance.random() < 0.5:
        toggle()
    ingest(*(events for _, events in episodes))
    now = day(episodes[-1][0] / DAY + 1)
    days = chance.choice([0, 0, 10])
    cutoff = now - timedelta(days)
    expected, later, stored = lasting(cutoff), afterwards(ingest, new, late, toggle), Event.objects.count()

    prune(now - timedelta(chance.choice([5, 40])), events_days=days)
    prune(now, events_days=days, runs_days=chance.choice([None, days, days, days + 30]))
    assert Event.objects.count() < stored
    assert_same(lasting(cutoff), expected)
    chance.choice([lambda: None, derive_from_scratch, replay_whole, export_and_import])()
    assert_same(afterwards(ingest, new, late, toggle), later)
    replay_whole()
    assert_same(lasting(cutoff), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_histories_in_which_little_repeats(ingest, seed):
    ingest(estates.random_events(random.Random(seed), episodes=40))
    expected = lasting()
    prune(day(1000), runs_days=0)
    assert_lasts(expected)
