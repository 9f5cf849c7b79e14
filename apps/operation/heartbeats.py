"""When a worker and the sweep were last alive. It is kept in Redis, the only service that the sweep has."""

import logging
from typing import Any, NamedTuple

import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

PROCESSES = ("worker", "sweep")
WORKER_SECONDS = 5
TIMEOUT_SECONDS = 1

_KEY = "headwater.alive"


class Heartbeats(NamedTuple):
    """Times are by Redis's clock, so that the hosts' clocks need not agree."""

    now: float
    last: dict[str, float]
    """Of each of `PROCESSES`. 0 if Redis has not heard from it."""


def connect() -> Any:
    url = settings.CELERY_BROKER_URL.replace("redis+socket://", "unix://").replace("virtual_host=", "db=")
    # Celery takes these in capitals, and the client does not.
    for level in ("REQUIRED", "OPTIONAL", "NONE"):
        url = url.replace(f"=CERT_{level}", f"={level.lower()}")
    return redis.Redis.from_url(
        url,
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
    )


def beat(process: str) -> None:
    try:
        with connect() as client:
            client.hset(_KEY, process, client.time()[0])
    except (redis.RedisError, ValueError) as error:
        logger.warning("Could not tell Redis that the %s is alive: %s", process, error)


def heartbeats(client: Any) -> Heartbeats:
    times = client.hmget(_KEY, PROCESSES)
    return Heartbeats(
        client.time()[0], {name: float(at or 0) for name, at in zip(PROCESSES, times, strict=True)}
    )
