"""Reads a Marquez server's events, one span of time after another.

Marquez orders events by their time alone, so with `offset` events of one time may change places between two
pages, and some are never seen. Spans have no such seam: each is asked for whole, `after` is inclusive and
`before` exclusive, and the next begins where this one ends.
"""

import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import unquote, urlsplit

import msgspec
import requests
from click import BadParameter, ClickException
from requests.adapters import HTTPAdapter
from requests.auth import HTTPBasicAuth
from urllib3 import Retry

from apps.core import ids
from apps.formats import decoding, values
from lineage_site.client import CONNECT_SECONDS, LOOPBACK_HOSTS, REPLY_SECONDS

KEY_VARIABLE = "MARQUEZ_API_KEY"
ROUTE = "/api/v1/events/lineage"

# Marquez's own defaults are 1970 and 2030.
FIRST = datetime(1, 1, 1, tzinfo=UTC)
LAST = datetime(9999, 12, 31, tzinfo=UTC)

SPAN_EVENTS = 250
MAX_PAGE = 20_000
MAX_PASSES = 20
RETRY = Retry(total=6, status_forcelist=[429, 500, 502, 503, 504], backoff_factor=0.25, raise_on_status=False)

_PAST_A_TIME = timedelta(microseconds=2)
"""Marquez files an event under its time rounded to a microsecond, which may be the next one."""
_LEAST_REACH = timedelta(hours=1)
_REACH_GROWTH = 16


class Page(msgspec.Struct, rename="camel"):
    events: list[msgspec.Raw]
    total_count: int
    """It includes job and dataset events, which Marquez never lists."""


class SourceError(ClickException):
    pass


class _Bearer(requests.auth.AuthBase):
    """Unlike a plain header, this keeps `requests` from putting a .netrc password in its place."""

    def __init__(self, key: str) -> None:
        self._key = key

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._key}"
        return request


class Marquez:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url.strip())
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise BadParameter("It must be a URL such as http://marquez:5000.", param_hint="--from-marquez")
        base = f"{parts.path}/".partition("/api/v1/")[0].rstrip("/")
        self.url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{base}"
        """Without credentials, so that it can be printed."""
        self.doubtful_spans: list[datetime] = []
        self._session = requests.Session()
        self._session.trust_env = parts.hostname not in LOOPBACK_HOSTS
        self._session.mount(f"{parts.scheme}://", HTTPAdapter(max_retries=RETRY))
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise SourceError(f"{KEY_VARIABLE} holds a character that cannot be sent in a header.")
        if key:
            self._session.auth = _Bearer(key)
        elif parts.username:
            self._session.auth = HTTPBasicAuth(
                *(unquote(each or "").encode() for each in (parts.username, parts.password))
            )

    def count(self, start: datetime, end: datetime) -> int:
        return self.page(start, end, limit=1).total_count

    def spans(self, start: datetime, stop: datetime) -> Iterator[tuple[datetime, datetime]]:
        """Cuts a period into spans of about `SPAN_EVENTS` events, and never between two of one time."""
        reach = stop - start
        while start < stop:
            # Marquez counts the whole period for each request, so a short one is tried first.
            horizon = start + min(reach, stop - start)
            end = self._cut(start, horizon) or (self._cut(start, stop) if horizon < stop else None)
            end = min(end, stop) if end and end > start else stop
            yield start, end
            start, reach = end, max((end - start) * _REACH_GROWTH, _LEAST_REACH)

    def events(self, start: datetime, end: datetime, count: int) -> Iterator[list[bytes]]:
        """All that Marquez lists in a span where it counted `count`. Only a crowd takes several pages."""
        seen: set[object] = set()
        for attempt in range(MAX_PASSES):
            offset, pages, before, in_pass = 0, 0, len(seen), set()
            while offset < count:
                limit = min(count + 1, MAX_PAGE)
                page = self.page(start, end, limit=limit, offset=offset, descending=attempt % 2 == 1)
                count = max(count, page.total_count)
                if not page.events:
                    break
                bodies = [bytes(each) for each in page.events]
                keys = [ids.digest(body) for body in bodies]
                yield [
                    body for key, body in zip(keys, bodies, strict=True) if attempt == 0 or key not in seen
                ]
                seen.update(keys)
                in_pass.update(keys)
                offset, pages = offset + len(bodies), pages + 1
            if pages <= 1 or len(seen) >= offset:
                return
            # Either pages overlapped, or Marquez holds some events twice. Only more passes can tell.
            if attempt >= 3 and len(seen) == before and in_pass == seen:
                return
        self.doubtful_spans.append(start)

    def page(
        self, start: datetime, end: datetime, *, limit: int, offset: int = 0, descending: bool = False
    ) -> Page:
        parameters: dict[str, Any] = {
            "after": _spelled(start),
            "before": _spelled(end),
            "sortDirection": "desc" if descending else "asc",
            "limit": limit,
            "offset": offset,
            "allKinds": "true",  # For another Headwater. Marquez ignores it.
        }
        # Neither the exception nor the reply is quoted, since either may repeat the key.
        try:
            reply = self._session.get(
                self.url + ROUTE,
                params=parameters,
                timeout=(CONNECT_SECONDS, REPLY_SECONDS),
                allow_redirects=False,
            )
        except requests.exceptions.SSLError as error:
            raise SourceError(f"No secure connection to {self.url}: {error}") from None
        except requests.RequestException:
            raise SourceError(f"No whole reply from {self.url}. Is Marquez running there?") from None
        if reply.status_code != 200:
            raise SourceError(
                f"{self.url}{ROUTE} answered {reply.status_code}. {_advice(reply.status_code, start)}"
            )
        if (page := _read(reply.content)) is None:
            raise SourceError(
                f"{self.url}{ROUTE} gave no `events` and `totalCount`. "
                "Check that this is the address of Marquez's API, and that its version has both."
            )
        return page

    def _cut(self, start: datetime, end: datetime) -> datetime | None:
        for event in self.page(start, end, limit=1, offset=SPAN_EVENTS - 1).events:
            if time := values.timestamp(loosely(bytes(event)), "eventTime"):
                return time + _PAST_A_TIME
            if start < ids.DAWN:  # Some languages' empty time is the first day of year 1.
                return ids.DAWN
        return None


def loosely(event: bytes) -> Any:
    try:
        return decoding.decode(event)
    except values.InvalidEvent:
        return None


def _read(body: bytes) -> Page | None:
    try:
        return msgspec.json.decode(body, type=Page)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        pass
    try:  # One event with half a surrogate pair must not stop the others.
        sent = json.loads(body.decode(errors="replace").removeprefix("\ufeff"), strict=False)
        events = values.optional_list(sent["events"], "events")
        return Page([msgspec.Raw(json.dumps(each).encode()) for each in events], int(sent["totalCount"]))
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
        return None


def _spelled(time: datetime) -> str:
    return time.isoformat().replace("+00:00", "Z")


def _advice(status: int, start: datetime) -> str:
    if status in (401, 403):
        return f"Set {KEY_VARIABLE} to a key that may read events."
    if 300 <= status < 400:
        return "Redirects are not followed: give the address that it leads to."
    if status == 404:
        return "Check that this is the address of Marquez's API."
    return (
        "See Marquez's log." if start == FIRST else f"It was asked for the events from {_spelled(start)} on."
    )
