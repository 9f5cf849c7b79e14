"""What must hold of each reader, whatever it is given. Any exception that leaves these is a finding."""

import io
import json
import tempfile
from contextlib import suppress
from datetime import UTC
from pathlib import Path, PurePath

from apps.core import ids
from apps.core.projection import project
from apps.formats import decoding, files
from apps.formats.definitions.contract import Options
from apps.formats.envelope import seal
from apps.formats.readers import read_event
from apps.formats.redaction import redact
from apps.formats.screening import may_hold_credentials
from apps.formats.values import InvalidEvent
from lineage_site.commands.importing.execution_files import Place
from lineage_site.commands.importing.executions import send_executions
from lineage_site.commands.importing.readers import EVENTS
from lineage_site.commands.importing.sending import Sender
from lineage_site.commands.importing.sources import find_sources
from scripts.fuzz import projects
from scripts.fuzz.mutation import Case
from tests.executions.support import Outbox
from tests.sql.support import summary
from tests.support.hop import save

_SCHEMAS = {"s": "a b", "t": "x y ...", "d.s": "a b c"}


def events(case: Case) -> None:
    for body in case.values():
        with suppress(InvalidEvent):
            _process(decoding.as_utf8(body))


def redaction(case: Case) -> None:
    for body in case.values():
        with suppress(InvalidEvent):
            facet = [decoding.decode(body)]
            suspected = may_hold_credentials(ids.canonical_json(facet))
            assert suspected or not redact(facet), "Screening let a credential pass."
            redact(facet)
            assert not redact(facet), "An exported event would get another hash when it is imported."


def event_files(case: Case) -> None:
    for name, content in case.items():
        files.starts_with_events(io.BytesIO(content))
        for finding in EVENTS.read(io.BytesIO(content), PurePath(name), Options()):
            if isinstance(finding, files.Event):
                events({name: finding.body})


def sql(case: Case) -> None:
    for name, content in case.items():
        text, dialect = content.decode(errors="replace"), name.removesuffix(".sql")
        summary(text, dialect)
        summary(text, None, _SCHEMAS, "result")


def definitions(case: Case) -> None:
    """An importer refuses a file itself, and sends nothing that the server would."""
    for body in projects.read(case):
        _process(body)


def executions(case: Case) -> None:
    outbox = Outbox()
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder), case)
        places = [each for each in find_sources([folder], outbox.report) if isinstance(each, Place)]
        send_executions(places, None, UTC, Sender(outbox, outbox.report), outbox.report)  # type: ignore[arg-type]
    for event in outbox.events:
        _process(json.dumps(event).encode())


def _process(body: bytes) -> None:
    envelope = seal(body)
    project(read_event(envelope.body), envelope.digest)
