"""Reads a webhook's body: plain or gzip, with a length or in chunks, and never more than a limit."""

import io
import threading
import zlib
from contextlib import AbstractContextManager, nullcontext
from typing import IO

from django.http import HttpRequest

from apps.formats.values import InvalidEvent, TooLarge

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 256 * 1024
_PACKED_CHUNK = 16 * 1024
_MAX_MEMBERS = 10_000
_ENCODINGS = ("", "identity", "gzip", "x-gzip")
_LARGE = 2 * 1024 * 1024
_decoding_a_large_one = threading.Lock()


class UnknownEncoding(InvalidEvent):
    pass


def read_body(request: HttpRequest, limit: int) -> bytes:
    if request.META.get("HTTP_CONTENT_ENCODING", "").strip().lower() not in _ENCODINGS:
        raise UnknownEncoding("must be gzip, or absent.", "Content-Encoding")
    length = str(request.META.get("CONTENT_LENGTH", ""))
    if length.isdecimal() and int(length) > limit:
        raise _too_large(limit)
    try:
        # Django takes a request with no length to be empty, which is how Java clients send gzip.
        body = _read(request if length else request.META["wsgi.input"], limit)
    except OSError:
        raise InvalidEvent("The body broke off before its end.") from None
    if not body.startswith(_GZIP_MAGIC):
        return body  # Whatever the header says: a proxy may have unpacked it.
    try:
        return _gunzip(io.BytesIO(body), limit)
    except (EOFError, zlib.error) as error:
        raise InvalidEvent(f"The body is not valid gzip: {error}.") from None


def room_to_decode(body: bytes) -> AbstractContextManager[object]:
    """Large bodies take turns. Side by side they would be no quicker, and need many times the memory."""
    return _decoding_a_large_one if len(body) > _LARGE else nullcontext()


def _read(stream: IO[bytes] | HttpRequest, limit: int) -> bytes:
    body = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        body.write(chunk)
        if body.tell() > limit:
            raise _too_large(limit)
    return body.getvalue()


def _gunzip(packed: IO[bytes], limit: int) -> bytes:
    """The gzip module would take a minute over a body of empty members, of padding or of one file name."""
    body, rest = io.BytesIO(), b""
    for _ in range(_MAX_MEMBERS):
        member = zlib.decompressobj(wbits=31)
        while not member.eof:
            if not (chunk := rest or packed.read(_PACKED_CHUNK)):
                raise EOFError("it is cut short")
            body.write(member.decompress(chunk, limit + 1 - body.tell()))
            rest = member.unused_data
            if body.tell() > limit:
                raise _too_large(limit)
        while not (rest := rest.lstrip(b"\0")):
            if not (rest := packed.read(_PACKED_CHUNK)):
                return body.getvalue()
    raise TooLarge(f"The body is more than {_MAX_MEMBERS:,} gzip files, one after another.")


def _too_large(limit: int) -> TooLarge:
    return TooLarge(f"The body is larger than {limit // 2**20} MB unpacked (HEADWATER_MAX_BODY_MB).")
