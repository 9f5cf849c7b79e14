"""What the readiness routes return. Clients rely on these names: add fields, and never rename one."""

from datetime import datetime
from enum import StrEnum
from typing import Literal
from uuid import UUID

from msgspec import Struct

from apps.catalog.browse.replies import DatasetRef, JobRef, RunRow
from apps.core.vocabulary import Ref
from apps.core.windows import Window


class Cause(StrEnum):
    RUNNING = "running"
    FAILED = "failed"
    ABORTED = "aborted"
    UPSTREAM_FAILED = "upstream_failed"
    SKIPPED = "skipped"
    NO_RUN = "no_run"
    NEVER_REPORTED = "never_reported"
    SUCCEEDED = "succeeded"
    OTHER_BRANCH = "other_branch"
    WAIVED = "waived"
    SWITCH_OFF = "switch_off"
    HIDDEN = "hidden"


class Writer(Struct):
    """A node that writes `datasets`, which the node asked about reads. `reason` is `cause` in words.

    `run` decided the cause, and may be its pipeline's. A task that has sent no event may have no job page,
    and then no `job_id`. One that `runs_after` the asker is declared to, so waiting for it may never end.
    """

    job: Ref
    reason: str
    cause: Cause
    run: RunRow | None
    datasets: list[DatasetRef]
    job_id: UUID | None
    pipeline: JobRef | None
    node: str | None
    runs_after: bool = False


class Readiness(Struct):
    """It is `ready` when `waiting` is empty. `ignored` writers are waived, hidden or switched off.

    `automatic` is the node's switch. `pending` events, counted up to 10,000, are not yet in this answer.
    """

    ready: bool
    waiting: list[Writer]
    satisfied: list[Writer]
    ignored: list[Writer]
    summary: str
    job: Ref
    automatic: bool
    window: Window
    pending: int


class ReportBody(Struct, forbid_unknown_fields=True):
    """`date` is the day or time that the run was for, by default now."""

    job: Ref
    state: Literal["succeeded", "failed"]
    date: str | None = None
    time_zone: str | None = None


class ReportReceipt(Struct):
    job: Ref
    run_id: UUID
    nominal_at: datetime
