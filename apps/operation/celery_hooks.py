"""What a worker and the sweep do to be seen: they log as the web server does, and say that they are alive."""

import logging
import logging.config
from typing import Any

from celery import Celery, bootsteps, signals
from celery.utils.log import get_multiprocessing_logger
from django.conf import settings

from apps.operation import heartbeats
from apps.operation.logs import capture_the_rest


def install(app: Celery) -> None:
    app.steps["consumer"].add(_WorkerHeartbeat)
    signals.setup_logging.connect(_set_up_logging)
    signals.beat_init.connect(_sweep_started)


def _set_up_logging(**_: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""
    logging.config.dictConfig(settings.LOGGING)
    capture_the_rest()
    # The pool says here that one of its processes was killed.
    if pool := get_multiprocessing_logger():
        pool.propagate = True
        pool.setLevel(logging.WARNING)


class _WorkerHeartbeat(bootsteps.StartStopStep):
    """It beats on the loop that takes tasks, so also while there are none, or a long one is running."""

    _entry: Any = None

    def start(self, parent: Any) -> None:
        heartbeats.beat("worker")
        self._entry = parent.timer.call_repeatedly(heartbeats.WORKER_SECONDS, heartbeats.beat, ("worker",))

    def stop(self, parent: Any) -> None:
        if self._entry:
            self._entry.cancel()

    shutdown = stop


def _sweep_started(**_: Any) -> None:
    _sweep_is_alive()
    signals.after_task_publish.connect(_sweep_is_alive)


def _sweep_is_alive(**_: Any) -> None:
    heartbeats.beat("sweep")
