"""The faults. Each returns once what it killed has been started again, and says what it saw."""

import signal
import time
from collections.abc import Callable
from dataclasses import dataclass

import psycopg
from click import ClickException

from benchmarks.faults.checks import Prober
from benchmarks.faults.load import Load
from benchmarks.faults.stack import Stack, until
from lineage_site.launcher import janitor

OUTAGE_SECONDS = 30

# A claim deletes its events from the queue, which others see as rows marked with its transaction.
_HELD = """
    SELECT attempt.worker, count(*) FROM events_attempt attempt
    JOIN pg_stat_activity backend ON backend.pid = attempt.backend AND backend.wait_event = 'relation'
    JOIN events_pending claimed ON claimed.xmax = backend.backend_xid
    WHERE attempt.queue = 'events' GROUP BY 1
"""


@dataclass
class Scene:
    stack: Stack
    load: Load
    prober: Prober
    struck_at: float = 0

    def now(self) -> None:
        """Recovery is timed from here."""
        self.struck_at = time.monotonic()


def _worker_process(scene: Scene) -> str:
    """A lock holds the worker still between its claim and its commit."""
    stack = scene.stack
    with psycopg.connect(stack.database_url) as holder:
        holder.execute("LOCK catalog_run IN SHARE MODE")
        scene.prober.send(scene.load)
        worker, count = until(lambda: stack.sql(_HELD), "a worker to be in the middle of a batch")[0]
        pid = int(worker.rpartition(":")[2])
        if pid not in stack.family(stack.child("worker")):
            raise ClickException(f"{worker} is not one of this server's workers.")
        stack.kill(pid)
        scene.now()
        until(lambda: janitor.birth(pid) is None, "the worker to die")
    return f"It had claimed {count:,} and not committed."


def _child(kind: str, with_family: bool = False) -> Callable[[Scene], str]:
    def strike(scene: Scene) -> str:
        stack = scene.stack
        pid = stack.child(kind)
        note = f"{stack.kill_family(pid)} processes." if with_family else ""
        stack.kill(pid)
        scene.now()
        until(lambda: stack.find(kind) not in (None, pid), f"a new {kind} process")
        return note

    return strike


def _web_process(scene: Scene) -> str:
    scene.stack.kill(*scene.stack.family(scene.stack.child("web"))[1:])
    scene.now()
    return ""


def _flush(scene: Scene) -> str:
    scene.stack.redis.flushall()
    scene.now()
    return ""


def _outage(scene: Scene) -> str:
    """The launcher is stopped meanwhile, so that it cannot start another Redis."""
    stack, load = scene.stack, scene.load
    pid = stack.child("redis")
    stack.send(signal.SIGSTOP, [stack.launcher])
    try:
        stack.kill(pid)
        began, before = time.monotonic(), len(load.acknowledged)
        scene.prober.see(load)
        seconds = time.monotonic() - began
        time.sleep(max(OUTAGE_SECONDS - seconds, 0))
        count = len(load.acknowledged) - before
        if stack.find("redis"):
            raise ClickException("Redis did not stay down.")
    finally:
        stack.send(signal.SIGCONT, [stack.launcher])
    scene.now()
    return f"While it was down, {count:,} were acknowledged, and a new edge showed after {seconds:.1f} s."


def _whole(kill: Callable[[Stack], object]) -> Callable[[Scene], str]:
    def strike(scene: Scene) -> str:
        stack = scene.stack
        births = {pid: janitor.birth(pid) for pid in stack.family(stack.launcher)}
        kill(stack)
        scene.now()
        stack.server.__exit__()
        stack.start()
        if left := [pid for pid, birth in births.items() if birth and janitor.birth(pid) == birth]:
            raise ClickException(f"Processes of the killed server are still running: {left}.")
        return f"None of its {len(births)} processes was left."

    return strike


FAULTS: dict[str, tuple[str, Callable[[Scene], str]]] = {
    "worker": ("A worker process, mid-batch", _worker_process),
    "worker-parent": ("The workers' parent", _child("worker")),
    "sweep": ("The sweep", _child("sweep")),
    "web-process": ("A web process", _web_process),
    "web": ("The web server's parent", _child("web")),
    "redis": ("Redis", _child("redis")),
    "redis-flush": ("Redis, flushed and not killed", _flush),
    "redis-outage": (f"Redis, kept down for {OUTAGE_SECONDS} s", _outage),
    "postmaster": ("Postgres's postmaster", _child("postgres")),
    "postgres": ("Postgres with all its backends", _child("postgres", with_family=True)),
    "launcher": ("`up` itself", _whole(lambda stack: stack.kill(stack.launcher))),
    "launcher-janitor": (
        "`up` and its janitor, leaving orphans",
        _whole(lambda stack: stack.kill(stack.child("janitor"), stack.launcher)),
    ),
    "everything": ("Every process at once", _whole(lambda stack: stack.kill_family(stack.launcher))),
}
