"""Limits wrong passwords, for each username and each address.

An attempt is counted before its password is checked, and taken back if that was right. So requests that
arrive together, in any number of processes, get no more guesses than requests that wait their turn.
"""

import ipaddress
import math
import re
import unicodedata
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from apps.accounts.models import SignInCount

PERIOD = timedelta(minutes=15)
PER_USERNAME = 10
PER_ADDRESS = 30

_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")


class TooManyAttempts(Exception):
    def __init__(self, seconds: int) -> None:
        minutes = math.ceil(seconds / 60)
        super().__init__(
            f"There have been too many wrong passwords. Try again in {minutes} minute{'s' * (minutes != 1)}."
        )
        self.seconds = seconds


class Attempt(NamedTuple):
    address_key: str
    username_key: str


def address_of(request: HttpRequest) -> str:
    """Each proxy adds its caller to X-Forwarded-For. What stands before those is the caller's own claim."""
    forwarded = [each for each in request.headers.get("X-Forwarded-For", "").split(",") if each.strip()]
    chain = [*forwarded, request.META.get("REMOTE_ADDR", "")]
    text = str(chain[max(0, len(chain) - 1 - settings.HEADWATER_PROXY_COUNT)]).strip()
    if match := _WITH_PORT.fullmatch(text):
        text = match[1] or match[2]
    try:
        address = ipaddress.IPv6Address(text)
    except ValueError:
        return text
    # One machine is commonly given a whole /64.
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def attempt_begin(username: str, address: str) -> Attempt:
    """Raises TooManyAttempts. A refused attempt is not counted, so it does not lengthen the wait."""
    now = timezone.now()
    attempt = Attempt(_key("address", address), _key("username", unicodedata.normalize("NFKC", username)))
    with transaction.atomic():
        ended = SignInCount.objects.filter(ends_at__lte=now).select_for_update(skip_locked=True)
        SignInCount.objects.filter(pk__in=ended.values("pk")).delete()
    with transaction.atomic(), connection.cursor() as cursor:
        waits = []
        for key, most in zip(attempt, (PER_ADDRESS, PER_USERNAME), strict=True):
            cursor.execute(
                """
                INSERT INTO accounts_signincount AS stored (key, attempts, ends_at) VALUES (%s, 1, %s)
                ON CONFLICT (key) DO UPDATE SET attempts = stored.attempts + 1
                RETURNING attempts, ends_at
                """,
                [key, now + PERIOD],
            )
            attempts, ends_at = cursor.fetchone()
            if attempts > most:
                waits.append(max(1, math.ceil((ends_at - now).total_seconds())))
        if waits:
            raise TooManyAttempts(max(waits))
    return attempt


def attempt_succeeded(attempt: Attempt) -> None:
    # The address keeps its other failures, or one known password would buy endless guesses at the rest.
    SignInCount.objects.filter(pk=attempt.address_key).update(attempts=F("attempts") - 1)
    SignInCount.objects.filter(pk=attempt.username_key).delete()


def _key(kind: str, text: str) -> str:
    return salted_hmac(f"sign-in {kind}", text.encode(errors="replace"), algorithm="sha256").hexdigest()
