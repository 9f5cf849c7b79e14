"""Walks the URL map, so that a route added later is held to the same rules with nothing to remember."""

import itertools
import re
from functools import cache
from uuid import UUID

import pytest
from django.test import Client
from django.urls import Resolver404, URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize

from tests.accounts.support import client_of, token_with, user_with

pytestmark = pytest.mark.django_db

PROBES = {"/healthz", "/livez", "/readyz"}
SIGNING_IN = {"/api/session", "/sign-in/link", "/sign-in/oidc", "/sign-in/oidc/callback", "/admin/login/"}
WITHOUT_DATA = {"/", "/api", "/admin"}
"""The explorer's page, the 404 of the API, and a redirect. Static files are served before the URL map."""
OPEN = PROBES | SIGNING_IN | WITHOUT_DATA

READING = ("GET", "HEAD", "OPTIONS")
WRITING = ("POST", "PUT", "PATCH", "DELETE")
SAMPLES = ("1", str(UUID(int=1)), "auth", "a/b")


def _patterns(resolver, prefix=""):
    for each in resolver.url_patterns:
        regex = prefix + each.pattern.regex.pattern.removeprefix("^")
        yield from _patterns(each, regex) if isinstance(each, URLResolver) else [(regex, each.callback)]


def _address(regex, view):
    """An address that leads to this very view."""
    # `normalize` knows no lookahead, no end of text, and no choice outside a named group.
    plain = re.sub(r"\(\?[!=][^()]*\)|\(\?:[^()]*\|\$\)|\\Z", "", regex)
    for template, names in normalize(plain):
        for values in itertools.product(SAMPLES, repeat=len(names)):
            address = "/" + template % dict(zip(names, values, strict=True))
            try:
                if resolve(address).func is view or (address in SIGNING_IN and re.match(regex, address[1:])):
                    return address
            except Resolver404:
                continue
    pytest.fail(f"No address reaches {regex}. Add a value that fits it to SAMPLES.")


@cache
def guarded():
    return sorted({_address(*each) for each in _patterns(get_resolver())} - OPEN)


def api_routes():
    return [each for each in guarded() if not each.startswith("/admin/")]


def call(client, method, address):
    """With a body that no route can use, so that nothing is changed."""
    return client.generic(method, address, "7", "application/json")


def is_refusal(address, reply):
    if address.startswith("/admin/") and reply.status_code == 302:
        return reply.url.startswith("/admin/login/?") or (address, reply.url) == ("/admin/logout/", "/admin/")
    return reply.status_code in (401, 403)


def admitted(client, addresses, methods):
    """What this caller is not refused."""
    return {
        f"{method} {address}"
        for address, method in itertools.product(addresses, methods)
        if not is_refusal(address, call(client, method, address))
    }


def admin_routes():
    return sorted({*guarded()} - {*api_routes()})


def test_the_walk_finds_routes_of_every_kind():
    assert {"/api/schema", "/api/docs", "/api/runs/1", "/admin/", "/admin/auth/user/1/password/"} < {
        *guarded()
    }


def test_every_method_of_every_route_refuses_a_stranger(client):
    assert not admitted(client, guarded(), (*READING, *WRITING, "TRACE"))


def test_an_unknown_token_is_no_better_even_where_anyone_may_read(settings):
    settings.HEADWATER_ANONYMOUS_READ = True
    assert not admitted(Client(headers={"Authorization": "Bearer hw_unknown"}), api_routes(), ["GET", "POST"])


def test_anonymous_reading_opens_no_write_no_upload_and_no_admin_page(client, settings):
    settings.HEADWATER_ANONYMOUS_READ = True
    assert not admitted(client, api_routes(), WRITING)
    assert not admitted(client, admin_routes(), ["GET"])


def test_the_admin_takes_no_token_and_no_viewer():
    assert not admitted(token_with("admin"), admin_routes(), ["GET"])
    assert not admitted(client_of(user_with("viewer")), admin_routes(), ["GET"])


def served(address, methods):
    view = resolve(address).func.cls
    return [method for method in methods if hasattr(view, method.lower())]


def admitted_where_served(client, methods):
    return {
        each for address in api_routes() for each in admitted(client, [address], served(address, methods))
    }


STORING_NOTHING = {
    "POST /api/check",
    "POST /api/check/files",
    "POST /api/export/dolphinscheduler",
    "POST /api/import/definitions",
}


