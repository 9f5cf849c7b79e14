"""What a producer would meet: checks of HEADWATER_URL and HEADWATER_TOKEN, over HTTP alone."""

import re
import time
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import requests

from lineage_site.client import LOOPBACK_HOSTS
from lineage_site.commands.doctor.findings import (
    WAIT_SECONDS,
    Finding,
    counted,
    duration,
    fault,
    ok,
    root_cause,
    sentence,
    warning,
)

SKEW_SECONDS = 30
DEEPEST_PATH = 6
NEW_TOKEN = "Make one under Tokens in the admin."


def check_server(url: str, token: str) -> Iterator[Finding]:
    url = url.rstrip("/")
    if problem := _address_problem(url):
        yield fault("server", f"HEADWATER_URL {problem}.", "Set it like https://lineage.example.com.")
        return
    with requests.Session() as session:
        session.trust_env = urlsplit(url).hostname not in LOOPBACK_HOSTS
        server = _Server(session, url)
        try:
            health = server.ask("GET", "/healthz")
            yield (reached := _judge_health(server, health))
            if _is_headwater(health):
                yield check_clock(health.headers.get("Date"), time.time())
            if reached.status == "ok":
                yield from _check_access(server, token.strip())
        except requests.RequestException as error:
            yield _unreachable(url, error)


class _Server:
    def __init__(self, session: requests.Session, url: str) -> None:
        self.session, self.url = session, url

    def ask(self, method: str, path: str, token: str = "", **options: Any) -> requests.Response:
        def authorize(request: requests.PreparedRequest) -> requests.PreparedRequest:
            # Given as `auth` even without a token, or requests would send what .netrc holds.
            request.headers.update({"Authorization": f"Bearer {token}"} if token else {})
            return request

        # A busy server may take longer to reply than a network to connect.
        timeout = (WAIT_SECONDS, 2 * WAIT_SECONDS)
        return self.session.request(
            method, self.url + path, auth=authorize, timeout=timeout, allow_redirects=False, **options
        )


def _address_problem(url: str) -> str | None:
    if not url:
        return "is not set, though HEADWATER_TOKEN is"
    if not url.startswith(("http://", "https://")):
        return "must start with http:// or https://"
    if "@" in url:
        return "must hold no user or password"
    try:
        parts = urlsplit(url)
        is_usable = parts.hostname and parts.port != 0 and not re.search(r"[\s?#]", url)
    except ValueError:
        is_usable = False
    return None if is_usable else "is not an address with a host, and at most a port and a path"


def _unreachable(url: str, error: requests.RequestException) -> Finding:
    if isinstance(error, requests.exceptions.SSLError):
        advice = (
            "If the server does not speak TLS, use http://. "
            "For a private authority, name its certificate in REQUESTS_CA_BUNDLE."
        )
    elif isinstance(error, requests.exceptions.ProxyError):
        advice = "The proxy in HTTP_PROXY or HTTPS_PROXY failed. Add the host to NO_PROXY."
    elif isinstance(error, requests.Timeout):
        advice = "See whether the server is overloaded or frozen, or a firewall drops its traffic."
    else:
        advice = "Check the host and the port, and that Headwater is running and listens on that address."
    return fault("server", f"No reply from {url}: {root_cause(error)}", advice)


def _judge_health(server: _Server, reply: requests.Response) -> Finding:
    url, status = server.url, reply.status_code
    if _is_healthy(reply):
        return ok("server", f"Headwater answers at {url}.")
    if status == 503 and _is_headwater(reply):
        return fault("server", f"{url} cannot reach its database.", "Run `headwater doctor` on the server.")
    if reply.is_redirect:
        target = reply.headers["Location"].partition("?")[0]
        advice = (
            f"Use {target.removesuffix('/healthz')}."
            if target.endswith("/healthz")
            else "Have the proxy pass /api/ and /healthz on without a sign-in of its own."
        )
        return fault("server", f"{url} redirects to {target}, and producers do not follow.", advice)
    if status >= 500:
        advice = "See whether the web server is running, and read its log and the proxy's."
        return fault("server", f"{url}/healthz answered {status}.", advice)
    message = f"{url}/healthz answered {status}, and not as Headwater does."
    if better := _shorter_address(server):
        return fault("server", message, f"Use {better}: producers add /api/v1/lineage themselves.")
    return fault("server", message, "Check the port, and the path if the server has HEADWATER_BASE_PATH.")


