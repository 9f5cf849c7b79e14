"""How replies tell of what is hidden."""

from typing import Any

from django.db.models import QuerySet

from apps.api.database import summary
from apps.catalog import groups, hidden
from apps.catalog.browse.minor import MAX_COUNTED
from apps.catalog.browse.replies import HiddenCount, HidingRow
from apps.catalog.hidden import Rows
from apps.catalog.models import Dataset, Hidden, Hiding, Named


def divide(rows: Rows, *, shown: bool, veil: hidden.Veil | None = None) -> tuple[Rows, HiddenCount]:
    """The visible rows, or if `shown` the hidden ones in their place, and how many are hidden."""
    veil = hidden.load() if veil is None else veil
    apart = veil.hidden(rows)
    return apart if shown else veil.visible(rows), counted(_some(apart), shown=shown)


def counted(count: int, *, shown: bool) -> HiddenCount:
    return HiddenCount(min(count, MAX_COUNTED), count > MAX_COUNTED, shown)


def _some(rows: QuerySet[Any, Any]) -> int:
    return rows.order_by().values("pk")[: MAX_COUNTED + 1].count()


def hidden_dataset_count(veil: hidden.Veil) -> int:
    if not veil.covers(Dataset):
        return 0
    return summary(Dataset, f"hidden:{veil.key}", veil.hidden(groups.listed()).count)


def hiding_of(thing: Named) -> HidingRow | None:
    """What hides a job or a standing dataset. Its namespace comes first, since that has to go first."""
    causes = Hidden.objects.filter(id__in=[thing.id, thing.namespace_key]).values("hiding_id")
    found = sorted(Hiding.objects.filter(id__in=causes), key=lambda each: each.id != thing.namespace_key)
    return hiding_row(found[0]) if found else None


def hiding_row(hiding: Hiding) -> HidingRow:
    kind: Any = hiding.kind
    return HidingRow(
        hiding.id, kind, hiding.namespace, hiding.name or None, hiding.note, hiding.author, hiding.hidden_at
    )
