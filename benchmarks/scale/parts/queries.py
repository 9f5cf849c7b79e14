"""How long the explorer's questions take, one at a time, on a server that is otherwise idle."""

import asyncio
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar
from urllib.parse import urlencode

import msgspec

from benchmarks.scale import client
from benchmarks.scale.estate.history import Name, Truth
from benchmarks.scale.results import Spread, Timing
from benchmarks.scale.servers import Headwater, Subject

T = TypeVar("T")

REQUESTS = 100
WARM_UP = 16
PATIENCE_SECONDS = 60
"""A kind of request that has taken this long in all is not sent again."""
LISTS = ["namespaces", "datasets", "jobs", "pipelines", "runs", "events", "edges", "notices"]


def depth_five(server: Subject, truth: Truth) -> Timing:
    starts = _sample(sorted({name for edge in truth.edges for name in edge}))
    return _time(
        server, server.lineage_paths(starts, 5), lambda r: server.count_nodes(msgspec.json.decode(r))
    )


def explorer(server: Headwater, truth: Truth) -> dict[str, Timing]:
    return {title: _time(server, paths, len) for title, paths in requests(truth).items()}


def requests(truth: Truth) -> dict[str, list[str]]:
    def path(route: str, dataset: Name | None = None, **parameters: object) -> str:
        named = {"namespace": dataset[0], "name": dataset[1]} if dataset else {}
        return f"/api/{route}?{urlencode(named | parameters)}"

    ((hub, _),) = Counter(source for source, _ in sorted(truth.edges)).most_common(1)
    made = _sample(sorted({target for _, target in truth.edges}))
    columns = _sample([(target, column) for _, _, target, column in truth.columns])
    # The most common word of all, a letter, a word of a twentieth of the names, a filter, and nothing.
    broad = ["analytics", "a", "customer", "status:failed", "no such thing"]
    return {
        "Lineage of 500 nodes, from the largest hub": [path("lineage", hub, limit=500)],
        "Lineage upstream, depth 5": [path("lineage", each, direction="upstream", depth=5) for each in made],
        "Column trace": [path("columns/lineage", table, column=column) for table, column in columns],
        "Search for a table's name": [path("search", q=name.rpartition(".")[2]) for _, name in made],
        **{f"Search for “{word}”": [path("search", q=word)] for word in broad},
        **{f"First page of {name}": [path(name)] for name in LISTS},
        "Home": [path("home")],
        "Home's list of races": [path("dependencies", status="problem", limit=3)],
        "Home's recent changes": [path("diff/recent", days=7, limit=3)],
        "Status": [path("status")],
    }


def _sample(population: list[T]) -> list[T]:
    return Random(0).sample(population, min(len(population), WARM_UP + REQUESTS))


def _time(server: Subject, paths: Sequence[str], size_of: Callable[[bytes], int]) -> Timing:
    async def ask(numbers: range, patience: float) -> tuple[list[float], list[int]]:
        times: list[float] = []
        sizes = []
        async with client.connect(server.reading) as connection:
            for number in numbers:
                started = time.monotonic()
                reply = await connection.get(path := paths[number % len(paths)])
                times.append(time.monotonic() - started)
                assert reply is not None, f"{path} found nothing."
                sizes.append(size_of(reply))
                if sum(times) > patience:
                    break
        return times, sizes

    (first, *_), _ = asyncio.run(ask(range(REQUESTS, REQUESTS + WARM_UP), PATIENCE_SECONDS / 6))
    times, sizes = asyncio.run(ask(range(REQUESTS), PATIENCE_SECONDS))
    return Timing(Spread.of(times), statistics.mean(sizes), first)
