"""The doctor on a server and on a data folder. Each fault is brought about, and then looked for."""

import json
import re
import threading
from datetime import timedelta

import psycopg
import pytest
from django.db import connection
from django.utils import timezone

from apps.core import ids
from apps.events.models import Event, Pending, Reject
from apps.events.replaying import replay
from apps.lineage.models import Mark
from apps.operation import heartbeats
from lineage_site.commands.doctor import configuration, database, disk, workers
from lineage_site.commands.doctor.findings import ok, run_all
from lineage_site.commands.doctor.folder import check_folder
from lineage_site.data_folder import DataFolder
from tests.support.events import run_event
from tests.support.operation import said
from tests.support.server import headwater

PASSWORD = "hunter2hunter2"


@pytest.fixture
def cursor(db):
    connection.ensure_connection()
    return connection.connection.cursor()


def test_a_check_that_hangs_or_breaks_holds_up_no_other():
    release = threading.Event()

    def hangs():
        yield ok("first", "Fine.")
        release.wait()

    found = said(
        run_all({"slow": hangs, "broken": lambda: 1 / 0, "fine": lambda: [ok("fine", "Fine.")]}, 0.5)
    )
    release.set()
    assert found["slow"].startswith("fault: Its checks did not end")
    assert found["broken"].startswith("fault: Its checks stopped on ZeroDivisionError")
    assert found["first"] == found["fine"] == "ok: Fine."


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("HEADWATER_ALLOWED_HOST", "fault: .* Did you mean HEADWATER_ALLOWED_HOSTS"),
        ("HEADWATER_DATABASE_URL", "fault: .* Did you mean DATABASE_URL"),
        ("HEADWTER_TOKEN", "fault: .* Did you mean HEADWATER_TOKEN"),
        ("headwater_url", "fault: .* Did you mean HEADWATER_URL"),
        ("DATABASE_URI", "warning: .* Did you mean DATABASE_URL"),
        ("HEADWATER_COLOUR", "warning: .* Remove it"),
        ("HEADWATER_LOG_FORMAT", "ok"),
        ("HEADWATER_RDKAFKA_SASL_USERNAME", "ok"),
        ("HEADWATER_WEB_SERVICE_HOST", "ok"),
        ("PATH", "ok"),
    ],
)
def test_a_misspelt_setting_is_named(name, expected):
    assert re.match(expected, said(configuration.check_names({name: "1"}))["setting-names"])


def test_all_that_is_wrong_with_a_server_is_said_at_once_without_its_password(tmp_path):
    result = headwater(
        *("doctor", "--json"),
        DATABASE_URL=f"postgres://app:{PASSWORD}@/app?host={tmp_path}",
        REDIS_URL=f"redis://:{PASSWORD}#1@cache.invalid/0",
        HEADWATER_SWEEP_SECONDS="often",
        HEADWATER_LOG_FORMAT="xml",
        HEADWATER_SECRET_KEY="changeme",
        HEADWATER_ADMIN_TOKEN="tiny-token",
        HEADWATER_DEBUG="1",
    )
    report = json.loads(result.stdout)
    assert (result.returncode, result.stderr, report["ok"]) == (1, "", False)
    problems = [f"{each['check']}: {each['message']}" for each in report["checks"] if each["advice"]]
    for start in (
        *("settings: HEADWATER_SWEEP_SECONDS must be", "settings: HEADWATER_LOG_FORMAT must be"),
        *("settings: REDIS_URL cannot be read", "redis: There is no usable REDIS_URL"),
        *("database: Cannot connect", "secret-key: The secret key is short", "admin-token:", "debug:"),
    ):
        assert any(problem.startswith(start) for problem in problems), (start, problems)
    assert PASSWORD not in result.stdout


def test_a_missing_secret_key_and_front_end(tmp_path):
    assert said(configuration.check_secrets({}))["secret-key"].startswith(
        "fault: HEADWATER_SECRET_KEY is not"
    )
    index = tmp_path / "index.html"
    assert configuration.check_front_end(index).message == "The explorer has not been built."
    index.write_text('<script src="/static/explorer/assets/main.js"></script>')
    assert configuration.check_front_end(index).message == "The explorer's build lacks assets/main.js."


@pytest.mark.parametrize(
    ("statement", "check", "expected"),
    [
        ("SET LOCAL synchronous_commit = off", "durability", "fault: With .*synchronous_commit off"),
        ("SET TRANSACTION READ ONLY", "database", "fault: .* is read-only"),
        ("DROP EXTENSION pg_trgm CASCADE", "pg_trgm", "fault: The extension is no longer installed"),
        ("ALTER DATABASE {} CONNECTION LIMIT 5", "connections", "warning: Postgres has room for [1-4] more"),
        ("ALTER DATABASE {} CONNECTION LIMIT 1", "connections", "fault: Postgres has room for 0 more"),
    ],
)
def test_faults_of_postgres(cursor, statement, check, expected):
    cursor.execute(statement.format(cursor.connection.info.dbname))
    assert re.match(expected, said(database.check_postgres(cursor))[check])


