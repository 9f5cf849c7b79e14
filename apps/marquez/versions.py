"""A dataset's versions, each as the events of its run described it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from django.db.models import Min, QuerySet
from rest_framework.exceptions import NotFound

from apps.catalog import groups
from apps.catalog.browse import facets
from apps.catalog.models import Dataset, DatasetSchema, Run, RunDataset
from apps.core.documents import Field
from apps.core.vocabulary import Ref, Role
from apps.formats import values
from apps.formats.openlineage.datasets import read_dataset
from apps.formats.openlineage.facets import read_facets
from apps.formats.values import JSON
from apps.marquez import datasets, labels, logged, names, runs
from apps.marquez.queries import SHORT_PAGE, Window
from apps.marquez.replies import (
    EPOCH,
    Facets,
    MarquezDatasetVersion,
    MarquezDatasetVersions,
    MarquezVersionId,
)
from apps.marquez.version_ids import run_of, version_of


class _Write(NamedTuple):
    run: UUID | None
    """None for the version from before any run wrote the dataset."""
    at: datetime


def version_page(id: UUID, window: Window) -> MarquezDatasetVersions:
    """The latest first."""
    dataset, members = _dataset(id), groups.members(id)
    writes, span = _writes(members), window.upto(SHORT_PAGE)
    page = [_Write(*row) for row in writes[span]]
    total = writes.count()
    earliest = _uses(members).aggregate(at=Min("first_at"))["at"]
    if earliest is None or (dataset.first_seen or earliest) < earliest:
        if span.start <= total < span.stop:
            page.append(_Write(None, dataset.first_seen or EPOCH))
        total += 1
    return MarquezDatasetVersions(*window.counts(total, len(page)), _described(dataset, members, page))


def version_named(id: UUID, version: UUID) -> MarquezDatasetVersion:
    dataset, members = _dataset(id), groups.members(id)
    return _described(dataset, members, [_find(dataset, members, version)])[0]


def finished_at(id: UUID, version: UUID) -> datetime:
    """When all was said of a version."""
    write = _find(_dataset(id), groups.members(id), version)
    last = Run.objects.filter(id=write.run).values_list("last_at", flat=True).first() if write.run else None
    return last or write.at


def _dataset(id: UUID) -> Dataset:
    return groups.gathered(datasets.dataset_rows([id]))[0]


def _uses(members: list[UUID]) -> QuerySet[RunDataset]:
    return RunDataset.objects.filter(dataset_id__in=members, role=Role.WRITE)


def _writes(members: list[UUID]) -> QuerySet[Any, Any]:
    return _uses(members).values_list("run_id").annotate(at=Min("first_at")).order_by("-at", "-run_id")


def _find(dataset: Dataset, members: list[UUID], version: UUID) -> _Write:
    """An id that was given out before a merge was made from what is now another name's."""
    if version in members:
        return _Write(None, dataset.first_seen or EPOCH)
    for row in _writes(members).filter(run_id__in=[run_of(member, version) for member in members]):
        return _Write(*row)
    raise NotFound(f"The dataset “{dataset.name}” has no version {version}.")


def _described(
    dataset: Dataset, members: list[UUID], writes: Sequence[_Write]
) -> list[MarquezDatasetVersion]:
    writers = [write.run for write in writes if write.run]
    made_by = runs.described_runs(writers, with_facets=writers)
    events = logged.by_run(writers)
    schemas = _schemas(members)
    own = facets.facets_of([dataset])[dataset.id]
    found = []
    for write in writes:
        run = made_by.get(write.run) if write.run else None
        sent = _sent(events[run.id], members, run.job_version.version) if run else {}
        if write.run is None and dataset.written_at is None:
            sent = own  # Until a run has written it, all that is known of a dataset is of its one version.
        fields = read_dataset({"facets": sent}, Ref(dataset.namespace, dataset.name), None).schema
        until = run.updated_at if run else write.at
        version = version_of(dataset.id, write.run)
        shared = datasets.common(dataset, sent, fields or _fields_by(schemas, until))
        shared["source_name"] = labels.source_name(own | sent)
        found.append(
            MarquezDatasetVersion(
                **shared,
                id=MarquezVersionId(dataset.namespace, dataset.name, version),
                created_at=write.at,
                version=version,
                lifecycle_state=datasets.lifecycle(sent),
                created_by_run=run,
            )
        )
    return found


def _sent(events: list[JSON], members: list[UUID], job: UUID) -> Facets:
    found: Facets = {}
    for event in events:
        for ref, entry in logged.entries(event, "outputs"):
            if not set(names.dataset_ids(ref, job)).isdisjoint(members):
                found |= read_facets(entry) | values.mapping(entry, "outputFacets")
    return {key: facet for key, facet in found.items() if facet is not None}


def _schemas(members: list[UUID]) -> list[tuple[datetime, Any]]:
    """For runs that sent none, or whose events are gone. Writers' come first, and of those the latest."""
    reported = DatasetSchema.objects.filter(dataset_id__in=members).order_by(
        "-whole", "-first_at", "document_id"
    )
    return list(reported.values_list("first_at", "document__body")[:SHORT_PAGE])


def _fields_by(schemas: list[tuple[datetime, Any]], time: datetime) -> list[Field]:
    return msgspec.convert(next((body for since, body in schemas if since <= time), []), list[Field])
