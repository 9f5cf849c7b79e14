"""Writes to standard error, and keeps an outage from saying the same thing thousands of times."""

import logging
import os
import sys
import threading
from dataclasses import dataclass, field
from typing import Any

from apps.operation.logs.formats import formatter

WINDOW_SECONDS = 60
DIFFERENT_MESSAGES = 10
"""From one place in the code, in one window. The same message is written only once."""


@dataclass
class _Window:
    opened: float
    said: set[str] = field(default_factory=set)
    held_back: int = 0
    latest: logging.LogRecord | None = None


class Handler(logging.Handler):
    def __init__(self, log_format: str, window_seconds: float = WINDOW_SECONDS) -> None:
        super().__init__()
        self.setFormatter(formatter(log_format))
        self._window_seconds = window_seconds
        self._windows: dict[tuple[Any, ...], _Window] = {}
        # A child has none of its parent's timers, and must not report its parent's counts.
        os.register_at_fork(after_in_child=self._windows.clear)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            if record.levelno < logging.WARNING or self._admits(record):
                self._write(record)
        except Exception as error:
            # The usual report of a faulty call would print its arguments as they are.
            text = f"Could not log a record from {record.pathname}:{record.lineno}: {type(error).__name__}"
            self._write(_like(record, text))

    def flush(self) -> None:
        """Called at exit, so that no count is lost."""
        for window in list(self._windows.values()):
            self._report(window)

    def _admits(self, record: logging.LogRecord) -> bool:
        key, message = _place(record), record.getMessage()
        window = self._windows.get(key)
        if window is None or abs(record.created - window.opened) >= self._window_seconds:
            window = self._windows[key] = _Window(record.created)
        if message not in window.said and len(window.said) < DIFFERENT_MESSAGES:
            window.said.add(message)
            return True
        if not window.held_back:
            left = window.opened + self._window_seconds - record.created
            timer = threading.Timer(left, self._report, [window])
            timer.daemon = True
            timer.start()
        window.held_back += 1
        window.latest = _like(record, message)
        return False

    def _report(self, window: _Window) -> None:
        assert self.lock
        with self.lock:
            if window.latest:
                window.latest.repeats = window.held_back
                self._write(window.latest)
            window.latest, window.held_back = None, 0

    def _write(self, record: logging.LogRecord) -> None:
        # In one write, because several processes share the stream.
        line = f"{self.format(record)}\n"
        try:
            sys.stderr.write(line)
            sys.stderr.flush()
        except (OSError, ValueError):
            pass  # A full disk or a closed pipe under the log is no reason to fail a request.


def _place(record: logging.LogRecord) -> tuple[Any, ...]:
    """Django logs every failed request from one line, so the error and its origin count too."""
    kind, _, trace = record.exc_info or (None, None, None)
    while trace and trace.tb_next:
        trace = trace.tb_next
    origin = trace and (trace.tb_frame.f_code.co_filename, trace.tb_lineno)
    return record.name, record.pathname, record.lineno, kind, origin


def _like(record: logging.LogRecord, message: str) -> logging.LogRecord:
    return logging.LogRecord(record.name, record.levelno, record.pathname, record.lineno, message, None, None)
