"""A client for the few routes that the `headwater` command uses."""

import gzip
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import requests
from click import ClickException, echo
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from lineage_site.data_folder import DataFolder
from lineage_site.terminal import printable

CONNECT_SECONDS = 5
REPLY_SECONDS = 300
POLL_SECONDS = 0.2
PATIENCE_SECONDS = 15 * 60
"""For a server that keeps asking for events to be sent later."""
LOOPBACK_HOSTS = {"localhost", "127.0.0.1", "::1"}

# Sending an event twice stores it once, so a POST is as safe to repeat as a GET.
RETRY = Retry(
    total=8,
    connect=3,
    read=2,
    status_forcelist=[502, 503, 504],
    allowed_methods=None,
    backoff_factor=0.25,
    backoff_max=8,
    raise_on_status=False,
)


class ClientError(ClickException):
    """A request failed. `status` is the reply's HTTP status, or None if there was no reply."""

    def __init__(
        self,
        message: str,
        status: int | None = None,
        *,
        from_headwater: bool = False,
        field: str | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.from_headwater = from_headwater
        self.field = field


class Client:
    def __init__(self, url: str, token: str) -> None:
        self.url = url.rstrip("/")
        self._reply_seconds = REPLY_SECONDS
        self._has_waited = False
        self._session = requests.Session()
        self._session.headers["Authorization"] = f"Bearer {token}"
        # A proxy named in the environment cannot reach this machine's loopback.
        self._session.trust_env = urlsplit(url).hostname not in LOOPBACK_HOSTS
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=RETRY))

    @classmethod
    def connect(cls, data_dir: Path | str | None = None) -> Self:
        """The server at HEADWATER_URL, or else the `headwater up` that runs on the data folder."""
        url, token = os.environ.get("HEADWATER_URL"), os.environ.get("HEADWATER_TOKEN", "").strip()
        if url and not url.startswith(("http://", "https://")):
            raise ClientError(f"HEADWATER_URL must start with http:// or https://, not {url!r}.")
        if not (token.isascii() and token.isprintable()):
            raise ClientError("HEADWATER_TOKEN holds a character that no token has. Copy it again.")
        if url and token and not data_dir:
            return cls(url, token)
        folder = DataFolder(data_dir)
        local = folder.running_server()
        # The local server's token is never sent to any other address.
        if local and (not url or url.rstrip("/") == local.url):
            return cls(local.url, token or local.token)
        if url and data_dir:
            raise ClientError("HEADWATER_URL is not the server of --data-dir. Leave one of them out.")
        if url:
            raise ClientError(f"Set HEADWATER_TOKEN to a token for {url}.")
        raise ClientError(
            f"No Headwater is running on {folder.path}. "
            "Start one with `headwater up`, or set HEADWATER_URL and HEADWATER_TOKEN."
        )

    def try_once(self, reply_seconds: int) -> None:
        """For a caller that counts its own tries."""
        self._reply_seconds = reply_seconds
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter())

    def send_batch(self, events: Sequence[bytes]) -> dict[str, Any]:
        """Sends JSON documents. The reply has `status`, `summary` and, if any failed, `failed_events`."""
        return self._post_events("/api/v1/lineage/batch", b"[%b]" % b",".join(events))

    def send_event(self, event: bytes) -> dict[str, Any]:
        return self._post_events("/api/v1/lineage", event)

    def send_entries(self, body: bytes) -> dict[str, Any]:
        return self._request("POST", "/api/import/entries", **_packed(body))

    def definitions(self, jobs: list[dict[str, str]]) -> list[dict[str, Any]]:
        """The fingerprint, time, project and path of the latest definition of each job that has one."""
        return list(self._request("POST", "/api/import/definitions", json={"jobs": jobs})["results"])

    def check(self, body: bytes) -> dict[str, Any]:
        return self._request("POST", "/api/check", **_packed(body))

    def status(self) -> dict[str, Any]:
        """The counts `events`, `pending` and `failed`."""
        return self._request("GET", "/api/status")

    def readiness(self, question: Mapping[str, str | None]) -> dict[str, Any]:
        # A pause between polls can outlast the server's patience with an idle connection.
        return self._request("GET", "/api/readiness", params=question, headers={"Connection": "close"})

    def report(self, body: Mapping[str, Any]) -> dict[str, Any]:
        return self._request("PUT", "/api/readiness/report", json=body)

    def replay(self) -> int:
        """Starts a rebuild, and returns the number of events that it covers."""
        return int(self._request("POST", "/api/replay")["events"])

    def prune(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Starts a pass of retention, and returns its first report."""
        return self._request("POST", "/api/prune", json=request)

    def prune_report(self, id: int) -> dict[str, Any]:
        return self._request("GET", f"/api/prune/{id}")

    def wait_until_idle(
        self, on_status: Callable[[dict[str, Any]], object] | None = None, timeout: float | None = None
    ) -> dict[str, Any]:
        """Waits until every stored event shows in queries, and returns the last status."""
        started = time.monotonic()
        while True:
            status = self.status()
            if on_status:
                on_status(status)
            if status["pending"] == 0:
                return status
            if timeout is not None and time.monotonic() - started > timeout:
                raise ClientError(f"After {timeout:g} s, {self.url} still has {status['pending']} pending.")
            time.sleep(POLL_SECONDS)

    def upload(
        self, path: str, files: Sequence[tuple[str, bytes]], form: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Posts a form whose `files` are these names and contents."""
        return self._request("POST", path, data=form, files=[("files", file) for file in files])

    def download(self, path: str, parameters: Mapping[str, str | None]) -> Iterator[bytes]:
        """A reply that is not JSON, a piece at a time. It simply ends where the connection does."""
        with self._send("GET", path, params=parameters, stream=True) as reply:
            # A page comes from a wrong path, or from a proxy that wants a sign-in.
            if reply.status_code >= 300 or reply.headers.get("Content-Type", "").startswith("text/html"):
                self._body(reply, path)
            with suppress(requests.RequestException):
                yield from reply.iter_content(64 * 1024)

    def _post_events(self, path: str, body: bytes) -> dict[str, Any]:
        options, give_up = _packed(body), time.monotonic() + PATIENCE_SECONDS
        while True:
            reply = self._send("POST", path, **options)
            pause = reply.headers.get("Retry-After", "") if reply.status_code == 503 else ""
            try:
                return self._body(reply, path)
            except ClientError as error:
                if not (error.from_headwater and pause.isdecimal()) or time.monotonic() > give_up:
                    raise
                if not self._has_waited:
                    echo(f"{error.message} Waiting.", err=True)
                self._has_waited = True
            time.sleep(int(pause))

    def _request(self, method: str, path: str, **options: Any) -> dict[str, Any]:
        return self._body(self._send(method, path, **options), path)

    def _send(self, method: str, path: str, **options: Any) -> requests.Response:
        try:
            return self._session.request(
                method,
                self.url + path,
                timeout=(CONNECT_SECONDS, self._reply_seconds),
                allow_redirects=False,
                **options,
            )
        except requests.exceptions.SSLError as error:
            raise ClientError(f"No secure connection to {self.url}: {error}") from error
        except requests.RequestException as error:
            raise ClientError(f"No reply from {self.url}. Is Headwater running there?") from error

    def _body(self, reply: requests.Response, path: str) -> dict[str, Any]:
        try:
            body = reply.json()
        except ValueError:
            body = None
        if not isinstance(body, dict):
            cause = "That is not one of Headwater's replies; check the address."
        elif reply.status_code >= 300:
            cause = printable(str(body.get("error", reply.reason)))
        else:
            return body
        raise ClientError(
            f"{self.url}{path} answered {reply.status_code}. {cause}",
            reply.status_code,
            from_headwater=isinstance(body, dict) and {"error", "field"} <= body.keys(),
            field=body.get("field") if isinstance(body, dict) else None,
        )


def _packed(body: bytes) -> dict[str, Any]:
    headers = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
    return {"data": gzip.compress(body, compresslevel=1), "headers": headers}
