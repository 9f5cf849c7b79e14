"""Settling which dataset each name belongs to."""

import logging
from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from apps.catalog import transactions
from apps.core.ids import DAWN
from apps.identity.marks import identity_lock, marks_claim
from apps.identity.settling import groups_settle
from apps.lineage.models import Mark

logger = logging.getLogger(__name__)

IDENTITY_BATCH = 2000


def identity_batch(only: Collection[UUID] | None = None, skip: Collection[UUID] = ()) -> int:
    """Settles the groups of some marked datasets, and returns how many: zero if there is nothing to claim."""
    with transactions.work(from_queue=True):
        marked = marks_claim(IDENTITY_BATCH, only, skip) if identity_lock(wait=False) else []
        if marked:
            _settle(marked)
    return len(marked)


def identity_set_aside(dataset: UUID, reason: str) -> bool:
    """False if it is not marked."""
    with transactions.work():
        marked = marks_claim(1, only=[dataset]) if identity_lock(wait=True) else []
        if marked:
            Mark.objects.create(cause=Mark.Cause.IDENTITY, subject_id=dataset, since=DAWN, error=reason)
    return bool(marked)


def _settle(marked: list[UUID]) -> None:
    """Halves a batch that fails until it finds the dataset at fault, and sets that aside."""
    try:
        with transaction.atomic():
            groups_settle(marked)
    except Exception as error:
        if transactions.will_pass(error):
            raise
        if half := len(marked) // 2:
            _settle(marked[:half])
            _settle(marked[half:])
            return
        logger.exception("Could not settle the names of %s", marked[0])
        reason = transactions.reason(error)
        Mark.objects.create(cause=Mark.Cause.IDENTITY, subject_id=marked[0], since=DAWN, error=reason)
