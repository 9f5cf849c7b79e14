"""What the incident routes return. Clients rely on these names: add fields, and never rename one."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct

from apps.catalog.browse.replies import Assertion, ColumnChange, DatasetRef, JobRef, Owner, RunRow
from apps.core.incidents.history import Trouble
from apps.lineage.browse.replies import EvidenceKind, Focus, ImpactRow


class TaskRef(Struct):
    """What a scheduler runs. One that has sent no event has no `job`, only a `node` in its `pipeline`."""

    id: UUID
    namespace: str
    name: str
    label: str
    job: JobRef | None
    pipeline: JobRef | None
    node: str | None


class CauseStep(Struct):
    """A dataset on the way from a finding to the table.

    After the first step, `run` is the run of `task` that read the step before, and `evidence` is that of the
    edge. There is no run where none has read it yet. `written_at` dates the data that was read.
    """

    dataset: DatasetRef
    task: TaskRef | None
    run: RunRow | None
    evidence: EvidenceKind | None
    written_at: datetime | None


class CauseFinding(Struct):
    """Something that went wrong at `dataset`, beginning at `at`. A `rank` of 1 is the likeliest cause.

    `run` is the run that failed, tested, changed or raced, or an overdue writer's last. `error_run`, at or
    beneath it, gave `error`. `blocked` is the writer that a failure kept from running. `mended_by` is the
    write that came too late for the reader. `used` says whether the columns concerned reach the table, if
    column lineage tells. `possible` means that only an assumed edge leads here.
    """

    kind: Trouble
    rank: int
    summary: str
    at: datetime
    possible: bool
    dataset: DatasetRef
    task: TaskRef | None
    run: RunRow | None
    error: str | None
    error_run: UUID | None
    has_log: bool
    blocked: TaskRef | None
    mended_by: RunRow | None
    assertions: list[Assertion]
    changes: list[ColumnChange]
    used: bool | None
    owners: list[Owner]
    path: list[CauseStep]


class Examined(Struct):
    """`unjudged` writers have too little history to say whether they are late."""

    datasets: int
    runs: int
    unjudged: int


class Causes(Struct):
    """`cause` is the likeliest of `findings`, which come earliest first. It is null if all look harmless.

    `later` went wrong upstream after the table's inputs were read: it can make the table late, but not wrong.
    `omitted` datasets were reached and not examined. `hidden_edges` were not followed, and the runs of
    `hidden_jobs` not looked at.
    """

    summary: str
    dataset: DatasetRef
    at: datetime
    cause: CauseFinding | None
    findings: list[CauseFinding]
    later: list[CauseFinding]
    examined: Examined
    truncated: bool
    omitted: int
    hidden_edges: int
    hidden_jobs: int


class RerunTask(Struct):
    """`reason` is `failed`; `start` for what was asked about, or wrote what failed a test; `blocked` where
    the failure kept it from running; or `data` where it carries affected data.

    `after` has the ids of the tasks that it directly follows. Tasks with one `cycle` number depend on each
    other. `rerun` is a successful run since, which began after all before it had been rerun.
    """

    task: TaskRef
    reason: Literal["failed", "start", "blocked", "data"]
    possible: bool
    streaming: bool
    writes: list[DatasetRef]
    after: list[UUID]
    cycle: int | None
    rerun: RunRow | None
    owners: list[Owner]


class RerunStage(Struct):
    """Its tasks may run side by side, once the stages before it are over."""

    number: int
    tasks: list[RerunTask]


class RerunDataset(ImpactRow):
    """`columns` take their values from affected ones. With `rows`, rows may also be missing or extra.

    Where it is `untraced`, column lineage ran out on the way, and other columns may be affected too.
    """

    columns: list[str]
    rows: bool
    untraced: bool


class Reruns(Struct):
    """`text` is the whole plan, for pasting. `owners` are those of exactly affected datasets and tasks."""

    summary: str
    focus: Focus
    since: datetime | None
    stages: list[RerunStage]
    datasets: list[RerunDataset]
    owners: list[Owner]
    possible_owners: list[Owner]
    truncated: bool
    omitted: int
    hidden_edges: int
    text: str
