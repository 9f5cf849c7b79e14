"""Checks of Postgres, and of the work that waits in it."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings as ours

from apps.operation import schema
from apps.operation.backlog import backlog
from apps.operation.patience import own_cursor
from lineage_site.commands.doctor.disk import check_disk
from lineage_site.commands.doctor.findings import (
    WAIT_SECONDS,
    Finding,
    counted,
    duration,
    fault,
    ok,
    sentence,
    size,
    warning,
)
from lineage_site.launcher.programs import OLDEST_POSTGRES

FEW_CONNECTIONS = 10
LATE_SECONDS = 300

_ADVICE = {
    "password": "Check the user and the password in DATABASE_URL. Percent-encode any @ : / ? or # in them.",
    "pg_hba.conf": "Let this host and user in, in the server's pg_hba.conf.",
    "does not exist": "Create it, or correct DATABASE_URL.",
    "too many": "Raise max_connections or the user's limit, or run fewer threads and workers.",
    "slots are reserved": "Raise max_connections, or run fewer threads and workers.",
    "timeout": "See whether Postgres is overloaded or frozen, or a firewall drops its traffic.",
    "database system is": "Wait for it, and read its log if that takes long.",
}


def check_database() -> Iterator[Finding]:
    with ExitStack() as stack:
        try:
            cursor = stack.enter_context(own_cursor(WAIT_SECONDS))
        except psycopg.Error as error:
            advice = next(
                (advice for sign, advice in _ADVICE.items() if sign in str(error)),
                "Start Postgres, or correct DATABASE_URL.",
            )
            yield fault("database", f"Cannot connect: {sentence(error)}", advice)
            return
        try:
            yield from check_postgres(cursor)
            yield (migrations := check_migrations(cursor))
            if migrations.status == "ok":
                yield from check_work(cursor)
        except psycopg.errors.QueryCanceled:
            advice = "Look in pg_stat_activity for what holds its tables: a migration, perhaps."
            yield fault("database", f"A query got no answer in {WAIT_SECONDS} seconds.", advice)
        except psycopg.errors.InsufficientPrivilege as error:
            advice = "Connect as the user who owns the tables."
            yield fault("database", f"The user lacks a right: {sentence(error)}", advice)


def check_postgres(cursor: Any) -> Iterator[Finding]:
    cursor.execute("SELECT name, setting FROM pg_settings")
    settings: dict[str, str] = dict(cursor.fetchall())
    version = f"Postgres {settings['server_version'].split()[0]}"
    if int(settings["server_version_num"]) < OLDEST_POSTGRES * 10_000:
        yield fault("database", f"{version} is too old.", f"Move to {OLDEST_POSTGRES}+: see docs/backup.md.")
    elif settings["transaction_read_only"] == "on":
        yield fault("database", f"{version} answers, but is read-only.", "Point DATABASE_URL at the primary.")
    else:
        yield ok("database", f"{version} answers.")

    if (encoding := settings["server_encoding"]) == "UTF8":
        yield ok("encoding", "The database is in UTF-8.")
    else:
        advice = (
            "Make one with `createdb --encoding=UTF8 --template=template0`, and restore a backup into it."
        )
        yield fault("encoding", f"The database is in {encoding}, which cannot hold every name.", advice)

    yield _check_trigrams(cursor)
    # Every other value of synchronous_commit waits for the local disk.
    if off := [name for name in ("fsync", "synchronous_commit") if settings[name] == "off"]:
        message = f"With {' and '.join(off)} off, a crash can lose events that were acknowledged."
        yield fault("durability", message, f"Set {' and '.join(off)} to on.")
    else:
        yield ok("durability", "A commit waits for the disk.")
    yield _check_connections(cursor, settings)
    cursor.execute("SELECT pg_backend_pid()")
    # A pooler makes up the process id that it gives its clients.
    if cursor.fetchone()[0] != cursor.connection.info.backend_pid and not ours.HEADWATER_PGBOUNCER:
        advice = "If it pools by transaction, set HEADWATER_PGBOUNCER=1, or storing events may fail."
        yield warning("pooler", "DATABASE_URL leads to a connection pooler.", advice)
    # Only a superuser sees the path, and it means something only on the same machine.
    folder = Path(settings.get("data_directory", ""))
    if cursor.connection.info.host.startswith("/") and folder.is_absolute() and folder.parts[1] != "proc":
        yield from check_disk(folder)


def _check_trigrams(cursor: Any) -> Finding:
    cursor.execute(
        "SELECT installed_version, has_database_privilege(current_database(), 'CREATE')"
        " FROM pg_available_extensions WHERE name = 'pg_trgm'"
    )
    row = cursor.fetchone()
    if row is None:
        return fault("pg_trgm", "Postgres lacks pg_trgm, which search needs.", "Install its contrib package.")
    if row[0]:
        return ok("pg_trgm", "The extension is installed.")
    if schema.applied(cursor):
        advice = "Restore a backup: dropping it also dropped the indexes that search uses."
        return fault("pg_trgm", "The extension is no longer installed.", advice)
    if row[1]:
        return ok("pg_trgm", "The extension is available, and migrating will install it.")
    advice = "Make the user the database's owner, or have its owner run `CREATE EXTENSION pg_trgm`."
    return fault("pg_trgm", "The user may not install the extension.", advice)


def _check_connections(cursor: Any, settings: dict[str, str]) -> Finding:
    cursor.execute(
        """
        WITH clients AS (SELECT * FROM pg_stat_activity WHERE datid IS NOT NULL AND usesysid IS NOT NULL)
        SELECT least(
            %s - (SELECT count(*) FROM clients),
            (SELECT rolconnlimit - (SELECT count(*) FROM clients WHERE usename = rolname)
             FROM pg_roles WHERE rolname = session_user AND rolconnlimit >= 0 AND NOT rolsuper),
            (SELECT datconnlimit - (SELECT count(*) FROM clients WHERE datid = own.oid)
             FROM pg_database own WHERE datname = current_database() AND datconnlimit >= 0)
        )
        """,
        [int(settings["max_connections"]) - int(settings["superuser_reserved_connections"])],
    )
    free = max(cursor.fetchone()[0], 0)
    message = f"Postgres has room for {counted(free, 'more connection')}."
    if free >= FEW_CONNECTIONS:
        return ok("connections", message)
    advice = "Raise max_connections or the user's limit: each web thread and each worker needs one."
    return (warning if free else fault)("connections", message, advice)


def check_migrations(cursor: Any) -> Finding:
    state = schema.compare(schema.applied(cursor))
    if problem := state.problem():
        return fault("migrations", *problem)
    return ok("migrations", "All are applied.")


def check_work(cursor: Any) -> Iterator[Finding]:
    figures = backlog(cursor)
    yield ok("log", f"{counted(figures.events, 'event')}, in a database of {size(figures.database_bytes)}.")

    events, derivations = figures.queues["events"], figures.queues["derivations"]
    waiting = f"{counted(events.length, 'event')} and {counted(derivations.length, 'derivation')} wait"
    if figures.replay_remaining:
        message = f"A replay has {counted(figures.replay_remaining, 'event')} to go, so the graph is partial."
        yield warning("replay", message, "Wait for it. More workers make it quicker.")
    if (age := max(events.oldest_seconds, derivations.oldest_seconds)) > LATE_SECONDS:
        advice = "Unless a replay or a large import is under way, see that workers run, or add more."
        yield fault("backlog", f"{waiting}, the first for {duration(age)}.", advice)
    else:
        yield ok("backlog", f"{waiting}." if events.length or derivations.length else "Nothing waits.")

    if figures.rejects:
        cursor.execute("SELECT reason FROM events_reject ORDER BY event_id DESC LIMIT 1")
        message = (
            f"{counted(figures.rejects, 'event')} set aside. The latest: {sentence(cursor.fetchone()[0])}"
        )
        yield warning("rejects", message, "Read and retry them under Rejects in the admin.")
    else:
        yield ok("rejects", "No event is set aside.")

    if figures.failed_derivations:
        cursor.execute("SELECT error FROM lineage_mark WHERE error IS NOT NULL ORDER BY id DESC LIMIT 1")
        message = f"{figures.failed_derivations:,} failed. The latest: {sentence(cursor.fetchone()[0])}"
        yield warning("derivations", message, "Read and retry them under Failed derivations in the admin.")
    else:
        yield ok("derivations", "None has failed.")
    yield _check_refusals(cursor)


def _check_refusals(cursor: Any) -> Finding:
    cursor.execute(
        """
        SELECT sum(count) OVER ()::bigint, count, sender, reason, extract(epoch FROM now() - last_at)::float
        FROM events_refusal WHERE last_at > now() - interval '24 hours'
        ORDER BY count DESC, last_at DESC LIMIT 1
        """
    )
    if (row := cursor.fetchone()) is None:
        return ok("refusals", "No event was refused in the last 24 hours.")
    total, count, sender, reason, age = row
    return warning(
        "refusals",
        f"{counted(total, 'event')} refused, for reasons seen in the last 24 hours. The top one, "
        f"{counted(count, 'time')} from {sender} and last {duration(age)} ago: {sentence(reason)}",
        "Mend the producer. Refusals in the admin has an excerpt of each.",
    )
