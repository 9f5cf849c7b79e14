"""Finds the work that kills or hangs its worker, and sets it aside.

A claim and its work are one transaction, so a death undoes both. A worker therefore commits an Attempt before
each batch and deletes it afterwards. One that outlives its connection tells of a death. The batch becomes
suspect, and is tried again in ever smaller parts, while other batches pass over it.
"""

import faulthandler
import logging
import os
import socket
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection, transaction

from apps.api.database import fetch
from apps.events.models import Attempt
from apps.events.queues import Queue

logger = logging.getLogger(__name__)

DEATHS = 5
"""In a row: one with its batch, one with its group, and three alone."""
GROUP = 32

_STDERR = 2
_OVERDUE_SECONDS = 30
"""Past the time limit. By then the worker has ended itself, or its host is frozen or cut off."""

_BACKEND = """
    FROM pg_stat_get_activity(attempt.backend) activity
    WHERE coalesce(activity.backend_start <= attempt.started_at, true)  -- Else its id has been reused.
"""
_ABANDONED = f"""
    backend IS NOT NULL
    AND (started_at < now() - %(overdue)s * interval '1 s' OR NOT EXISTS (SELECT {_BACKEND}))
"""
_HOLDER = "%(worker)s, pg_backend_pid(), now()"

_BEGIN = f"""
    WITH state AS (
        SELECT NOT %(regardless)s AND EXISTS (
            SELECT FROM events_attempt attempt
            WHERE queue = %(queue)s AND (subjects IS NOT NULL OR {_ABANDONED})
        ) AS has_suspects
    ), begun AS (
        INSERT INTO events_attempt (queue, deaths, worker, backend, started_at)
        SELECT %(queue)s, 0, {_HOLDER} FROM state WHERE NOT has_suspects AND ({{any_work}}) IS NOT NULL
        RETURNING id
    )
    SELECT has_suspects, (SELECT id FROM begun) FROM state
"""


def attempt_batch(queue: Queue) -> int:
    """Does one batch of the queue, suspects first. Returns its size: zero if there is nothing to claim."""
    has_suspects, key = _begin(queue, regardless=False)
    skip: Collection[str] = ()
    if has_suspects:
        _count_deaths(queue)
        if done := _try_suspects(queue):
            return done
        skip = _suspects(queue)
        _, key = _begin(queue, regardless=True)
    if key is None:
        return 0
    done = _watched(partial(queue.work, skip=skip), on_error=partial(_forget, key))
    _forget(key)
    return done


def _parameters(queue: Queue) -> dict[str, object]:
    return {
        "queue": queue.name,
        "worker": f"{socket.gethostname()}:{os.getpid()}",
        "limit": settings.HEADWATER_WORK_SECONDS,
        "overdue": settings.HEADWATER_WORK_SECONDS + _OVERDUE_SECONDS,
    }


def _begin(queue: Queue, regardless: bool) -> tuple[bool, int | None]:
    """An ordinary attempt does not say what it holds: it is committed before its claim."""
    given = _parameters(queue) | {"regardless": regardless}
    [(has_suspects, key)] = fetch(_BEGIN.format(any_work=queue.any_work), given)
    return has_suspects, key


def _watched(work: Callable[[], int], on_error: Callable[[], object]) -> int:
    """Past the time limit, prints where the work hangs and ends the process, which Celery replaces."""
    # Unlike Celery's own limit, this also holds while Redis is away.
    faulthandler.dump_traceback_later(settings.HEADWATER_WORK_SECONDS, exit=True, file=_STDERR)
    try:
        return work()
    except Exception:
        # An error is no death, even if it is that the connection was cut.
        with suppress(DatabaseError, InterfaceError):
            if connection.connection and not connection.is_usable():
                connection.close()
            on_error()
        raise
    finally:
        faulthandler.cancel_dump_traceback_later()


