"""Namespaces. Marquez has one kind, for jobs and datasets alike."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import Exists, Max, Min, OuterRef, Q

from apps.api.database import among, summary
from apps.catalog import groups, hidden
from apps.catalog.models import Dataset, Job, Namespace
from apps.core import ids
from apps.marquez.names import Space
from apps.marquez.queries import LONG_PAGE, Window
from apps.marquez.replies import EPOCH, MarquezNamespace, MarquezNamespaces

_Spans = dict[UUID, tuple[datetime | None, datetime | None]]


def namespace_page(window: Window) -> MarquezNamespaces:
    veil = hidden.load()
    listed = veil.visible(groups.listed())
    # Marquez lists a dataset under each of its names, so a namespace of other names alone counts too.
    others = Dataset.objects.filter(merged_into__in=listed.values("id"), merged_into__isnull=False)
    used = veil.visible(Namespace.objects.all()).filter(
        Q(kind="job")
        | Exists(listed.filter(namespace_key=OuterRef("id")))
        | Q(id__in=others.values("namespace_key"))
    )
    found = used.order_by("name").values_list("name", flat=True).distinct()
    page = [
        Space(name, ids.namespace_id("job", name), ids.namespace_id("dataset", name))
        for name in found[window.upto(LONG_PAGE)]
    ]
    return MarquezNamespaces(*window.counts(found.count(), len(page)), described_namespaces(page))


def described_namespaces(spaces: Sequence[Space]) -> list[MarquezNamespace]:
    spans = _spans(Job, [each.jobs for each in spaces]) | _spans(Dataset, [each.datasets for each in spaces])
    found = []
    for space in spaces:
        times = [time for key in (space.jobs, space.datasets) for time in spans.get(key, ()) if time]
        found.append(MarquezNamespace(space.name, min(times, default=EPOCH), max(times, default=EPOCH)))
    return found


def _spans(model: type[Job | Dataset], keys: list[UUID]) -> _Spans:
    def compute() -> _Spans:
        members = model.objects.filter(among("namespace_key", keys)).values_list("namespace_key")
        return {
            key: (first, last) for key, first, last in members.annotate(Min("first_seen"), Max("last_seen"))
        }

    return summary(model, f"marquez:spans:{ids.id_of(*keys)}", compute)
