"""A dataset with several names has a row for each. One stands for the group, and replies show only that."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from datetime import datetime
from functools import reduce
from typing import Any
from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import (
    BooleanField,
    Case,
    Exists,
    F,
    Func,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    UUIDField,
    When,
)
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce

from apps.api.database import fetch, uuid_array
from apps.catalog.models import Dataset, JobDataset
from apps.core.merging import newest_values
from apps.core.vocabulary import FORMER

_IS_CURRENT = "coalesce({0}.merged_because, '') NOT IN (" + ", ".join(f"'{each}'" for each in FORMER) + ")"

DROPPED = f"""
    SELECT coalesce(gone.merged_into_id, gone.id) AS id, gone.dropped_at FROM catalog_dataset gone
    WHERE gone.dropped_at IS NOT NULL AND {_IS_CURRENT.format("gone")} AND NOT EXISTS (
        SELECT FROM catalog_dataset other
        WHERE (other.id = gone.merged_into_id
               OR other.merged_into_id = coalesce(gone.merged_into_id, gone.id))
          AND {_IS_CURRENT.format("other")}
          AND (other.stamps ->> 'dropped_at' COLLATE "C", other.id) > (gone.stamps ->> 'dropped_at', gone.id)
    )
"""
"""Selects each standing dataset that is dropped, and when. The latest word on any current name decides."""


class _IsAmong(Func):
    template, arg_joiner = "%(expressions)s)", " = ANY("


def listed() -> QuerySet[Dataset]:
    """Each dataset once, without those that are only a step in a query or a stand-in."""
    return Dataset.objects.filter(merged_into=None, is_transient=False).exclude(id__in=stand_ins())


def stand_ins() -> QuerySet[JobDataset, Any]:
    """The ids of names such as `${IN}/a.csv`, which only definitions use and runs have replaced."""
    itself = OuterRef("dataset_id")
    return JobDataset.objects.filter(
        ~Exists(JobDataset.objects.filter(dataset_id=itself, replaced=False)),
        ~Exists(Dataset.objects.filter(merged_into_id=itself)),
        replaced=True,
    ).values("dataset_id")


def head(relation: str | None = None) -> Coalesce:
    """The id of the dataset that stands for a row, or for the dataset which that relation of it names."""
    if relation:
        return Coalesce(f"{relation}__merged_into_id", f"{relation}_id", output_field=UUIDField())
    return Coalesce("merged_into_id", "id", output_field=UUIDField())


def having(condition: Any) -> Q:
    """Matches the standing datasets that meet a condition under any of their names."""
    others = Dataset.objects.filter(condition, merged_into__isnull=False).values("merged_into_id")
    # As an array, so that both sides of the OR can use their indexes.
    return Q(condition) | Q(_IsAmong(F("id"), ArraySubquery(others), output_field=BooleanField()))


def any_name_of(heads: QuerySet[Any, Any]) -> Q:
    """Matches every name of the standing datasets whose ids a query selects."""
    found = ArraySubquery(heads)
    own, other = (_IsAmong(F(key), found, output_field=BooleanField()) for key in ("id", "merged_into_id"))
    return Q(own) | Q(other)


def write_state() -> Case:
    """For any dataset's row: the state of the run that last wrote it, under whichever name."""
    first = Coalesce(OuterRef("merged_into_id"), OuterRef("id"), output_field=UUIDField())
    names = Dataset.objects.filter(Q(id=first) | Q(merged_into=first), written_by__isnull=False)
    latest = names.order_by("-written_at", "id").values("written_by__state")[:1]
    # Postgres may read all of these at once, and then needs to be told that the index of aliases has them.
    heads = Dataset.objects.filter(merged_into=OuterRef("id"), merged_into__isnull=False)
    is_grouped = Q(merged_into__isnull=False) | Exists(heads)
    return Case(When(is_grouped, then=Subquery(latest)), default=F("written_by__state"))


def dropped_by(time: datetime | None) -> Q:
    """Matches the standing datasets that were dropped at or before a time, or at all."""
    sql = f"SELECT id FROM ({DROPPED}) dropped WHERE dropped_at <= coalesce(%s::timestamptz, 'infinity')"
    return Q(id__in=RawSQL(sql, [time]))


def standing(ids: Iterable[UUID]) -> dict[UUID, UUID]:
    """For each id, that of the dataset which stands for it. One that is no other's name maps to itself."""
    own = {id: id for id in ids}
    sql = """
        SELECT id, merged_into_id FROM catalog_dataset
        WHERE id = ANY(%s::uuid[]) AND merged_into_id IS NOT NULL
    """
    return own | dict(fetch(sql, [uuid_array(own)])) if own else {}


def standing_ids(ids: Iterable[UUID]) -> set[UUID]:
    return set(standing(ids).values())


def members(dataset_id: UUID) -> list[UUID]:
    """The ids of all a dataset's names, given any of them. The standing one comes first."""
    first = standing([dataset_id])[dataset_id]
    return [first, *Dataset.objects.filter(merged_into=first).order_by("id").values_list("id", flat=True)]


def gathered(datasets: Iterable[Dataset]) -> list[Dataset]:
    """Standing datasets, each given what is known under its other names. They must not be saved."""
    datasets = list(datasets)
    # The standing rows are read again, since the given ones may lack columns or be gathered already.
    names = _names([each.id for each in datasets])
    for dataset in datasets:
        if dataset.id in names:
            _gather(dataset, names[dataset.id])
    return datasets


def with_other_names(ids: Collection[UUID]) -> list[Dataset]:
    """Those of these standing datasets that have several names, gathered."""
    found = []
    for id, names in _names(ids).items():
        for dataset in (copy(each) for each in names if each.id == id):
            _gather(dataset, names)
            found.append(dataset)
    return found


def _names(ids: Collection[UUID]) -> dict[UUID, list[Dataset]]:
    """For each of these that has other names: the rows of all of them."""
    sql = """
        WITH other AS (SELECT * FROM catalog_dataset WHERE merged_into_id = ANY(%s::uuid[]))
        SELECT * FROM other
        UNION ALL SELECT * FROM catalog_dataset WHERE id = ANY(ARRAY(SELECT merged_into_id FROM other))
    """
    names = defaultdict(list)
    for name in Dataset.objects.raw(sql, [uuid_array(ids)]) if ids else ():
        names[name.merged_into_id or name.id].append(name)
    return names


def _gather(dataset: Dataset, names: list[Dataset]) -> None:
    def latest(field: str, among: Iterable[Dataset]) -> Dataset:
        return max(among, key=lambda each: (each.stamps.get(field, ""), each.id))

    dataset.first_seen = min((each.first_seen for each in names if each.first_seen), default=None)
    dataset.last_seen = max((each.last_seen for each in names if each.last_seen), default=None)
    dataset.written_at = max((each.written_at for each in names if each.written_at), default=None)
    dataset.written_by_id = latest("written_by_id", names).written_by_id
    dataset.schema_id = latest("schema_id", names).schema_id
    dataset.widest_schema = max((each.widest_schema for each in names if each.widest_schema), default=None)
    current = [each for each in names if each.merged_because not in FORMER]
    dataset.dropped_at = latest("dropped_at", current or names).dropped_at
    dataset.facets = reduce(newest_values, (each.facets for each in sorted(names, key=lambda each: each.id)))
