"""Producers that keep a record of each acknowledgement, and never send an acknowledged event again."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Self

import msgspec

from benchmarks.scale.client import HOST, Address
from benchmarks.scale.servers import Headwater

CLIENTS = 4
PATTERN = (1,) * 10 + (10,)
"""Events in each request, over and over: half go singly and half in batches."""
_PAUSE_SECONDS = 0.25


class Load:
    def __init__(self, address: Address, events: Sequence[bytes], rate: float) -> None:
        self.acknowledged: list[bytes] = []
        self.sent = 0
        """Counting each try."""
        self.errors: list[str] = []
        """Replies that were neither a receipt nor a 503."""
        self._address = address
        self._requests: deque[tuple[float, Sequence[bytes]]] = deque()
        place, began = 0, time.monotonic()
        while place < len(events):
            size = PATTERN[len(self._requests) % len(PATTERN)]
            self._requests.append((began + place / rate, events[place : place + size]))
            place += size
        self._counting = threading.Lock()
        self._stopping = threading.Event()
        self._clients = [threading.Thread(target=self._produce) for _ in range(CLIENTS)]

    def __enter__(self) -> Self:
        for client in self._clients:
            client.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        for client in self._clients:
            client.join()

    def is_done(self) -> bool:
        return not any(client.is_alive() for client in self._clients)

    def try_one(self, event: bytes) -> bool:
        with closing(self._connect()) as connection:
            return self._try(connection, [event])

    def _connect(self) -> HTTPConnection:
        return HTTPConnection(HOST, self._address.port, timeout=60)

    def _produce(self) -> None:
        with closing(self._connect()) as connection:
            while True:
                try:
                    due, events = self._requests.popleft()
                except IndexError:
                    return
                if self._stopping.wait(due - time.monotonic()):
                    return
                while not self._try(connection, events):
                    if self._stopping.wait(_PAUSE_SECONDS):
                        return

    def _try(self, connection: HTTPConnection, events: Sequence[bytes]) -> bool:
        """Whether the request got a final answer."""
        with self._counting:
            self.sent += len(events)
        is_batch = len(events) > 1
        route = Headwater.batch_route if is_batch else Headwater.route
        body = b"[%b]" % b",".join(events) if is_batch else events[0]
        try:
            connection.request("POST", route, body, {"Authorization": f"Bearer {self._address.token}"})
            reply = connection.getresponse()
            text = reply.read()
        except (OSError, HTTPException):
            connection.close()
            return False
        if reply.status == 200 and not msgspec.json.decode(text).get("failed_events"):
            self.acknowledged.extend(events)
        elif reply.status != 503:
            self.errors.append(f"{reply.status} {text[:200]!r}")
        return reply.status < 500
