"""Ends a read request whose queries go on past HEADWATER_QUERY_SECONDS.

Postgres's `statement_timeout` would cost a round trip to set and another to lift, since the same connection
also stores events, and it would not bound a walk that makes many queries. So one thread watches the clock for
all requests, and cancels the statement of any that is late.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import psycopg
from django.conf import settings
from django.db import OperationalError, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from rest_framework.exceptions import APIException

TICK_SECONDS = 0.25
_CANCEL_SECONDS = 3
_UNDOING = ("ROLLBACK", "RELEASE")


class TooSlow(APIException):
    status_code = 422  # Not 503, which clients would answer with the same costly request.

    def __init__(self) -> None:
        super().__init__(
            f"The query took more than {settings.HEADWATER_QUERY_SECONDS} s (HEADWATER_QUERY_SECONDS). "
            "Ask for less, such as a smaller depth or limit."
        )


class _Deadline:
    """Wraps each statement of one request."""

    def __init__(self, database: BaseDatabaseWrapper) -> None:
        self._database = database
        self._at = time.monotonic() + settings.HEADWATER_QUERY_SECONDS
        self._is_running = False
        self._cancelling = threading.Lock()

    def __call__(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if isinstance(sql, str) and sql.startswith(_UNDOING):
            return execute(sql, *rest)
        if self._has_passed():
            raise TooSlow
        self._is_running = True
        try:
            return execute(sql, *rest)
        except OperationalError as error:
            if isinstance(error.__cause__, psycopg.errors.QueryCanceled) and self._has_passed():
                raise TooSlow from None
            raise
        finally:
            # Under the lock, so that no cancellation is left on its way to a later statement.
            with self._cancelling:
                self._is_running = False

    def enforce(self) -> None:
        if self._has_passed():
            with self._cancelling, suppress(psycopg.Error):
                if self._is_running and (driver := self._database.connection):
                    driver.cancel_safe(timeout=_CANCEL_SECONDS)

    def _has_passed(self) -> bool:
        return time.monotonic() > self._at


@cache
def _watched() -> set[_Deadline]:
    deadlines: set[_Deadline] = set()

    def watch() -> None:
        while True:
            time.sleep(TICK_SECONDS)
            for deadline in deadlines.copy():
                deadline.enforce()

    threading.Thread(target=watch, name="query-deadlines", daemon=True).start()
    return deadlines


class QueryDeadline:
    """Middleware. A stream's body is made after this has returned, so it may take any time."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD"):
            return self._get_response(request)
        database, watched = connections["default"], _watched()
        watched.add(deadline := _Deadline(database))
        try:
            with database.execute_wrapper(deadline):
                return self._get_response(request)
        finally:
            watched.discard(deadline)

    def process_exception(self, request: HttpRequest, exception: Exception) -> JsonResponse | None:
        """For the admin and the other views that are not the API's."""
        if not isinstance(exception, TooSlow):
            return None
        return JsonResponse({"error": str(exception), "field": None}, status=exception.status_code)
