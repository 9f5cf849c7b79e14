"""Cleans up after a supervisor that was killed.

It runs as a script in a session of its own. The supervisor writes, one JSON line at a time, all that would
have to be undone. When the pipe closes, the janitor undoes what the last line lists.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

STOP_SECONDS = 20


def send(pid: int, number: int) -> bool:
    """Signals a process, or a group if `pid` is negative. False if it is gone."""
    try:
        os.kill(pid, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def birth(pid: int) -> str | None:
    """What tells a process from any other that has had its id. None once it has ended."""
    try:
        if sys.platform != "linux":
            command = ["/bin/ps", "-o", "stat=,lstart=", "-p", str(pid)]
            state, started = subprocess.check_output(command, text=True, env={"TZ": "UTC"}).split(None, 1)
        else:
            fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].decode().split()
            boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
            state, started = fields[0], f"{boot} {fields[19]}"
    except (OSError, ValueError, IndexError, subprocess.CalledProcessError):
        return None
    return None if state.startswith("Z") else started.strip()


def stop(signals: dict[int, int], is_running: Callable[[int], bool]) -> None:
    """Asks processes to stop, each with its own signal, and then kills what is left of their groups."""
    for pid, number in signals.items():
        send(pid, number)
    deadline = time.monotonic() + STOP_SECONDS
    while any(map(is_running, signals)) and time.monotonic() < deadline:
        time.sleep(0.05)
    for pid in signals:
        send(-pid, signal.SIGKILL)


def remove(paths: Iterable[Path]) -> None:
    for path in paths:
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()


def undo(left: dict[str, Any]) -> None:
    """Signals no process that has merely been given the id of one that is listed."""
    births = dict(left["births"])

    def is_running(pid: int) -> bool:
        return births[pid] is not None and birth(pid) == births[pid]

    for stage in left["stages"]:
        stop({pid: number for pid, number in stage if is_running(pid)}, is_running)
    remove(map(Path, left["paths"]))


def main() -> None:
    left: dict[str, Any] = {"stages": [], "births": [], "paths": []}
    for line in sys.stdin:
        left = json.loads(line)
    # A child that was killed along with the supervisor leaves its workers. So soon, the id is still theirs.
    for pid, _ in (each for stage in left["stages"] for each in stage):
        if birth(pid) is None:
            send(-pid, signal.SIGKILL)
    undo(left)


if __name__ == "__main__":
    main()
