"""What a search finds, as the API gives it."""

from typing import Literal
from uuid import UUID

from msgspec import Struct

from apps.catalog.browse.replies import HiddenCount, MinorCount
from apps.core.vocabulary import Ref, State

HitKind = Literal["dataset", "column", "pipeline", "job", "node", "run"]


class Hit(Struct):
    """`id` is what to open: for a column its dataset, and for a node its pipeline.

    `within` names that dataset or pipeline, or a run's job. A dataset's `alias` is the name that matched.
    """

    kind: HitKind
    id: UUID
    namespace: str
    name: str
    within: str | None
    match: Literal["exact", "prefix", "fragment"]
    platform: str | None
    state: State | None
    alias: Ref | None


class HitGroup(Struct):
    """`count` is how many matched. Where `count_capped`, there are more still.

    Minor jobs and their runs are left out unless nothing else matches, or `kind:minor` asks for them.
    """

    kind: HitKind
    results: list[Hit]
    count: int
    count_capped: bool
    minor: MinorCount | None = None


class SearchResults(Struct):
    """`text` is the query without its filters. Kinds with no match have no group."""

    text: str
    groups: list[HitGroup]
    hidden: HiddenCount
