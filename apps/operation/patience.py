"""Asks Postgres a question, and stops waiting in time to say that it did not answer."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import psycopg
from django.db import connections

T = TypeVar("T")

SECONDS = 2
"""The least that libpq will wait for a connection."""


class NoAnswer(Exception):
    pass


@contextmanager
def own_cursor(seconds: int) -> Iterator[psycopg.Cursor[Any]]:
    """A cursor on a new connection. Unlike Django's lasting ones, that cannot be to a server that is gone."""
    parameters = connections["default"].get_connection_params()
    parameters |= {"connect_timeout": seconds, "prepare_threshold": None}
    with psycopg.connect(**parameters) as connection, connection.cursor() as cursor:
        cursor.execute("SELECT set_config('statement_timeout', %s, true)", [f"{seconds}s"])
        yield cursor


class Question(Generic[T]):
    """Callers share the answer that is under way, so however many ask, it takes one connection."""

    def __init__(self, ask: Callable[[psycopg.Cursor[Any]], T]) -> None:
        self._ask = ask
        self._lock = threading.Lock()
        self._latest: Future[T] | None = None

    def answer(self) -> T:
        with self._lock:
            if self._latest is None or self._latest.done():
                self._latest = Future()
                # No time-out of Postgres's covers a server that freezes after it has accepted the query.
                threading.Thread(target=self._run, args=[self._latest], daemon=True).start()
            future = self._latest
        try:
            return future.result(SECONDS + 1)
        except TimeoutError:
            with self._lock:
                # That thread may wait for ever, and the next caller must not wait with it.
                self._latest = None if self._latest is future else self._latest
            raise NoAnswer(f"No answer in {SECONDS + 1} seconds.") from None
        except psycopg.Error as error:
            raise NoAnswer(str(error)) from error

    def _run(self, future: Future[T]) -> None:
        try:
            with own_cursor(SECONDS) as cursor:
                result = self._ask(cursor)
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(result)
