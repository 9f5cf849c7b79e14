"""The machine, and what a server's processes use of it. This reads /proc, so it needs Linux."""

import os
import platform
import re
import signal
import socket
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.scale.client import HOST

SAMPLE_SECONDS = 2

Processes = Callable[[], dict[int, str]]
"""A server's topmost processes, and the kind of each. Their descendants count with them."""


def hardware() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{len(os.sched_getaffinity(0))} cores ({model[1] if model else platform.machine()}), {memory:.0f} GB"
    )


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


def children(parent: int) -> dict[int, str]:
    """With the command line of each."""
    found = {}
    for pid, (own_parent, _) in _statistics().items():
        if own_parent == parent:
            with suppress(OSError):
                found[pid] = Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")
    return found


def descendants(pid: int) -> list[int]:
    """With itself, and each before its children."""
    return [each for each, _, _ in _family(lambda: {pid: ""})]


def cpu(processes: Processes) -> dict[str, float]:
    """Seconds so far, by kind."""
    used: dict[str, float] = defaultdict(float)
    for _, kind, seconds in _family(processes):
        used[kind] += seconds
    return {**used, "client": time.process_time()}


@contextmanager
def watching_memory(processes: Processes) -> Iterator[list[tuple[float, float]]]:
    samples: list[tuple[float, float]] = []
    done, started = threading.Event(), time.monotonic()

    def watch() -> None:
        while True:
            sizes: Counter[str] = Counter()
            for pid, kind, _ in _family(processes):
                with suppress(OSError):
                    found = re.search(r"Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
                    sizes[kind] += int(found[1]) if found else 0
            samples.append((round(time.monotonic() - started, 1), (sizes["web"] + sizes["workers"]) / 1024))
            if done.wait(SAMPLE_SECONDS):
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


@contextmanager
def paused(processes: Processes, kind: str) -> Iterator[None]:
    pids = [pid for pid, own_kind, _ in _family(processes) if own_kind == kind]
    try:
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


def _family(processes: Processes) -> Iterator[tuple[int, str, float]]:
    statistics = _statistics()
    below = defaultdict(list)
    for pid, (parent, _) in statistics.items():
        below[parent].append(pid)
    waiting = [(pid, kind) for pid, kind in processes().items() if pid in statistics]
    while waiting:
        pid, kind = waiting.pop()
        yield pid, kind, statistics[pid][1]
        waiting += [(child, kind) for child in below[pid]]


def _statistics() -> dict[int, tuple[int, float]]:
    """Each process's parent, and the CPU seconds of itself and of its children that have ended."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            fields = path.read_text().rpartition(")")[2].split()
            found[int(path.parent.name)] = (
                int(fields[1]),
                sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK"),
            )
    return found
