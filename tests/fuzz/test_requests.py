"""Whatever a request holds, it is answered or refused with a cause, and never with a 500."""

import json
import re
from base64 import urlsafe_b64encode
from urllib.parse import urlencode

from django.contrib import admin
from django.urls import reverse

from scripts.fuzz.addresses import Address, addresses, parameters_of
from tests.pitfalls.support import estate_with, schema
from tests.support.events import job_ref, run_id


def _cursor(text):
    return urlsafe_b64encode(text.encode()).decode()


TEXTS = ["\0", "\ud800📦%\\'"]
TIMES = ["0000-01-01", "0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59Z", "2026-03-01T00:00:00+23:59"]
NUMBERS = ["9" * 40, "-1"]
CURSORS = [
    *TEXTS,
    _cursor("[" * 2000),
    _cursor(f"[{2**63}]"),
    _cursor(f'["\\u0000", "{run_id(1)}"]'),
    _cursor(f'["2026-01-01T00:00:00", "{run_id(1)}"]'),
    _cursor(f'["2026-01-01T00:00:00+23:00", "{run_id(1)}"]'),
]


def awkward(name, kind):
    if name == "cursor":
        return CURSORS
    if name == "time_zone":
        return [*TEXTS, "+23:59", "../UTC", "Europe"]
    if name == "date" or kind.get("format") == "date-time":
        return TIMES
    if kind.get("type") == "integer":
        return NUMBERS
    return TEXTS if kind.get("type") == "string" and not kind.keys() & {"enum", "format"} else TEXTS[:1]


def get(client, address):
    reply = client.get(f"{address.path}?{urlencode(address.query, errors='surrogatepass')}")
    reply.getvalue()  # A streamed reply does its work only now.
    return reply


def test_every_parameter_of_every_get_route(api, ingest):
    ingest(estate_with(""))
    working = {"/api/prune/{id}": {"id": "1"}}
    for address in addresses(schema(), api.json, 3):
        if address.route not in working and get(api, address).status_code == 200:
            working[address.route] = address.values
    parameters = parameters_of(schema())
    assert {route for route in parameters.keys() - working if parameters[route]} == set()
    for route, values in working.items():
        for name, kind in parameters[route].items():
            for value in awkward(name, kind):
                reply = get(api, Address(route, values | {name: value}))
                assert reply.status_code in (200, 400, 404), (route, name, value)
                assert reply.status_code != 400 or reply.json()["field"], (route, name, value)


def test_the_body_of_every_other_route(api, ingest):
    ingest(estate_with(""))
    job = job_ref("dag")
    fields = {"job": job, "upstream": job, "downstream": job}
    bodies = [b" ", b"\xff", b"null", b"[]", b"[" * 5000, b"9" * 5000]
    for text in [*TEXTS, *TIMES[1:]]:
        odd = {"namespace": text, "name": text}
        values = [fields | {"note": text}, {"job": job, "state": "failed", "date": text}, odd]
        values += [{"jobs": [odd]}, {"job": odd}, {"definitions": [{"file": text, "event": {"job": odd}}]}]
        split, switch = {"type": "split"} | odd, {"type": "switch", "automatic": True, "gated": True} | odd
        values += [{"entries": [split]}, {"entries": [switch | {"changed_at": text}]}, odd | {"kind": "job"}]
        bodies += [json.dumps(each).encode() for each in values]
    for route, methods in schema()["paths"].items():
        for method in (each for each in methods if "requestBody" in methods[each]):
            path = re.sub(r"\{\w+\}", run_id(1), route)
            for body in bodies:
                reply = api.generic(method.upper(), path, body, content_type="application/json")
                assert reply.status_code < 500, (method, route, body[:200])


def test_every_list_and_form_of_the_admin(admin_client):
    for model in admin.site._registry:
        path = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for rest in ("?q=%00", f"?p={NUMBERS[0]}&o=99", "?id=%00", "%00/change/", f"{NUMBERS[0]}/change/"):
            assert admin_client.get(path + rest).status_code < 500, path + rest
