"""What the dependency routes return. Clients rely on these names: add fields, and never rename one."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct

from apps.api.paging import Page
from apps.catalog.browse.replies import DatasetRef, JobRef
from apps.core.ordering import Means
from apps.core.vocabulary import Ref, State


class DependencyNode(Struct):
    """A task of a workflow, or a job that stands alone. `id`, `namespace` and `name` are its job's.

    `node` is its name in `pipeline`. A task that has sent no event may have no job page, and then no `job`.
    `automatic` is its "automatically resolve dependencies" switch, and a `gated` node is said to run
    `headwater wait` first. `selected` nodes are those asked about.
    """

    id: UUID
    namespace: str
    name: str
    node: str | None
    type: str | None
    job: JobRef | None
    pipeline: JobRef | None
    state: State | None
    automatic: bool
    gated: bool
    selected: bool


class OrderStep(Struct):
    """A node or pipeline on the way from one node to another, and the `means` by which it is reached."""

    job: Ref
    node: str | None
    means: Means
    note: str | None


class WaiverRow(Struct):
    note: str
    author: str
    at: datetime


class DependencyRow(Struct):
    """`downstream` reads `datasets`, which `upstream` writes.

    If it is `ordered`, `path` leads from after `upstream` to `downstream`, or to its pipeline.
    If it is `reversed`, the upstream node is declared to run after the downstream one.
    If it is missing, it is a `problem` unless it is waived or `streaming` at either end, or the downstream
    node is gated or switched off. `overlapped_at` is when a recent run of the reader began while the
    writer was running.
    """

    upstream: Ref
    downstream: Ref
    datasets: list[Ref]
    status: Literal["ordered", "missing"]
    upstream_id: UUID
    downstream_id: UUID
    dataset_ids: list[UUID]
    path: list[OrderStep]
    reversed: bool
    in_cycle: bool
    waiver: WaiverRow | None
    streaming: bool
    problem: bool
    overlapped_at: datetime | None


class Cycle(Struct):
    """Nodes that all depend on each other. `loop` is one shortest way round."""

    nodes: list[UUID]
    loop: list[UUID]


class SharedDataset(Struct):
    """A dataset with several writers. They are `ordered` if no two can run at once."""

    dataset: DatasetRef
    writers: list[UUID]
    ordered: bool


class UnwrittenDataset(Struct):
    """A dataset that is read, and that no known node writes."""

    dataset: DatasetRef
    readers: list[UUID]


class IdleDependency(Struct):
    """A declared dependency along which no known data passes."""

    upstream_id: UUID
    downstream_id: UUID
    means: Means


class UnknownWait(Struct):
    """A node waits for, or calls, something that no event or import has described."""

    node_id: UUID
    target: str


class DependencyCounts(Struct):
    """The full lengths of lists that `limit` or `status` may have cut. `missing` includes `problems`."""

    dependencies: int
    ordered: int
    missing: int
    problems: int
    cycles: int
    several_writers: int
    unwritten: int
    idle: int
    unknown_waits: int


class Dependencies(Struct):
    """Dependencies, problems first, and the other findings. `nodes` has every node that a list names.

    If `cycles_cut`, a long cycle may have been missed. `unexamined` counts the jobs of a large estate that
    were left out, being those least recently heard from. `hidden` counts the hidden tasks and datasets
    that it met and left out.
    """

    results: list[DependencyRow]
    nodes: list[DependencyNode]
    cycles: list[Cycle]
    several_writers: list[SharedDataset]
    unwritten: list[UnwrittenDataset]
    idle: list[IdleDependency]
    unknown_waits: list[UnknownWait]
    counts: DependencyCounts
    truncated: bool
    cycles_cut: bool
    unexamined: int = 0
    hidden: int = 0


class NodeLineageRow(Struct):
    """`node` is its name in `workflow`, or the name of a job that stands alone."""

    workflow: JobRef | None
    node: str
    job: Ref
    job_id: UUID
    direction: Literal["input", "output"]
    dataset: DatasetRef
    since: datetime


class NodeLineagePage(Page[NodeLineageRow]):
    """What nodes read and write at present. `hidden` counts the tasks and datasets left out on the way."""

    hidden: int


class SwitchBody(Struct):
    """What is left out stays as it is."""

    job: Ref
    automatic: bool | None = None
    gated: bool | None = None


class WaiverBody(Struct):
    upstream: Ref
    downstream: Ref
    waived: bool = True
    note: str = ""
