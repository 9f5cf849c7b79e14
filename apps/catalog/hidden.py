"""What is hidden at present, and filters that leave it out. While nothing is, they leave a query as it is."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import BooleanField, Case, F, Func, Model, OuterRef, Q, QuerySet, Subquery, Value, When

from apps.api import database
from apps.catalog.models import Column, Dataset, Hiding, Job, Namespace, PipelineNode, Run
from apps.core.ids import id_of

Rows = TypeVar("Rows", bound=QuerySet[Any, Any])

_OWNERS: dict[type[Model], tuple[type[Model], str]] = {
    Run: (Job, "job_id"),
    PipelineNode: (Job, "pipeline_id"),
    Column: (Dataset, "dataset_id"),
}
"""These are hidden with what they belong to."""


def load() -> "Veil":
    sql = "SELECT kind, array_agg(id ORDER BY id)::text FROM catalog_hidden GROUP BY kind"
    return Veil(dict(database.fetch(sql)))


def visible(rows: Rows) -> Rows:
    return load().visible(rows)


@dataclass(frozen=True)
class Veil:
    """Takes datasets under any of their names, jobs, namespaces, runs, nodes and columns."""

    arrays: dict[str, str]
    """By kind: the ids as Postgres writes an array, since they are only ever sent back to it."""

    def __bool__(self) -> bool:
        return bool(self.arrays)

    @property
    def key(self) -> UUID:
        """For caches. It changes when what is hidden does."""
        return id_of(self.arrays)

    def covers(self, model: type[Model]) -> bool:
        """Whether any of a model's rows may be hidden."""
        return self._condition(model) is not None

    def visible(self, rows: Rows) -> Rows:
        condition = self._condition(rows.model)
        return rows if condition is None else rows.exclude(condition)

    def hidden(self, rows: Rows) -> Rows:
        condition = self._condition(rows.model)
        return rows.none() if condition is None else rows.filter(condition)

    def among(self, model: type[Dataset | Job], ids: Iterable[UUID | None]) -> set[UUID]:
        """Those of these that are hidden."""
        if not self.covers(model) or not (wanted := set(ids)):
            return set()
        rows = model._default_manager.filter(database.among("id", wanted))
        return set(self.hidden(rows).values_list("id", flat=True))

    def _condition(self, model: type[Model]) -> Q | None:
        kinds = Hiding.Kind
        if model in _OWNERS:
            owner, column = _OWNERS[model]
            if not self.covers(owner):
                return None
            return Q(**{f"{column}__in": self.hidden(owner._default_manager.all()).values("id")})
        if model is Namespace:
            found = self._in(F("id"), kinds.DATASET_NAMESPACE) | self._in(F("id"), kinds.JOB_NAMESPACE)
        elif model is Job:
            found = self._in(F("id"), kinds.JOB) | self._in(F("namespace_key"), kinds.JOB_NAMESPACE)
        elif model is Dataset:
            found = self._in(F("id"), kinds.DATASET) | self._in_dataset_namespace()
        else:
            raise TypeError(f"A {model.__name__} cannot be hidden.")
        return found or None

    def _in_dataset_namespace(self) -> Q:
        """A dataset is in the namespace of the name that it is shown under."""
        kind = Hiding.Kind.DATASET_NAMESPACE
        if kind not in self.arrays:
            return Q()
        shown_in = Subquery(Dataset.objects.filter(id=OuterRef("merged_into_id")).values("namespace_key"))
        # Each side has an index, and a list of standing datasets is left with only the first.
        own = Q(merged_into=None) & self._in(F("namespace_key"), kind)
        other = Case(When(self._in(shown_in, kind), then=True), default=False)
        return own | (Q(merged_into__isnull=False) & Q(other))

    def _in(self, value: Any, kind: str) -> Q:
        if kind not in self.arrays:
            return Q()
        template = "%(expressions)s::uuid[])"
        array = Value(self.arrays[kind])
        return Q(Func(value, array, template=template, arg_joiner=" = ANY(", output_field=BooleanField()))
