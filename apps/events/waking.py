"""Tells the workers that there is work. The work itself is in Postgres, so a lost call only delays it."""

import logging
import threading
import time
from contextlib import suppress
from functools import cache

import redis
from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

from apps.operation import heartbeats

logger = logging.getLogger(__name__)

PROJECT = "headwater.project"
DERIVE = "headwater.derive"

_SWEPT = "headwater.swept"
_MISSED_SWEEPS = 3
_CALL_LIFE_SECONDS = 30
_PAUSE_SECONDS = 0.1  # Between calls from one process, which lets a stream of events form batches.


def call(task: str) -> None:
    """Queues a task unless one is queued already, so that a busy server never piles up calls."""
    try:
        if _redis().set(_flag(task), 1, nx=True, ex=_CALL_LIFE_SECONDS):
            # A management command has not loaded it, and Celery's default app has a broker of its own.
            import_string(settings.TASK_APP).send_task(task, retry=False)
    except Exception as error:
        logger.warning("Could not reach Redis; the workers will find the work by themselves: %s", error)


def answer(task: str) -> None:
    """A task calls this before it looks for work, so that anything committed later queues another."""
    try:
        _redis().delete(_flag(task))
    except redis.RedisError as error:
        logger.warning("Could not reach Redis: %s", error)


def sweep_heard() -> None:
    with suppress(redis.RedisError):
        _redis().set(_SWEPT, 1, ex=_MISSED_SWEEPS * settings.HEADWATER_SWEEP_SECONDS)


def sweep_is_heard() -> bool:
    """Whether some worker has lately been sent a sweep, which shows that Redis and the sweep both work."""
    try:
        return bool(_redis().exists(_SWEPT))
    except redis.RedisError:
        return False


def wake_workers() -> None:
    """Calls the workers once the transaction commits, without making the request wait for Redis."""
    transaction.on_commit(lambda: _caller().set())


def _flag(task: str) -> str:
    return f"{task}.queued"


@cache
def _redis() -> redis.Redis:
    client: redis.Redis = heartbeats.connect()
    return client


@cache
def _caller() -> threading.Event:
    wanted = threading.Event()

    def call_when_wanted() -> None:
        while wanted.wait():
            wanted.clear()
            call(PROJECT)
            time.sleep(_PAUSE_SECONDS)

    threading.Thread(target=call_when_wanted, name="wake-workers", daemon=True).start()
    return wanted