def _shorter_address(server: _Server) -> str | None:
    url = server.url
    for _ in range(min(urlsplit(url).path.count("/"), DEEPEST_PATH)):
        url = url.rpartition("/")[0]
        if _is_healthy(_Server(server.session, url).ask("GET", "/healthz")):
            return url
    return None


def check_clock(date: str | None, now: float) -> Finding:
    try:
        ahead = now - parsedate_to_datetime(date or "").timestamp()
    except ValueError:
        return warning("clock", "The reply gave no time to compare with.", "Have the proxy pass on `Date`.")
    if abs(ahead) <= SKEW_SECONDS:
        return ok("clock", "This machine's clock agrees with the server's.")
    side = "ahead of" if ahead > 0 else "behind"
    return warning(
        "clock",
        f"This machine's clock is {duration(abs(ahead))} {side} the server's.",
        "Set both by NTP: the times in events decide which run is the latest.",
    )


def _check_access(server: _Server, token: str) -> Iterator[Finding]:
    is_sendable = bool(re.fullmatch(r"[!#-&(-~]+", token))
    status = server.ask("GET", "/api/status", token if is_sendable else "")
    host = urlsplit(server.url).hostname
    if status.status_code == 400:
        advice = f"Add {host} to HEADWATER_ALLOWED_HOSTS on the server. A proxy must pass on the Host header."
        yield fault("host", f"The server does not answer to the name {host}.", advice)
        return
    if status.is_redirect:
        target = status.headers["Location"].partition("?")[0]
        advice = "Use the https:// address. A proxy that ends TLS must set X-Forwarded-Proto."
        yield fault("host", f"The API redirects to {target}, and producers do not follow.", advice)
        return
    yield ok("host", f"The server answers to the name {host}.")
    if not token:
        yield fault("token", "HEADWATER_TOKEN is not set.", NEW_TOKEN)
    elif not is_sendable:
        advice = "Set it to the token alone, without quotes or the word Bearer."
        yield fault("token", "HEADWATER_TOKEN holds a space, a quote or the like.", advice)
    elif status.status_code == 401:
        advice = f"{NEW_TOKEN} A proxy must pass on the Authorization header."
        yield fault("token", f"The server refuses the token: {_cause(status)}", advice)
    elif "events" not in (counts := _body(status)):
        message = f"/api/status answered {status.status_code}: {_cause(status)}"
        yield fault("token", message, "Run `headwater doctor` on the server.")
    else:
        yield from _check_scope(server, token)
        message = (
            f"{counted(counts['events'], 'event')} stored, {counts['pending']:,} pending, "
            f"{counts['failed']:,} set aside."
        )
        yield ok("events", message)


def _check_scope(server: _Server, token: str) -> Iterator[Finding]:
    # An empty batch takes the whole of an event's path, and stores nothing.
    sent = server.ask("POST", "/api/v1/lineage/batch", token, json=[])
    if sent.status_code == 403 and _is_headwater(sent):
        message = "The token has the read scope, so it cannot send events."
        yield warning("token", message, f"A producer needs the ingest scope. {NEW_TOKEN}")
    elif "summary" not in _body(sent):
        advice = "Run `headwater doctor` on the server. A proxy must allow POST."
        yield fault("token", f"An empty batch was answered with {sent.status_code}: {_cause(sent)}", advice)
    elif server.ask("GET", "/api/namespaces?limit=1", token).ok:
        yield ok("token", "The token has the admin scope. A producer needs only ingest.")
    else:
        yield ok("token", "The token has the ingest scope.")


def _body(reply: requests.Response) -> dict[str, Any]:
    try:
        body = reply.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _is_healthy(reply: requests.Response) -> bool:
    return reply.status_code == 200 and _body(reply) == {"status": "ok"}


def _is_headwater(reply: requests.Response) -> bool:
    return _is_healthy(reply) or {"error", "field"} <= _body(reply).keys()


def _cause(reply: requests.Response) -> str:
    return sentence(_body(reply).get("error") or reply.reason)
