"""Walking dataset edges within a budget, and the best paths among those that were walked."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar
from uuid import UUID

from msgspec import Struct

from apps.core.vocabulary import Kind

T = TypeVar("T")

PATH_ENDS = 10
"""A long path keeps this many datasets at each end, or a chain's paths would take quadratic space."""


class Direction(StrEnum):
    UPSTREAM = "upstream"
    DOWNSTREAM = "downstream"


Pair = tuple[UUID, UUID]
"""An edge's source and target."""
Edges = dict[Pair, Kind]
"""The best evidence for each edge."""
Step = Callable[[Direction, Collection[UUID]], Edges]
"""The edges that leave some datasets in a direction."""
Seeds = Mapping[Direction, Collection[UUID]]


def near_far(pair: Pair, direction: Direction) -> Pair:
    return pair if direction is Direction.DOWNSTREAM else (pair[1], pair[0])


@dataclass
class Walk:
    """What has been reached so far. `nodes` never grows past `limit`, and what does not fit is counted."""

    step: Step
    limit: int
    exact: bool = False
    nodes: set[UUID] = field(default_factory=set)
    edges: Edges = field(default_factory=dict)
    omitted: set[UUID] = field(default_factory=set)
    hidden_assumed: set[Pair] = field(default_factory=set)
    stepped: dict[Direction, set[UUID]] = field(default_factory=lambda: defaultdict(set))
    """The datasets whose edges it has looked for."""

    def admit(self, dataset: UUID) -> bool:
        if dataset not in self.nodes and len(self.nodes) >= self.limit:
            self.omitted.add(dataset)
            return False
        self.nodes.add(dataset)
        return True

    def take(self, pair: Pair, kind: Kind, direction: Direction) -> bool:
        """Adds an edge and its far end, if it is allowed and there is room."""
        if self.exact and not kind.exact:
            self.hidden_assumed.add(pair)
            return False
        if not self.admit(near_far(pair, direction)[1]):
            return False
        self.edges[pair] = kind
        return True

    def spread(self, seeds: Seeds, depths: Mapping[Direction, int | None]) -> None:
        """Goes level by level and never turns round, so it meets no siblings."""
        frontier: dict[Direction, set[UUID]] = {direction: set() for direction in seeds}
        for _, direction, dataset in _in_turn({way: sorted(each) for way, each in seeds.items()}):
            if self.admit(dataset):
                frontier[direction].add(dataset)
        seen = {direction: set(datasets) for direction, datasets in frontier.items()}
        level = 0
        while any(frontier.values()):
            found = {
                direction: _best_first(self._step(direction, datasets))
                for direction, datasets in frontier.items()
                if datasets and level != depths[direction]
            }
            frontier = {direction: set() for direction in found}
            for _, direction, (kind, pair) in _in_turn(found):
                far = near_far(pair, direction)[1]
                if self.take(pair, kind, direction) and far not in seen[direction]:
                    seen[direction].add(far)
                    frontier[direction].add(far)
            level += 1

    def expand(self, datasets: Seeds) -> None:
        """Adds the neighbours of each of these that is shown, or comes to be shown by another's expansion."""
        waiting: dict[tuple[UUID, Direction], Edges] = defaultdict(dict)
        for direction, each in datasets.items():
            for pair, kind in (self._step(direction, each) if each else {}).items():
                waiting[near_far(pair, direction)[0], direction][pair] = kind
        while ready := sorted(key for key in waiting if key[0] in self.nodes):
            for key in ready:
                for kind, pair in _best_first(waiting.pop(key)):
                    self.take(pair, kind, key[1])

    def _step(self, direction: Direction, datasets: Collection[UUID]) -> Edges:
        self.stepped[direction].update(datasets)
        return self.step(direction, datasets)


def _best_first(edges: Edges) -> list[tuple[Kind, Pair]]:
    # By the ids' numbers, since comparing UUIDs themselves is done in Python and is many times slower.
    found = [(kind, pair) for pair, kind in edges.items()]
    return sorted(found, key=lambda each: (each[0], each[1][0].int, each[1][1].int))


def _in_turn(lists: Mapping[Direction, list[T]]) -> list[tuple[int, Direction, T]]:
    """The directions take turns, so that a crowd on one side cannot use up the whole budget."""
    turns = [(place, way, item) for way, items in lists.items() for place, item in enumerate(items)]
    return sorted(turns, key=lambda turn: turn[:2])


class Route(Struct, frozen=True):
    length: int
    """In edges."""
    weakest: Kind | None
    path: tuple[UUID, ...]
    """From the start. Its middle is left out where it has more than twice `PATH_ENDS` datasets."""

    @property
    def exact(self) -> bool:
        return self.weakest is None or self.weakest.exact


def _leaving(edges: Edges, direction: Direction) -> dict[UUID, list[tuple[UUID, Kind]]]:
    leaving: dict[UUID, list[tuple[UUID, Kind]]] = defaultdict(list)
    for pair, kind in edges.items():
        near, far = near_far(pair, direction)
        leaving[near].append((far, kind))
    return leaving


def distances(edges: Edges, starts: Iterable[UUID], direction: Direction) -> dict[UUID, int]:
    """The fewest edges from a start to each dataset that can be reached."""
    leaving = _leaving(edges, direction)
    found = dict.fromkeys(starts, 0)
    queue = deque(found)
    while queue:
        near = queue.popleft()
        for far, _ in leaving.get(near, ()):
            if far not in found:
                found[far] = found[near] + 1
                queue.append(far)
    return found


def only_exact(edges: Edges) -> Edges:
    return {pair: kind for pair, kind in edges.items() if kind is not Kind.ASSUMED}


def best_routes(edges: Edges, starts: Collection[UUID], direction: Direction) -> dict[UUID, Route]:
    """Any exact route beats a guess. Then the shorter wins, and then the one with better evidence."""
    return _shortest_routes(edges, starts, direction) | _shortest_routes(only_exact(edges), starts, direction)


def _shortest_routes(edges: Edges, starts: Iterable[UUID], direction: Direction) -> dict[UUID, Route]:
    leaving = _leaving(edges, direction)
    routes = {start: Route(0, None, (start,)) for start in starts}
    frontier = list(routes)
    while frontier:
        offers = [
            (max(kind, routes[near].weakest or kind), near, far)
            for near in frontier
            for far, kind in leaving.get(near, ())
            if far not in routes
        ]
        frontier = []
        for weakest, near, far in sorted(offers, key=lambda offer: (offer[0], offer[1].int)):
            if far not in routes:
                path = (*routes[near].path, far)
                path = path[:PATH_ENDS] + path[PATH_ENDS:][-PATH_ENDS:]
                routes[far] = Route(routes[near].length + 1, weakest, path)
                frontier.append(far)
    return routes
