"""Keeps edges coming while no sweep arrives, because Redis or the sweep's process is away.

Each worker process then looks at the queues by itself, in a thread that takes turns with its tasks.
"""

import logging
import threading
import time
from collections.abc import Callable

from celery.signals import task_postrun, task_prerun
from django.db import connection

from apps.events import waking

logger = logging.getLogger(__name__)

LOOK_SECONDS = 1
FIRST_LOOK_SECONDS = 10
"""Celery gives up if a process dies before it has finished starting, and some work kills its process."""

_turn = threading.Lock()
"""What a process remembers between batches is not made for two threads."""


def start(work: Callable[[], bool]) -> None:
    """`work` does a little, and says whether there may be more."""
    task_prerun.connect(lambda **_: _turn.acquire(), weak=False)
    task_postrun.connect(lambda **_: _turn.release(), weak=False)
    threading.Thread(target=_stand_in, args=[work], name="stand-in", daemon=True).start()


def _stand_in(work: Callable[[], bool]) -> None:
    time.sleep(FIRST_LOOK_SECONDS)
    while True:
        try:
            while not waking.sweep_is_heard():
                with _turn:
                    if not work():
                        break
                time.sleep(0.001)  # Lets a waiting task have its turn.
        except Exception:
            logger.exception("Could not do the sweep's work")
        finally:
            connection.close()
        time.sleep(LOOK_SECONDS)
