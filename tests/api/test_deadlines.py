"""HEADWATER_QUERY_SECONDS bounds read requests, and nothing else."""

import pytest
from django.db import connection, transaction
from django.http import HttpResponse, StreamingHttpResponse

from apps.api import deadlines
from apps.api.database import fetch
from apps.api.deadlines import QueryDeadline, TooSlow
from tests.support.events import run_event


@pytest.fixture
def no_time(settings):
    settings.HEADWATER_QUERY_SECONDS = -1


def test_a_statement_that_runs_on_is_cancelled_and_the_connection_stays_good(db, rf, settings):
    settings.HEADWATER_QUERY_SECONDS = 0.1

    @transaction.atomic
    def view(request):
        fetch("SELECT pg_sleep(600)")

    with pytest.raises(TooSlow):
        QueryDeadline(view)(rf.get("/"))
    assert fetch("SELECT 1") == [(1,)]
    assert not deadlines._watched() and not connection.execute_wrappers


@pytest.mark.parametrize("path", ["/api/edges", "/admin/events/event/"])
def test_the_reply_names_the_limit(admin_client, no_time, path):
    reply = admin_client.get(path)
    assert (reply.status_code, reply.json()["field"]) == (422, None)
    assert "HEADWATER_QUERY_SECONDS" in reply.json()["error"]


def test_ingest_workers_and_streams_take_what_they_need(ingest, rf, no_time):
    ingest(run_event("j", 0, "a", "x"))
    rows = (str(fetch("SELECT count(*) FROM lineage_evidence")[0][0]) for _ in range(2))
    assert QueryDeadline(lambda _: StreamingHttpResponse(rows))(rf.get("/")).getvalue() == b"11"


def test_it_costs_no_query(db, rf, django_assert_num_queries):
    with django_assert_num_queries(1):
        QueryDeadline(lambda _: HttpResponse(fetch("SELECT 1")))(rf.get("/"))
