from urllib.parse import urlsplit

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from apps.operation import schema
from tests.support.server import headwater

POD = {"Host": "10.1.2.3:8000"}


@pytest.fixture
def other_database(db, new_database, monkeypatch):
    """New connections go to an empty database, which this gives a connection to."""
    url = new_database()
    monkeypatch.setitem(connection.settings_dict, "NAME", urlsplit(url).path[1:])
    with psycopg.connect(url, autocommit=True) as other:
        yield other


def record(database, migrations):
    database.execute("CREATE TABLE IF NOT EXISTS django_migrations (app text, name text)")
    database.cursor().executemany("INSERT INTO django_migrations VALUES (%s, %s)", migrations)


def ready(client):
    reply = client.get("/readyz", headers=POD)
    return reply.status_code, reply.json()["checks"], reply.json()["error"]


def test_probes_answer_at_any_host_and_nothing_else_does(db, client, settings, tmp_path):
    settings.CELERY_BROKER_URL = f"redis+socket://{tmp_path}/nothing"
    paths = ("/livez", "/readyz", "/healthz", "/api/status", "/")
    assert [client.get(path, headers=POD).status_code for path in paths] == [200, 200, 200, 400, 400]


def test_alive_is_not_ready(client, database_is_away, django_assert_num_queries):
    database_is_away()
    with django_assert_num_queries(0):
        assert client.get("/livez").json() == {"status": "ok"}
    checks = {"database": "failed", "migrations": "unknown"}
    assert ready(client) == (503, checks, "The database does not answer.")


def test_readiness_needs_the_very_migrations_of_this_version(client, other_database):
    status, checks, error = ready(client)
    assert (status, checks) == (503, {"database": "ok", "migrations": "failed"})
    assert "headwater manage migrate" in error
    record(other_database, schema.compare(set()).missing)
    assert ready(client) == (200, {"database": "ok", "migrations": "ok"}, None)
    record(other_database, [("events", "9999_later")])
    assert "it has the migration events.9999_later" in ready(client)[2]
    other_database.execute(
        f"ALTER DATABASE {other_database.info.dbname} SET default_transaction_read_only = on"
    )
    assert ready(client)[2] == "The database is read-only."


def test_migrate_refuses_a_newer_database(db):
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('later', '0001', now())")
    with pytest.raises(CommandError, match="A newer version of Headwater"):
        call_command("migrate", verbosity=0, skip_checks=True)


def test_a_worker_does_not_start_on_a_newer_database(new_database, tmp_path):
    url = new_database()
    with psycopg.connect(url) as database:
        record(database, [("events", "9999_later")])
    result = headwater("worker", DATABASE_URL=url, REDIS_URL=f"unix://{tmp_path}/nothing")
    assert result.returncode == 1
    assert result.stderr.startswith("Error: A newer version of Headwater has migrated this database")
