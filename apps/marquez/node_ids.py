"""Marquez's node ids join their parts with colons and escape nothing, so only the catalog can part them."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from rest_framework.exceptions import NotFound, ValidationError

from apps.catalog.models import Dataset
from apps.core import ids
from apps.core.vocabulary import Ref
from apps.marquez import names

_FORMS = {
    "dataset": "dataset:NAMESPACE:NAME",
    "job": "job:NAMESPACE:NAME",
    "datasetField": "datasetField:NAMESPACE:NAME:FIELD",
}
_MOST_COLONS_IN_FIELD = 5


class Node(NamedTuple):
    is_job: bool
    id: UUID
    asked: Ref
    field: str | None
    version: UUID | None


def node_id(kind: str, *parts: str) -> str:
    return ":".join((kind, *parts))


def local_mark(dataset: Dataset) -> str:
    """Many datasets may share a name that is local to a job, so their ids end in their first version."""
    return f"#{dataset.id}" if dataset.local_to_id else ""


def find(text: str) -> Iterator[Node]:
    """Each reading of a node id whose job or dataset exists. There is at least one."""
    names.check_length(text, "nodeId")
    kind, _, rest = text.partition(":")
    if kind not in _FORMS or rest.count(":") < _FORMS[kind].count(":") - 1:
        raise ValidationError({"nodeId": f"Must be one of {', '.join(_FORMS.values())}."})
    front, mark, end = rest.rpartition("#")
    version = ids.as_uuid(end) if mark else None
    readings = list(_readings(kind, front, version)) if version else []
    readings += _readings(kind, rest, None)
    known = (names.jobs if kind == "job" else names.datasets)([ref for ref, _, _ in readings])
    if not known:
        raise NotFound(f"There is no {'job' if kind == 'job' else 'dataset'} for the node id “{text}”.")
    local = Dataset.objects.filter(id=version, local_to__isnull=False).first() if version else None
    for ref, field, version in readings:
        if version and local and ref == Ref(local.namespace, local.name):
            yield Node(False, local.merged_into_id or local.id, ref, field, None)
        elif ref in known:
            yield Node(kind == "job", known[ref], ref, field, version)


def _readings(kind: str, text: str, version: UUID | None) -> Iterator[tuple[Ref, str | None, UUID | None]]:
    for namespace, rest in names.splits(text, ":"):
        if kind != "datasetField":
            yield Ref(namespace, rest), None, version
            continue
        parts = rest.rsplit(":", _MOST_COLONS_IN_FIELD + 1)
        for count in range(len(parts) - 1, 0, -1):
            yield Ref(namespace, ":".join(parts[:count])), ":".join(parts[count:]), version
