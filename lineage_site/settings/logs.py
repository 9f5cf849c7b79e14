"""Logging, the same for Django, Celery and granian."""

import logging
import os
from typing import Any

from apps.operation.logs.handler import Handler

LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")


def _choice(name: str, choices: tuple[str, ...], default: str) -> str:
    text = os.environ.get(name, "").strip() or default
    for choice in choices:
        if choice.lower() == text.lower():
            return choice
    raise SystemExit(f"{name} must be {', '.join(choices[:-1])} or {choices[-1]}, not {text!r}.")


_is_production = os.environ.get("HEADWATER_PROFILE", "").strip().lower() == "production"
_format = _choice("HEADWATER_LOG_FORMAT", ("text", "json"), "json" if _is_production else "text")
_level: int = getattr(logging, _choice("HEADWATER_LOG_LEVEL", LEVELS, "WARNING"))


def handler() -> logging.Handler:
    return Handler(_format)


if _level == logging.DEBUG:
    # Not every library: at this level some write out the requests that they make, credentials and all.
    _loggers = {name: {"level": _level} for name in ("apps", "lineage_site", "headwater", "celery")}
else:
    # These say three times in every sweep that there was one.
    _chatty = ("celery.app.trace", "celery.worker.strategy", "celery.beat")
    _loggers = {name: {"level": max(_level, logging.WARNING)} for name in _chatty}

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"()": f"{__name__}.handler"}},
    "root": {"handlers": ["console"], "level": max(_level, logging.INFO)},
    "loggers": {"django": {"handlers": [], "level": max(_level, logging.ERROR)}, **_loggers},
}
