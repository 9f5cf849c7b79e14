import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from lineage_site import client as client_module
from lineage_site.cli import main
from lineage_site.client import Client, ClientError
from lineage_site.data_folder import DataFolder, RunningServer


class Scripted(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers, body))
        status, reply, *headers = self.server.replies.pop(0)
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    do_GET = do_POST = answer


@pytest.fixture
def stub(monkeypatch):
    """A server that gives its `replies` in turn."""
    monkeypatch.setattr(client_module, "RETRY", client_module.RETRY.new(backoff_factor=0))
    monkeypatch.delenv("HEADWATER_URL", raising=False)
    monkeypatch.delenv("HEADWATER_TOKEN", raising=False)
    with HTTPServer(("127.0.0.1", 0), Scripted) as stub:
        stub.url, stub.requests, stub.replies = f"http://127.0.0.1:{stub.server_port}", [], []
        threading.Thread(target=stub.serve_forever, args=[0.01]).start()
        yield stub
        stub.shutdown()


def test_a_batch_is_gzipped_and_sent_again_after_a_503(stub):
    stub.replies = [(503, {}), (200, {"status": "success"})]
    assert Client(stub.url, "secret").send_batch([b'{"a":1}', b"{}"]) == {"status": "success"}
    assert len(stub.requests) == 2
    for path, headers, body in stub.requests:
        assert (path, headers["Content-Encoding"]) == ("/api/v1/lineage/batch", "gzip")
        assert json.loads(gzip.decompress(body)) == [{"a": 1}, {}]


def test_events_wait_for_as_long_as_the_server_asks_but_not_for_ever(stub, monkeypatch, capsys):
    later = (503, {"error": "Events are waiting.", "field": None}, ("Retry-After", "0"))
    stub.replies = [later] * 30 + [(200, {"status": "success"})]
    assert Client(stub.url, "secret").send_batch([b"{}"]) == {"status": "success"}
    assert capsys.readouterr().err.count("Events are waiting.") == 1

    monkeypatch.setattr(client_module, "PATIENCE_SECONDS", 0)
    stub.replies = [later] * 30
    with pytest.raises(ClientError, match="Events are waiting"):
        Client(stub.url, "secret").send_event(b"{}")


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (401, {"error": "The token is unknown."}, "answered 401. The token is unknown."),
        (503, {"error": "The database is unavailable."}, "answered 503. The database is unavailable."),
        (200, b"<html>", "not one of Headwater's replies"),
    ],
)
def test_a_failure_says_why(stub, status, body, message):
    stub.replies = [(status, body)] * 20
    with pytest.raises(ClientError, match=message) as failure:
        Client(stub.url, "secret").status()
    assert failure.value.status == status


def test_a_server_that_is_gone_is_named(stub):
    stub.shutdown()
    stub.server_close()
    with pytest.raises(ClientError, match=f"No reply from {stub.url}"):
        Client(stub.url, "secret").status()


def test_waiting_ends_when_nothing_is_pending(stub):
    stub.replies = [(200, {"pending": 2}), (200, {"pending": 0})]
    seen = []
    assert Client(stub.url, "secret").wait_until_idle(seen.append) == {"pending": 0}
    assert seen == [{"pending": 2}, {"pending": 0}]


@pytest.mark.parametrize(("given", "sent"), [("", "local"), ("given", "given")])
def test_the_local_server_is_found_by_its_folder(stub, tmp_path, monkeypatch, given, sent):
    DataFolder(tmp_path).announce(RunningServer(stub.url, "local", {}))
    monkeypatch.setenv("HEADWATER_TOKEN", given)
    stub.replies = [(200, {})]
    Client.connect(tmp_path).status()
    assert stub.requests[0][1]["Authorization"] == f"Bearer {sent}"


def test_the_local_token_goes_to_no_other_server(stub, tmp_path, monkeypatch):
    DataFolder(tmp_path).announce(RunningServer(stub.url, "local", {}))
    monkeypatch.setenv("HEADWATER_URL", f"{stub.url}/other")
    monkeypatch.setenv("HEADWATER_DATA_DIR", str(tmp_path))
    with pytest.raises(ClientError, match="Set HEADWATER_TOKEN"):
        Client.connect()


def test_with_no_server_the_message_says_what_to_do(stub, tmp_path):
    with pytest.raises(ClientError, match="Start one with `headwater up`"):
        Client.connect(tmp_path)


@pytest.mark.parametrize("command", [["prune", "--runs-days", "0"], ["replay"], ["export", "-"]])
def test_nothing_is_done_where_the_address_and_the_folder_disagree(stub, tmp_path, command):
    settings = {"HEADWATER_URL": stub.url, "HEADWATER_TOKEN": "secret"}
    result = CliRunner().invoke(main, [*command, "--data-dir", str(tmp_path)], env=settings)
    assert "Leave one of them out" in result.output
    assert (result.exit_code, stub.requests) == (1, [])


def test_a_page_in_place_of_a_download_is_a_wrong_address(stub):
    stub.replies = [(200, b"<!doctype html>", ("Content-Type", "text/html; charset=utf-8"))]
    with pytest.raises(ClientError, match="check the address"):
        list(Client(stub.url, "secret").download("/api/export/all", {}))


@pytest.mark.parametrize("token", ["“hw_1”", "hw_1\nhw_2"])
def test_a_token_that_no_header_can_hold_is_named(stub, monkeypatch, token):
    monkeypatch.setenv("HEADWATER_URL", stub.url)
    monkeypatch.setenv("HEADWATER_TOKEN", token)
    with pytest.raises(ClientError, match="HEADWATER_TOKEN holds"):
        Client.connect()
