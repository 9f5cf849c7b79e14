"""Each limit, just under and just over, and the worst that a small or cheap input can do."""

import gzip
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import psycopg
from requests import Response

from apps.formats.decoding import MAX_DEPTH, MAX_VALUES
from apps.formats.definitions.contract import MAX_FILE_BYTES
from apps.formats.definitions.uploads import MAX_ENTRIES, MAX_UNPACKED_BYTES
from apps.formats.hop.project.documents import MAX_ELEMENTS, MAX_NODES
from apps.formats.sql.limits import MAX_BRACKETS, MAX_CHARACTERS
from benchmarks.faults.stack import Stack
from benchmarks.limits.inputs import (
    MEGABYTE,
    array,
    batch,
    entity_bomb,
    event,
    keys,
    nested,
    pipeline,
    sized,
    zipped,
)

BODY = 64 * MEGABYTE
BATCH = 10_000
AT_ONCE = 8
"""A web process's threads."""
QUERY_SECONDS = 10
BACKLOG = 11_000
SETTINGS = {"HEADWATER_QUERY_SECONDS": str(QUERY_SECONDS), "HEADWATER_MAX_BACKLOG": str(BACKLOG)}
"""These two are lowered, so that reaching them takes seconds."""
REPLY_SECONDS = 300

_EVENT, _BATCH = "/api/v1/lineage", "/api/v1/lineage/batch"
_NEARLY = MAX_VALUES - 100

Send = Callable[[Stack, Any], list[Response]]


@dataclass(frozen=True)
class Case:
    title: str
    send: Send
    make: Callable[[], Any]
    """The input. Making it is not timed."""
    status: int
    says: str = ""
    """In the reply."""
    notice: str | None = None
    """In a notice that it leaves. Empty for none at all."""


def _ask(stack: Stack, method: str, path: str, **options: Any) -> list[Response]:
    return [stack.server.http.request(method, stack.url + path, timeout=REPLY_SECONDS, **options)]


def _post(path: str) -> Send:
    return lambda stack, body: _ask(stack, "POST", path, data=body)


def _together(send: Send) -> Send:
    def send_all(stack: Stack, given: Any) -> list[Response]:
        with ThreadPoolExecutor(AT_ONCE) as pool:
            return [replies[0] for replies in pool.map(partial(send, stack), [given] * AT_ONCE)]

    return send_all


def _upload(name: str) -> Send:
    return lambda stack, content: _ask(stack, "POST", "/api/import", files={"files": (name, content)})


def _lineage(stack: Stack, asked: dict[str, object]) -> list[Response]:
    hub = {"namespace": "postgres://db:5432", "name": "shop.public.a"}
    return _ask(stack, "GET", "/api/lineage", params=hub | asked)


@contextmanager
def _locked(stack: Stack, table: str, mode: str) -> Iterator[None]:
    with psycopg.connect(stack.database_url) as holder:
        holder.execute(f"LOCK {table} IN {mode} MODE")
        yield


def _held_up(stack: Stack, seconds: float) -> list[Response]:
    with ThreadPoolExecutor(1) as pool, _locked(stack, "catalog_dataset", "ACCESS EXCLUSIVE"):
        reply = pool.submit(_lineage, stack, {})
        time.sleep(seconds)
    return reply.result()


def _behind(stack: Stack, bodies: list[bytes]) -> list[Response]:
    """One more event, while the workers are held still behind these batches."""
    with _locked(stack, "catalog_run", "SHARE"):
        for body in bodies:
            _ask(stack, "POST", _BATCH, data=body)[0].raise_for_status()
        time.sleep(1.5)
        return _ask(stack, "POST", _EVENT, data=event())


