import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.events import backlog, services
from apps.events.express import ExpressWebhooks
from apps.events.models import Event, Pending
from tests.support.events import job_ref, run_event
from tests.support.ingest import ADMIN_TOKEN

SINGLE, BATCH = "/api/v1/lineage", "/api/v1/lineage/batch"


def events(*minutes):
    return [run_event("j", minute, "a", "x") for minute in minutes]


@pytest.fixture(autouse=True)
def gauge(settings, monkeypatch):
    settings.HEADWATER_MAX_BACKLOG = 3
    monkeypatch.setattr(backlog, "_gauge", backlog.Gauge())
    monkeypatch.setattr(backlog, "LOOK_SECONDS", 0)
    monkeypatch.setattr(backlog, "_COUNTING_SHARE", 1)


def test_every_way_in_gets_503_until_the_workers_catch_up(api):
    assert [api.send(event).status_code for event in events(1, 2, 3)] == [200] * 3
    report = {"job": job_ref("j"), "state": "succeeded"}
    replies = [
        api.send(*events(4)),
        api.send(events(4), BATCH),
        api.post("/api/import", {"files": SimpleUploadedFile("a.sql", b"INSERT INTO x SELECT * FROM a")}),
        api.put("/api/readiness/report", report, content_type="application/json"),
    ]
    assert {(reply.status_code, reply["Retry-After"]) for reply in replies} == {(503, "5")}
    assert all("HEADWATER_MAX_BACKLOG" in reply.json()["error"] for reply in replies)
    assert (Event.objects.count(), api.get("/healthz").status_code) == (3, 200)

    services.project_batch(limit=1)
    assert [api.send(event).status_code for event in events(4, 5)] == [200, 503]


def test_the_express_path_hands_the_request_to_the_view(api, rf, monkeypatch):
    monkeypatch.setattr("apps.accounts.tokens.RECENT_SECONDS", 600)
    express = ExpressWebhooks(lambda *_: ["the view"])
    api.send(events(1, 2), BATCH)

    def post(minute):
        request = rf.post(
            SINGLE, *events(minute), "application/json", headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}
        )
        return express(request.environ, lambda *_: None)

    assert post(3) != ["the view"]
    assert post(4) == ["the view"]


def test_events_that_are_queued_again_turn_nobody_away(api, ingest):
    ingest(events(*range(10)))
    Pending.objects.bulk_create(Pending(event=event, size=event.size) for event in Event.objects.all())
    assert [api.send(event).status_code for event in events(11, 12, 13, 14)] == [200, 200, 200, 503]


def test_it_looks_once_in_a_while_and_counts_only_when_it_must(api, monkeypatch, django_assert_num_queries):
    api.send(events(1, 2), BATCH)
    monkeypatch.setattr(backlog, "LOOK_SECONDS", 600)
    monkeypatch.setattr(backlog, "RETRY_AFTER_SECONDS", 600)
    with django_assert_num_queries(1):
        assert not any(backlog.is_full() for _ in range(100))
