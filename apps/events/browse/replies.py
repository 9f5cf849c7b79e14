"""What the log's routes return. Clients rely on these names: add fields, and never rename one."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct

from apps.api.paging import Page
from apps.catalog.browse.replies import DatasetRef
from apps.core.vocabulary import EventKind, Role


class Status(Struct):
    """Distinct events stored, work not yet visible in queries, and work set aside."""

    events: int
    pending: int
    failed: int


class Activity(Struct):
    """`revision` changes whenever anything visible may have. The counts stop at 10,000.

    `refused` counts only the requests that are known to have come in the last 24 hours.
    """

    revision: str
    last_event_at: datetime | None
    pending: int
    rejected: int
    failed_derivations: int
    refused: int


class EventRow(Struct):
    """`namespace` and `name` are those of its job, or of a DatasetEvent's dataset. `size` is in bytes."""

    digest: UUID
    kind: EventKind
    type: str | None
    time: datetime
    received_at: datetime
    namespace: str
    name: str
    job_id: UUID | None
    run: UUID | None
    size: int
    status: Literal["processed", "pending", "rejected"]


class EventPage(Page[EventRow]):
    """Events, the last to arrive first."""


class EventOutcome(Struct):
    """What became of an event. `reject_id` and `reason` are set while it is rejected.

    `notices` name the parts of a processed event that could not be used. `derivation_error` is set while
    the edges of its job or run cannot be derived.
    """

    event: EventRow
    reject_id: int | None
    reason: str | None
    notices: list[str]
    derivation_error: str | None


class RejectRow(Struct):
    """A stored event that could not be processed. `id` is its key in the admin, where it can be retried."""

    id: int
    event: EventRow
    reason: str
    rejected_at: datetime


class RejectPage(Page[RejectRow]):
    """Rejects, the last to arrive first."""


class RefusalRow(Struct):
    """Requests from one sender that were refused for one reason."""

    id: UUID
    reason: str
    sender: str
    excerpt: str
    count: int
    first_seen: datetime
    last_seen: datetime


class RefusalPage(Page[RefusalRow]):
    """Refusals, latest first."""


class FailedDerivation(Struct):
    """A job, dataset or run whose edges could not be derived. One with no `kind` is none of these."""

    id: UUID
    kind: Literal["job", "dataset", "run"] | None
    namespace: str | None
    name: str | None
    reason: str


class FailedDerivationPage(Page[FailedDerivation]):
    """Failed derivations."""


class RunDatasetFacets(Struct):
    dataset: DatasetRef
    role: Role
    facets: dict[str, Any]


class RunFacets(Struct):
    """The latest value of each facet. `omitted` counts those that are not shown.

    Of those, `expired` went with events that retention deleted, and the rest were too large to read.
    """

    facets: dict[str, Any]
    datasets: list[RunDatasetFacets]
    omitted: int
    expired: int
