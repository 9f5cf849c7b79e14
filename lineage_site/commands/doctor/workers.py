"""Checks of Redis, and of the processes that report to it."""

import time
from collections.abc import Iterator

import redis
from django.conf import settings

from apps.operation import heartbeats
from lineage_site.commands.doctor.findings import Finding, duration, fault, ok, sentence
from lineage_site.launcher.programs import OLDEST_REDIS

SILENT_SECONDS = 30
STARTING_SECONDS = 6

_STILL = "Storing events does not need it."
_COMMANDS = {"worker": "headwater worker", "sweep": "headwater sweep"}


def check_redis(*, has_just_started: bool = False) -> Iterator[Finding]:
    try:
        with heartbeats.connect() as client:
            yield _check_version(client.info())
            deadline = time.monotonic() + (STARTING_SECONDS if has_just_started else 0)
            while not all((beats := heartbeats.heartbeats(client)).last.values()):
                if time.monotonic() >= deadline:
                    break
                time.sleep(0.2)
    except redis.AuthenticationError as error:
        yield fault("redis", f"Redis refuses to talk: {sentence(error)}", "Check the password in REDIS_URL.")
    except (redis.RedisError, ValueError) as error:
        yield fault("redis", f"No answer: {sentence(error)}", f"Start Redis, or correct REDIS_URL. {_STILL}")
    else:
        for process, last in beats.last.items():
            yield _check_alive(process, beats.now - last if last else None)


def _check_version(info: dict[str, object]) -> Finding:
    version = str(info["redis_version"])
    if int(version.partition(".")[0]) < OLDEST_REDIS:
        return fault(
            "redis", f"Redis {version} is too old.", f"Use {OLDEST_REDIS}+. It holds nothing to move."
        )
    if info.get("role") == "slave":
        return fault(
            "redis", f"Redis {version} answers, but is a replica.", "Point REDIS_URL at the primary."
        )
    return ok("redis", f"Redis {version} answers.")


def _check_alive(process: str, age: float | None) -> Finding:
    advice = f"Run `{_COMMANDS[process]}` with the same REDIS_URL, or read its log. {_STILL}"
    if age is None:
        return fault(process, f"No {process} has reported to this Redis.", advice)
    interval = settings.HEADWATER_SWEEP_SECONDS if process == "sweep" else heartbeats.WORKER_SECONDS
    if age > max(SILENT_SECONDS, 3 * interval):
        return fault(process, f"No {process} has been alive for {duration(age)}.", advice)
    return ok(process, f"Alive {duration(age)} ago.")
