"""What a scrape gets. A service that is down is reported as such, and takes only its own figures with it."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version

import redis
from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from apps.operation import counters, heartbeats
from apps.operation.backlog import Backlog, backlog
from apps.operation.patience import NoAnswer, Question

logger = logging.getLogger(__name__)

_VERSION = version("headwater")
_backlog = Question(backlog)


class _Given(Collector):
    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


def everything(*, ask_database: bool) -> bytes:
    figures = None
    try:
        figures = _backlog.answer() if ask_database else None
    except NoAnswer as error:
        logger.warning("The database gave no figures for /metrics: %s", error)
    build = _gauges("build_info", "Always 1.", "version", {_VERSION: 1})
    return generate_latest(_Given([build, *_of_database(figures), *_of_redis(), *counters.collect()]))


def only_the_outage() -> bytes:
    """No more than /readyz tells anyone."""
    return generate_latest(_Given(_of_database(None)))


def _of_database(figures: Backlog | None) -> Iterator[Metric]:
    yield _gauge("database_up", "1 if Postgres gave this scrape its figures.", figures is not None)
    if figures is None:
        return
    lengths = {name: queue.length for name, queue in figures.queues.items()}
    ages = {name: queue.oldest_seconds for name, queue in figures.queues.items()}
    yield _gauge("log_events", "Events in the log.", figures.events)
    yield _gauge("last_event_timestamp_seconds", "When the latest event was stored.", figures.last_event_at)
    yield _gauges("pending", "Work that queries do not show yet.", "queue", lengths)
    yield _gauges("oldest_pending_seconds", "How long the first in the queue has waited.", "queue", ages)
    yield _gauge("replay_remaining_events", "What a replay has yet to queue.", figures.replay_remaining)
    yield _gauge("rejects", "Stored events that were set aside.", figures.rejects)
    yield _gauge("failed_derivations", "Derivations that were set aside.", figures.failed_derivations)
    yield _gauge("database_size_bytes", "The size of the database.", figures.database_bytes)


def _of_redis() -> Iterator[Metric]:
    last = None
    try:
        with heartbeats.connect() as client:
            last = heartbeats.heartbeats(client).last
    except (redis.RedisError, ValueError) as error:
        logger.warning("Redis gave no figures for /metrics: %s", error)
    yield _gauge("redis_up", "1 if Redis answered this scrape.", last is not None)
    if last is not None:
        yield _gauges("last_alive_timestamp_seconds", "When one was last alive, or 0.", "process", last)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"headwater_{name}", meaning, value=float(value))


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"headwater_{name}", meaning, labels=[label])
    for each, value in values.items():
        family.add_metric([each], value)
    return family
