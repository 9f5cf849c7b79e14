"""What the column routes return. Clients rely on these names: add fields, and never rename one."""

from typing import Literal
from uuid import UUID

from msgspec import Struct

from apps.catalog.browse.replies import DatasetRef, JobRef, Owner
from apps.lineage.browse.replies import ColumnTransformation, EvidenceKind, LineageNode


class ColumnRef(Struct):
    """`column` is null for a whole table."""

    namespace: str
    name: str
    column: str | None


class ColumnEdge(Struct):
    """One pair of columns. It is DIRECT if any use of the source supplies the value or is of unknown kind.

    `subtype` and `expression` are those of the first of `transformations`, which has direct ones first.
    `edge` is the id of the dataset edge, or null where a table's own columns steer a write to it.
    `closed` means that it is not current.
    """

    source: ColumnRef
    target: ColumnRef
    type: Literal["DIRECT", "INDIRECT"]
    source_id: UUID
    target_id: UUID
    edge: str | None
    subtype: str | None
    expression: str | None
    masking: bool
    transformations: list[ColumnTransformation]
    evidence: EvidenceKind
    jobs: list[JobRef]
    job_count: int
    closed: bool


class RowEdge(Struct):
    """A dataset edge downstream of an influence on a whole table: the target reads the affected rows."""

    source_id: UUID
    target_id: UUID
    edge: str
    evidence: EvidenceKind
    closed: bool


class TracedColumn(Struct):
    """`distance` is negative upstream. It is `direct` if DIRECT edges alone join it to the focus."""

    dataset_id: UUID
    column: str
    type: str | None
    distance: int
    direct: bool


class ColumnGap(Struct):
    """Dataset edges go on from `dataset` to those `beyond`, but nothing says what they do with `columns`."""

    dataset: DatasetRef
    direction: Literal["upstream", "downstream"]
    columns: list[str]
    beyond: list[DatasetRef]
    beyond_count: int


class ColumnFocus(Struct):
    """It is `known` if a schema or a column map has ever named it."""

    dataset: DatasetRef
    column: str
    type: str | None
    description: str | None
    known: bool


class ColumnLineage(Struct):
    """`nodes` are the datasets on the way; their hidden counts are of column edges past the depth or limit.

    `truncated` means that the limit was reached, and `omitted` counts the nearest edges left out.
    `hidden_indirect` and `hidden_assumed` count the edges that `indirect` and `exact` kept the walk from.
    `hidden_edges` counts the dataset edges on the way that are hidden, whichever columns they carry.
    """

    focus: ColumnFocus
    edges: list[ColumnEdge]
    row_edges: list[RowEdge]
    nodes: list[LineageNode]
    columns: list[TracedColumn]
    gaps: list[ColumnGap]
    truncated: bool
    omitted: int
    hidden_indirect: int
    hidden_assumed: int
    hidden_edges: int


class ColumnImpactRow(Struct):
    """A column, or with a null `column` a table's rows. It is DIRECT if the value flows all the way.

    `path` is the best one, in the direction of flow, less `path_omitted` steps in the middle of a long one.
    `subtype`, `expression`, `masking`, `evidence` and `jobs` describe its step furthest from the focus.
    `origin` marks an upstream column that nothing is reported to feed. `possible` means that it is reached
    only through an assumed edge.
    """

    dataset: DatasetRef
    column: str | None
    type: Literal["DIRECT", "INDIRECT"]
    distance: int
    path: list[ColumnRef]
    path_omitted: int
    subtype: str | None
    expression: str | None
    masking: bool
    evidence: EvidenceKind
    possible: bool
    origin: bool
    jobs: list[JobRef]
    owners: list[Owner]


class AffectedDataset(Struct):
    """`direct` and `indirect` count its columns in the list, and `rows` says that the whole table is."""

    dataset: DatasetRef
    distance: int
    direct: int
    indirect: int
    rows: bool
    owners: list[Owner]


class AffectedJob(Struct):
    """A job that makes an edge on the way. At a `distance` of 1 it uses or writes the column itself."""

    job: JobRef
    distance: int
    type: Literal["DIRECT", "INDIRECT"]
    owners: list[Owner]


class ColumnImpact(Struct):
    """Direct rows come before indirect ones, and near ones before far. `owners` are those of all listed."""

    focus: ColumnFocus
    direction: Literal["upstream", "downstream"]
    results: list[ColumnImpactRow]
    datasets: list[AffectedDataset]
    jobs: list[AffectedJob]
    owners: list[Owner]
    gaps: list[ColumnGap]
    truncated: bool
    omitted: int
    hidden_indirect: int
    hidden_assumed: int
    hidden_edges: int


class ListedColumn(Struct):
    """`upstream` and `downstream` count the columns, or whole tables, that an edge joins it to."""

    column: str
    type: str | None
    description: str | None
    in_schema: bool
    upstream: int
    downstream: int


class DatasetColumns(Struct):
    """The schema's columns in order, and then those that only column maps or earlier schemas name."""

    dataset: DatasetRef
    columns: list[ListedColumn]
    column_count: int


class ColumnList(Struct):
    """One entry for each dataset that was asked about and exists."""

    results: list[DatasetColumns]
