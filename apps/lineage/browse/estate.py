"""The whole estate: namespaces as groups, some of them opened, or else what a selection selects."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import BooleanField, Count, F, Func, Min, Q, QuerySet, TextField, Value, Window
from django.db.models.functions import Lower, RowNumber
from rest_framework.exceptions import ValidationError

from apps.api.database import summary
from apps.catalog.browse.hidings import hidden_dataset_count
from apps.catalog.groups import dropped_by, having, listed, standing_ids
from apps.catalog.models import SORT_NAME, Dataset
from apps.core import naming, selection
from apps.core.traversal import Direction, Pair, Walk, distances
from apps.lineage.browse import drawing, stops
from apps.lineage.browse.drawing import Tally
from apps.lineage.browse.replies import Bundle, Estate, EstateGroup
from apps.lineage.browse.scope import Scope, edge_id
from apps.lineage.models import Evidence

OPEN_UP_TO = 60
MAX_GROUPS = 500
MAX_BUNDLES = 5000
MAX_SELECTED = 20_000
"""The most datasets that one term of a selection may stand for."""


def estate(
    scope: Scope,
    *,
    q: str,
    open: Collection[UUID],
    collapse: bool,
    limit: int,
    expand_up: Collection[UUID],
    expand_down: Collection[UUID],
) -> Estate:
    walk = scope.walk(limit)
    veil = scope.veil
    sizes = [] if q else summary(Dataset, f"groups:{veil.key}:{_key(scope)}", lambda: _group_sizes(scope))
    if not open and not collapse and sum(size for _, _, size in sizes) <= OPEN_UP_TO:
        open = [id for id, _, _ in sizes]
    if q:
        matched, whole = _select(scope, q, walk)
    else:
        matched, whole = _open(scope, open, walk), True
    omitted = matched - len(walk.nodes)
    walk.omitted.clear()
    walk.expand(
        {Direction.UPSTREAM: standing_ids(expand_up), Direction.DOWNSTREAM: standing_ids(expand_down)}
    )
    omitted = max(omitted, len(walk.omitted))
    for pair, kind in scope.between(walk.nodes, walk.nodes).items():
        walk.take(pair, kind, Direction.DOWNSTREAM)

    nodes = drawing.dataset_nodes(scope, walk.nodes, walk.edges)
    around = [] if q else drawing.tallies(scope, walk.nodes)
    exact, assumed = (Counter[Pair](), Counter[Pair]()) if q else _folded(scope, around, walk.nodes)
    hidden_assumed = len(walk.hidden_assumed) + (assumed.total() if scope.exact else 0)
    if scope.exact:
        assumed.clear()
    shown = Counter(node.namespace_id for node in nodes)
    kept = sorted(sizes, key=lambda size: (size[0] not in shown, -size[2], size[0]))[:MAX_GROUPS]
    groups = [
        EstateGroup(
            id=id,
            namespace=name,
            platform=naming.platform(name),
            open=id in open,
            datasets=max(size, shown[id]),
            hidden=max(size - shown[id], 0),
            exact=exact[id, id],
            assumed=assumed[id, id],
        )
        for id, name, size in sorted(kept, key=lambda size: size[1])
    ]
    ends = walk.nodes | {group.id for group in groups if group.hidden}
    bundles = [
        Bundle(edge_id(*pair), *pair, exact[pair], assumed[pair])
        for pair, _ in sorted((exact + assumed).items(), key=lambda item: (-item[1], item[0]))
        if pair[0] != pair[1] and ends.issuperset(pair)
    ]
    return Estate(
        groups=groups,
        nodes=nodes,
        edges=drawing.lines(scope, walk.edges),
        bundles=bundles[:MAX_BUNDLES],
        matched=matched,
        truncated=bool(omitted) or not whole,
        omitted=omitted,
        omitted_groups=len(sizes) - len(groups),
        omitted_bundles=len(bundles[MAX_BUNDLES:]),
        hidden_assumed=hidden_assumed,
        hidden_datasets=hidden_dataset_count(veil),
        hidden_edges=stops.hidden_edges(scope, dict.fromkeys(Direction, walk.nodes)),
    )


def _key(scope: Scope) -> str:
    return ":".join(time.isoformat() if time else "" for time in (scope.at, scope.since))


def _existing(scope: Scope) -> QuerySet[Dataset]:
    datasets = scope.veil.visible(listed()).exclude(dropped_by(scope.start))
    if not scope.at:
        return datasets
    # A name that no event has reported is as old as its other names, or else has always been there.
    undated = Q(first_seen=None) & ~Q(id__in=_heads(first_seen__isnull=False))
    return datasets.filter(Q(first_seen__lte=scope.at) | Q(id__in=_heads(first_seen__lte=scope.at)) | undated)


def _heads(**condition: Any) -> QuerySet[Dataset, Any]:
    return Dataset.objects.filter(merged_into__isnull=False, **condition).values("merged_into_id")


def _group_sizes(scope: Scope) -> list[tuple[UUID, str, int]]:
    return list(_existing(scope).values_list("namespace_key").annotate(Min("namespace"), Count("id")))


def _open(scope: Scope, groups: Collection[UUID], walk: Walk) -> int:
    """Shows the groups' datasets and counts them. Groups take turns, so a large one crowds out no other."""
    members: Any = _existing(scope).filter(namespace_key__in=groups)
    members = members.annotate(
        place=Window(RowNumber(), partition_by=F("namespace_key"), order_by=[SORT_NAME, "id"]),
        total=Window(Count("id")),
    )
    found = list(members.order_by("place", "namespace_key").values_list("id", "total")[: walk.limit])
    walk.nodes.update(id for id, _ in found)
    return found[0][1] if found else 0


