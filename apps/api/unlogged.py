"""Tables that a crash of Postgres empties, and that cost no write to its log."""

from typing import Any

from django.db import models
from django.db.backends.ddl_references import Statement


class Unlogged(models.BaseConstraint):
    """As a constraint, it gets into migrations."""

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        schema_editor.deferred_sql.append(self.create_sql(model, schema_editor))

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        return Statement("ALTER TABLE %(table)s SET UNLOGGED", table=model._meta.db_table)

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return f"ALTER TABLE {model._meta.db_table} SET LOGGED"

    def validate(self, *arguments: Any, **options: Any) -> None:
        pass

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unlogged) and self.name == other.name
