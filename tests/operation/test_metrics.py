import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from apps.accounts.models import Token
from apps.accounts.tokens import token_issue, tokens_revoke
from apps.events import services
from apps.events.models import Pending
from apps.operation import backlog as backlogs
from apps.operation.counters import count_request
from scripts.stamps import ROOT
from tests.support.events import run_event
from tests.support.ingest import Api
from tests.support.operation import samples


def scrape(client):
    reply = client.get(
        "/metrics", headers={"Host": "10.1.2.3:8000", "Accept": "application/openmetrics-text"}
    )
    assert reply.status_code == 200, reply.content
    return samples(reply.content.decode())


def backlog():
    with connection.cursor() as cursor:
        return backlogs.backlog(cursor)


def test_events_are_counted_by_what_became_of_them(api):
    before = scrape(api)
    one, two = run_event("one", 0, "a", "x"), run_event("two", 0, "a", "x")
    api.send(one)
    api.send(one)
    api.send(b"not JSON")
    api.send([one, two, two, {}, {}, {}], "/api/v1/lineage/batch")
    after = scrape(api)
    names = [f"events_received_total{{{outcome}}}" for outcome in ("stored", "duplicate", "refused")]
    assert [after[name] - before[name] for name in names] == [2, 3, 4]


def test_a_scrape_needs_a_token_that_may_read(db, settings):
    settings.HEADWATER_ANONYMOUS_READ = True
    ingest, read = (Api(token_issue(Token(name=scope, scope=scope))) for scope in ("ingest", "read"))
    visitor = Client(headers={"Cookie": "other=1"})
    clients = (Client(), visitor, Api("hw_unknown"), ingest, read)
    assert [client.get("/metrics").status_code for client in clients] == [401, 401, 401, 403, 200]
    tokens_revoke(Token.objects.all())
    assert read.get("/metrics").status_code == 401


def test_without_the_database_only_a_token_that_has_just_scraped_gets_more(db, database_is_away):
    known, revoked = (Api(token_issue(Token(name=name, scope="read"))) for name in ("known", "revoked"))
    assert scrape(known)["database_up"] == scrape(revoked)["database_up"] == 1
    tokens_revoke(Token.objects.filter(name="revoked"))
    assert revoked.get("/metrics").status_code == 401
    database_is_away()
    during = scrape(known)
    assert (during["database_up"], during["redis_up"]) == (0, 1)
    assert "events_received_total{stored}" in during and "pending{events}" not in during
    assert scrape(revoked) == scrape(Api("hw_unknown")) == {"database_up": 0}
    assert Client().get("/metrics").status_code == 401


def test_without_redis_the_rest_is_there(api, settings, tmp_path):
    settings.CELERY_BROKER_URL = f"redis+socket://{tmp_path}/nothing"
    found = scrape(api)
    assert (found["database_up"], found["redis_up"], found["pending{events}"]) == (1, 0, 0)
    assert "last_alive_timestamp_seconds{worker}" not in found


def test_lag_follows_work_from_one_queue_to_the_next(api):
    api.send([run_event(name, 0, "a", "x") for name in "abc"], "/api/v1/lineage/batch")
    Pending.objects.update(queued_at=timezone.now() - timedelta(hours=1))
    figures = backlog()
    assert (figures.events, figures.queues["events"].length, figures.queues["derivations"]) == (3, 3, (0, 0))
    assert figures.queues["events"].oldest_seconds >= 3600
    services.project_batch()
    queues = backlog().queues
    assert queues["events"] == (0, 0)
    assert queues["derivations"].length >= 3 and 0 < queues["derivations"].oldest_seconds < 3600
    services.drain()
    assert set(backlog().queues.values()) == {(0, 0)}


def test_the_manual_names_every_metric_and_no_other(api):
    count_request("/livez", "GET", "200", 0.001)
    served = {re.sub(r"(_bucket|_count|_sum)?({.*)?$", "", name) for name in scrape(api)}
    assert served == set(re.findall(r"headwater_(\w+)", (ROOT / "docs/operation.md").read_text()))


def test_a_long_queue_is_estimated(db, monkeypatch):
    monkeypatch.setattr(backlogs, "EXACT", 100)
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO events_pending (event_id, size) SELECT generate_series(1, 5000) * 7, 1")
    assert backlog().queues["events"].length == pytest.approx(5000, rel=0.5)
