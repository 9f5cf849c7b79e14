"""Starts child processes, restarts those that die, and sees that none outlives its parent."""

import fcntl
import json
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import click

from lineage_site.launcher import janitor, leftovers

START_SECONDS = 180
LONGEST_PAUSE_SECONDS = 30
LOG_TAIL_LINES = 15


@dataclass
class Child:
    name: str
    command: Sequence[str | Path]
    options: dict[str, Any] = field(default_factory=dict)
    log: Path | None = None
    """Where its output goes. Without one it shares ours."""
    stop_signal: int = signal.SIGTERM
    stops_last: bool = False
    """Others use it until they have stopped."""
    is_ready: Callable[[], bool] = lambda: True
    before_start: Callable[[], object] = lambda: None
    may_pass: str | None = None
    """If its log ends with this when it fails to start, it is started again."""


class _Running:
    def __init__(self, child: Child, pause: float = 0) -> None:
        self.child = child
        self.pause = pause
        self.started_at = time.monotonic()
        self.restart_at: float | None = None
        self.is_supervised = False
        child.before_start()
        with child.log.open("ab") if child.log else nullcontext() as log:
            # Its own session keeps Ctrl-C from reaching it out of turn, and gives its workers one group.
            options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(child.command, start_new_session=True, **options | child.options)
        self.birth = janitor.birth(self.process.pid)


class Supervisor:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._running: dict[str, _Running] = {}
        self._temporary: list[Path] = []
        self._mutex = threading.Lock()
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        with (self._folder / "children.lock").open("w") as lock:
            # The janitor holds this lock until it ends, so a new server waits for a killed one's children.
            fcntl.flock(lock, fcntl.LOCK_EX)
            leftovers.clear(self._folder)
            self._janitor = subprocess.Popen(
                [sys.executable, "-I", "-S", janitor.__file__],
                stdin=subprocess.PIPE,
                pass_fds=[lock.fileno()],
                start_new_session=True,
                bufsize=0,
            )
        self._watcher.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._watcher.join()
        processes = {running.process.pid: running.process for running in self._running.values()}
        for stage in self._stages():
            janitor.stop(stage, lambda pid: processes[pid].poll() is None)
        for process in processes.values():
            process.wait()
        self._running.clear()
        self._brief_janitor()
        self._janitor.communicate()
        janitor.remove(self._temporary)
        leftovers.forget(self._folder)

    def remove_on_stop(self, path: Path) -> None:
        with self._mutex:
            self._temporary.append(path)
            self._brief_janitor()

    def socket_folder(self) -> Path:
        """A private folder for Unix sockets, whose paths may be only about 100 bytes long."""
        # Not the data folder or TMPDIR: either may be deep, or closed to the user that services run as.
        folder = Path(tempfile.mkdtemp(prefix="headwater-", dir="/tmp"))
        self.remove_on_stop(folder)
        return folder

    def start(self, *children: Child) -> None:
        """Starts the children and waits until each is ready. From then on they are restarted if they die."""
        for child in children:
            self._launch(child)
        deadline = time.monotonic() + START_SECONDS
        for child in children:
            while not child.is_ready():
                has_ended = self._running[child.name].process.poll() is not None
                if time.monotonic() > deadline or (has_ended and not _may_pass(child)):
                    raise click.ClickException(f"The {child.name} did not start.{_log_tail(child)}")
                time.sleep(1 if has_ended else 0.05)
                if has_ended:
                    self._launch(child)
            self._running[child.name].is_supervised = True

    def _launch(self, child: Child) -> None:
        with self._mutex:
            self._running[child.name] = _Running(child)
            self._brief_janitor()

    def _watch(self) -> None:
        while not self._stopping.wait(0.25):
            with self._mutex:
                for running in list(self._running.values()):
                    if running.is_supervised and running.process.poll() is not None:
                        self._revive(running)

    def _revive(self, dead: _Running) -> None:
        now, child = time.monotonic(), dead.child
        if dead.restart_at is None:
            # Its workers would otherwise keep the port, or go on taking tasks.
            janitor.send(-dead.process.pid, signal.SIGKILL)
            keeps_dying = now - dead.started_at < LONGEST_PAUSE_SECONDS
            dead.pause = min(dead.pause * 2 + 0.5, LONGEST_PAUSE_SECONDS) if keeps_dying else 0
            dead.restart_at = now + dead.pause
            self._brief_janitor()
            see_log = f" See {child.log}." if child.log else ""
            click.echo(
                f"The {child.name} ended ({dead.process.returncode}); restarting it.{see_log}", err=True
            )
        elif now >= dead.restart_at:
            try:
                self._running[child.name] = _Running(child, dead.pause)
            except OSError as error:
                dead.restart_at = now + LONGEST_PAUSE_SECONDS
                click.echo(f"The {child.name} could not be restarted: {error}", err=True)
            self._running[child.name].is_supervised = True
            self._brief_janitor()

    def _stages(self) -> list[dict[int, int]]:
        """Process ids and their stop signals, in the order of stopping."""
        alive = [running for running in self._running.values() if running.restart_at is None]
        return [
            {each.process.pid: each.child.stop_signal for each in alive if each.child.stops_last == last}
            for last in (False, True)
        ]

    def _brief_janitor(self) -> None:
        stages = [list(stage.items()) for stage in self._stages()]
        births = [(each.process.pid, each.birth) for each in self._running.values()]
        left = {"stages": stages, "births": births, "paths": [str(path) for path in self._temporary]}
        leftovers.record(self._folder, left)
        line = json.dumps(left)
        assert self._janitor.stdin
        with suppress(BrokenPipeError):
            self._janitor.stdin.write(f"{line}\n".encode())


def _may_pass(child: Child) -> bool:
    return child.may_pass is not None and child.may_pass in _log_tail(child, 3)


def _log_tail(child: Child, count: int = LOG_TAIL_LINES) -> str:
    if child.log is None:
        return ""
    lines = child.log.read_text(errors="replace").splitlines()[-count:]
    return "\n".join([f" The end of {child.log}:", *lines])
