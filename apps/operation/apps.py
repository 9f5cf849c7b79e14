from typing import Any

from django.apps import AppConfig, apps
from django.core.management import CommandError
from django.db import connections
from django.db.models.signals import pre_migrate

from apps.operation import schema


class OperationConfig(AppConfig):
    name = "apps.operation"

    def ready(self) -> None:
        # The signal comes once for each app with models, and this one has none.
        pre_migrate.connect(_refuse_newer_database, sender=apps.get_app_config("catalog"))


def _refuse_newer_database(using: str, **_: Any) -> None:
    """Django ignores migrations that it does not know, and would report that there is nothing to do."""
    with connections[using].cursor() as cursor:
        if reason := schema.newer_database(cursor):
            raise CommandError(reason)
