"""Turns producers away while too many of their events wait for the workers."""

import threading
import time
from contextlib import suppress

from django.conf import settings
from django.db import InterfaceError, OperationalError
from rest_framework.exceptions import APIException

from apps.api.database import fetch

LOOK_SECONDS = 1
RETRY_AFTER_SECONDS = 5
_COUNTING_SHARE = 0.1
"""A long count is repeated less often, so that it takes about this much of a process's time."""

# What a replay or a retry queued is older than what has arrived since, so the search can stop early.
_COUNT = """
    SELECT count(*) FROM (
        SELECT FROM (
            SELECT is_new FROM events_pending ORDER BY event_id DESC LIMIT 2 * %(most)s::bigint
        ) newest WHERE is_new LIMIT %(most)s
    ) counted
"""


class Backlogged(APIException):
    status_code = 503
    wait = RETRY_AFTER_SECONDS


class Gauge:
    """One thread looks now and then, and the others take its word."""

    def __init__(self) -> None:
        self._is_full = False
        self._next_look = 0.0
        self._fits_until = 0
        """By the last count, the backlog cannot be full before this event is queued."""
        self._looking = threading.Lock()

    def is_full(self) -> bool:
        if (began := time.monotonic()) >= self._next_look and self._looking.acquire(blocking=False):
            try:
                # Storing the event will meet the same fault, and knows what to do about it.
                with suppress(OperationalError, InterfaceError):
                    self._is_full = self._look(settings.HEADWATER_MAX_BACKLOG)
                spent = time.monotonic() - began
                self._next_look = began + min(
                    max(LOOK_SECONDS, spent / _COUNTING_SHARE), spent + RETRY_AFTER_SECONDS
                )
            finally:
                self._looking.release()
        return self._is_full

    def _look(self, most: int) -> bool:
        [(first, last)] = fetch("SELECT min(event_id), max(event_id) FROM events_pending")
        if last is None or last - first + 1 < most or (last < self._fits_until and not self._is_full):
            return False
        [(count,)] = fetch(_COUNT, {"most": most})
        self._fits_until = last + most - count
        return bool(count >= most)


_gauge = Gauge()


def is_full() -> bool:
    return _gauge.is_full()


def refuse_if_full() -> None:
    if is_full():
        raise Backlogged(
            f"{settings.HEADWATER_MAX_BACKLOG:,} events are waiting for the workers (HEADWATER_MAX_BACKLOG). "
            "Nothing was stored. Try again shortly."
        )
