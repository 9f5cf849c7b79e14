"""The workers' part. A pass is in Postgres, so a lost call only delays it until the next sweep."""

import logging
import time

from celery import shared_task

from apps.catalog import transactions
from apps.events import waking
from apps.events.services import BATCH_EVENTS, pending_events
from apps.retention.services import prune_schedule, prune_step

logger = logging.getLogger(__name__)

PRUNE = "headwater.prune"

SLICE_SECONDS = 0.5
"""After this long it gives way to any other task."""


@shared_task(name=PRUNE)
def prune() -> None:
    waking.answer(PRUNE)
    deadline = time.monotonic() + SLICE_SECONDS
    try:
        prune_schedule()
        while pending_events(BATCH_EVENTS) < BATCH_EVENTS and prune_step():
            if time.monotonic() > deadline:
                waking.call(PRUNE)
                return
    except Exception as error:
        if not transactions.will_pass(error):
            raise
        logger.info("Retention waits, since the database is busy or away: %s", error)
