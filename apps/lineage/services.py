import logging
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from apps.catalog import transactions
from apps.catalog.models import Dataset
from apps.core import ids, naming
from apps.core.vocabulary import Ref
from apps.lineage.deriving.marks import marks_insert, marks_spread, owners_claim
from apps.lineage.deriving.owners import owners_derive
from apps.lineage.hiding import hiding_batch
from apps.lineage.models import ManualEdge, Mark
from apps.operation.logs import logged_batch

logger = logging.getLogger(__name__)

DERIVE_BATCH = 200


@logged_batch("derivations")
def derive_batch(only: Collection[UUID] | None = None, skip: Collection[UUID] = ()) -> int:
    """Does one batch of the waiting derivation, and returns its size: zero when there is nothing to claim."""
    spread = 0
    # All of them first, so that an owner is derived once for all that has happened to it.
    while only is None and (count := _spread_batch()):
        spread += count
    spread += hiding_batch() if only is None else 0
    marked: dict[UUID, datetime] = {}
    try:
        with transactions.work(from_queue=True):
            if marked := _claim(only, skip):
                owners_derive(marked)
    except Exception as error:
        if transactions.will_pass(error) or not marked:
            raise
        for owner in marked:
            _derive_alone(owner)
    return spread + len(marked)


def _claim(only: Collection[UUID] | None, skip: Collection[UUID]) -> dict[UUID, datetime]:
    if only is not None:
        return {owner: since for each in only for owner, since in owners_claim(1, only=each).items()}
    marked = owners_claim(DERIVE_BATCH)
    marks_insert({(Mark.Cause.OWNER, owner): marked.pop(owner) for owner in skip if owner in marked})
    return marked


def _spread_batch() -> int:
    with transactions.work(from_queue=True):
        return marks_spread()


def _derive_alone(owner: UUID) -> None:
    """Finds the owner that spoiled a batch, and sets it aside until it is retried or marked again."""
    with transactions.work():
        for since in owners_claim(1, only=owner).values():
            try:
                with transactions.work():
                    owners_derive({owner: since})
            except Exception as error:
                if transactions.will_pass(error):
                    raise
                logger.exception("Could not derive the lineage of %s", owner)
                reason = transactions.reason(error)
                Mark.objects.create(cause=Mark.Cause.OWNER, subject_id=owner, since=since, error=reason)


def owner_set_aside(owner: UUID, reason: str) -> bool:
    """False if it is not marked, or another transaction holds it."""
    with transactions.work():
        claimed = owners_claim(1, only=owner)
        for since in claimed.values():
            Mark.objects.create(cause=Mark.Cause.OWNER, subject_id=owner, since=since, error=reason)
    return bool(claimed)


def marks_retry(marks: QuerySet[Mark]) -> int:
    return marks.update(error=None)


def manual_edge_changed(edge_id: UUID) -> None:
    """Call after saving or deleting a manual edge."""
    if edge := ManualEdge.objects.filter(id=edge_id).first():
        edge.source_name = _pinned(edge.source_namespace, edge.source_name)
        edge.target_name = _pinned(edge.target_namespace, edge.target_name)
        edge.save(update_fields=["source_name", "target_name"])
    Mark.objects.create(cause=Mark.Cause.OWNER, subject_id=edge_id, since=ids.DAWN)


def _pinned(namespace: str, name: str) -> str:
    """The exact name of a known dataset means that dataset, also in a replay that has not reached it yet."""
    is_known = Dataset.objects.filter(id=ids.dataset_id(namespace, name)).exists()
    return naming.pinned(Ref(namespace, name)).name if is_known else name


def manual_edges_mark() -> None:
    edges = ManualEdge.objects.values_list("id", flat=True)
    Mark.objects.bulk_create(Mark(cause=Mark.Cause.OWNER, subject_id=edge, since=ids.DAWN) for edge in edges)
