"""A stand-in for Marquez's events route on loopback, which behaves as Marquez's source says it does."""

import json
import random
import threading
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

_JOB_FACETS = ("documentation", "sourceCodeLocation", "sql", "jobType")
_DATASET_FACETS = (
    *("documentation", "schema", "dataSource", "description"),
    *("lifecycleStateChange", "columnLineage", "symlinks"),
)


def _fill(holder, *keys):
    for key in keys if isinstance(holder, dict) else ():
        holder.setdefault(key, None)


def reserialised(sent):
    """Marquez reads an event into its own classes, and writes each of their fields, null or not."""
    event = deepcopy(sent)
    _fill(event, "eventType", "inputs", "outputs", "producer", "schemaURL")
    event["eventTime"] = event["eventTime"].replace("+00:00", "Z")
    _fill(event["run"], "facets")
    _fill(event["job"], "facets")
    _fill(event["job"]["facets"], *_JOB_FACETS)
    if (facets := event["run"]["facets"]) is not None:
        facets["parent"] = facets.pop("parentRun", None) or facets.get("parent")
        _fill(facets, "nominalTime")
        _fill(facets["nominalTime"], "nominalEndTime")
    for dataset in (event["inputs"] or []) + (event["outputs"] or []):
        _fill(dataset, "facets", "inputFacets", "outputFacets")
        _fill(dataset["facets"], *_DATASET_FACETS)
        facets = dataset["facets"] or {}
        for field in (facets.get("schema") or {}).get("fields") or ():
            _fill(field, "type", "description")
        for column in ((facets.get("columnLineage") or {}).get("fields") or {}).values():
            _fill(column, "transformationDescription", "transformationType")
    return event


def _filed_at(event):
    """Rounded to a microsecond, as the database driver does."""
    text = event["eventTime"].partition("[")[0]
    fraction = text.partition(".")[2].rstrip("Z")
    rounds_up = fraction[:7].isdigit() and fraction[6:7] >= "5"
    return datetime.fromisoformat(text).astimezone(UTC) + timedelta(microseconds=rounds_up)


class MockMarquez(ThreadingHTTPServer):
    """`on_request` may add events, or return a status to fail with. `most` caps pages, as a proxy might."""

    def __init__(self, key=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key, self.most, self.on_request = key, None, lambda query: None
        self.rows, self.requests, self.credentials, self.served = [], [], set(), 0
        self._random = random.Random(1)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def add(self, events):
        self.rows += [(_filed_at(each), reserialised(each) if "run" in each else None) for each in events]

    def page(self, query):
        after = datetime.fromisoformat(query.get("after", "1970-01-01T00:00:00Z"))
        before = datetime.fromisoformat(query.get("before", "2030-01-01T00:00:00Z"))
        counted = [row for row in self.rows if after <= row[0] < before]
        listed = [row for row in counted if row[1]]
        self._random.shuffle(listed)  # It orders by time alone.
        listed.sort(key=lambda row: row[0], reverse=query.get("sortDirection", "desc") == "desc")
        events = [event for _, event in listed[int(query.get("offset", 0)) :][: int(query.get("limit", 100))]]
        self.served += len(events[: self.most])
        return {"events": events[: self.most], "totalCount": len(counted)}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mock, address = self.server, urlsplit(self.path)
        query, credential = dict(parse_qsl(address.query)), self.headers["Authorization"]
        mock.requests.append(query)
        mock.credentials.add(credential)
        status = mock.on_request(query) or 200
        if address.path != "/api/v1/events/lineage":
            status = 404
        if mock.key and credential != f"Bearer {mock.key}":
            status = 401
        body = json.dumps(mock.page(query) if status == 200 else {"message": f"No: {credential}"}).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
