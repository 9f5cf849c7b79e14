"""What the diff routes return. Clients rely on these names: add fields, and never rename one."""

from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from apps.catalog.browse.pipeline_replies import VersionRow
from apps.catalog.browse.replies import ColumnChange, DatasetRef, JobRef
from apps.lineage.browse.replies import EdgeRow, EvidenceKind

Change = Literal["added", "removed", "changed"]


class ColumnEdgeChange(Struct):
    """A null `target_column` is the whole table, as with a filter. `changed` is another expression."""

    change: Change
    source_column: str | None
    target_column: str | None
    before: str | None
    after: str | None


class EdgeChange(Struct):
    """`before` and `after` are its best evidence. An edge that is `changed` has other evidence or columns.

    `at`, `job` and `why` tell of the piece of evidence that made the difference.
    """

    id: str
    change: Change
    source: DatasetRef
    target: DatasetRef
    before: EvidenceKind | None
    after: EvidenceKind | None
    at: datetime
    job: JobRef | None
    why: str
    columns: list[ColumnEdgeChange]
    column_count: int


class SchemaChange(Struct):
    dataset: DatasetRef
    columns: list[ColumnChange]


class VersionChange(Struct):
    """The numbers of a pipeline's versions at the two times. One is null where it had no graph yet.

    They are the same where only the definitions of its tasks changed.
    """

    pipeline: JobRef
    before: int | None
    after: int | None
    at: datetime


class DiffCounts(Struct):
    """The whole numbers, however much of each list was sent.

    `hidden` counts the changes of edges, schemas and pipelines that are left out because they are hidden.
    """

    added: int
    removed: int
    changed: int
    schemas: int
    pipelines: int
    hidden: int = 0


class Diff(Struct):
    """`added` and `removed` are whole unless `truncated`. `limit` cuts the other lists."""

    start: datetime = field(name="from")
    to: datetime | None
    added: list[EdgeRow]
    removed: list[EdgeRow]
    truncated: bool
    edges: list[EdgeChange]
    schemas: list[SchemaChange]
    pipelines: list[VersionChange]
    counts: DiffCounts


class RecentChanges(Struct):
    """As in a diff, without the edges themselves."""

    start: datetime = field(name="from")
    pipelines: list[VersionChange]
    counts: DiffCounts


class FieldChange(Struct):
    field: str
    before: str | None
    after: str | None


class SqlLine(Struct):
    """`skipped` stands for `count` lines that are the same in both."""

    change: Literal["added", "removed", "same", "skipped"]
    text: str
    count: int = 1


class DatasetUseChange(Struct):
    change: Literal["added", "removed"]
    role: Literal["read", "write"]
    dataset: DatasetRef


class NodeChange(Struct):
    """`change` is null for a node that is the same in both versions."""

    name: str
    label: str | None
    type: str | None
    group: str | None
    change: Change | None
    fields: list[FieldChange]
    sql: list[SqlLine]
    datasets: list[DatasetUseChange]


class TransitionChange(Struct):
    source: str = field(name="from")
    to: str
    enabled: bool
    change: Change | None
    fields: list[FieldChange]


class GroupChange(Struct):
    name: str
    change: Change | None
    fields: list[FieldChange]


class PipelineSide(Struct):
    """A version, and the moment at which its tasks and edges are taken. A null `at` is the present."""

    version: VersionRow | None
    at: datetime | None


class PipelineDiff(Struct):
    """Nodes, transitions and groups are those of both versions. `edges` are the pipeline's own."""

    pipeline: JobRef
    versions: list[VersionRow]
    start: PipelineSide = field(name="from")
    to: PipelineSide
    carries_data: bool
    fields: list[FieldChange]
    nodes: list[NodeChange]
    transitions: list[TransitionChange]
    groups: list[GroupChange]
    edges: list[EdgeChange]
    edge_count: int
