"""Stopping is safe at any point: what was not committed is read again, and is stored once."""

from collections.abc import Iterator
from contextlib import contextmanager


class Stop:
    """A signal handler that raises only where it is told it may. Kafka's callbacks lose an exception."""

    def __init__(self) -> None:
        self.is_requested = False
        self._may_interrupt = False

    def request(self, *_: object) -> None:
        self.is_requested = True
        if self._may_interrupt:
            raise KeyboardInterrupt

    @contextmanager
    def at_once(self) -> Iterator[None]:
        self._may_interrupt = True
        try:
            if self.is_requested:
                raise KeyboardInterrupt
            yield
        finally:
            self._may_interrupt = False