@pytest.mark.pitfall("read-only-token")
def test_a_reader_reaches_no_route_that_stores():
    assert admitted_where_served(token_with("read"), WRITING) == STORING_NOTHING
    assert admitted_where_served(client_of(user_with("viewer")), WRITING) == STORING_NOTHING


def test_an_ingest_token_reads_nothing_of_the_estate():
    assert admitted_where_served(token_with("ingest"), ["GET"]) <= {
        f"GET /api/{each}" for each in ("status", "schema", "docs")
    }


def test_a_limited_token_reads_nothing_without_naming_a_job_or_run_of_its_own():
    client = token_with("read", "etl")
    for address in {*api_routes()} - {"/api/status", "/api/schema", "/api/docs"}:
        if served(address, ["GET"]):
            reply = client.get(address)
            is_unknown = reply.status_code == 404 and re.match(
                "There is no (job|run) ", reply.json()["error"]
            )
            assert reply.status_code == 403 or is_unknown, address


def test_a_limited_token_writes_only_where_its_events_are_checked():
    assert admitted_where_served(token_with("admin", "etl"), WRITING) == {
        "POST /api/v1/lineage",
        "POST /api/v1/lineage/batch",
        "POST /api/import",
        "POST /api/import/definitions",
        "PUT /api/readiness/report",
    }


def test_a_session_writes_nowhere_without_the_csrf_token():
    client = client_of(user_with("administrator"), enforce_csrf_checks=True)
    client.get("/api/session")
    for address in [*guarded(), "/api/session", "/admin/login/"]:
        for method in ["POST"] if address.startswith("/admin/") else served(address, WRITING):
            reply = client.generic(method, address)
            assert (reply.status_code, "CSRF" in reply.text) == (403, True), (method, address)


def test_a_session_may_post_a_body_anywhere_without_an_error():
    # The CSRF check parses the body, even on a route that has no use for it.
    client = client_of(user_with("viewer"), enforce_csrf_checks=True)
    headers = {"X-CSRFToken": client.get("/api/session").cookies["csrftoken"].value}
    for address in guarded():
        if not address.startswith("/admin/"):
            reply = client.post(address, {}, "application/json", headers=headers)
            assert 400 <= reply.status_code < 500, address


def test_the_csrf_token_is_no_good_from_another_origin():
    client = client_of(user_with("editor"), enforce_csrf_checks=True)
    token = client.get("/api/session").cookies["csrftoken"].value
    for origin, status in [("http://testserver", 400), ("https://elsewhere.example", 403)]:
        reply = client.put("/api/dependencies/switch", headers={"X-CSRFToken": token, "Origin": origin})
        assert reply.status_code == status


REQUESTS = {
    "status": ["GET /api/status", "GET /api/docs"],
    "read": ["GET /api/datasets", "GET /api/edges", "GET /api/events", "GET /api/search"],
    "own": ["GET /api/readiness?namespace=etl&name=load", "GET /api/runs?namespace=etl"],
    "check": ["POST /api/check", "POST /api/check/files", "POST /api/export/dolphinscheduler"],
    "ingest": [
        "POST /api/v1/lineage",
        "POST /api/v1/lineage/batch",
        "POST /api/import",
        "PUT /api/readiness/report",
    ],
    "edit": ["PUT /api/dependencies/switch", "PUT /api/dependencies/waiver", "PUT /api/hiding"],
    "administer": [
        "POST /api/replay",
        "POST /api/prune",
        "GET /api/prune",
        "GET /api/export/all",
        "POST /api/import/entries",
    ],
}
MATRIX = {
    "anonymous": "status read own",
    "viewer": "status read own check",
    "editor": "status read own check ingest edit",
    "administrator": "status read own check ingest edit administer",
    "read token": "status read own check",
    "ingest token": "status ingest",
    "admin token": "status read own check ingest edit administer",
    "read token etl": "status own",
    "ingest token etl": "status ingest",
    "admin token etl": "status own ingest",
}


@pytest.mark.parametrize(("caller", "allowed"), MATRIX.items(), ids=MATRIX)
def test_who_may_do_what(client, settings, caller, allowed):
    settings.HEADWATER_ANONYMOUS_READ = caller == "anonymous"
    if "token" in caller:
        client = token_with(*caller.replace(" token", "").split())
    elif caller != "anonymous":
        client = client_of(user_with(caller))
    for kind, requests in REQUESTS.items():
        for request in requests:
            reply = call(client, *request.split())
            if kind in allowed.split():
                assert reply.status_code in (200, 202, 400, 404, 415), request
            else:
                assert reply.status_code == (401 if caller == "anonymous" else 403), request
                assert reply.json()["error"]
