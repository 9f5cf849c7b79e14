"""Tolerant access to parsed JSON. A value of the wrong type reads as absent."""

import re
from datetime import UTC, datetime
from typing import Any

from dateutil.parser import isoparse, parse

from apps.core.ids import DAWN, DUSK
from apps.core.vocabulary import Ref

JSON = dict[str, Any]

_BIGINT = 2**63
_ZONE_ID = re.compile(r"\[[\w/+-]+\]$")
_SPACED_ZONE = re.compile(r"\s+(?=[+-]\d\d(:?\d\d)?$|Z$)")
_UTC_NAME = re.compile(r"\s*(UTC|GMT)$")
_WITH_ZONE_OFFSET = re.compile(r".*\d(Z|[+-]\d\d:?\d\d)\[")
_NAME_AFTER_OFFSET = re.compile(r"(?<=\d[+-]00:00)Z$|(?<= [+-]\d{4}) [A-Z]{3,5}$")
_MONTH = r"(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]{0,6}"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s[AP]M)?(?: (?:GMT|UTC?|Z|[+-]\d\d:?\d\d))?"
_WITH_MONTH_NAME = re.compile(
    rf"(?:[A-Z]{{3,9}},? )?(?:\d\d?[ -]{_MONTH}[ -]|{_MONTH} +\d\d?,? )"
    rf"(?:[12]\d{{3}},? {_CLOCK}|{_CLOCK} [12]\d{{3}})"
)
_EPOCH_FRACTION = re.compile(r"\d{10}\.\d+")


class InvalidEvent(ValueError):
    """An event that has no usable identity, or a body that is no event."""

    def __init__(self, cause: str, field: str | None = None) -> None:
        super().__init__(f"{field}: {cause}" if field else cause)
        self.field = field


class TooLarge(InvalidEvent):
    pass


def at(value: Any, *keys: str) -> Any:
    """The value at a path of keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def mapping(value: Any, *keys: str) -> JSON:
    for key in keys:  # As `at` does. This and `text` are most of what reading an event costs.
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def mappings(value: Any, *keys: str) -> list[JSON]:
    """The objects in a list."""
    found = at(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def text(value: Any, *keys: str) -> str | None:
    """A string with something in it."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) and value and not value.isspace() else None


def texts(value: Any, *keys: str) -> list[str]:
    found = at(value, *keys)
    return [item for item in found if text(item)] if isinstance(found, list) else []


def whole_number(value: Any, *keys: str, below: int = _BIGINT) -> int | None:
    """A number from zero up, written as a number or as digits."""
    if value is None or (found := at(value, *keys)) is None:
        return None
    if isinstance(found, str) and found.isdecimal() and len(found) < 20:
        found = int(found)
    if isinstance(found, float) and found.is_integer():
        found = int(found)
    return found if type(found) is int and 0 <= found < below else None


def ref(value: Any, *keys: str) -> Ref | None:
    found = at(value, *keys)
    namespace, name = text(found, "namespace"), text(found, "name")
    return Ref(namespace, name) if namespace and name else None


def required_text(value: Any, field: str) -> str:
    if value is None:
        raise InvalidEvent("is required.", field)
    if not isinstance(value, str):
        raise InvalidEvent("must be a string.", field)
    if not text(value):
        raise InvalidEvent("must not be empty.", field)
    return value


def required_mapping(value: Any, field: str) -> JSON:
    if not isinstance(value, dict):
        raise InvalidEvent("is required." if value is None else "must be an object.", field)
    return value


def required_ref(value: Any, field: str) -> Ref:
    found = required_mapping(value, field)
    return Ref(
        required_text(found.get("namespace"), f"{field}.namespace"),
        required_text(found.get("name"), f"{field}.name"),
    )


def optional_list(value: Any, field: str) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise InvalidEvent("must be an array.", field)
    return value or []


def entries(parent: JSON, key: str, prefix: str = "") -> list[tuple[str, JSON]]:
    """The objects of an array, each with the name that an error gives it."""
    items = optional_list(parent.get(key), prefix + key)
    fields = [f"{prefix}{key}[{index}]" for index in range(len(items))]
    return [(field, required_mapping(item, field)) for field, item in zip(fields, items, strict=True)]


def timestamp(value: Any, *keys: str) -> datetime | None:
    """A time in any spelling that can mean only one instant. One without a zone is in UTC."""
    found = at(value, *keys)
    try:
        if isinstance(found, str):
            parsed = _parse_time(found.strip())
        elif type(found) in (int, float):
            parsed = _from_epoch(found)
        else:
            return None
        parsed = parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
    return parsed if DAWN < parsed < DUSK else None


def _parse_time(spelling: str) -> datetime:
    if spelling.isdecimal() and len(spelling) in (10, 13, 16, 19):
        return _from_epoch(int(spelling))
    try:
        return datetime.fromisoformat(spelling)
    except ValueError:
        pass
    if not 10 <= len(spelling) <= 80:
        raise ValueError(spelling)
    if _EPOCH_FRACTION.fullmatch(spelling):
        return _from_epoch(float(spelling))
    # Go names the zone after its offset, and `isoformat() + "Z"` says UTC twice.
    spelling = _NAME_AFTER_OFFSET.sub("", spelling)
    if _WITH_MONTH_NAME.fullmatch(spelling.upper()):
        return parse(re.sub(r" (GMT|UTC?|Z)\b", " +0000", spelling.upper()))
    if _WITH_ZONE_OFFSET.match(spelling):
        spelling = _ZONE_ID.sub("", spelling)  # Java adds the zone's name: +01:00[Europe/Paris]
    spelling = _SPACED_ZONE.sub("", _UTC_NAME.sub("Z", spelling.upper()))
    return isoparse(spelling.replace("/", "-", 2))


def _from_epoch(number: float) -> datetime:
    """Seconds, or milli-, micro- or nanoseconds. Between 2001 and 2286 their sizes cannot be confused."""
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**9 <= number / per_second < 10**10:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError(number)
