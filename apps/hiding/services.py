"""Hiding and restoring."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from apps.api.database import among
from apps.catalog import groups, transactions
from apps.catalog.browse import lookup
from apps.catalog.models import Dataset, Hiding, Job, Namespace
from apps.core import ids, naming
from apps.core.vocabulary import Ref
from apps.events.waking import wake_workers
from apps.formats.redaction import redact_text
from apps.lineage.hiding import hidings_apply

Thing = Dataset | Job | Namespace


def hiding_for(thing: Thing) -> Hiding:
    """Not yet saved."""
    if isinstance(thing, Namespace):
        return Hiding.of(f"{thing.kind}_namespace", thing.name)
    if isinstance(thing, Job):
        return Hiding.of(Hiding.Kind.JOB, thing.namespace, thing.name)
    return Hiding.of(Hiding.Kind.DATASET, thing.namespace, thing.name, thing.local_to_id)


def hiding_named(kind: str, namespace: str, name: str) -> Hiding:
    """For a name in any spelling. One that nothing has reported yet is hidden when something does."""
    namespace, name = redact_text(namespace, "name"), redact_text(name, "name")
    if kind == Hiding.Kind.DATASET:
        key = ids.namespace_id("dataset", namespace)
        local = Dataset.objects.filter(namespace_key=key, name=name).order_by("-last_seen", "id")
        if known := lookup.own_row(namespace, name) or local.first():
            return hiding_for(known)
        resolved = naming.resolve(Ref(namespace, name))
        namespace, name = resolved.namespace, resolved.name
    elif kind == Hiding.Kind.DATASET_NAMESPACE and not is_known(Hiding.of(kind, namespace)):
        namespace = naming.resolve(Ref(namespace, "_")).namespace
    return Hiding.of(kind, namespace, name)


def thing_with(id: UUID) -> Thing | None:
    found = (model.objects.filter(id=id).first() for model in (Dataset, Job, Namespace))
    return next(filter(None, found), None)


def is_known(hiding: Hiding) -> bool:
    return thing_with(hiding.id) is not None


def hide(hidings: Collection[Hiding], note: str, author: str) -> int:
    """Returns how many are new. What is hidden already keeps its author, time and note."""
    for hiding in hidings:
        hiding.note, hiding.author, hiding.hidden_at = redact_text(note, "note"), author, timezone.now()
    return hidings_add(hidings)


def hidings_add(hidings: Collection[Hiding]) -> int:
    new = {each.id: each for each in hidings}
    with transactions.work():
        stored = Hiding.objects.filter(among("id", new)).count()
        Hiding.objects.bulk_create(new.values(), ignore_conflicts=True, batch_size=1000)
        hidings_apply()
    wake_workers()
    return len(new) - stored


def restore(things: Iterable[UUID]) -> int:
    """Deletes the hidings of these, a dataset's under any of its names, and returns how many there were."""
    with transactions.work():
        count, _ = _of_all_names(set(things)).delete()
        hidings_apply()
    wake_workers()
    return count


def _of_all_names(things: set[UUID]) -> QuerySet[Hiding]:
    heads = groups.standing_ids(things)
    others = Dataset.objects.filter(among("merged_into_id", heads)).values_list("id", flat=True)
    return Hiding.objects.filter(among("id", {*heads, *others}))