def _folded(scope: Scope, around: list[Tally], shown: set[UUID]) -> tuple[Counter[Pair], Counter[Pair]]:
    """The exact and the assumed edges that have a group at one end or both."""
    exact: Counter[Pair] = Counter()
    assumed: Counter[Pair] = Counter()
    for tally in summary(Evidence, f"bundles:{_key(scope)}", lambda: drawing.tallies(scope, None)):
        exact[tally.source, tally.target] = tally.exact
        assumed[tally.source, tally.target] = tally.assumed
    for tally in around:
        for counts, count in ((exact, tally.exact), (assumed, tally.assumed)):
            counts[tally.source_namespace, tally.target_namespace] -= count
            if not shown.issuperset(tally[:2]):
                counts[tally.source, tally.target] += count
    return +exact, +assumed


def _select(scope: Scope, q: str, walk: Walk) -> tuple[int, bool]:
    """Shows the nearest of the selected datasets. Returns their number, and whether that is all of them."""
    try:
        parsed = selection.parse(q)
    except selection.SelectionError as error:
        raise ValidationError({"q": str(error)}) from None
    catalog = _Catalog(scope, walk.hidden_assumed)
    selected = selection.evaluate(parsed, catalog)
    walk.nodes.update(sorted(selected, key=lambda id: (selected[id], id.int))[: walk.limit])
    return len(selected), catalog.whole


@dataclass
class _Catalog:
    scope: Scope
    hidden_assumed: set[Pair]
    whole: bool = True

    def matching(self, match: selection.Match, within: Collection[UUID] | None) -> Collection[UUID]:
        datasets = _existing(self.scope).filter(having(_condition(match)))
        if within is not None:
            datasets = datasets.filter(id__in=list(within))
        found = list(datasets.values_list("id", flat=True)[: MAX_SELECTED + 1])
        self.whole &= len(found) <= MAX_SELECTED
        return found

    def around(
        self, datasets: Collection[UUID], direction: Direction, depth: int | None
    ) -> selection.Selected:
        walk = self.scope.walk(MAX_SELECTED)
        walk.spread({direction: datasets}, {direction: depth})
        self.whole &= not walk.omitted
        self.hidden_assumed |= walk.hidden_assumed
        return distances(walk.edges, datasets, direction)


def _condition(match: selection.Match) -> Q:
    """A name matches in any case, either whole or from just after a dot or slash."""
    if match.field == "id":
        return Q(id=match.parts[0])
    pattern = "%".join(
        part.replace("\\", r"\\").replace("%", r"\%").replace("_", r"\_") for part in match.parts
    )
    if match.field == "ns":
        return _like("namespace", pattern) | _like("namespace", f"{pattern}://%")
    return _like("name", pattern) | _like("name", f"%.{pattern}") | _like("name", f"%/{pattern}")


def _like(column: str, pattern: str) -> Q:
    sides = Lower(column), Lower(Value(pattern, output_field=TextField()))
    return Q(Func(*sides, template="(%(expressions)s)", arg_joiner=" LIKE ", output_field=BooleanField()))
