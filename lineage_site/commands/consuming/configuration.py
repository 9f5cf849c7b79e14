"""librdkafka's settings, from a file, the environment and flags, each overriding the one before."""

import logging
import re
from collections.abc import Mapping
from pathlib import Path

from click import ClickException

from apps.formats.definitions.contract import Unusable
from apps.formats.definitions.text import decode
from apps.formats.redaction import REDACTED

GROUP = "headwater"
PREFIX = "HEADWATER_RDKAFKA_"

_DEFAULTS = {"group.id": GROUP, "client.id": "headwater", "auto.offset.reset": "earliest"}
_LINE = re.compile(r"([\w.-]+)\s*=\s*(.*)")
_SECRET = re.compile(r"password|passphrase|secret|key\.pem|jaas|oauthbearer\.config|user\.info")


def read(
    file: Path | None, environment: Mapping[str, str], brokers: str | None, group: str | None
) -> dict[str, str]:
    settings = _DEFAULTS | (_from_file(file) if file else {}) | _from_environment(environment)
    settings |= {
        name: value for name, value in [("bootstrap.servers", brokers), ("group.id", group)] if value
    }
    if not (settings.get("bootstrap.servers") or settings.get("metadata.broker.list")):
        raise ClickException("Name the brokers with --brokers, or with bootstrap.servers in the settings.")
    if settings.setdefault("enable.auto.commit", "false").lower() != "false":
        raise ClickException("enable.auto.commit must be false, or events not yet stored could be lost.")
    return settings


def _from_file(file: Path) -> dict[str, str]:
    try:
        text = decode(file.read_bytes())
    except (OSError, Unusable) as error:
        raise ClickException(f"{file} cannot be read: {error}") from None
    settings = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if match := _LINE.fullmatch(line):
            settings[match[1]] = match[2]
        elif line and not line.startswith(("#", "!")):
            # The line itself is not shown, since it may hold a password.
            raise ClickException(f"{file}, line {number}: expected name=value.")
    return settings


def _from_environment(environment: Mapping[str, str]) -> dict[str, str]:
    """An underscore stands for a dot, and two for an underscore."""
    return {
        name.removeprefix(PREFIX).lower().replace("_", ".").replace("..", "_"): value
        for name, value in environment.items()
        if name.startswith(PREFIX)
    }


def without_secrets(text: str, settings: Mapping[str, str]) -> str:
    """librdkafka quotes a value that it cannot use."""
    secrets = [value for name, value in settings.items() if value and _SECRET.search(name)]
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, REDACTED)
    return text


class SecretHidingFormatter(logging.Formatter):
    def __init__(self, settings: Mapping[str, str]) -> None:
        super().__init__("{asctime} {levelname} {message}", style="{")
        self._settings = settings

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record), self._settings)
