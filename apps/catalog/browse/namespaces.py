from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from apps.api.database import summary
from apps.api.paging import Pager
from apps.catalog import groups
from apps.catalog.browse.hidings import divide
from apps.catalog.browse.replies import NamespacePage, NamespaceRow
from apps.catalog.hidden import Veil
from apps.catalog.hidden import load as load_veil
from apps.catalog.models import SORT_NAME, Job, Namespace
from apps.core import ids, naming


def namespace_list(pager: Pager, kind: str | None, hidden: bool = False) -> NamespacePage:
    rows = Namespace.objects.filter(kind=kind) if kind else Namespace.objects.all()
    # A namespace whose names all belong to datasets elsewhere holds nothing to show.
    rows = rows.filter(Q(kind="job") | Exists(groups.listed().filter(namespace_key=OuterRef("id"))))
    veil = load_veil()
    rows, apart = divide(rows, shown=hidden, veil=veil)
    page, following = pager.page(rows.annotate(sort=SORT_NAME), sort=str, id=UUID)
    chosen = veil.hidden if hidden else veil.visible
    jobs = _sizes(chosen(Job.objects.all()), veil, [row.id for row in page if row.kind == "job"])
    datasets = _sizes(chosen(groups.listed()), veil, [row.id for row in page if row.kind != "job"])
    results = [
        NamespaceRow(row.id, "job", row.name, None, jobs.get(row.id, 0))
        if row.kind == "job"
        else NamespaceRow(row.id, "dataset", row.name, naming.platform(row.name), datasets.get(row.id, 0))
        for row in page
    ]
    return NamespacePage(results, following, apart)


def _sizes(members: QuerySet[Any], veil: Veil, namespaces: list[UUID]) -> dict[UUID, int]:
    counted = (
        members.filter(namespace_key__in=namespaces).values_list("namespace_key").annotate(size=Count("*"))
    )
    key = f"sizes:{ids.id_of(veil.key, *namespaces)}"
    return summary(members.model, key, lambda: dict(counted)) if namespaces else {}
