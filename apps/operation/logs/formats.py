"""A record as one line of JSON, or of text."""

import json
import logging
import re
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from structlog.processors import JSONRenderer, format_exc_info
from structlog.stdlib import ExtraAdder, ProcessorFormatter
from structlog.typing import EventDict

from apps.formats.redaction import REDACTED, names_a_secret
from apps.operation.logs import request_id
from apps.operation.logs.hiding import without_secrets

LONGEST_TEXT = 16_000

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BARE = re.compile(r"[\w./:{}@+-]+", re.ASCII)


def formatter(name: str) -> logging.Formatter:
    render = JSONRenderer() if name == "json" else _as_text
    return ProcessorFormatter(processors=[ExtraAdder(), format_exc_info, _arranged, render])


def _arranged(_logger: Any, _method: str, event: EventDict) -> EventDict:
    record = event.pop("_record")
    time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
    line: EventDict = {
        "time": time.replace("+00:00", "Z"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": _safe(event.pop("event")),
        "pid": record.process,
    }
    if identifier := request_id.get():
        event["request_id"] = identifier
    for name, value in event.items():
        # Only plain values: Django adds the whole request, and Celery a task's arguments.
        if isinstance(value, str | int | float | UUID) and name not in line and not name.startswith("_"):
            plain = value if isinstance(value, int | float) else _safe(str(value))
            line[name] = REDACTED if names_a_secret(name) else plain
    return line


def _safe(text: str) -> str:
    # Cut afterwards, or half a credential might no longer look like one.
    text, half = without_secrets(text), LONGEST_TEXT // 2
    if len(text) <= LONGEST_TEXT:
        return text
    return f"{text[:half]} [{len(text) - LONGEST_TEXT:,} characters left out] {text[-half:]}"


def _as_text(_logger: Any, _method: str, line: EventDict) -> str:
    time, level, logger, message = (line.pop(name) for name in ("time", "level", "logger", "message"))
    trace = line.pop("exception", "")
    fields = [f"{name}={_quoted(value)}" for name, value in line.items()]
    first = " ".join([time, level.upper(), f"{logger}:", message.rstrip(), *fields])
    # An error's text may be a user's, so no line of a traceback starts where a record does.
    return "\n".join(map(_printable, [first, *(f"  | {each}" for each in trace.splitlines())]))


def _quoted(value: object) -> str:
    is_bare = not isinstance(value, str) or _BARE.fullmatch(value)
    return str(value) if is_bare else json.dumps(value, ensure_ascii=False)


def _printable(text: str) -> str:
    """With escapes for whatever would start a new line, or steer a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
