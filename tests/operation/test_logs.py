import json
import logging
import time

import pytest

from apps.operation.logs import hiding
from apps.operation.logs.handler import DIFFERENT_MESSAGES, Handler
from tests.support.events import run_event
from tests.support.server import wait_for

SECRET = "s3cr3tV4lue"
HEX = "0123456789abcdef" * 3
FORGERY = 'x\n2026-01-01T00:00:00.000Z ERROR forged: a\r{"level": "error"}\u2028b\x85c\x1b[2J\x0bd\ud800'


@pytest.fixture
def log_to(capsys):
    def log_to(log_format, **options):
        logger = logging.Logger("tested")
        logger.addHandler(Handler(log_format, **options))
        return logger, lambda: capsys.readouterr().err

    return log_to


def log_everywhere(logger, text):
    try:
        try:
            raise ValueError(text)
        except ValueError as error:
            raise RuntimeError("outer") from error
    except RuntimeError:
        logger.exception("Failed: %s", text, extra={"detail": text})


def test_a_record_is_one_object_with_its_plain_fields(log_to):
    logger, written = log_to("json")
    logger.info("Did %d things", 2, extra={"size": 2, "stage": "é", "request": object(), "level": "x"})
    line = json.loads(written())
    assert line.pop("time").endswith("Z") and line.pop("pid")
    line.pop("request_id", None)
    assert line == {"level": "info", "logger": "tested", "message": "Did 2 things", "size": 2, "stage": "é"}


@pytest.mark.parametrize("log_format", ["json", "text"])
@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (f"cannot reach postgres://app:{SECRET}@db:5432/app", SECRET),
        (f"redis://:{SECRET}@cache/0 refused", SECRET),
        (f"host=db password={SECRET} user=app", SECRET),
        (f"Authorization: Bearer {SECRET}", SECRET),
        (f"no such thing as hw_{HEX}", HEX),
        (f"GET /sign-in/link?token=1.abc.{SECRET}&next=/", SECRET),
        (f"/sign-in?next=%2Fsign-in%2Flink%3Ftoken%3D1.{SECRET}", SECRET),
        (f"/callback?state=abc&code={SECRET}", SECRET),
        (f"{{'access_token': '{SECRET}'}}", SECRET),
        (f"bad key in eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiIxIn0.{SECRET}", SECRET),
        (f"null value\nDETAIL:  Failing row contains (1, pbkdf2_sha256${SECRET}, admin).", SECRET),
        (f"{'x ' * 3990}https://app:{SECRET * 3}@db/ {'y ' * 9000}", SECRET),
    ],
    ids=lambda value: value[:20],
)
def test_no_credential_is_written(log_to, log_format, text, secret):
    logger, written = log_to(log_format)
    log_everywhere(logger, text)
    output = written()
    assert secret not in output
    assert "REDACTED" in output and "RuntimeError: outer" in output


def test_a_configured_secret_is_known_with_nothing_around_it():
    secrets = hiding.secrets_in(
        {
            "DATABASE_URL": "postgres://app:first%21half@second@db/app",
            "HEADWATER_OIDC_CLIENT_SECRET": "of the client",
            "HEADWATER_TIME_ZONE": "Europe/Brussels",
        }
    )
    text = "No host 'second', 'first!half@second' or of the client in Europe/Brussels for seconds."
    assert (
        hiding.hide(text, secrets)
        == "No host 'REDACTED', 'REDACTED' or REDACTED in Europe/Brussels for seconds."
    )


def test_neither_a_field_named_as_a_secret_nor_a_faulty_call_gives_one_away(log_to):
    logger, written = log_to("json")
    logger.info("Signed in", extra={"password": SECRET})
    logger.error("Two places: %s %s", SECRET)
    first, second = map(json.loads, written().splitlines())
    assert first["password"] == "REDACTED"
    assert second["message"].startswith("Could not log a record") and SECRET not in second["message"]


def test_text_cannot_forge_a_line_of_json(log_to):
    logger, written = log_to("json")
    log_everywhere(logger, FORGERY)
    [line] = written().splitlines()
    assert json.loads(line)["detail"] == FORGERY


def test_text_cannot_forge_a_line_of_text(log_to):
    logger, written = log_to("text")
    log_everywhere(logger, FORGERY)
    output = written()
    first, *rest = output.splitlines()
    assert r"ERROR tested: Failed: x\n2026" in first
    assert rest and all(line.startswith("  | ") for line in rest)
    assert "\x1b" not in output


def test_an_outage_is_told_once_and_then_counted(log_to):
    logger, written = log_to("json", window_seconds=3600)
    for number in range(1000):
        logger.warning("The database is away")
        logger.error("Could not process event %s", number)
    logger.info("Routine lines are all kept")
    logger.info("Routine lines are all kept")
    assert len(written().splitlines()) == 1 + DIFFERENT_MESSAGES + 2
    logger.handlers[0].flush()
    counts = {line["message"]: line["repeats"] for line in map(json.loads, written().splitlines())}
    assert counts == {"The database is away": 999, "Could not process event 999": 1000 - DIFFERENT_MESSAGES}


def test_the_count_comes_by_itself_when_the_window_ends(log_to):
    logger, written = log_to("json", window_seconds=0.05)
    record = logging.LogRecord("tested", logging.ERROR, "place.py", 1, "Away", None, None)
    with logger.handlers[0].lock:
        logger.handle(record)
        logger.handle(record)
        assert len(written().splitlines()) == 1
    assert json.loads(wait_for(written, "the count"))["repeats"] == 1
    record.created = time.time() + 1
    logger.handle(record)
    assert json.loads(written())["message"] == "Away"


def test_each_batch_has_a_line(ingest, caplog):
    caplog.set_level(logging.INFO, "headwater.batches")
    ingest(run_event("one", 0, "a", "x"), run_event("two", 0, "x", "y"))
    sizes = {record.stage: record.size for record in caplog.records if record.name == "headwater.batches"}
    assert sizes["events"] == 2 and sizes["derivations"] >= 2
