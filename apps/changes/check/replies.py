"""What a check is sent and returns. Clients rely on these names: add fields, and never rename one."""

from typing import Literal

from msgspec import Struct

from apps.catalog.browse.replies import DatasetRef, JobRef
from apps.changes.replies import EdgeChange
from apps.formats.definitions.summary import Topic

Loss = Literal["column_dropped", "column_unfed", "dataset_unfed"]


class CheckProblem(Struct):
    """`unparsed` SQL is checked without the statements that were not understood. `unusable` is left out."""

    file: str
    kind: Literal["unusable", "unparsed"]
    cause: str


class Consumer(Struct):
    """A dataset that a change reaches, the jobs that bring the change to it, and the owners of both.

    `possible` means that the way there has an assumed edge, or one whose columns are not known.
    `columns` is empty where the whole dataset is affected.
    """

    dataset: DatasetRef
    columns: list[str]
    jobs: list[JobRef]
    owners: list[str]
    possible: bool
    distance: int


class Break(Struct):
    """Something that would be gone, and the datasets that are made directly from it."""

    kind: Loss
    dataset: DatasetRef
    column: str | None
    sentence: str
    possible: bool
    consumers: list[Consumer]


class CheckCounts(Struct):
    """The whole numbers. `definitions` counts those that differ from the server's."""

    definitions: int
    added: int
    removed: int
    changed: int
    removed_columns: int
    breaks: int
    possible_breaks: int
    affected: int
    possibly_affected: int


class CheckReport(Struct):
    """`truncated` says that more is affected than was followed. `pending` is the server's unfinished work.

    `hidden_edges` belong to these definitions or leave what they affect, and are hidden, so not checked.
    """

    counts: CheckCounts
    edges: list[EdgeChange]
    breaks: list[Break]
    affected: list[Consumer]
    truncated: bool
    problems: list[CheckProblem]
    pending: int
    hidden_edges: int


class FilesCheckReport(CheckReport):
    """`read` counts the definitions in the upload, and `skipped` its other files."""

    read: int
    skipped: int
    topics: list[Topic]
