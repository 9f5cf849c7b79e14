"""Takes credentials out of text that is about to be logged or printed."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import unquote

from apps.formats.redaction import REDACTED, redact_text

SHORTEST_SECRET = 4

_SECRET_SETTING = re.compile(r"HEADWATER_\w*(SECRET|SECRET_KEY|TOKEN|PASSWORD)|PGPASSWORD")
_URL_SETTING = re.compile(r"(HEADWATER_\w*|DATABASE_|REDIS_|CELERY_BROKER_)URL")
# Greedy, and not by a URL parser: a password that was not escaped as it should be is a password still.
_IN_URL = re.compile(r"://[^:/]*:(.+)@|[?&]password=([^&]+)", re.DOTALL)
# In each, the last group is what stays in front of the credential.
_OURS = re.compile(
    r"hw_[0-9a-f]{16,}"
    r"|eyJ[\w-]{8,}+\.[\w-]++\.[\w-]*+"  # A JSON web token.
    r"""|((?:[?&]|%3F|%26)(?:code|state|nonce|token|code_verifier)(?:=|%3D))[^\s&'"]++"""
    # Postgres quotes the row that it refuses, which may be a user's or a session's.
    r"|(Failing row contains |Key \(session_key\)=)[^\n]++",
    re.IGNORECASE,
)


def without_secrets(text: str) -> str:
    return hide(text, _configured())


def hide(text: str, secrets: re.Pattern[str] | None) -> str:
    if secrets:
        text = secrets.sub(REDACTED, text)
    return redact_text(_OURS.sub(lambda match: (match[1] or match[2] or "") + REDACTED, text))


def secrets_in(*environments: Mapping[str, str]) -> re.Pattern[str] | None:
    """Matches the secrets that settings hold, which an error may quote without naming them."""
    found: set[str] = set()
    for name, value in (item for environment in environments for item in environment.items()):
        if _SECRET_SETTING.fullmatch(name):
            found.add(value.strip())
        elif _URL_SETTING.fullmatch(name):
            passwords = ["".join(groups) for groups in _IN_URL.findall(value)]
            found.update(passwords, map(unquote, passwords))
            # A parser that an unescaped character has misled takes a piece for the host or the port.
            found.update(piece for each in passwords for piece in re.split(r"[@/?#:\[\]]", each))
    usable = sorted((each for each in found if len(each) >= SHORTEST_SECRET), key=len, reverse=True)
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, usable))})(?![^\W_])") if usable else None


@lru_cache(maxsize=1)
def _configured() -> re.Pattern[str] | None:
    return secrets_in(os.environ)
