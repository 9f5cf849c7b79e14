"""The datasets that may be the same as one, though nothing joins them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Collate, Left, Lower
from django.db.models.lookups import EndsWith

from apps.catalog import groups, hidden
from apps.catalog.browse import facets, rows
from apps.catalog.models import SORT_NAME, Dataset
from apps.core import naming
from apps.core.documents import Field
from apps.core.identity import likeness
from apps.core.identity.grouping import preference
from apps.core.identity.likeness import Sign
from apps.core.identity.links import Name
from apps.core.vocabulary import FORMER, Ends, Kind
from apps.identity.browse.replies import Duplicate, Duplicates
from apps.identity.models import Split
from apps.lineage.models import Evidence, HiddenEvidence

SHOWN = 20
MAX_OWN_NAMES = 10
MAX_COMPARED = 200
"""For each way of finding candidates."""

_TRIGRAM = 3


def duplicates(dataset: Dataset) -> Duplicates:
    others = Dataset.objects.filter(merged_into=dataset.id).exclude(merged_because__in=FORMER)
    own = [_name(each) for each in [dataset, *others.order_by("id")[: MAX_OWN_NAMES - 1]]]
    found, capped = _candidates(dataset, own)
    heads = {each.id: each for each in groups.gathered(Dataset.objects.filter(id__in={dataset.id, *found}))}
    columns = _columns(heads.values())
    signs: dict[UUID, set[Sign]] = {}
    for id in found.keys() & heads.keys() - _known_apart(dataset.id, found):
        same = likeness.have_same_columns(columns[dataset.id], columns[id])
        pairs = (likeness.signs(one, other, same) for one in own for other in found[id])
        if best := min(filter(None, pairs), key=likeness.doubt, default=None):
            signs[id] = best
    ranked = sorted(signs, key=lambda id: (likeness.doubt(signs[id]), heads[id].name, id))
    jobs = rows.job_refs(heads[id].local_to_id for id in ranked[:SHOWN])
    results = [
        Duplicate(
            dataset=rows.dataset_ref(other),
            local_to=jobs.get(other.local_to_id) if other.local_to_id else None,
            signs=[sign for sign in Sign if sign in signs[other.id]],
            is_preferred=preference(_name(other)) < preference(own[0]),
        )
        for other in map(heads.__getitem__, ranked[:SHOWN])
    ]
    return Duplicates(results, len(ranked), capped)


def _name(dataset: Dataset) -> Name:
    return Name(dataset.id, dataset.namespace, dataset.name, local_to_id=dataset.local_to_id)


def _candidates(dataset: Dataset, own: list[Name]) -> tuple[dict[UUID, list[Name]], bool]:
    """By standing dataset: its names that end as one of these does. Each way to find them has an index."""
    lasts = {likeness.parts(name)[-1] for name in own}
    sorted_as = [Collate(Lower(Left(Value(name.name), 200)), "C") for name in own]
    # Paths and job-local names have no table key.
    ending = Q(pk__in=[])
    for last in lasts:
        if len(last) >= _TRIGRAM:
            ending |= Q(EndsWith(Lower("name"), f"/{last}")) | Q(EndsWith(Lower("name"), f".{last}"))
    ways = [
        Q(sort__in=[*sorted_as, *(Value(last[:200]) for last in lasts)]),
        Q(table_key__in=[naming.table_key(last) for last in lasts]),
        ending & Q(table_key=None),
    ]
    others: QuerySet[Dataset] = (
        hidden.visible(Dataset.objects.alias(sort=SORT_NAME))
        .filter(is_transient=False)
        .exclude(Q(id=dataset.id) | Q(merged_into=dataset.id) | Q(merged_because__in=FORMER))
        .only("namespace", "name", "local_to", "merged_into")
    )
    pages = [list(others.filter(way)[: MAX_COMPARED + 1]) for way in ways]
    found: dict[UUID, list[Name]] = defaultdict(list)
    for other in {each for page in pages for each in page}:
        found[other.merged_into_id or other.id].append(_name(other))
    return found, any(len(page) > MAX_COMPARED for page in pages)


def _columns(datasets: Iterable[Dataset]) -> dict[UUID, list[str]]:
    schemas = {
        each.id: each.schema_id or (UUID(each.widest_schema[1]) if each.widest_schema else None)
        for each in datasets
    }
    bodies = facets.documents(schemas.values())
    return {
        id: [field.path for field in msgspec.convert(bodies.get(schema, []) if schema else [], list[Field])]
        for id, schema in schemas.items()
    }


def _known_apart(dataset: UUID, others: Collection[UUID]) -> set[UUID]:
    """One that feeds the other is a copy of it, and an administrator's split has settled the matter."""
    splits = {each.datasets[0] for each in Split.objects.defer("note")}
    if dataset in splits:
        return set(others)
    joined = Q(source_id=dataset, target_id__in=list(others)) | Q(
        target_id=dataset, source_id__in=list(others)
    )
    exact = joined & Q(ends=Ends.DATASETS, kind__lt=Kind.ASSUMED)
    edges = Evidence.objects.filter(exact).values_list("source_id", "target_id")
    apart = HiddenEvidence.objects.filter(exact).values_list("source_id", "target_id")
    return splits | {end for pair in edges.union(apart) for end in pair}
