"""Whether the database has the tables that this version of the code expects."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db.migrations.loader import MigrationLoader

Migration = tuple[str, str]

NAMED = 3


@dataclass(frozen=True)
class SchemaState:
    missing: list[Migration]
    unknown: list[Migration]
    """Applied by a later version."""

    def problem(self) -> tuple[str, str] | None:
        """What is wrong, and what to do."""
        if self.unknown:
            return (
                f"A newer version of Headwater has migrated this database: it has {_listed(self.unknown)}, "
                "which this version does not know.",
                "Install that version again, or restore a backup from before the upgrade.",
            )
        if self.missing:
            return f"The database lacks {_listed(self.missing)}.", "Run `headwater manage migrate`."
        return None


def newer_database(cursor: Any) -> str | None:
    """Why this version must leave the database alone, if it must."""
    state = compare(applied(cursor))
    return " ".join(state.problem() or ()) if state.unknown else None


def applied(cursor: Any) -> set[Migration]:
    cursor.execute("SELECT to_regclass('django_migrations')")
    if cursor.fetchone()[0] is None:
        return set()
    cursor.execute("SELECT app, name FROM django_migrations")
    return set(cursor.fetchall())


def compare(done: set[Migration]) -> SchemaState:
    known = _known()
    # A squashed migration counts as applied when all that it replaces are, and the other way round.
    replaced = {each for parts in known.values() for each in parts}
    missing = [
        key
        for key, parts in known.items()
        if key not in done and key not in replaced and not (parts and parts <= done)
    ]
    return SchemaState(sorted(missing), sorted(done - known.keys() - replaced))


@cache
def _known() -> dict[Migration, set[Migration]]:
    """Each migration in the code, with those that it replaces."""
    loader = MigrationLoader(None, load=False)
    loader.load_disk()
    return {key: set(migration.replaces) for key, migration in loader.disk_migrations.items()}


def _listed(migrations: list[Migration]) -> str:
    names = ", ".join(f"{app}.{name}" for app, name in migrations[:NAMED])
    more = f" and {len(migrations) - NAMED} more" if len(migrations) > NAMED else ""
    return f"the migration{'s' if len(migrations) > 1 else ''} {names}{more}"