def test_a_new_database_in_the_wrong_encoding_for_a_user_without_rights(new_database, monkeypatch):
    monkeypatch.setattr(database, "OLDEST_POSTGRES", 99)
    url = new_database("ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    with psycopg.connect(url) as other, other.cursor() as cursor:
        assert said(database.check_postgres(cursor))["pg_trgm"].startswith("ok: The extension is available")
        cursor.execute("SET LOCAL ROLE pg_monitor")
        found = said([*database.check_postgres(cursor), database.check_migrations(cursor)])
    assert "is too old" in found["database"]
    assert found["encoding"].startswith("fault: The database is in LATIN1")
    assert found["pg_trgm"].startswith("fault: The user may not install")
    assert found["migrations"].startswith("fault: The database lacks the migrations")


def test_a_database_that_is_not_there_or_is_newer(cursor, monkeypatch):
    cursor.execute("UPDATE django_migrations SET name = '9999_later' WHERE app = 'sessions'")
    assert database.check_migrations(cursor).message.startswith("A newer version of Headwater")
    monkeypatch.setitem(connection.settings_dict, "NAME", "absent")
    assert said(database.check_database())["database"].endswith("Create it, or correct DATABASE_URL.")


def test_work_that_waits_has_failed_or_was_refused(api, cursor):
    assert {each.status for each in database.check_work(cursor)} == {"ok"}
    api.send([run_event("load", 0, "a", "x"), {}, {}], "/api/v1/lineage/batch")
    api.send(b"not JSON")
    assert said(database.check_work(cursor))["backlog"] == "ok: 1 event and 0 derivations wait."
    now = timezone.now()
    Pending.objects.update(queued_at=now - timedelta(hours=3))
    Reject.objects.create(event=Event.objects.get(), reason="It is poison", traceback="", rejected_at=now)
    Mark.objects.create(cause="owner", subject_id=ids.id_of("job"), since=now, error="It broke")
    found = said(database.check_work(cursor))
    assert found["backlog"].startswith("fault: 1 event and 0 derivations wait, the first for 3 hours.")
    assert found["rejects"].startswith("warning: 1 event set aside. The latest: It is poison.")
    assert found["derivations"].startswith("warning: 1 failed. The latest: It broke.")
    assert re.match("warning: 3 events refused.* 2 times from HEADWATER_ADMIN_TOKEN", found["refusals"])


def test_a_replay_is_said_to_be_under_way(ingest, cursor):
    ingest(run_event("load", 0, "a", "x"))
    replay()
    assert said(database.check_work(cursor))["replay"].startswith("warning: A replay has 1 event to go")


def test_redis_and_those_who_report_to_it(db, settings, tmp_path):
    with heartbeats.connect() as client:
        client.delete("headwater.alive")
        heartbeats.beat("worker")
        found = said(workers.check_redis())
        assert found["redis"].startswith("ok") and found["worker"].startswith("ok")
        assert found["sweep"].startswith("fault: No sweep has reported")
        client.hincrby("headwater.alive", "worker", -7200)
        assert said(workers.check_redis())["worker"].startswith("fault: No worker has been alive for 2 hours")
    settings.CELERY_BROKER_URL += f"?username=nobody&password={PASSWORD}"
    assert said(workers.check_redis())["redis"].endswith("Check the password in REDIS_URL.")
    settings.CELERY_BROKER_URL = f"redis+socket://{tmp_path}/nothing"
    assert said(workers.check_redis())["redis"].startswith("fault: No answer")


def test_a_disk_that_fills(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "FULL_BYTES", 0)
    monkeypatch.setattr(disk, "LOW_BYTES", 10**18)
    assert said(disk.check_disk(tmp_path))["disk"].startswith("warning")
    monkeypatch.setattr(disk, "FULL_BYTES", 10**18)
    assert said(disk.check_disk(tmp_path))["disk"].startswith("fault")


def test_a_data_folder_that_is_not_running(tmp_path):
    folder = DataFolder(tmp_path / "data")
    assert said(check_folder(folder))["folder"].startswith("fault: There is no data folder")
    assert not folder.path.exists()
    with folder.claim():
        folder.secret_key()
        assert "is starting" in said(check_folder(folder))["folder"]
    (cluster := folder.path / "postgres" / "global").mkdir(parents=True)
    for path in (folder.path, folder.path / "secret-key"):
        path.chmod(0o755)
    found = said(check_folder(folder))
    assert found["folder"].startswith("fault: Headwater is not running")
    assert found["privacy"].startswith("warning: Other users can read")
    assert "is not a whole Postgres database" in found["database"]

    (cluster / "pg_control").touch()
    folder.write("postgres/PG_VERSION", "99")
    folder.write("postgres/postmaster.pid", "0")
    served = "LOG:  starting PostgreSQL\nLOG:  ready to accept connections\nFATAL:  terminating connection\n"
    folder.write("postgres.log", served)
    found = said(check_folder(folder))
    assert found["database"].startswith("warning: Postgres was not shut down cleanly")
    assert found["programs"].startswith("warning: Postgres 99, which made the database, is not installed")
    folder.write("postgres.log", f"{served}LOG:  starting PostgreSQL\nFATAL:  No space left on device")
    assert "it failed: No space left on device." in said(check_folder(folder))["database"]
