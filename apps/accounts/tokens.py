import hashlib
import secrets
import time
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts.models import Scope, Token

PREFIX_LENGTH = 9
RECENT_SECONDS = 1
"""How long a revoked token may still send events through another web process."""
USE_PRECISION = timedelta(minutes=1)
"""A token's last use is written no more often than this."""

_found: dict[str, tuple[Token, float]] = {}


def _digest(secret: str) -> str:
    # A fast hash is enough: tokens are random, so there is no dictionary to try.
    return hashlib.sha256(secret.encode()).hexdigest()


def token_issue(token: Token) -> str:
    """Saves the token with a new secret, and returns the secret."""
    secret = f"hw_{secrets.token_hex(24)}"
    token.prefix, token.digest = secret[:PREFIX_LENGTH], _digest(secret)
    token.save()
    return secret


def token_find(secret: str) -> Token | None:
    """The token, unless it has expired or been revoked."""
    digest, asked_at = _digest(secret), time.monotonic()
    configured = settings.HEADWATER_ADMIN_TOKEN
    if configured and secrets.compare_digest(digest, _digest(configured)):
        token: Token | None = Token(name="HEADWATER_ADMIN_TOKEN", scope=Scope.ADMIN)
    else:
        token = Token.objects.filter(digest=digest, revoked_at=None).first()
    if token is None or token.has_expired:
        _found.pop(digest, None)
        return None
    _found[digest] = token, asked_at
    return token


def token_note_use(token: Token) -> None:
    now = timezone.now()
    if token.pk and (token.last_used_at is None or now - token.last_used_at >= USE_PRECISION):
        Token.objects.filter(pk=token.pk, last_used_at=token.last_used_at).update(last_used_at=now)


def token_refusal(secret: str) -> str:
    """Why `token_find` found nothing."""
    token = Token.objects.filter(digest=_digest(secret), revoked_at=None).first()
    if token and token.expires_at:
        return f"The token expired at {token.expires_at:%Y-%m-%d %H:%M} UTC."
    return "The token is unknown or has been revoked."


def token_found_recently(secret: str) -> Token | None:
    """The token, if `token_find` accepted it a moment ago. This makes no query."""
    token, found_at = _found.get(_digest(secret), (None, 0))
    return token if token and time.monotonic() - found_at < RECENT_SECONDS and not token.has_expired else None


def token_was_issued(secret: str) -> bool:
    """Whether this database issued the secret, even if it has been revoked since."""
    return Token.objects.filter(digest=_digest(secret)).exists()


def tokens_revoke(tokens: QuerySet[Token]) -> int:
    revoked = tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
    _found.clear()
    return revoked