def _forget(key: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM events_attempt WHERE id = %s", [key])


def _release(key: int) -> None:
    Attempt.objects.filter(id=key).update(backend=None)


def _suspects(queue: Queue) -> set[str]:
    groups = Attempt.objects.filter(queue=queue.name).values_list("subjects", flat=True)
    return {subject for group in groups for subject in group or ()}


@transaction.atomic
def _count_deaths(queue: Queue) -> None:
    # A backend that is still in the transaction of an overdue worker would hold its locks for good.
    abandoned = fetch(
        f"""
        SELECT id, started_at < pg_postmaster_start_time(), (
            SELECT pg_terminate_backend(activity.pid, 5000) {_BACKEND}
            AND activity.xact_start < now() - %(limit)s * interval '1 s'
        )
        FROM events_attempt attempt WHERE queue = %(queue)s AND {_ABANDONED} FOR UPDATE SKIP LOCKED
        """,
        _parameters(queue),
    )
    for key, database_restarted, _ in abandoned:
        if database_restarted:
            _release(key)
        else:
            _narrow(queue, Attempt.objects.get(id=key))
    Attempt.objects.filter(queue=queue.name, backend=None, subjects=None).delete()


def _narrow(queue: Queue, lost: Attempt) -> None:
    # The rollback has put an ordinary batch back at the head of its queue.
    subjects = lost.subjects or queue.next_batch(skip=_suspects(queue))
    deaths = lost.deaths + 1
    lost.delete()
    held = subjects[0] if len(subjects) == 1 else "a batch"
    logger.warning("Worker %s was lost while it held %s of the queue of %s.", lost.worker, held, queue.name)
    if deaths >= DEATHS:
        _set_aside(queue, subjects[0], deaths)
    size = GROUP if deaths == 1 else 1
    # One that was set aside stays on record, so that it is tried alone whenever it is queued again.
    Attempt.objects.bulk_create(
        Attempt(queue=queue.name, subjects=subjects[start : start + size], deaths=deaths)
        for start in range(0, len(subjects), size)
    )


def _set_aside(queue: Queue, subject: str, deaths: int) -> None:
    reason = (
        f"Its worker was lost {deaths} times in a row while working on it: killed, out of memory, crashed, "
        f"or still busy after {settings.HEADWATER_WORK_SECONDS} s (HEADWATER_WORK_SECONDS). "
        "The worker's log says which."
    )
    if queue.set_aside(queue.parse(subject), reason):
        logger.error("Set aside %s of the queue of %s. %s", subject, queue.name, reason)


def _try_suspects(queue: Queue) -> int:
    """Those with the fewest deaths go first, so that the innocent do not wait for the guilty."""
    idle = Attempt.objects.filter(queue=queue.name, backend=None)
    groups = {key: each for key, each in idle.order_by("deaths", "id").values_list("id", "subjects") if each}
    waiting = queue.waiting([subject for group in groups.values() for subject in group])
    gone = [key for key, group in groups.items() if waiting.isdisjoint(group)]
    idle.filter(id__in=gone, deaths__lt=DEATHS).delete()
    for key, group in groups.items():
        if not waiting.isdisjoint(group) and _take(queue, key):
            if done := _watched(partial(_try_group, queue, group), on_error=partial(_release, key)):
                _forget(key)
                return done
            _release(key)  # Another transaction has them.
    return 0


def _take(queue: Queue, key: int) -> bool:
    sql = f"""
        UPDATE events_attempt SET (worker, backend, started_at) = ({_HOLDER})
        WHERE id = %(id)s AND backend IS NULL RETURNING id
    """
    return bool(fetch(sql, _parameters(queue) | {"id": key}))


@transaction.atomic
def _try_group(queue: Queue, subjects: list[str]) -> int:
    # Waiting for a row that a hung worker holds must not count as hanging.
    fetch("SELECT set_config('lock_timeout', %s, true)", [f"{settings.HEADWATER_WORK_SECONDS * 100}ms"])
    return queue.work(only=subjects)
