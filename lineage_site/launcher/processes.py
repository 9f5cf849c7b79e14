"""The command lines of Headwater's own processes, the same under `up` and as separate services."""

import sys

DEFAULT_PORT = 8000
DEFAULT_THREADS = 8
DEFAULT_WORKERS = 2

# -P keeps an `apps` folder in the current directory from hiding ours.
PYTHON = [sys.executable, "-P"]
# Celery's warning about root concerns pickled tasks, and ours are JSON.
CELERY = [
    *PYTHON,
    "-W",
    "ignore:You're running the worker",
    "-m",
    "celery",
    "-q",
    "-A",
    "lineage_site.celery",
]


def web(host: str, port: int, processes: int, threads: int) -> list[str]:
    """Each thread keeps one connection to Postgres, so there are at most `processes * threads`."""
    return [
        *PYTHON,
        *("-m", "lineage_site.granian_main", "--interface=wsgi", "--no-ws", "--log-level=error"),
        f"--host={host}",
        f"--port={port}",
        f"--workers={processes}",
        f"--blocking-threads={threads}",
        # This counts open connections, idle ones too, so it must be far above the number of threads.
        "--backpressure=1024",
        "--respawn-failed-workers",
        "--workers-kill-timeout=5",
        "lineage_site.wsgi:application",
    ]


def worker(concurrency: int) -> list[str]:
    return [
        *CELERY,
        *("worker", f"--concurrency={concurrency}"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]


def sweep() -> list[str]:
    # The default scheduler keeps a file, which a task that runs every few seconds has no use for.
    return [*CELERY, "beat", "--scheduler=celery.beat:Scheduler"]
