"""`headwater export`, and `headwater import` of what it wrote."""

import gzip
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from apps import demo
from apps.accounts import tokens
from apps.accounts.models import Token
from apps.dependencies.models import Switch
from apps.events import log, services
from apps.events.models import Event, Reject
from apps.formats.envelope import seal
from apps.formats.values import InvalidEvent
from apps.transfer import exporting
from apps.transfer.entries import KINDS, stored_entries
from lineage_site.client import Client
from tests.hiding.support import hide
from tests.support.events import JOBS, job_ref, run_event
from tests.support.snapshot import forget_everything, snapshot

VERSION_1 = Path(__file__).parents[1] / "fixtures/exports/version-1.jsonl"


def awkward_events():
    def named(number, text):
        return json.dumps(run_event("awkward", number, ["a"], ["?"])).encode().replace(b"?", text)

    deep = b"[" * 511 + b"]" * 511
    return [
        named(1, rb"nul\u0000"),
        named(2, rb"lone\ud800"),
        named(3, "pair\ud83d\ude00".encode(errors="surrogatepass")),
        named(4, b"raw\ttab\nand break"),
        named(5, "line\u2028separator é".encode()),
        named(6, b"numbers")[:-1] + b', "n": [NaN, 1e999, 12345678901234567890123456789]}',
        named(7, b"deep")[:-1] + b', "n": %b}' % deep,
        named(8, b"secret")[:-1] + b', "password": "hunter2", "type": "end"}',
        json.dumps(run_event("pretty", 9, ["a"], ["x"]), indent=2).replace("\n", "\r\n").encode(),
        json.dumps(run_event("awkward reject", 10, ["a"], ["y"])).encode(),
    ]


def everything():
    rejected = set(Reject.objects.values_list("event__digest", "reason"))
    return snapshot(), list(stored_entries()), set(Event.objects.values_list("digest", "time")), rejected


def empty_the_server():
    forget_everything()
    for kind in KINDS.values():
        kind.model.objects.all().delete()


def test_an_export_gives_an_empty_server_every_row_again(api, headwater, monkeypatch, tmp_path):
    def read_event(body, read=services.read_event):
        if b'"awkward reject"' in body:
            raise InvalidEvent("This one cannot be read.")
        return read(body)

    monkeypatch.setattr(services, "read_event", read_event)
    estate = [json.dumps(each).encode() for each in demo.events(datetime(2026, 3, 10, 14, tzinfo=UTC))]
    log.events_append(list(map(seal, [*estate, *awkward_events()])))
    (tmp_path / "daily.sql").write_text("INSERT INTO totals SELECT * FROM sales")
    assert "1 new or changed" in headwater("import", "daily.sql", VERSION_1).output
    report = {"job": job_ref("load"), "state": "succeeded"}
    assert api.put("/api/readiness/report", report, content_type="application/json").status_code == 200
    hide(api, "job", "shop_daily", "airflow")
    hide(api, "dataset_namespace", namespace="s3://drop")
    before = everything()
    assert {type(entry) for entry in before[1]} == set(KINDS)
    assert len(before[3]) == 1

    assert (
        headwater("export", "all.jsonl.gz").output == f"Exported {len(before[2]):,} events and 10 entries.\n"
    )
    text = gzip.decompress((tmp_path / "all.jsonl.gz").read_bytes())
    assert b"hunter2" not in text
    for line in text.splitlines():
        json.loads(line, parse_constant=pytest.fail)

    empty_the_server()
    first = headwater("import", "all.jsonl.gz").output
    assert ": 10 new." in first
    assert "The server set 1 aside" in first
    assert everything() == before
    again = headwater("import", "all.jsonl.gz")
    assert (again.exit_code, ": 10 unchanged." in again.output) == (0, True)
    assert everything() == before
    assert "0 new or changed" in headwater("import", "daily.sql").output


def test_the_first_version_of_the_format_is_read_and_written(api, headwater):
    """The fixture stands for the files that people have kept. Never change it."""
    assert headwater("import", "-", input=VERSION_1.read_bytes()).exit_code == 0
    assert api.edges() == {
        "prices>shop.public.prices": "declared",
        "shop.public.prices>shop.public.sales": "sole",
        "shop.public.scratch>shop.public.sales": "sole",
        "shop.public.sales>shop.public.report": "sole",
    }
    written = headwater("export", "-").stdout_bytes
    assert written.splitlines()[1:] == VERSION_1.read_bytes().splitlines()[1:]


def test_entries_need_an_admin_token_and_what_the_server_has_is_kept(headwater):
    token = tokens.token_issue(Token(name="sender", scope="ingest"))
    refused = headwater("export", "all.jsonl", token=token)
    assert (refused.exit_code, "admin scope" in refused.output, list(Path().iterdir())) == (1, True, [])
    partial = headwater("import", VERSION_1, token=token)
    assert "needs a token with the admin scope" in partial.output
    assert ": 8 left out." in partial.output
    assert (partial.exit_code, Event.objects.count(), list(stored_entries())) == (1, 3, [])

    Switch(namespace=JOBS, name="report", automatic=False).save()
    whole = headwater("import", VERSION_1).output
    assert "version-1.jsonl:7: The server has another switch" in whole
    assert ": 7 new, 1 differing." in whole
    assert not Switch.objects.get().automatic


def test_a_password_in_an_edited_entry_is_not_stored(headwater):
    edited = VERSION_1.read_bytes().replace(b"An experiment.", b"See postgres://me:hunter2@db")
    assert headwater("import", "-", input=edited).exit_code == 0
    assert list(stored_entries())[-1].note == "See postgres://me:REDACTED@db"


def test_an_export_that_breaks_off_leaves_the_earlier_file(headwater, monkeypatch):
    Path("all.jsonl").write_text("earlier")
    cut = VERSION_1.read_bytes().splitlines(keepends=True)[:-1]
    monkeypatch.setattr(Client, "download", lambda *_: iter(cut))
    result = headwater("export", "all.jsonl")
    assert (result.exit_code, "cut short" in result.output) == (1, True)
    assert [(each.name, each.read_text()) for each in Path().iterdir()] == [("all.jsonl", "earlier")]


def test_an_export_ends_while_events_keep_arriving_and_misses_none_from_before(db, monkeypatch):
    def arrive(minute):
        log.events_append([seal(json.dumps(run_event("busy", minute)).encode())])

    monkeypatch.setattr(exporting, "PIECE_BYTES", 1)
    for minute in range(3):
        arrive(minute)
    earlier = [json.loads(log.event_json(each)) for each in Event.objects.order_by("id")]
    lines = []
    for minute, piece in enumerate(exporting.export(), start=10):
        lines.append(json.loads(piece))
        arrive(minute)
    assert [each["event"] for each in lines[1:4]] == earlier
    assert lines[-1] == {"type": "end", "events": len(lines) - 2, "entries": 0}
