"""Keeps a web server or a worker from starting on a database that a newer version has migrated."""

from apps.operation import schema
from apps.operation.patience import NoAnswer, Question


def reason_not_to_start() -> str | None:
    try:
        return Question(schema.newer_database).answer()
    except NoAnswer:
        return None  # Both wait for a database that is away, and /readyz asks again.
