"""Bodies of an exact size, depth or count."""

import io
import zipfile
from collections.abc import Iterable
from itertools import pairwise
from uuid import uuid4

import msgspec

MEGABYTE = 2**20
_SLOT = b'"SLOT"'


def event(extra: bytes = b"null", job: str | None = None, sql: str | None = None) -> bytes:
    """A run with one edge, which holds `extra` one level down."""
    name = job or uuid4().hex
    facets = {"sql": {"query": sql, "dialect": "postgres"}} if sql else {}
    sent = {
        "eventType": "COMPLETE",
        "eventTime": "2026-03-01T02:00:00Z",
        "run": {"runId": uuid4()},
        "job": {"namespace": "limits", "name": name, "facets": facets},
        "inputs": [{"namespace": "postgres://db:5432", "name": "shop.public.a"}],
        "outputs": [{"namespace": "postgres://db:5432", "name": f"shop.public.t{name}"}],
        "extra": "SLOT",
    }
    return msgspec.json.encode(sent).replace(_SLOT, extra)


def sized(size: int, filler: bytes = b"x") -> bytes:
    room = size - len(event(b'""'))
    return event(b'"%b%b"' % (filler * (room // len(filler)), b"x" * (room % len(filler))))


def nested(levels: int) -> bytes:
    return event(b"[" * (levels - 1) + b"]" * (levels - 1))


def array(item: bytes, count: int) -> bytes:
    return b"[%b%b]" % ((item + b",") * (count - 1), item)


def keys(count: int) -> bytes:
    """Each is a string of its own to Python, as is each value."""
    return b"{%b}" % b",".join(b'"%x":"ab"' % number for number in range(count))


def batch(count: int) -> bytes:
    return b"[%b]" % b",".join(event(job=f"batch{number % 100}") for number in range(count))


def zipped(files: Iterable[tuple[str, bytes]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return buffer.getvalue()


def pipeline(nodes: int = 1, extra: str = "") -> bytes:
    names = [f"t{number}" for number in range(nodes)]
    transforms = "".join(f"<transform><name>{name}</name><type>Dummy</type></transform>" for name in names)
    hops = "".join(f"<hop><from>{a}</from><to>{b}</to><enabled>Y</enabled></hop>" for a, b in pairwise(names))
    return f"<pipeline><info/><order>{hops}</order>{transforms}{extra}</pipeline>".encode()


def entity_bomb() -> bytes:
    """A few hundred bytes that would expand to ten gigabytes."""
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    return f'<!DOCTYPE pipeline [<!ENTITY e0 "x">{entities}]><pipeline>&e10;</pipeline>'.encode()
