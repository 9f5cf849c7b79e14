"""What the prune routes take and return. Clients rely on these names: add fields, and never rename one."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from apps.core.retention.choosing import Why

MAX_DAYS = 36_500

Days = Annotated[int, Meta(ge=0, le=MAX_DAYS)]


class PruneRequest(Struct, forbid_unknown_fields=True):
    """An age that is left out is the server's setting."""

    events_days: Days | None = None
    runs_days: Days | None = None
    logs_days: Days | None = None
    dry_run: bool = False


class Pruned(Struct):
    """`logs` were taken out of events that stay. `event_bytes` is what the log shrank by, as stored."""

    events: int
    runs: int
    logs: int
    documents: int
    event_bytes: int


class KeptRuns(Struct):
    reason: Why
    description: str
    runs: int


class PruneReport(Struct):
    """A pass, so far or in the end. In a dry run, `deleted` is what would go.

    `kept` counts runs that are past the age. `problems` names the first of what could not be judged, and was
    kept whole.
    """

    id: int
    started_at: datetime
    finished_at: datetime | None
    scheduled: bool
    dry_run: bool
    events_days: int | None
    runs_days: int | None
    logs_days: int | None
    deleted: Pruned
    kept: list[KeptRuns]
    problems: list[str]
    problem_count: int
