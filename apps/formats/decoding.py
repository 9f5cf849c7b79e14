"""From JSON bytes to values that Postgres can store."""

import codecs
import json
import math
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import msgspec

from apps.formats.values import InvalidEvent, TooLarge

MAX_DEPTH = 512
"""Deep enough for any taskTree that Airflow can serialise, and within Python's stack."""

MAX_VALUES = 5_000_000
"""In one body. Real events have one for every twenty bytes or more."""

REPLACEMENT = "\N{REPLACEMENT CHARACTER}"

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_PIECE = 256 * 1024
_NOT_BRACKET = bytes(set(range(256)) - set(b'"[]{}'))
_NOT_SEPARATOR = bytes(set(range(256)) - set(b'"[{,'))
_STEP = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep."
_items = msgspec.json.Decoder(list[msgspec.Raw])


def as_utf8(body: bytes) -> bytes:
    """The same JSON text in UTF-8 without a byte order mark."""
    encoding = json.detect_encoding(body)
    if encoding.startswith("utf-8"):
        return body.removeprefix(codecs.BOM_UTF8)
    try:
        return body.decode(encoding).encode()
    except UnicodeDecodeError as error:
        raise InvalidEvent(f"The body is not valid {encoding.upper()} at byte {error.start}.") from None


def parse(body: bytes) -> tuple[Any, bool]:
    """The value as sent, and whether it is plain: free of NULs, lone surrogates, NaN and infinities."""
    check_count(body)
    if _is_too_deep(body):
        raise InvalidEvent(_TOO_DEEP)
    try:
        return msgspec.json.decode(body), b"\\u0000" not in body
    except (msgspec.DecodeError, UnicodeDecodeError):
        return _parse_leniently(body), False


def decode(body: bytes) -> Any:
    """The value, with whatever is not plain replaced."""
    value, is_plain = parse(body)
    return value if is_plain else cleaned(value)


def cleaned(value: Any) -> Any:
    # Loops rather than comprehensions, which would take a second stack frame for each level.
    if isinstance(value, dict):
        members = {}
        for key, item in value.items():
            members[cleaned(key)] = cleaned(item)
        return members
    if isinstance(value, list):
        return list(map(cleaned, value))
    if isinstance(value, str):
        return _UNSTORABLE.sub(REPLACEMENT, value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def split_array(body: bytes, most: int) -> list[bytes]:
    """The first `most` items of a JSON array, each as its own JSON text."""
    check_count(body)
    try:
        return [bytes(item) for item in _items.decode(body)[:most]]
    except RecursionError:
        raise InvalidEvent(_TOO_DEEP) from None
    except (msgspec.DecodeError, UnicodeDecodeError):
        items = _parse_leniently(body)
    if not isinstance(items, list):
        raise InvalidEvent("The body must be a JSON array of events.")
    return [json.dumps(item).encode() for item in items[:most]]


def _parse_leniently(body: bytes) -> Any:
    """Takes what strict JSON forbids but producers send, and otherwise says where the fault is."""
    if not body.strip():
        raise InvalidEvent("The body is empty.")
    try:
        return json.loads(body.decode(errors="surrogatepass"), strict=False)
    except UnicodeDecodeError as error:
        raise InvalidEvent(f"The body is not valid UTF-8 at byte {error.start}.") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InvalidEvent(f"The body is not valid JSON: {error.msg} ({where}).") from None
    except RecursionError:
        raise InvalidEvent(_TOO_DEEP) from None
    except ValueError:
        raise InvalidEvent("The body holds a number with too many digits.") from None


def check_count(body: bytes) -> None:
    """Call it before decoding: an object or a list costs Python some seventy bytes, and JSON only three."""
    if len(body) <= 2 * MAX_VALUES or _count_values(body) < MAX_VALUES:
        return
    if 1 + sum(map(_count_values, _structure(body, _NOT_SEPARATOR))) > MAX_VALUES:
        raise TooLarge(f"The JSON holds more than {MAX_VALUES:,} values.")


def _count_values(text: bytes) -> int:
    """An empty object or list counts twice."""
    return text.count(b",") + text.count(b"{") + text.count(b"[")


def _is_too_deep(body: bytes) -> bool:
    if body.count(b"{") + body.count(b"[") <= MAX_DEPTH:
        return False
    depth = 0
    for brackets in _structure(body, _NOT_BRACKET):
        depths = list(accumulate(map(_STEP.__getitem__, brackets), initial=depth))
        depth = depths[-1]
        if max(depths) > MAX_DEPTH:
            return True
        if depth < 0:
            break  # It is not JSON, and the parser will stop before here.
    return False


def _structure(body: bytes, unwanted: bytes) -> Iterator[bytes]:
    """What is left outside the strings, a piece at a time, so that no body makes millions of objects."""
    if b"\\" in body:
        body = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    is_inside = 0
    for start in range(0, len(body), _PIECE):
        parts = body[start : start + _PIECE].translate(None, unwanted).replace(b'""', b"").split(b'"')
        yield b"".join(parts[is_inside::2])
        is_inside ^= (len(parts) - 1) % 2
