"""A finished walk from one column, and the names that replies give to what it met."""

from collections import defaultdict
from typing import Any
from uuid import UUID

import msgspec

from apps.catalog.browse import lookup, rows
from apps.catalog.browse.replies import JobRef
from apps.core import ids
from apps.core.columns.feeds import is_indirect
from apps.core.columns.walk import ColumnWalk, Place, Step
from apps.core.documents import Field
from apps.core.traversal import Direction
from apps.lineage.browse.replies import ColumnTransformation
from apps.lineage.browse.scope import Scope
from apps.lineage.columns import listing
from apps.lineage.columns.reading import ColumnReader
from apps.lineage.columns.replies import ColumnFocus, ColumnGap, ColumnRef

MAX_GAP_DATASETS = 20


class Trace:
    """Takes a `ColumnLineageQuery` or a `ColumnImpactQuery`."""

    def __init__(
        self,
        *,
        column: str,
        direction: str,
        limit: int,
        indirect: bool,
        depth: int | None = None,
        **query: Any,
    ) -> None:
        self.scope = Scope(query.pop("at"), query.pop("since"), query.pop("exact"))
        asked = {Direction.UPSTREAM: query.pop("up", depth), Direction.DOWNSTREAM: query.pop("down", depth)}
        depths = {way: levels for way, levels in asked.items() if direction in (way, "both")}
        dataset = lookup.dataset_find(**query)
        reader = ColumnReader(self.scope)
        start = Place(dataset.id, reader.spellings([dataset.id])[dataset.id].key(column))
        self.walk = walk = ColumnWalk(reader, start, limit, indirect, self.scope.exact)
        walk.spread(depths)
        self.hidden_edges = reader.hidden_edges()
        self.reaches = {way: walk.reaches(way) for way in depths}

        self.dataset_ids = {dataset.id, *(place.dataset for ends in walk.steps for place in ends)}
        self._spellings = reader.spellings(self.dataset_ids)
        self._reported = self._reported_spellings()
        self._beyond = self._gaps()
        further = (id for _, each in self._beyond.values() for id in sorted(each)[:MAX_GAP_DATASETS])
        self.datasets = rows.dataset_refs([*self.dataset_ids, *further])
        self.jobs = rows.job_refs(use.feed.job for step in walk.steps.values() for use in step.uses)

        known = start in self._reported or start.key in self._spellings[dataset.id].fields
        if not known:
            named = listing.ever_named([dataset.id], self._spellings)[dataset.id]
            known = start.key in named
            self._reported[start] = named.get(start.key or "", column)
        field = self.field(start)
        self.focus = ColumnFocus(rows.dataset_ref(dataset), field.path, field.type, field.description, known)

    def field(self, place: Place) -> Field:
        """Of a column, not a whole table: the schema's entry, or else one with a reported spelling."""
        return self._spellings[place.dataset].fields.get(place.key or "") or Field(self._reported[place])

    def column(self, place: Place) -> str | None:
        return None if place.key is None else self.field(place).path

    def ref(self, place: Place) -> ColumnRef:
        dataset = self.datasets[place.dataset]
        return ColumnRef(dataset.namespace, dataset.name, self.column(place))

    def makers(self, step: Step) -> list[JobRef]:
        found = {use.feed.job for use in step.uses}
        return sorted((self.jobs[id] for id in found if id in self.jobs), key=lambda job: (job.name, job.id))

    def gaps(self) -> list[ColumnGap]:
        found = [
            ColumnGap(
                dataset=self.datasets[id],
                direction=way.value,
                columns=sorted(self.field(place).path for place in places if place.key is not None),
                beyond=rows.by_name(self.datasets, sorted(further)[:MAX_GAP_DATASETS]),
                beyond_count=len(further),
            )
            for (id, way), (places, further) in self._beyond.items()
        ]
        return sorted(found, key=lambda gap: (gap.dataset.name, gap.dataset.id, gap.direction))

    def _gaps(self) -> dict[tuple[UUID, Direction], tuple[list[Place], set[UUID]]]:
        found: dict[tuple[UUID, Direction], tuple[list[Place], set[UUID]]] = defaultdict(lambda: ([], set()))
        for (place, way), further in self.walk.gaps.items():
            found[place.dataset, way][0].append(place)
            found[place.dataset, way][1].update(further)
        return found

    def _reported_spellings(self) -> dict[Place, str]:
        """For columns that no schema lists. A writer's spelling stands before a reader's."""
        offers = [
            (is_read, spelling, place)
            for step in self.walk.steps.values()
            for pair in step.pairs
            for is_read, spelling, place in (
                (False, pair.target_column, step.target),
                (True, pair.source_column, step.source),
            )
            if spelling is not None
        ]
        offers.sort(key=lambda offer: offer[:2], reverse=True)
        return {place: spelling for _, spelling, place in offers}


def transformations(step: Step) -> list[ColumnTransformation]:
    """Direct ones first, and among those the current ones that say most."""
    current = {
        each for use in step.uses if use.pair and use.feed.current for each in use.pair.transformations
    }
    found = sorted(
        {each for pair in step.pairs for each in pair.transformations},
        key=lambda each: (
            is_indirect(each),
            each not in current,
            not each.description,
            ids.canonical_json(each),
        ),
    )
    return [ColumnTransformation(*msgspec.structs.astuple(each)) for each in found]


def leading(step: Step, found: list[ColumnTransformation]) -> ColumnTransformation:
    """The one that describes a step. A filter does not describe a direct use whose kind is unknown."""
    if found and not (step.direct and (found[0].type or "").upper() == "INDIRECT"):
        return found[0]
    return ColumnTransformation(None, None, None, False)
