"""Links from one column to another. Marquez has no way to show an influence on a whole table."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from uuid import UUID

from apps.api.database import among
from apps.catalog.models import Dataset
from apps.core import ids
from apps.core.columns.feeds import is_indirect, near_far_columns
from apps.core.columns.walk import Ends, Place
from apps.core.documents import ColumnPair, Field, Transformation
from apps.core.traversal import Direction
from apps.lineage.columns.reading import ColumnReader
from apps.marquez.replies import MarquezInputField


class ColumnLinks:
    def __init__(self, reader: ColumnReader) -> None:
        self._reader = reader
        self._reported: dict[Place, str] = {}
        self.taken: dict[Ends, set[ColumnPair]] = defaultdict(set)

    def offered(
        self, way: Direction, columns: Mapping[UUID, Collection[str] | None]
    ) -> dict[Ends, set[ColumnPair]]:
        """The links that leave some columns of each dataset, given by their keys, or all of them."""
        feeds = self._reader.feeds(way, columns)
        mapped = [(id, feed, feed.columns) for id in columns for feed in feeds[id] if feed.columns]
        spellings = self._reader.spellings({*columns, *(feed.far(way) for _, feed, _ in mapped)})
        found: dict[Ends, set[ColumnPair]] = defaultdict(set)
        for id, feed, index in mapped:
            keys = columns[id]
            leaving = (
                pair
                for key in keys or ()
                for pair in index.leaving(key, way)
                if spellings[id].overlap(key, near_far_columns(pair, way)[0] or "")
            )
            for pair in index.pairs if keys is None else leaving:
                if pair.source_column is not None and pair.target_column is not None:
                    source = Place(feed.source, spellings[feed.source].key(pair.source_column))
                    target = Place(feed.target, spellings[feed.target].key(pair.target_column))
                    found[source, target].add(pair)
        return found

    def take(self, link: Ends, pairs: set[ColumnPair]) -> None:
        self.taken[link] |= pairs
        self._reported.setdefault(link[0], min(pair.source_column or "" for pair in pairs))
        self._reported[link[1]] = min(pair.target_column or "" for pair in pairs)

    @cached_property
    def datasets(self) -> dict[UUID, Dataset]:
        """Those of the links, once all are taken."""
        wanted = {place.dataset for place in self._reported}
        rows = Dataset.objects.filter(among("id", wanted)).only("namespace", "name", "local_to_id")
        return {each.id: each for each in rows} if wanted else {}

    def field(self, place: Place) -> Field:
        listed = self._reader.spellings([place.dataset])[place.dataset].fields
        return listed.get(place.key or "") or Field(self._reported[place])

    def inputs(self) -> dict[Place, list[tuple[Place, MarquezInputField]]]:
        """By target."""
        found = defaultdict(list)
        for (source, target), pairs in self.taken.items():
            if (dataset := self.datasets.get(source.dataset)) and target.dataset in self.datasets:
                how = _leading(pairs)
                kind = "MASKED" if how.masking else how.subtype or how.type
                field = MarquezInputField(
                    dataset.namespace, dataset.name, self.field(source).path, how.description, kind
                )
                found[target].append((source, field))
        for inputs in found.values():
            inputs.sort(key=lambda each: (each[1].namespace, each[1].dataset, each[1].field))
        return dict(found)


def _leading(pairs: set[ColumnPair]) -> Transformation:
    return min(
        (each for pair in pairs for each in pair.transformations),
        key=lambda each: (is_indirect(each), not each.description, ids.canonical_json(each)),
        default=Transformation(),
    )
