"""The short way to the webhooks: who may take it, that it answers as the views do, and what it costs."""

import gzip
import json
from datetime import timedelta

import psycopg
import pytest
from django.db import connection
from django.test import RequestFactory
from django.test.client import ClientHandler
from django.utils import timezone

from apps.accounts import tokens
from apps.accounts.models import Scope, Token
from apps.api.database import fetch
from apps.events.express import ExpressWebhooks
from apps.events.models import Event, Refusal
from tests.support.events import run_event

SINGLE, BATCH = "/api/v1/lineage", "/api/v1/lineage/batch"
EVENT = run_event("load", 0, "a", "x")


class Sender:
    """Posts through the WSGI application, and counts the requests that reach Django."""

    def __init__(self, scope, **limits):
        self.secret = tokens.token_issue(Token(name="Airflow", scope=scope, **limits))
        self.through_django = 0

    def post(self, path, body, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.secret}"} | headers
        request = RequestFactory().post(path, body, "application/json", headers=headers)
        started = []
        content = b"".join(
            ExpressWebhooks(self._django)(request.environ, lambda *given: started.extend(given))
        )
        return int(started[0].split()[0]), dict(started[1])["Content-Type"], content

    def _django(self, environ, start_response):
        self.through_django += 1
        response = ClientHandler()(environ)
        start_response(str(response.status_code), list(response.items()))
        return response


@pytest.fixture
def sender(db, monkeypatch):
    monkeypatch.setattr(tokens, "RECENT_SECONDS", 600)
    return Sender(Scope.INGEST)


@pytest.fixture
def statements(monkeypatch):
    """Django's own count would miss the log's statement, which goes straight to the driver."""
    seen, execute = [], psycopg.Cursor.execute

    def counted(cursor, query, *arguments, **options):
        seen.append(query)
        return execute(cursor, query, *arguments, **options)

    monkeypatch.setattr(psycopg.Cursor, "execute", counted)
    return seen


@pytest.mark.parametrize(
    ("path", "body"), [(SINGLE, EVENT), (BATCH, [run_event("load", n, "a", "x") for n in range(200)])]
)
def test_a_request_is_one_statement_and_now_and_then_one_for_its_token(sender, statements, path, body):
    assert (sender.post(path, body)[0], len(statements)) == (200, 3)  # The token is found, and its use noted.
    assert (sender.post(path, body)[0], len(statements)) == (200, 4)


@pytest.mark.parametrize(("pooled", "prepared"), [(False, 1), (True, 0)])
def test_only_the_log_s_statement_is_prepared_and_none_behind_a_pooler(sender, settings, pooled, prepared):
    settings.HEADWATER_PGBOUNCER = pooled
    connection.cursor().execute("DEALLOCATE ALL")
    for minute in range(3):
        assert sender.post(SINGLE, run_event("load", minute, "a", "x"))[0] == 200
    assert fetch("SELECT count(*) FROM pg_prepared_statements") == [(prepared,)]
    assert connection.connection.prepare_threshold is None


@pytest.mark.parametrize(
    ("path", "body", "headers"),
    [
        (SINGLE, EVENT, {}),
        (SINGLE, gzip.compress(json.dumps(EVENT).encode(), mtime=0), {"Content-Encoding": "gzip"}),
        (SINGLE, EVENT, {"Content-Encoding": "br"}),
        (SINGLE, {"eventTime": "soon"}, {}),
        (BATCH, [EVENT, 7], {}),
        (BATCH, EVENT, {}),
    ],
    ids=["plain", "gzip", "unknown encoding", "refused", "partly refused", "no array"],
)
def test_both_ways_give_the_same_reply(api, sender, path, body, headers):
    api.send(EVENT)
    assert sender.post(path, body, **headers) == sender.post(path, body, **headers)
    assert sender.through_django == 1
    assert set(Refusal.objects.values_list("sender", "count")) <= {("Airflow", 2)}


def test_it_is_closed_to_other_scopes_routes_and_hosts(sender):
    reader = Sender(Scope.READ)
    assert [reader.post(SINGLE, EVENT)[0] for _ in range(2)] == [403, 403]
    assert sender.post(SINGLE, EVENT)[0] == 200
    assert sender.post("/api/replay", {})[0] == 403
    assert sender.post(SINGLE, EVENT, Host="elsewhere.example")[0] == 400


def test_a_token_is_refused_from_the_moment_that_it_expires(sender, monkeypatch):
    end = timezone.now() + timedelta(days=1)
    sender = Sender(Scope.INGEST, expires_at=end)
    assert [sender.post(SINGLE, EVENT)[0] for _ in range(2)] == [200, 200]
    monkeypatch.setattr(timezone, "now", lambda: end)
    assert sender.post(SINGLE, EVENT)[0] == 401


@pytest.mark.parametrize(("path", "body", "status"), [(SINGLE, EVENT, 403), (BATCH, [EVENT], 200)])
def test_both_ways_hold_a_token_to_its_namespaces(sender, path, body, status):
    sender = Sender(Scope.INGEST, namespaces=["other"])
    first, second = sender.post(path, body), sender.post(path, body)
    assert (first, first[0], sender.through_django) == (second, status, 1)
    assert not Event.objects.exists()


def test_revoking_a_token_closes_it_at_once(sender):
    assert sender.post(SINGLE, EVENT)[0] == 200
    tokens.tokens_revoke(Token.objects.all())
    assert sender.post(SINGLE, EVENT)[0] == 401


def test_a_token_that_another_process_revoked_is_refused_a_moment_later(sender, monkeypatch):
    assert sender.post(SINGLE, EVENT)[0] == 200
    Token.objects.update(revoked_at="2026-03-01T00:00:00Z")
    monkeypatch.setattr(tokens, "RECENT_SECONDS", 0)
    assert sender.post(SINGLE, EVENT)[0] == 401
