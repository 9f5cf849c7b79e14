"""What the lineage routes return. Clients rely on these names: add fields, and never rename one."""

from datetime import datetime
from enum import StrEnum
from typing import Literal
from uuid import UUID

from msgspec import Struct

from apps.api.paging import Page
from apps.catalog.browse.pipeline_replies import TraceStop
from apps.catalog.browse.replies import DatasetRef, HiddenCount, JobRef, Owner, RunRow
from apps.core.vocabulary import Closure, Kind, Ref, State


class EvidenceKind(StrEnum):
    """Kinds of evidence, best first. Every kind but `assumed` is exact."""

    DECLARED = "declared"
    HOPS = "hops"
    SQL = "sql"
    COLUMNS = "columns"
    SOLE = "sole"
    ASSUMED = "assumed"

    @classmethod
    def of(cls, kind: int) -> "EvidenceKind":
        return _BY_NUMBER[kind]


_BY_NUMBER = {kind.value: EvidenceKind(kind.label) for kind in Kind}


class EdgeRow(Struct):
    id: str
    source: Ref
    target: Ref
    evidence: EvidenceKind
    source_id: UUID
    target_id: UUID


class EdgePage(Page[EdgeRow]):
    """One row for each pair of datasets, with its best evidence."""

    hidden: HiddenCount


class LineageNode(Struct):
    """A dataset, or the job or pipeline node in focus, or a job that is declared to be linked to it.

    `state` is that of a dataset's last writer, or of a job's latest run. `distance` is negative upstream of
    the focus, and null where it is neither upstream nor downstream. `hidden_upstream` and
    `hidden_downstream` count its edges that the reply leaves out. `possible` means that it is reached only
    through an assumed edge.
    """

    id: UUID
    kind: Literal["dataset", "job", "node"]
    namespace: str
    name: str
    namespace_id: UUID
    platform: str | None
    state: State | None
    written_at: datetime | None
    dropped: bool
    distance: int | None
    hidden_upstream: int
    hidden_downstream: int
    possible: bool
    reads_itself: bool


class EdgeJob(JobRef):
    """A job that makes an edge, with its own best evidence for it and the state of its latest run."""

    evidence: EvidenceKind
    state: State | None


class LineageEdge(Struct):
    """`hops` and `columns` are the figures of the best evidence. `closed` means that it is not current."""

    id: str
    source: UUID
    target: UUID
    evidence: EvidenceKind
    hops: int | None
    columns: int | None
    closed: bool
    jobs: list[EdgeJob]
    job_count: int


class LineageLink(Struct):
    """Joins the job or node in focus to a dataset or a job. Lineage is never traced along these.

    `edge` is set where the link was declared, and is its id at /api/edges/{id}.
    """

    source: UUID
    target: UUID
    kind: Literal["read", "write", "carried", "declared"]
    edge: str | None


class Carried(Struct):
    """A dataset, and the nodes that rows pass between it and the node in focus, in the direction of flow."""

    dataset: DatasetRef
    path: list[str]


class Focus(Struct):
    """What lineage was asked about. `id` is that of its place among the nodes, so for a run its job's.

    A node has a `pipeline`, and a `job` if it reports as one. `hidden` means that somebody hid it.
    """

    id: UUID
    kind: Literal["dataset", "job", "node", "run"]
    namespace: str
    name: str
    job: JobRef | None
    pipeline: JobRef | None
    run: UUID | None = None
    hidden: bool = False


class Lineage(Struct):
    """`truncated` means that the node limit was reached, and `omitted` counts the nearest nodes left out.

    `hidden_assumed` counts the assumed edges that `exact` kept the walk from following. For a node of a data
    graph, `carried` are the datasets whose rows reach it, and `feeds` those that its rows are written to.
    `hidden_edges` counts the edges at which it stopped because their job or one of their ends is hidden.
    """

    focus: Focus
    nodes: list[LineageNode]
    edges: list[LineageEdge]
    links: list[LineageLink]
    carried: list[Carried]
    feeds: list[Carried]
    truncated: bool
    omitted: int
    hidden_assumed: int
    hidden_edges: int


class EstateGroup(Struct):
    """A namespace. `hidden` of its `datasets` are not among the nodes: the group stands for those.

    `exact` and `assumed` count the edges that lie wholly among them.
    """

    id: UUID
    namespace: str
    platform: str
    open: bool
    datasets: int
    hidden: int
    exact: int
    assumed: int


class Bundle(Struct):
    """The edges between two groups, or between a group and a node."""

    id: str
    source: UUID
    target: UUID
    exact: int
    assumed: int


