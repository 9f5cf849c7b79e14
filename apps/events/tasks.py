"""Celery tasks. Each claims its work from Postgres, so any may be lost or repeated."""

import faulthandler
import gc
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from celery import shared_task
from celery.signals import worker_process_init

from apps.catalog import transactions
from apps.events import queues, standing_in, waking
from apps.events.attempts import attempt_batch
from apps.events.dictionaries import dictionary_train_if_due
from apps.events.replaying import replay_advance, replay_is_running
from apps.events.services import BATCH_EVENTS, pending_events

logger = logging.getLogger(__name__)

SLICE_SECONDS = 0.5
"""After this long derivation gives way to any other task."""

BACKLOG = 2 * BATCH_EVENTS
"""With so many events pending, only the sweep derives. An owner is then derived once for many of its runs."""


@worker_process_init.connect
def tune_collector(**_: object) -> None:
    """A batch keeps very many objects until it ends, and looking for cycles among them is wasted time."""
    gc.freeze()
    gc.set_threshold(200_000, 10, 10)


@worker_process_init.connect
def prepare_for_faults(**_: object) -> None:
    faulthandler.enable(file=2)  # A crash then says where it happened.
    standing_in.start(_without_redis)


@shared_task(name=waking.PROJECT)
def project() -> None:
    """One batch. What arrives meanwhile comes with a call of its own."""
    _project_once()
    waking.call(waking.DERIVE)


@shared_task(name=waking.DERIVE)
def derive() -> None:
    waking.answer(waking.DERIVE)
    with _patience():
        if pending_events(BACKLOG) < BACKLOG and not replay_is_running():
            _derive_slice()


@shared_task(name="headwater.sweep")
def sweep() -> None:
    """Finds the work whose call was lost, and keeps edges coming during a backlog."""
    waking.sweep_heard()
    _project_once()
    waking.answer(waking.DERIVE)
    with _patience():
        _derive_slice()
        dictionary_train_if_due()


def _project_once() -> None:
    waking.answer(waking.PROJECT)
    with _patience():
        replay_advance()
        waiting = pending_events(BACKLOG)
        if waiting > BATCH_EVENTS:
            waking.call(waking.PROJECT)  # For any worker that is free.
        if waiting and (done := attempt_batch(queues.EVENTS)) and (done < waiting or replay_is_running()):
            waking.call(waking.PROJECT)


def _derive_slice() -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    while _derive_once():
        if time.monotonic() > deadline:
            waking.call(waking.DERIVE)
            return


def _derive_once() -> int:
    return attempt_batch(queues.NAMES) + attempt_batch(queues.OWNERS)


def _without_redis() -> bool:
    done = 0
    with _patience():
        done = replay_advance() + attempt_batch(queues.EVENTS) + _derive_once()
    return done > 0


@contextmanager
def _patience() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not transactions.will_pass(error):
            raise
        logger.warning("The database is busy or away; the next sweep will try again: %s", error)