def _sql(length: int) -> bytes:
    start, end = "INSERT INTO x SELECT id FROM a WHERE id IN (", "1)"
    return event(sql=(start + "1," * ((length - len(start) - len(end)) // 2)).ljust(length - len(end)) + end)


def _brackets(count: int) -> bytes:
    return event(sql=f"INSERT INTO x SELECT {'(' * count}id{')' * count} FROM a")


def _script() -> bytes:
    statement = "INSERT INTO x SELECT id FROM a;"
    return event(sql=statement * (MAX_CHARACTERS // len(statement)))


def _heavy_zip(size: int) -> bytes:
    """Files that are read, and that pack to about a hundredth."""
    content = b"-- %b\n" % os.urandom(9000).hex().encode() + b" " * MEGABYTE
    whole, rest = divmod(size, len(content))
    return zipped([*((f"{n}.jsonl", content) for n in range(whole)), ("rest.txt", b" " * rest)])


def _entries(count: int) -> bytes:
    return zipped((f"{number}.txt", b"") for number in range(count))


def _padded(size: int) -> bytes:
    return pipeline().ljust(size)


_one, _many, _zip, _hop = _post(_EVENT), _post(_BATCH), _upload("project.zip"), _upload("load.hpl")
_SIZE, _VALUES, _FINE = "HEADWATER_MAX_BODY_MB", "5,000,000 values", '"problem_count":0'

CASES: dict[str, list[Case]] = {
    "size": [
        Case("An event of 64 MB", _one, lambda: sized(BODY), 200),
        Case("A byte more", _one, lambda: sized(BODY + 1), 413, _SIZE),
        Case("64 MB of escapes and brackets in a string", _one, lambda: sized(BODY, b'\\"['), 200),
        Case("Eight of 64 MB at once", _together(_one), lambda: sized(BODY), 200),
        Case("Gzip that unpacks to 10 GB", _one, lambda: gzip.compress(b" " * BODY) * 160, 413, _SIZE),
        Case("Eight such at once", _together(_one), lambda: gzip.compress(b" " * BODY) * 160, 413, _SIZE),
        Case(
            "64 MB of empty gzip members", _one, lambda: gzip.compress(b"") * (BODY // 20), 413, "gzip files"
        ),
    ],
    "values": [
        Case("5 million keys, in 64 MB", _one, lambda: event(keys(4_700_000)), 200),
        Case("5 million values", _one, lambda: event(array(b"0", _NEARLY)), 200),
        Case("A hundred more", _one, lambda: event(array(b"0", MAX_VALUES)), 413, _VALUES),
        Case("64 MB of `{}`", _one, lambda: event(array(b"{}", BODY // 3 - 200)), 413, _VALUES),
        Case("The same as a batch", _many, lambda: array(b"{}", BODY // 3), 413, _VALUES),
        Case("Eight of 5 million at once", _together(_one), lambda: event(array(b'"ab"', _NEARLY)), 200),
        Case(
            "32 MB of `{}`, uploaded",
            _upload("a.json"),
            lambda: event(array(b"{}", 11_000_000)),
            200,
            _VALUES,
        ),
    ],
    "nesting": [
        Case("JSON 512 levels deep", _one, lambda: nested(MAX_DEPTH), 200),
        Case("513 levels", _one, lambda: nested(MAX_DEPTH + 1), 400, "512 levels"),
        Case("4 million levels", _one, lambda: nested(4_000_000), 400, "512 levels"),
        Case("The same as a batch", _many, lambda: b"[%b]" % nested(4_000_000), 400, "512 levels"),
    ],
    "batch": [
        Case("A batch of 10,000", _many, lambda: batch(BATCH), 200, '"failed":0'),
        Case("10,001", _many, lambda: batch(BATCH + 1), 413, "HEADWATER_MAX_BATCH_EVENTS"),
        Case("5 million zeros", _many, lambda: array(b"0", _NEARLY), 413, "HEADWATER_MAX_BATCH_EVENTS"),
    ],
    "zip": [
        Case("A zip of 50,000 entries", _zip, lambda: _entries(MAX_ENTRIES), 200),
        Case("50,001", _zip, lambda: _entries(MAX_ENTRIES + 1), 400, "50,000 entries"),
        Case("A zip that unpacks to 512 MB", _zip, lambda: _heavy_zip(MAX_UNPACKED_BYTES), 200),
        Case("A byte more", _zip, lambda: _heavy_zip(MAX_UNPACKED_BYTES + 1), 400, "512 MB"),
        Case("A zip bomb", _zip, lambda: zipped([("a.hpl", b" " * 400 * MEGABYTE)]), 400, "200 times"),
    ],
    "xml": [
        Case("A pipeline file of 32 MB", _hop, lambda: _padded(MAX_FILE_BYTES), 200, _FINE),
        Case("A byte more", _hop, lambda: _padded(MAX_FILE_BYTES + 1), 200, "larger than 32 MB"),
        Case("5,000 transforms", _hop, lambda: pipeline(MAX_NODES), 200, _FINE),
        Case("5,001", _hop, lambda: pipeline(MAX_NODES + 1), 200, "5,000 nodes"),
        Case("A million XML elements", _hop, lambda: pipeline(1, "<a/>" * (MAX_ELEMENTS - 6)), 200, _FINE),
        Case("One more", _hop, lambda: pipeline(1, "<a/>" * (MAX_ELEMENTS - 5)), 200, "XML elements"),
        Case("XML 900,000 levels deep", _hop, lambda: pipeline(1, "<a>" * 900_000 + "</a>" * 900_000), 200),
        Case("An entity bomb", _hop, entity_bomb, 200, "XML entities"),
    ],
    "sql": [
        Case("SQL of 16 million characters", _one, lambda: _sql(MAX_CHARACTERS), 200, notice=""),
        Case("One more", _one, lambda: _sql(MAX_CHARACTERS + 1), 200, notice="longer than"),
        Case("Half a million statements", _one, _script, 200, notice="too long"),
        Case("SQL in 20 brackets", _one, lambda: _brackets(20), 200, notice=""),
        Case("In 65", _one, lambda: _brackets(MAX_BRACKETS + 1), 200, notice="nest"),
        Case("In 7 million", _one, lambda: _brackets(7_000_000), 200, notice="SQL"),
    ],
    "query": [
        Case("`depth=1000000&limit=10000`", _lineage, lambda: {"depth": 10**6, "limit": 10_000}, 200),
        Case("`depth=1000001`", _lineage, lambda: {"depth": 10**6 + 1}, 400, "depth"),
        Case("`limit=10001`", _lineage, lambda: {"limit": 10_001}, 400, "limit"),
        Case("A `depth` of 5,000 digits", _lineage, lambda: {"depth": "9" * 5000}, 400, "depth"),
        Case("A query held up for 8 s of 10", _held_up, lambda: QUERY_SECONDS - 2, 200),
        Case("For 12 s", _held_up, lambda: QUERY_SECONDS + 2, 422, "HEADWATER_QUERY_SECONDS"),
    ],
    "backlog": [
        Case("10,999 events waiting, of 11,000", _behind, lambda: [batch(BATCH), batch(999)], 200),
        Case("11,000", _behind, lambda: [batch(BATCH), batch(1000)], 503, "HEADWATER_MAX_BACKLOG"),
    ],
}
