"""Whether this web server should be sent requests. Redis and the workers have no say: ingest goes on."""

import logging
from typing import Any, Literal

from msgspec import Struct

from apps.operation import schema
from apps.operation.patience import NoAnswer, Question

logger = logging.getLogger(__name__)

Outcome = Literal["ok", "failed", "unknown"]


class ProbeChecks(Struct):
    database: Outcome
    migrations: Outcome


class ProbeReport(Struct):
    status: Literal["ok", "unready"]
    checks: ProbeChecks
    error: str | None = None
    field: str | None = None
    """The check that failed."""


def _ask(cursor: Any) -> tuple[bool, set[schema.Migration]]:
    cursor.execute("SHOW transaction_read_only")
    return cursor.fetchone()[0] == "on", schema.applied(cursor)


_state = Question(_ask)


def readiness() -> ProbeReport:
    try:
        is_read_only, applied = _state.answer()
    except NoAnswer as error:
        # Anyone may ask, so the database's address and user stay in the log.
        logger.error("The database is unavailable: %s", error)
        return ProbeReport(
            "unready", ProbeChecks("failed", "unknown"), "The database does not answer.", "database"
        )
    problem = schema.compare(applied).problem()
    checks = ProbeChecks("failed" if is_read_only else "ok", "failed" if problem else "ok")
    if is_read_only:
        return ProbeReport("unready", checks, "The database is read-only.", "database")
    if problem:
        return ProbeReport("unready", checks, " ".join(problem), "migrations")
    return ProbeReport("ok", checks)