class Estate(Struct):
    """`matched` counts the datasets that were selected or opened, and `omitted` those past the node limit.

    `hidden_datasets` counts all that people have hidden, and `hidden_edges` the hidden edges of the nodes.
    """

    groups: list[EstateGroup]
    nodes: list[LineageNode]
    edges: list[LineageEdge]
    bundles: list[Bundle]
    matched: int
    truncated: bool
    omitted: int
    omitted_groups: int
    omitted_bundles: int
    hidden_assumed: int
    hidden_datasets: int
    hidden_edges: int


class ImpactRow(Struct):
    """`path` is the best one, in the direction of flow, and `evidence` the weakest on it.

    A dataset that the focus itself reads or writes has a path of one dataset, and no evidence.
    `path_omitted` datasets are left out of the middle of a very long path.
    """

    dataset: DatasetRef
    direction: Literal["upstream", "downstream"]
    distance: int
    path: list[DatasetRef]
    path_omitted: int
    evidence: EvidenceKind | None
    possible: bool
    owners: list[Owner]
    state: State | None
    written_at: datetime | None


class Impact(Struct):
    """Exact rows come before possible ones, and near ones before far."""

    focus: Focus
    results: list[ImpactRow]
    truncated: bool
    omitted: int
    hidden_assumed: int
    hidden_edges: int


class EdgeEnd(Struct):
    id: UUID
    kind: Literal["dataset", "job"]
    namespace: str
    name: str
    platform: str | None


class HopPath(Struct):
    pipeline: JobRef
    version: UUID | None
    nodes: list[str]


class ColumnTransformation(Struct):
    type: str | None
    subtype: str | None
    description: str | None
    masking: bool


class ColumnPair(Struct):
    """`target` is null where the source column influences the whole table."""

    source: str | None
    target: str | None
    transformations: list[ColumnTransformation]


class Sql(Struct):
    """`statement` is the part of `query` that writes the target, where that is known."""

    query: str
    dialect: str | None
    statement: str | None


class ManualNote(Struct):
    id: UUID
    note: str
    author: str | None


class EvidenceItem(Struct):
    """One piece of evidence. `applies` means that it counts at the time asked about.

    `event` is a digest, `via` the temporary tables folded into the edge, and `remedy` what would settle an
    assumed edge. `steps` names the temporary tables and ephemeral models that its SQL goes through,
    up to 50 of the `step_count`.
    `inputs` and `outputs` count what the run or node read and wrote.
    `stops` are the nodes on the way past which some columns could not be followed.
    """

    id: UUID
    kind: EvidenceKind
    sentence: str
    applies: bool
    job: JobRef | None
    first_seen: datetime
    last_seen: datetime
    closed_at: datetime | None
    closure: Closure | None
    closure_sentence: str | None
    run: RunRow | None
    event: UUID | None
    path: HopPath | None
    columns: list[ColumnPair]
    column_count: int
    stops: list[TraceStop]
    stop_count: int
    sql: Sql | None
    via: list[DatasetRef]
    steps: list[str]
    step_count: int
    manual: ManualNote | None
    inputs: int | None
    outputs: int | None
    remedy: str | None


class EdgeDetail(Struct):
    """Why an edge exists. `items` has what applies first, best first, and then the rest of its history.

    If nothing applies at the time asked about, `applies` is false and the latest evidence speaks.
    A `hidden` edge has only hidden evidence. Of any other, `hidden_items` counts what is left out.
    """

    id: str
    source: EdgeEnd
    target: EdgeEnd
    evidence: EvidenceKind
    sentence: str
    remedy: str | None
    applies: bool
    closed: bool
    items: list[EvidenceItem]
    item_count: int
    hidden: bool
    hidden_items: int


class JobLink(Struct):
    """A declared link between the job and `other`, which lies in `direction` from it."""

    edge: str
    direction: Literal["upstream", "downstream"]
    other: EdgeEnd


class JobLinkPage(Page[JobLink]):
    """A job's current declared links."""


class FailedRun(Struct):
    """`reach` counts the datasets that it writes and those downstream; if `reach_capped`, there are more.

    `recovered` means that a later run of its job has succeeded. One minor run, such as a test, stands for
    the `others` that failed under the same parent.
    """

    run: RunRow
    reach: int
    reach_capped: bool
    recovered: bool
    others: int


class AssumingJob(Struct):
    job: JobRef
    assumed: int


class Totals(Struct):
    """Where `estimated`, some table was too large to count and its figure is the database's estimate.

    Hidden datasets and jobs are counted apart.
    """

    datasets: int
    jobs: int
    pipelines: int
    runs: int
    estimated: bool
    hidden_datasets: int
    hidden_jobs: int


class Home(Struct):
    """`exact` and `assumed` count current edges, and `exact_share` is null while there are none."""

    failed_runs: list[FailedRun]
    exact: int
    assumed: int
    exact_share: float | None
    assuming_jobs: list[AssumingJob]
    totals: Totals
