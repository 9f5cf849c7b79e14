"""Checks of the data folder of `headwater up`."""

import os
import re
from collections.abc import Iterator

from lineage_site.commands.doctor.disk import check_disk
from lineage_site.commands.doctor.findings import Finding, fault, ok, sentence, warning
from lineage_site.data_folder import DataFolder
from lineage_site.launcher import programs
from lineage_site.launcher.account import Account

LOG_TAIL_BYTES = 4096
SECRET_FILES = ("secret-key", "ingest-token", "server.json")


def check_folder(folder: DataFolder) -> Iterator[Finding]:
    path = folder.path
    if not (path / "up.lock").exists() and not (path / "postgres").exists():
        advice = "Run `headwater up`, give --data-dir, or set HEADWATER_URL or DATABASE_URL."
        yield fault("folder", f"There is no data folder at {path}.", advice)
        return
    is_claimed = folder.is_claimed()
    if not is_claimed:
        yield fault("folder", f"Headwater is not running on {path}.", "Start it with `headwater up`.")
    elif folder.running_server() is None:
        message = f"Headwater is starting on {path}, or a backup or a restore is using it."
        yield fault("folder", message, "Wait for that, and read its output if it takes long.")
    else:
        yield ok("folder", f"Headwater is running on {path}.")
    yield _check_privacy(folder)
    yield from check_disk(path)
    if (path / "postgres").exists() and not is_claimed:
        yield from _check_cluster(folder)


def _check_privacy(folder: DataFolder) -> Finding:
    files = [folder.path / name for name in SECRET_FILES]
    exposed = [str(file) for file in files if file.exists() and file.stat().st_mode & 0o044]
    if exposed and folder.path.stat().st_mode & 0o011:
        return warning(
            "privacy", "Other users can read its secrets.", f"Run `chmod 600 {' '.join(exposed)}`."
        )
    return ok("privacy", "Only its owner can read its secrets.")


def _check_cluster(folder: DataFolder) -> Iterator[Finding]:
    cluster = folder.path / "postgres"
    if not os.access(cluster, os.R_OK | os.W_OK | os.X_OK):
        yield fault("database", f"{cluster} belongs to another user.", "Run as the user who made it.")
        return
    major = folder.read("postgres/PG_VERSION") or ""
    if not major.isdecimal() or not (cluster / "global" / "pg_control").exists():
        yield fault("database", f"{cluster} is not a whole Postgres database.", "Restore a backup.")
        return
    if last_words := _last_failure(folder):
        advice = f"Read {folder.path / 'postgres.log'}."
        yield fault("database", f"When Postgres last ran, it failed: {sentence(last_words)}", advice)
    elif (cluster / "postmaster.pid").exists():
        yield warning("database", "Postgres was not shut down cleanly.", "It recovers at the next start.")
    else:
        yield ok("database", f"Postgres {major} made it, and was shut down cleanly.")
    if programs.has_postgres(Account.for_services(cluster), int(major)):
        yield ok("programs", f"Postgres {major} is installed.")
    else:
        advice = "Install it, or let `headwater up` fetch it from conda-forge."
        yield warning("programs", f"Postgres {major}, which made the database, is not installed.", advice)


def _last_failure(folder: DataFolder) -> str | None:
    """What stopped the server. A FATAL line after it was ready is about one connection only."""
    log = folder.path / "postgres.log"
    if not log.exists():
        return None
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - LOG_TAIL_BYTES, 0))
        text = file.read().decode(errors="replace")
    _, was_ready, since = text.rpartition("ready to accept connections")
    serving, _, failed_start = since.rpartition("starting PostgreSQL")
    if not serving and (was_ready or log.stat().st_size > LOG_TAIL_BYTES):
        failures = re.findall(r"PANIC: +(.+)", since)
    else:
        failures = re.findall(r"(?:PANIC|FATAL): +(?!the database system is)(.+)", failed_start)
    return failures[-1] if failures else None
