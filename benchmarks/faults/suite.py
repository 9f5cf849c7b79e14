"""One server, and a new part of the estate for each fault."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.faults.checks import Prober, count_lost
from benchmarks.faults.load import Load
from benchmarks.faults.stack import Stack, until
from benchmarks.faults.strikes import FAULTS, Scene
from benchmarks.scale.estate.history import History


@dataclass(frozen=True)
class Outcome:
    title: str
    sent: int
    acknowledged: int
    lost: int
    """Of all that were acknowledged so far, since a fault may also lose what came before it."""
    edges: int
    wrong_edges: int
    recovered: float
    """Seconds until a new event's edge showed."""
    whole: float
    """Seconds until a sweep had also gone through Redis to a worker."""
    note: str
    problems: list[str]

    @property
    def is_good(self) -> bool:
        return not (self.lost or self.wrong_edges or self.problems)


def run(
    folder: Path, faults: Sequence[str], history: History, rate: float, sweep: int = 5
) -> Iterator[Outcome]:
    acknowledged: list[bytes] = []
    with Stack(folder, HEADWATER_SWEEP_SECONDS=str(sweep)) as stack:
        prober = Prober(stack)
        for fault in faults:
            title, strike = FAULTS[fault]
            events = list(history.events(1))
            _await_sweep(stack, time.monotonic(), sweep)
            with Load(stack.address, events, rate) as load:
                scene = Scene(stack, load, prober)
                _await_acknowledgements(load, len(events) // 4)
                note = strike(scene)
                with ThreadPoolExecutor(1) as pool:
                    swept = pool.submit(_await_sweep, stack, scene.struck_at, sweep)
                    prober.see(load)
                    recovered = time.monotonic() - scene.struck_at
                until(load.is_done, "the rest of the load")
            failed = stack.server.settle()["failed"]
            acknowledged += load.acknowledged
            true = history.truth().edges | prober.edges
            yield Outcome(
                title,
                sent=load.sent,
                acknowledged=len(load.acknowledged),
                lost=count_lost(stack, acknowledged),
                edges=len(true),
                wrong_edges=len(true ^ stack.headwater.edges()),
                recovered=recovered,
                whole=max(recovered, swept.result() - scene.struck_at),
                note=note,
                problems=sorted(set(load.errors)) + [f"{failed} set aside."] * bool(failed),
            )


def _await_acknowledgements(load: Load, count: int) -> None:
    until(lambda: len(load.acknowledged) >= count, "the load to be under way")


def _await_sweep(stack: Stack, since: float, interval: int) -> float:
    """Workers get by without Redis, so new edges do not prove that Celery has recovered."""

    def swept_at() -> float | None:
        left = stack.redis.pttl("headwater.swept")
        assert isinstance(left, int)
        at = time.monotonic() - (3 * interval - left / 1000)
        return at if left > 0 and at > since else None

    return until(swept_at, "a sweep")
