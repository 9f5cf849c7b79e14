"""Which old runs to keep. They stay or go in units, because runs under one root give each other meaning."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Set
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple
from uuid import UUID

from msgspec import Struct

MAX_TRIALS = 16
"""How often a batch is derived again in search of the units that derivation cannot do without."""


class Why(StrEnum):
    """Why old runs are kept."""

    FIRST_OR_LAST = "first_or_last"
    EVIDENCE = "evidence"
    CATALOG = "catalog"
    DERIVATION = "derivation"
    RECENT = "recent"
    UNPROCESSED = "unprocessed"


class Unit(Struct, eq=False):
    """Runs that stay or go together."""

    runs: list[UUID]
    first_at: datetime
    last_at: datetime
    kept: Why | None = None

    def keep(self, why: Why) -> None:
        self.kept = self.kept or why


class Occurrence(NamedTuple):
    first_at: datetime
    last_at: datetime
    unit: Unit


Kinds = dict[Hashable, list[Occurrence]]
"""By each kind of work: when it was done."""


def groups_of(runs: Iterable[UUID], ties: Iterable[Collection[UUID]]) -> list[list[UUID]]:
    """The runs, joined wherever one tie holds several of them."""
    leaders = {run: run for run in runs}

    def leader(run: UUID) -> UUID:
        while (above := leaders[run]) != run:
            leaders[run], run = leaders[above], above
        return run

    for tie in ties:
        found = [leader(run) for run in tie if run in leaders]
        leaders |= dict.fromkeys(found, min(found)) if found else {}
    groups: dict[UUID, list[UUID]] = defaultdict(list)
    for run in leaders:
        groups[leader(run)].append(run)
    return list(groups.values())


def keep_first_and_last(kinds: Kinds) -> None:
    for occurrences in kinds.values():
        for chosen in (
            min(occurrences, key=lambda each: (each.first_at, each.unit.runs[0])),
            max(occurrences, key=lambda each: (each.first_at, each.unit.runs[0])),
            max(occurrences, key=lambda each: (each.last_at, each.first_at, each.unit.runs[0])),
        ):
            chosen.unit.keep(Why.FIRST_OR_LAST)


def keep_at(units: Iterable[Unit], times: Set[datetime]) -> None:
    """Those that were under way at one of these times."""
    ordered = sorted(times)
    for unit in units:
        place = bisect_left(ordered, unit.first_at)
        if place < len(ordered) and ordered[place] <= unit.last_at:
            unit.keep(Why.EVIDENCE)


def keep_fresh(occurrences: Iterable[Occurrence], stale_after: timedelta) -> None:
    """The fewest with which this kind of work never seems to have paused for long enough to go stale."""
    ordered = sorted(occurrences, key=lambda each: (each.last_at, each.unit.runs[0]))
    fresh_at = ordered[0].first_at
    for each, following in pairwise(ordered):
        if following.last_at - fresh_at >= stale_after:
            each.unit.keep(Why.DERIVATION)
        if each.unit.kept:
            fresh_at = each.first_at


def keep_unproven(doubtful: list[Unit], can_go: Callable[[list[Unit]], bool]) -> None:
    """They cannot all go. This halves them until parts can, and keeps what is left."""
    going: list[Unit] = []
    waiting, trials = _halves(doubtful), 0
    while waiting and trials < MAX_TRIALS:
        part, trials = waiting.pop(0), trials + 1
        if can_go(going + part):
            going += part
        else:
            waiting += _halves(part)
    for unit in set(doubtful).difference(going):
        unit.keep(Why.DERIVATION)


def _halves(units: list[Unit]) -> list[list[Unit]]:
    half = len(units) // 2
    return [units[:half], units[half:]] if half else []
