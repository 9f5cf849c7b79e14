"""The peak memory of a server's processes, and a cap on it. This needs Linux."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.faults.stack import Stack

KINDS = ("web", "worker")


@dataclass
class Peaks:
    megabytes: dict[str, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))
    """Resident, of the largest process of each kind."""
    ended: set[int] = field(default_factory=set)


@contextmanager
def capped(stack: Stack, cap: int) -> Iterator[Peaks]:
    """A process that passes `cap` megabytes is killed, as a container's would be."""
    kinds = {pid: kind for kind in KINDS for pid in stack.family(stack.child(kind))}
    for pid in kinds:
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # The kernel keeps the peak; this starts it afresh.
    peaks, done = Peaks(), threading.Event()

    def look() -> None:
        for pid, kind in kinds.items():
            found = None
            with suppress(OSError):
                found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
            size = int(found[1]) // 1024 if found else 0
            peaks.megabytes[kind] = max(peaks.megabytes[kind], size)
            if size > cap:
                stack.kill(pid)
            if size > cap or not found:
                peaks.ended.add(pid)

    def watch() -> None:
        while not done.wait(0.1):
            look()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        done.set()
        watcher.join()
        look()
