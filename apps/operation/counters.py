"""What a web process counts as it works.

Where a server has several, each keeps its counts in files that they all read.
See `lineage_site/granian_main.py`.
"""

import os
from collections.abc import Iterable
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric
from prometheus_client.multiprocess import MultiProcessCollector

METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
BUCKETS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 30)

_registry = CollectorRegistry()
_events = Counter(
    "headwater_events_received", "Events received, by what became of them.", ["outcome"], registry=_registry
)
_requests = Counter(
    "headwater_http_requests", "Requests answered.", ["route", "method", "status"], registry=_registry
)
_seconds = Histogram(
    "headwater_http_request_duration_seconds",
    "Time until a reply began.",
    ["route"],
    buckets=BUCKETS,
    registry=_registry,
)
_stored, _duplicate, _refused = map(_events.labels, ("stored", "duplicate", "refused"))


def count_appended(stored: int, duplicates: int) -> None:
    if stored:
        _stored.inc(stored)
    if duplicates:
        _duplicate.inc(duplicates)


def count_refused(events: int) -> None:
    _refused.inc(events)


def count_request(route: str, method: str, status: str, seconds: float) -> None:
    """`route` is a pattern. No label may take its value from a request, or there would be no end to them."""
    requests, durations = _series(route, method if method in METHODS else "other", status)
    requests.inc()
    durations.observe(seconds)


@cache
def _series(route: str, method: str, status: str) -> tuple[Counter, Histogram]:
    return _requests.labels(route, method, status), _seconds.labels(route)


def collect() -> Iterable[Metric]:
    """The counts of all this server's processes, those that have ended included."""
    if os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        return list(MultiProcessCollector(None).collect())  # type: ignore[no-untyped-call]
    metrics = list(_registry.collect())
    for metric in metrics:
        # Several processes have none of these, and the output should not depend on how many there are.
        metric.samples = [each for each in metric.samples if not each.name.endswith("_created")]
    return metrics
