"""The doctor on a producer's machine, against a real server and stand-ins for what else may answer."""

import json
import socket
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lineage_site.commands.doctor import producer
from lineage_site.commands.doctor.producer import check_server
from lineage_site.commands.doctor.provider import NEEDED, check_provider
from lineage_site.data_folder import DataFolder
from tests.support.operation import said
from tests.support.server import headwater


@pytest.fixture
def stand_in(monkeypatch):
    """Starts a server that gives every request the same reply, and returns its address."""
    monkeypatch.setenv("NO_PROXY", "*")
    servers = []

    def start(status, body, **headers):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response_only(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode() if isinstance(body, dict) else body)

        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_a_sound_set_up_has_one_line_for_each_check(server):
    secret = DataFolder(server.data_dir).read("ingest-token")
    events = server.get("/api/status")["events"]
    result = headwater("doctor", HEADWATER_URL=server.url, HEADWATER_TOKEN=secret)
    *lines, _, summary = result.stdout.splitlines()
    assert (result.returncode, summary) == (0, "0 faults, 0 warnings."), result.stdout
    assert [line.split()[1] for line in lines] == [
        "setting-names",
        "server",
        "clock",
        "host",
        "token",
        "events",
    ]
    assert "has the ingest scope" in result.stdout
    assert server.get("/api/status")["events"] == events


def test_tokens(server):
    issued = headwater("manage", "--data-dir", server.data_dir, "issue_token", "doctor", "--scope=read")
    for token, expected in [
        (server.admin_token, "ok: The token has the admin scope"),
        (issued.stdout, "warning: The token has the read scope"),
        ("hw_unknown", "fault: The server refuses the token"),
        (f"Bearer {server.admin_token}", "fault: HEADWATER_TOKEN holds a space"),
        ("", "fault: HEADWATER_TOKEN is not set"),
    ]:
        assert said(check_server(server.url, token))["token"].startswith(expected)


@pytest.mark.parametrize("path", ["/api/v1/lineage", "/datasets/"])
def test_a_path_too_many(server, path):
    assert f"Use {server.url}: " in said(check_server(server.url + path, server.admin_token))["server"]


def test_a_host_name_that_the_server_does_not_allow(server, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")
    # Another way to write the same address.
    found = said(check_server(server.url.replace("127.0.0.1", "127.1"), server.admin_token))
    assert "Add 127.1 to HEADWATER_ALLOWED_HOSTS" in found["host"]


def test_https_to_a_server_that_has_none(server):
    assert "use http://" in said(check_server(server.url.replace("http:", "https:"), "x"))["server"]


@pytest.mark.parametrize(
    "url", ["lineage.invalid", "http://", "http://a:b@c.invalid", "http://c.invalid:port"]
)
def test_an_address_that_cannot_be_used(url):
    assert said(check_server(url, "x"))["server"].startswith("fault: HEADWATER_URL")


def test_a_port_that_is_closed_and_one_that_hangs(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{own.getsockname()[1]}"
        assert "Check the host and the port" in said(check_server(url, "x"))["server"]
        assert said(check_provider(url))["oidc"].startswith("fault: No reply from")
        own.listen()
        monkeypatch.setattr(producer, "WAIT_SECONDS", 0.05)
        assert "overloaded or frozen" in said(check_server(url, "x"))["server"]


@pytest.mark.parametrize(
    ("status", "body", "headers", "expected"),
    [
        (200, b"<html>", {}, "and not as Headwater does"),
        (502, b"Bad gateway", {}, "answered 502"),
        (503, {"error": "Away.", "field": None}, {}, "cannot reach its database"),
        (301, b"", {"Location": "https://lineage.invalid/healthz"}, "Use https://lineage.invalid."),
        (302, b"", {"Location": "https://id.invalid/login?state=1"}, "without a sign-in of its own"),
    ],
)
def test_what_else_may_answer(stand_in, status, body, headers, expected):
    found = said(check_server(stand_in(status, body, **headers), "x"))["server"]
    assert found.startswith("fault") and expected in found


def test_a_clock_that_is_wrong(stand_in):
    url = stand_in(200, {"status": "ok"}, Date=formatdate(time.time() + 5 * 3600, usegmt=True))
    assert said(check_server(url, "x"))["clock"].startswith("warning: This machine's clock is 5 hours behind")


def test_the_provider_of_single_sign_on(stand_in):
    assert said(check_provider(stand_in(200, dict.fromkeys(NEEDED, "x"))))["oidc"].startswith("ok")
    assert "lacks authorization_endpoint" in said(check_provider(stand_in(200, {"issuer": "x"})))["oidc"]
    assert "no discovery document" in said(check_provider(stand_in(200, b"<html>")))["oidc"]
