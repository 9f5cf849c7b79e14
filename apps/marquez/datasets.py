"""Datasets."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from django.db.models import Q

from apps.api.database import among
from apps.catalog import groups, hidden
from apps.catalog.browse import facets
from apps.catalog.models import SORT_NAME, Dataset
from apps.core.documents import Field
from apps.core.ids import DUSK
from apps.core.traversal import Direction
from apps.core.vocabulary import Ref
from apps.formats import values
from apps.lineage.browse.scope import Scope
from apps.lineage.columns.reading import ColumnReader
from apps.marquez import labels
from apps.marquez.column_links import ColumnLinks
from apps.marquez.names import Space
from apps.marquez.queries import LONG_PAGE, Window
from apps.marquez.replies import (
    EPOCH,
    Facets,
    MarquezDataset,
    MarquezDatasets,
    MarquezField,
    MarquezFieldLineage,
)
from apps.marquez.version_ids import versions_of

UNKNOWN_TYPE = "UNKNOWN"


def dataset_page(space: Space, window: Window) -> MarquezDatasets:
    found = hidden.visible(groups.listed()).filter(groups.having(Q(namespace_key=space.datasets)))
    page = described_datasets(found.order_by(SORT_NAME, "id")[window.upto(LONG_PAGE)])
    return MarquezDatasets(*window.counts(found.count(), len(page)), list(page.values()))


def dataset_rows(ids: Collection[UUID]) -> list[Dataset]:
    return list(Dataset.objects.filter(among("id", ids)))


def described_datasets(rows: Iterable[Dataset], *, with_lineage: bool = True) -> dict[UUID, MarquezDataset]:
    datasets = groups.gathered(rows)
    keys = [each.id for each in datasets]
    described = facets.facets_of(datasets)
    reader = ColumnReader(Scope())
    spellings = reader.spellings(keys)
    versions = versions_of(keys, DUSK)
    lineage = _field_lineage(reader, keys) if with_lineage else {}
    return {
        each.id: MarquezDataset(
            **common(each, described[each.id], spellings[each.id].fields.values()),
            id=Ref(each.namespace, each.name),
            created_at=each.first_seen or EPOCH,
            updated_at=each.last_seen or EPOCH,
            last_modified_at=each.written_at,
            last_lifecycle_state="DROP"
            if each.dropped_at
            else lifecycle(described[each.id]).replace("DROP", ""),
            column_lineage=lineage.get(each.id),
            current_version=versions[each.id],
            deleted=each.dropped_at is not None,
        )
        for each in datasets
    }


def common(dataset: Dataset, described: Facets, fields: Iterable[Field]) -> dict[str, Any]:
    """The fields that a dataset and its versions share."""
    tags = labels.tags_by_field(described)
    return {
        "type": "DB_TABLE",  # Marquez says so of all that it learns from OpenLineage.
        "name": dataset.name,
        "physical_name": dataset.name,
        "namespace": dataset.namespace,
        "source_name": labels.source_name(described),
        "fields": [
            MarquezField(each.path, each.type or UNKNOWN_TYPE, tags.get(each.path, []), each.description)
            for each in fields
        ],
        "tags": tags.get(None, []),
        "description": facets.description(described),
        "facets": described,
    }


def lifecycle(described: Facets) -> str:
    return values.text(described, "lifecycleStateChange", "lifecycleStateChange") or ""


def _field_lineage(reader: ColumnReader, datasets: list[UUID]) -> dict[UUID, list[MarquezFieldLineage]]:
    links = ColumnLinks(reader)
    for link, pairs in links.offered(Direction.UPSTREAM, dict.fromkeys(datasets)).items():
        links.take(link, pairs)
    found = defaultdict(list)
    for target, inputs in links.inputs().items():
        fields = [field for _, field in inputs]
        how = fields[0].transformation_description, fields[0].transformation_type
        found[target.dataset].append(MarquezFieldLineage(links.field(target).path, fields, *how))
    return {dataset: sorted(each, key=lambda field: field.name) for dataset, each in found.items()}
