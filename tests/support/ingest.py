"""Events in and JSON out, through the real routes and Postgres, with the workers' part done in process."""

import json
import math

import pytest
from django.test import Client

from apps.events import backlog, services
from apps.events.models import Reject
from apps.lineage.models import Mark

ADMIN_TOKEN = "test-admin-token"


class Api(Client):
    """Django's test client with an administrator's token."""

    def __init__(self, token=ADMIN_TOKEN):
        super().__init__(headers={"Authorization": f"Bearer {token}"})

    def json(self, path, **parameters):
        response = self.get(path, parameters or None)
        assert response.status_code == 200, response.content
        return response.json()

    def send(self, body, path="/api/v1/lineage", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        return self.post(path, body, content_type="application/json", headers=headers)

    def edge_rows(self, **parameters):
        return self.all_rows("/api/edges", **parameters)

    def all_rows(self, path, **parameters):
        page = self.json(path, **parameters)
        rows = page["results"]
        while page["next"]:
            page = self.json(page["next"])
            rows += page["results"]
        return rows

    def edges(self, **parameters):
        """The graph as {"a>x": evidence}."""
        rows = self.edge_rows(**parameters)
        return {f"{row['source']['name']}>{row['target']['name']}": row["evidence"] for row in rows}


@pytest.fixture(scope="session", autouse=True)
def _no_look_at_the_backlog():
    """It goes by the clock, and so would make counts of queries vary. Its own tests make a new gauge."""
    backlog._gauge._next_look = math.inf


@pytest.fixture
def api(db, settings):
    settings.HEADWATER_ADMIN_TOKEN = ADMIN_TOKEN
    return Api()


@pytest.fixture
def ingest(api):
    """Posts events and processes them. Any that is refused or set aside fails the test."""

    def ingest(*events):
        events = [each for given in events for each in ([given] if isinstance(given, dict) else given)]
        reply = api.send(events, "/api/v1/lineage/batch").json()
        assert reply.get("status") == "success", reply
        services.drain()
        assert not [*Reject.objects.values_list("reason", "traceback"), *Mark.objects.values_list("error")]

    return ingest
