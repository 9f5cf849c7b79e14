"""What must hold once input is stored: it is projected, derived and read back with no error."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from random import Random
from typing import Any

import msgspec
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import override_settings
from drf_spectacular.generators import SchemaGenerator

from apps.events import log, services
from apps.formats import decoding, files
from apps.formats.envelope import seal
from apps.formats.values import InvalidEvent
from scripts.fuzz.addresses import addresses
from scripts.fuzz.mutation import Case
from tests.support.hop import zipped
from tests.support.ingest import ADMIN_TOKEN, Api

_READS = 15


def history(case: Case) -> None:
    envelopes = []
    with _server(case):
        for body in case.values():
            with suppress(InvalidEvent):
                envelopes.append(seal(decoding.as_utf8(body)))
        log.events_append(envelopes)


def upload(case: Case) -> None:
    def post(path: str, contents: Case) -> None:
        attached = [SimpleUploadedFile(name, content) for name, content in contents.items()]
        assert api.post(path, {"files": attached}).status_code in (200, 400, 422)

    with _server(case) as api:
        for path in ("/api/check/files", "/api/import"):
            post(path, {"sales.zip": zipped(case)})
        services.drain()
        if "export.json" in case:
            post("/api/export/dolphinscheduler", {"export.json": case["export.json"]})


def export(case: Case) -> None:
    """The server takes whatever entries the file's reader passes, or one would spoil its whole batch."""
    found = [each for content in case.values() for each in files.read_events(io.BytesIO(content))]
    with _server(case) as api:
        for event in (each for each in found if isinstance(each, files.Event)):
            assert api.send(event.body).status_code in (200, 400)
        entries = [each.entry for each in found if isinstance(each, files.Entered)]
        reply = api.send(msgspec.json.encode({"entries": entries}), "/api/import/entries")
        assert reply.status_code == 200, reply.content


class _Errors(logging.Handler):
    """The workers log what goes wrong, and set the work aside."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.first: BaseException | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.first = self.first or (record.exc_info[1] if record.exc_info else None)


@contextmanager
def _server(case: Case) -> Iterator[Api]:
    """Afterwards it does the waiting work, reads some of what came of it, and forgets it all."""
    errors, api = _Errors(), Api()
    logging.getLogger("apps").addHandler(errors)
    try:
        with override_settings(HEADWATER_ADMIN_TOKEN=ADMIN_TOKEN, ALLOWED_HOSTS=["*"]), transaction.atomic():
            yield api
            services.drain()
            if errors.first:
                raise errors.first
            found = addresses(_schema(), api.json, 1)
            for address in Random(b"".join(case.values())).choices(found, k=_READS):
                reply = api.get(address.path, address.query)
                reply.getvalue()  # A streamed reply does its work only now.
                assert reply.status_code < 500, address
            transaction.set_rollback(True)
    finally:
        logging.getLogger("apps").removeHandler(errors)


@cache
def _schema() -> Any:
    return SchemaGenerator().get_schema(public=True)
