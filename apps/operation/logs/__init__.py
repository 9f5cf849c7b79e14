"""One handler for every process's log. Nothing here needs Django, so granian can use it before that loads."""

import logging
import sys
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from types import TracebackType
from typing import ParamSpec

P = ParamSpec("P")

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_batches = logging.getLogger("headwater.batches")


def logged_batch(stage: str) -> Callable[[Callable[P, int]], Callable[P, int]]:
    """For a function that does one batch of work and returns its size."""

    def decorate(function: Callable[P, int]) -> Callable[P, int]:
        @wraps(function)
        def logged(*arguments: P.args, **options: P.kwargs) -> int:
            started = time.perf_counter()
            if size := function(*arguments, **options):
                milliseconds = round((time.perf_counter() - started) * 1000, 1)
                _batches.info(
                    "Finished a batch", extra={"stage": stage, "size": size, "duration_ms": milliseconds}
                )
            return size

        return logged

    return decorate


def capture_the_rest() -> None:
    """Warnings and uncaught errors would go straight to standard error, unformatted and unredacted."""
    logging.captureWarnings(True)
    sys.excepthook = _uncaught
    threading.excepthook = lambda hook: _uncaught(hook.exc_type, hook.exc_value, hook.exc_traceback)


def _uncaught(kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
    if error and not isinstance(error, SystemExit | KeyboardInterrupt):
        logging.getLogger("headwater").critical("An error was not caught", exc_info=(kind, error, trace))
