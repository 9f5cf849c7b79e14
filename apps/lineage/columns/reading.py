"""Evidence, column maps and schemas for one request, each loaded once and for many datasets at a time."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from typing import Generic, TypeVar
from uuid import UUID

import msgspec

from apps.api.database import fetch
from apps.core.column_maps import Map
from apps.core.columns.feeds import Feed, IndexedMap
from apps.core.columns.spelling import Spelling
from apps.core.documents import Field
from apps.core.traversal import Direction
from apps.core.vocabulary import Ends, Kind
from apps.lineage.browse import stops
from apps.lineage.browse.scope import Scope

T = TypeVar("T")

CACHED_BYTES = 16 * 2**20
"""How much JSON, of maps and of schemas each, a web process keeps decoded."""

MEMBERS = """
    SELECT id AS standing, id FROM unnest(%(ids)s::uuid[]) id
    UNION ALL SELECT merged_into_id, id FROM catalog_dataset WHERE merged_into_id = ANY(%(ids)s::uuid[])
"""
"""Each dataset with itself and with the names merged into it, which keep their own schemas and columns."""

_PERIODS = msgspec.json.Decoder(list[tuple[UUID, datetime, datetime | None]] | None)
_NO_SCHEMA = Spelling()


class _Documents(Generic[T]):
    """Decoded documents, of which the least lately used give way. An id is a hash, so none goes stale."""

    def __init__(self, decode: Callable[[str], T]) -> None:
        self._decode = decode
        self._kept: OrderedDict[UUID, tuple[T, int]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def load(self, ids: Iterable[UUID]) -> dict[UUID, T]:
        wanted = set(ids)
        with self._lock:
            found = {id: self._kept[id] for id in wanted if id in self._kept}
        if missing := list(wanted - found.keys()):
            sql = "SELECT id, body::text FROM catalog_document WHERE id = ANY(%(ids)s::uuid[])"
            found |= {id: (self._decode(text), len(text)) for id, text in fetch(sql, {"ids": missing})}
        with self._lock:
            for id, entry in found.items():
                self._size += entry[1] - self._kept.pop(id, (None, 0))[1]
                self._kept[id] = entry
            while self._size > CACHED_BYTES:
                self._size -= self._kept.popitem(last=False)[1][1]
        return {id: entry[0] for id, entry in found.items()}


_maps = _Documents(lambda text: IndexedMap(msgspec.json.decode(text, type=Map)))
_schemas = _Documents(lambda text: Spelling(msgspec.json.decode(text, type=list[Field])))


class ColumnReader:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._feeds: dict[Direction, dict[UUID, list[Feed]]] = {direction: {} for direction in Direction}
        self._spellings: dict[UUID, Spelling] = {}

    def feeds(self, direction: Direction, datasets: Collection[UUID]) -> dict[UUID, list[Feed]]:
        known = self._feeds[direction]
        if missing := [id for id in datasets if id not in known]:
            known.update((id, []) for id in missing)
            for feed in self._load_feeds(direction, missing):
                known[feed.source if direction is Direction.DOWNSTREAM else feed.target].append(feed)
        return known

    def hidden_edges(self) -> int:
        """How many leave the datasets whose feeds were asked for."""
        return stops.hidden_edges(self.scope, self._feeds)

    def spellings(self, datasets: Collection[UUID]) -> dict[UUID, Spelling]:
        """By the latest schema that lists every column, else the latest that a reader sent."""
        if missing := [id for id in datasets if id not in self._spellings]:
            then = "first_at <= %(at)s DESC, whole DESC, least(last_at, %(at)s) DESC, first_at DESC"
            sql = f"""
                SELECT DISTINCT ON (standing) standing, document_id
                FROM ({MEMBERS}) member JOIN catalog_datasetschema ON dataset_id = member.id
                ORDER BY standing, {then if self.scope.at else "whole DESC, last_at DESC"}, document_id DESC
            """
            latest = dict(self.scope.fetch(sql, ids=missing))
            schemas = _schemas.load(latest.values())
            self._spellings |= {id: schemas.get(latest.get(id, id), _NO_SCHEMA) for id in missing}
        return self._spellings

    def _load_feeds(self, direction: Direction, datasets: list[UUID]) -> list[Feed]:
        sql = f"""
            SELECT source_id, target_id, kind, owner_id, job_id, closed_at IS NULL,
                   ends = '{Ends.DATASETS}', coalesce(column_maps::text, 'null')
            FROM lineage_evidence
            WHERE {"source_id" if direction is Direction.DOWNSTREAM else "target_id"} = ANY(%(ids)s::uuid[])
              AND ends IN ('{Ends.DATASETS}', '{Ends.COLUMNS}') AND {self.scope.period_sql}
        """
        rows = [(row, self._applying(periods)) for *row, periods in self.scope.fetch(sql, ids=datasets)]
        maps = _maps.load(id for _, periods in rows for id, _ in periods)
        feeds = []
        for (source, target, kind, owner, job, current, is_edge), periods in rows:
            found = [(maps.get(id), still) for id, still in periods] or [(None, True)]
            feeds += [
                Feed(source, target, Kind(kind), owner, job, current and still, columns, is_edge)
                for columns, still in found
            ]
        return feeds

    def _applying(self, periods: str) -> list[tuple[UUID, bool]]:
        """The maps that count at the time asked about, and whether each is still current."""
        at, start = self.scope.at, self.scope.start
        return [
            (id, closed is None)
            for id, opened, closed in _PERIODS.decode(periods) or ()
            if (at is None or opened <= at) and (closed is None or (start is not None and closed > start))
        ]
