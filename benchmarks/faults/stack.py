"""A `headwater up` that can be taken apart. Only its own descendants are ever signalled."""

import os
import secrets
import signal
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psycopg
import redis
import requests
from click import ClickException

from benchmarks.scale import machine
from benchmarks.scale.client import HOST, Address
from benchmarks.scale.servers import Headwater
from lineage_site.data_folder import DataFolder
from tests.support.server import PATIENCE_SECONDS, Server

T = TypeVar("T")

_SIGNS = {
    "janitor": ["janitor.py"],
    "web": ["--interface=wsgi"],
    "worker": ["--concurrency="],
    "sweep": ["--scheduler="],
    "redis": ["redis-server", "valkey-server"],
    "postgres": ["--unix_socket_directories="],
}
_AWAY = (psycopg.OperationalError, redis.RedisError, requests.RequestException)


def until(condition: Callable[[], T | None], what: str) -> T:
    """A service that is away counts as not yet."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(*_AWAY):
            if result := condition():
                return result
        time.sleep(0.05)
    raise ClickException(f"Gave up waiting for {what}.")


class Stack:
    def __init__(self, folder: Path, **settings: str) -> None:
        # Producers keep their address and token when a server is started again.
        self.address = Address(machine.free_port(), secrets.token_hex(16))
        self.url = f"http://{HOST}:{self.address.port}"
        self._folder = folder
        self._settings = settings | {"HEADWATER_ADMIN_TOKEN": self.address.token}

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.server.__exit__()

    def start(self) -> None:
        if (log := self._folder / "output.log").exists():
            log.rename(self._folder / f"output-{time.time_ns()}.log")
        self.server = Server(self._folder, f"--port={self.address.port}", **self._settings).__enter__()
        running = DataFolder(self.server.data_dir).running_server()
        assert running
        self.launcher: int = self.server.process.pid
        self.database_url = running.environment["DATABASE_URL"]
        self.redis = redis.Redis.from_url(running.environment["REDIS_URL"], socket_timeout=5)
        self.headwater = Headwater(self.address, self.database_url, self.launcher)

    def sql(self, statement: str, *parameters: object) -> list[tuple[Any, ...]]:
        return self.headwater.sql(statement, *parameters)

    def find(self, kind: str) -> int | None:
        """The launcher's child of that kind, if it is running."""
        children = machine.children(self.launcher).items()
        return next((pid for pid, line in children if any(sign in line for sign in _SIGNS[kind])), None)

    def child(self, kind: str) -> int:
        return until(lambda: self.find(kind), f"the {kind} process")

    def family(self, pid: int) -> list[int]:
        return machine.descendants(pid)

    def send(self, number: int, pids: Iterable[int]) -> None:
        ours = set(self.family(self.launcher))
        for pid in pids:
            if pid in ours:
                with suppress(ProcessLookupError):
                    os.kill(pid, number)

    def kill(self, *pids: int) -> None:
        self.send(signal.SIGKILL, pids)

    def kill_family(self, pid: int) -> int:
        """As if at one instant: none gets to notice another's end, or to start a child. Returns how many."""
        stopped: set[int] = set()
        while more := [each for each in self.family(pid) if each not in stopped]:
            self.send(signal.SIGSTOP, more)
            stopped.update(more)
        self.kill(*stopped)
        return len(stopped)
