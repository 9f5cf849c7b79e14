"""Reads one environment variable. A value that cannot be used stops the process, and is named."""

import os
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo


def number(name: str, default: int) -> int:
    return optional_number(name) or default


def optional_number(name: str) -> int | None:
    text = os.environ.get(name)
    if not text:
        return None
    if not text.isdecimal() or int(text) == 0:
        raise SystemExit(f"{name} must be a whole number above zero, not {text!r}.")
    return int(text)


def switch(name: str) -> bool:
    text = os.environ.get(name, "").strip().lower()
    if text in ("1", "true", "yes", "on"):
        return True
    if text in ("", "0", "false", "no", "off"):
        return False
    raise SystemExit(f"{name} must be 1 or 0, not {text!r}.")


def time_zone(name: str) -> str:
    text = os.environ.get(name) or "UTC"
    try:
        ZoneInfo(text)
    except (KeyError, ValueError, OSError):
        raise SystemExit(f"{name} must be a time zone such as Europe/Brussels, not {text!r}.") from None
    return text


def service_url(name: str, default: str, *schemes: str) -> str:
    """The error does not quote the value, which may hold a password."""
    text = os.environ.get(name) or default
    if not text.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise SystemExit(f"{name} must start with {' or '.join(f'{scheme}://' for scheme in schemes)}.")
    try:
        parts = urlsplit(text)
        is_readable = parts.port != 0 and not parts.fragment and not (parts.netloc and "@" in parts.path)
    except ValueError:
        is_readable = False
    if not is_readable:
        raise SystemExit(
            f"{name} cannot be read. Check its port, and percent-encode any / ? # [ ] in a password."
        )
    return text


def items(name: str) -> list[str]:
    return [item.strip() for item in os.environ.get(name, "").split(",") if item.strip()]
