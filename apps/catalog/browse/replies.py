"""What the catalog's routes return. Clients rely on these names: add fields, and never rename one."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct

from apps.api.paging import Page
from apps.core.vocabulary import ReadMode, Reason, Ref, Role, State

HidingKind = Literal["dataset", "job", "dataset_namespace", "job_namespace"]


class HidingRow(Struct):
    """Who hid something, when and why. `id` is that of the dataset, job or namespace, which has no `name`."""

    id: UUID
    kind: HidingKind
    namespace: str
    name: str | None
    note: str
    author: str
    at: datetime


class HiddenCount(Struct):
    """How many that match are hidden, and whether the list has them. If `capped`, there are more."""

    count: int
    capped: bool
    shown: bool


class NamespaceRow(Struct):
    """`count` is how many datasets or jobs it holds. Only dataset namespaces have a `platform`."""

    id: UUID
    kind: Literal["dataset", "job"]
    name: str
    platform: str | None
    count: int


class NamespacePage(Page[NamespaceRow]):
    """Namespaces by name."""

    hidden: HiddenCount


class DatasetRef(Struct):
    id: UUID
    namespace: str
    name: str
    platform: str


class JobRef(Struct):
    id: UUID
    namespace: str
    name: str
    type: str | None
    integration: str | None
    is_pipeline: bool


class Owner(Struct):
    name: str
    type: str | None


class Tag(Struct):
    key: str
    value: str | None
    column: str | None


class RunRow(Struct):
    """`run_id` and `parent` are as the producer sent them; `id` and `parent_id` are always UUIDs.

    `seen_at` is its earliest mention. A `placeholder` is known only as another run's parent.
    """

    id: UUID
    run_id: str
    job: Ref
    job_id: UUID
    state: State | None
    seen_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    nominal_at: datetime | None
    last_heard_at: datetime | None
    parent: str | None
    parent_id: UUID | None
    attempt: int | None
    instances: list[int]
    error_message: str | None
    placeholder: bool


class MinorCount(Struct):
    """How many minor jobs or runs match, and whether the list has them. If `capped`, there are more."""

    count: int
    capped: bool
    shown: bool


class RunPage(Page[RunRow]):
    """Runs, latest first."""

    minor: MinorCount
    hidden: HiddenCount


class RunError(Struct):
    message: str | None
    stack_trace: str | None


class RunFailure(Struct):
    """It is `recovered` if a later attempt at it, or at the failed run above it, succeeded."""

    run: RunRow
    error: RunError | None
    recovered: bool


class Assertion(Struct):
    assertion: str
    success: bool | None
    column: str | None
    severity: str | None


class RunDatasetRow(Struct):
    """What the run `run`, which is the one asked about or a descendant, did to a dataset. `size` is bytes."""

    dataset: DatasetRef
    role: Role
    run: UUID
    job: Ref
    rows: int | None
    size: int | None
    partitions: list[str]
    mode: ReadMode | None
    assertions: list[Assertion]


class DescendantRun(RunRow):
    """`depth` is 1 for a child, 2 for a grandchild, and so on. A `minor` run is a detail of its parent."""

    depth: int
    minor: bool


class Statement(Struct):
    """SQL that a child run executed. If `cut`, the whole text is in that run's events."""

    run: RunRow
    sql: str
    cut: bool


class RunDetail(RunRow):
    """A run. Each `…_count` is the full length of a list that may have been cut.

    `failures` are its failed descendants. `ancestors` start at the root. `pipeline` is the nearest job,
    from its own upwards, that has a graph; `pipeline_run` is that job's run and `version` the graph it used.
    `retry` is the last attempt at the same task, if this one failed and was tried again.
    """

    error: RunError | None
    failures: list[RunFailure]
    failure_count: int
    ancestors: list[RunRow]
    descendants: list[DescendantRun]
    descendant_count: int
    datasets: list[RunDatasetRow]
    dataset_count: int
    pipeline: JobRef | None
    pipeline_run: UUID | None
    version: UUID | None
    retry: RunRow | None
    statements: list[Statement]
    statement_count: int


