from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from apps.accounts.models import Scope, Token
from apps.accounts.tokens import token_issue

MAX_DAYS = 36_500


class Command(BaseCommand):
    help = "Makes an API token, and prints its secret and nothing else."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="Who or what uses it.")
        parser.add_argument("--scope", choices=Scope.values, default=Scope.INGEST, help="By default, ingest.")
        parser.add_argument(
            "--namespace", action="append", help="Limits it to this job namespace. May be repeated."
        )
        parser.add_argument("--days", type=int, help="It expires after this many days. By default, never.")

    def handle(
        self, *args: Any, name: str, scope: str, namespace: list[str] | None, days: int | None, **options: Any
    ) -> str:
        if days is not None and not 1 <= days <= MAX_DAYS:
            raise CommandError(f"--days must be from 1 to {MAX_DAYS}.")
        # An unset variable in a script must not quietly make a token that is of no use, or has no limit.
        if not all(each.strip() for each in namespace or ()):
            raise CommandError("--namespace is empty.")
        token = Token(name=name.strip(), scope=scope, namespaces=list(dict.fromkeys(namespace or ())))
        token.expires_at = timezone.now() + timedelta(days=days) if days else None
        try:
            Token._meta.get_field("name").clean(token.name, token)
        except ValidationError as error:
            raise CommandError(f"The name cannot be used. {error.messages[0]}") from None
        return token_issue(token)
