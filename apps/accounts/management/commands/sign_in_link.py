from argparse import ArgumentParser
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError

from apps.accounts.sign_in import administrator_ensure, sign_in_path


class Command(BaseCommand):
    help = "Prints a link that signs a user in. With no users yet, it makes an administrator."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", help="By default, the first administrator.")
        parser.add_argument("--url", default="http://127.0.0.1:8000", help="Where browsers reach Headwater.")

    def handle(self, *args: Any, username: str | None, url: str, **options: Any) -> str:
        if username:
            user = User.objects.filter(username=username, is_active=True).first()
            problem = f"There is no active user named {username}."
        else:
            user = administrator_ensure()
            problem = "There is no active administrator. Make one with createsuperuser."
        if user is None:
            raise CommandError(problem)
        url = url.rstrip("/")
        base = "" if urlsplit(url).path else settings.HEADWATER_BASE_PATH
        return url + base + sign_in_path(user)