class Write(Struct):
    at: datetime
    run: RunRow | None
    rows: int | None
    size: int | None


class DatasetRow(DatasetRef):
    description: str | None
    owners: list[Owner]
    tags: list[Tag]
    last_write: Write | None
    first_seen: datetime | None
    last_seen: datetime | None
    dropped_at: datetime | None


class DatasetPage(Page[DatasetRow]):
    """Datasets by name."""

    hidden: HiddenCount


class JobRow(JobRef):
    """A `placeholder` is known only from what other jobs say."""

    parent: JobRef | None
    description: str | None
    owners: list[Owner]
    tags: list[Tag]
    latest_run: RunRow | None
    child_count: int
    first_seen: datetime | None
    last_seen: datetime | None
    placeholder: bool


class JobPage(Page[JobRow]):
    """Jobs by name."""

    minor: MinorCount
    hidden: HiddenCount


class PipelineRow(JobRow):
    """`recent_runs` are its last 14, latest first."""

    recent_runs: list[RunRow]


class PipelinePage(Page[PipelineRow]):
    """Pipelines by name."""

    hidden: HiddenCount


class SchemaColumn(Struct):
    path: str
    type: str | None
    description: str | None


class Schema(Struct):
    """`whole` is false if only a reader sent it, which may have listed just the columns that it read."""

    id: UUID
    whole: bool
    first_seen: datetime
    last_seen: datetime
    columns: list[SchemaColumn]


class ColumnChange(Struct):
    path: str
    change: Literal["added", "removed", "retyped"]
    type: str | None
    previous_type: str | None


class SchemaVersion(Struct):
    """`changes` are against the schema before it; the first has none."""

    id: UUID
    whole: bool
    first_seen: datetime
    last_seen: datetime
    column_count: int
    changes: list[ColumnChange]


class SchemaVersionPage(Page[SchemaVersion]):
    """A dataset's schemas, the current one first."""


class QualityResult(Struct):
    run: RunRow
    at: datetime
    assertions: list[Assertion]


class OtherName(Struct):
    """`id` is the one that the name had, or would have, as a dataset of its own. A spelling has none."""

    namespace: str
    name: str
    reason: Reason
    id: UUID | None


class DatasetDetail(DatasetRow):
    """A dataset. Each `…_count` is the full length of a list that may have been cut.

    `names` are its other names and spellings. `quality` has each testing job's latest results.
    `schema_change_count` counts the whole schemas after the first; `schema_count` includes readers' too.
    `hiding` is set if it is hidden, and `hidden_jobs` counts the readers and writers that are.
    """

    schema: Schema | None
    schema_count: int
    schema_change_count: int
    names: list[OtherName]
    name_count: int
    local_to: JobRef | None
    readers: list[JobRow]
    reader_count: int
    writers: list[JobRow]
    writer_count: int
    quality: list[QualityResult]
    facets: dict[str, Any]
    hiding: HidingRow | None
    hidden_jobs: int


class NoticeRow(Struct):
    """Something in a job's events that could not be used. `event` is the digest of the latest such event."""

    id: UUID
    job: JobRef | None
    message: str
    first_seen: datetime
    last_seen: datetime
    event: UUID


class NoticePage(Page[NoticeRow]):
    """Notices, latest first."""


class NodeRef(Struct):
    """A node of a pipeline."""

    pipeline: JobRef
    name: str


class JobDetail(JobRow):
    """A job. Each `…_count` is the full length of a list that may have been cut.

    `ancestors` start at the root. `nodes` are the places in pipelines where it runs. `hiding` is set if it
    is hidden. `hidden_datasets` and `hidden_children` count those that its lists leave out for that reason.
    """

    processing: str | None
    sql: str | None
    ancestors: list[JobRef]
    children: list[JobRow]
    nodes: list[NodeRef]
    inputs: list[DatasetRef]
    input_count: int
    outputs: list[DatasetRef]
    output_count: int
    notices: list[NoticeRow]
    notice_count: int
    facets: dict[str, Any]
    hiding: HidingRow | None
    hidden_datasets: int
    hidden_children: int
