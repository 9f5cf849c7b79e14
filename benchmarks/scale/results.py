"""What the parts find. Each is saved as JSON, so that one table can be printed from several sittings."""

import math
from collections.abc import Sequence

from msgspec import Struct


class Spread(Struct):
    """Of some times, in seconds."""

    count: int
    median: float
    p95: float
    worst: float

    @classmethod
    def of(cls, times: Sequence[float]) -> "Spread":
        ordered = sorted(times)
        return cls(len(times), *(ordered[math.ceil(share * len(times)) - 1] for share in (0.5, 0.95, 1)))


class Load(Struct):
    events: int
    mean_size: float
    left_out: int
    """Graph events, which the peer cannot take."""
    acknowledged: float
    """Seconds from the first POST until the last reply."""
    visible: float
    """Seconds from the first POST until all that the events say can be queried."""
    cpu: dict[str, float]
    """Seconds, by kind of process."""
    memory: list[tuple[float, float]]
    """Seconds since the first POST, and megabytes (PSS) of the web and worker processes."""

    @property
    def rate(self) -> float:
        return self.events / self.visible


class Intake(Struct):
    """One event per POST while the workers are paused."""

    rate: float
    web_cpu: float
    """Seconds for each event."""


class Check(Struct):
    """The graph against the generator's truth."""

    datasets: int
    edges: int
    missing: int
    invented: int
    column_edges: int = 0
    wrong_columns: int = 0
    set_aside: int = 0

    @property
    def passed(self) -> bool:
        return not (self.missing or self.invented or self.wrong_columns or self.set_aside)


class Timing(Struct):
    times: Spread
    size: float
    """The mean, of nodes for a graph and of bytes for anything else."""
    first: float = 0
    """Seconds of the very first request, which finds every cache empty."""


class Loaded(Struct):
    load: Load
    check: Check
    stored: int
    """The bytes of the database."""


class Compared(Loaded):
    name: str
    lineage: Timing
    growth: dict[str, float]
    """Bytes for each event of an unchanged job, by where they are kept."""


class Inserts(Struct):
    rate: float
    row_size: int


class Delay(Struct):
    rate: float
    """Events a second that were acknowledged meanwhile."""
    delays: Spread


class Outsize(Struct):
    title: str
    size: int
    visible: float
    others: Spread
    """From the POST of an ordinary event until its edge is visible, meanwhile."""
    is_right: bool


class ScaleOut(Struct):
    events: int
    rows: int
    differing: dict[str, int]
    """By table, the rows that only one of the two databases has."""
    deadlocks: int
    complaints: int
    """Lines that the web servers and workers logged."""
    check: Check


class Setting(Struct):
    day: str
    hardware: str
    versions: str
    load_average: float
    """Just before the part began."""
    seed: int


class Results(Struct):
    setting: dict[str, Setting] = {}
    postgres: Inserts | None = None
    peer: Compared | None = None
    single: Compared | None = None
    intake: Intake | None = None
    batch: Loaded | None = None
    small: Loaded | None = None
    small_queries: dict[str, Timing] | None = None
    delay: Delay | None = None
    outsize: list[Outsize] | None = None
    scale_out: ScaleOut | None = None
    large: Loaded | None = None
    large_queries: dict[str, Timing] | None = None
