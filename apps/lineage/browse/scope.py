"""Which evidence counts, and the queries that group it into edges."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Q
from rest_framework.exceptions import NotFound

from apps.api.database import fetch, uuid_array
from apps.catalog import hidden
from apps.core.traversal import Direction, Edges, Pair, Walk
from apps.core.vocabulary import Ends, Kind


def edge_id(source: UUID, target: UUID) -> str:
    return source.hex + target.hex


def edge_ends(id: str) -> Pair:
    try:
        return UUID(id[:32]), UUID(id[32:])
    except ValueError:
        raise NotFound("This is not the id of an edge.") from None


@dataclass(frozen=True)
class Scope:
    at: datetime | None = None
    since: datetime | None = None
    exact: bool = False
    """Queries still return assumed edges, so that what this hides can be counted."""

    @cached_property
    def veil(self) -> hidden.Veil:
        return hidden.load()

    @property
    def start(self) -> datetime | None:
        """Whatever closed at or before this time does not count. If None, nothing closed does."""
        return self.since or self.at

    @property
    def period(self) -> Q:
        still_open = Q(closed_at=None) | Q(closed_at__gt=self.start) if self.start else Q(closed_at=None)
        return still_open & Q(opened_at__lte=self.at) if self.at else still_open

    @property
    def period_sql(self) -> str:
        still_open = "(closed_at IS NULL OR closed_at > %(start)s)" if self.start else "closed_at IS NULL"
        return f"{still_open} AND opened_at <= %(at)s" if self.at else still_open

    def edges_sql(self, condition: str = "true") -> str:
        """Selects the source, target and best kind of each dataset edge that meets the condition."""
        return f"""
            SELECT source_id, target_id, min(kind) AS kind FROM lineage_evidence
            WHERE ends = '{Ends.DATASETS}' AND {self.period_sql} AND ({condition})
            GROUP BY source_id, target_id
        """

    def fetch(self, sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
        return fetch(sql, {"start": self.start, "at": self.at, **parameters})

    def edges(self, condition: str, **parameters: Any) -> Edges:
        rows = self.fetch(self.edges_sql(condition), **parameters)
        return {(source, target): Kind(kind) for source, target, kind in rows}

    def step(self, direction: Direction, datasets: Collection[UUID]) -> Edges:
        near = "source_id" if direction is Direction.DOWNSTREAM else "target_id"
        return self.edges(f"{near} = ANY(%(ids)s::uuid[])", ids=uuid_array(datasets))

    def between(self, sources: Collection[UUID], targets: Collection[UUID]) -> Edges:
        if not sources or not targets:
            return {}
        # Filtered after grouping: given both lists, the index would be probed for every pair of them.
        sql = f"""
            WITH edge AS MATERIALIZED ({self.edges_sql("target_id = ANY(%(targets)s::uuid[])")})
            SELECT * FROM edge WHERE source_id = ANY(%(sources)s::uuid[])
        """
        rows = self.fetch(sql, sources=uuid_array(sources), targets=uuid_array(targets))
        return {(source, target): Kind(kind) for source, target, kind in rows}

    def walk(self, limit: int) -> Walk:
        return Walk(self.step, limit, self.exact)
