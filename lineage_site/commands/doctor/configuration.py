"""Checks of the environment, and of the installation."""

import difflib
import importlib
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import lineage_site
from lineage_site.commands.doctor.findings import Finding, fault, ok, sentence, warning

SHORTEST_KEY = 32
FEWEST_KEY_CHARACTERS = 5

_NAME = re.compile(r"\b(?:HEADWATER_[A-Z_]*[A-Z]|DATABASE_URL|REDIS_URL)\b")
# Kafka's settings, the tests' settings, and what Kubernetes sets for a service whose name starts like ours.
_NOT_OURS_TO_JUDGE = re.compile(
    r"HEADWATER_(RDKAFKA_.+|TEST_.+|CHROMIUM|(.+_)?(SERVICE_(HOST|PORT.*)|PORT_\d+_.+))"
)


def known_settings() -> set[str]:
    """Read from the source, so that no list can fall behind it."""
    sources = (path.read_text() for path in Path(lineage_site.__file__).parent.rglob("*.py"))
    quoted = {name for text in sources for name in re.findall(r'"(HEADWATER_[A-Z_]*[A-Z])"', text)}
    return quoted | {"DATABASE_URL", "REDIS_URL"}


def check_names(environment: Mapping[str, str]) -> Iterator[Finding]:
    known = known_settings()
    by_ending = {name.removeprefix("HEADWATER_"): name for name in known}
    strays = []
    for name, value in sorted(environment.items()):
        if name in known or _NOT_OURS_TO_JUDGE.fullmatch(name) or value.startswith("tcp://"):
            continue
        if name.upper().startswith("HEADWATER_"):
            # The prefix alone would make any two names look alike.
            close = difflib.get_close_matches(name.upper().removeprefix("HEADWATER_"), by_ending, 1, 0.75)
            meant = by_ending[close[0]] if close else None
        elif close := difflib.get_close_matches(name.upper(), known - environment.keys(), 1, 0.9):
            meant = close[0]
        else:
            continue
        message = f"{name} is not a setting, so it has no effect."
        # A name like DATABASE_URI may well be another program's.
        if meant and meant not in environment and "HEADWATER_" in name.upper() + meant:
            strays.append(fault("setting-names", message, f"Did you mean {meant}?"))
        else:
            advice = f"Did you mean {meant}?" if meant else "Remove it, or look it up in docs/settings.md."
            strays.append(warning("setting-names", message, advice))
    yield from strays or [ok("setting-names", "Every HEADWATER_ variable is a known setting.")]


def load_settings() -> Iterator[Finding]:
    """Loads Django. A setting that stops it is reported and unset, so that the rest can still be checked."""
    said = set[str]()
    os.environ["DJANGO_SETTINGS_MODULE"] = "lineage_site.settings"
    while True:
        try:
            importlib.import_module("lineage_site.settings")
            break
        except SystemExit as error:
            # Failing that, it is a setting that production needs and does not have.
            named = [name for name in (*_NAME.findall(str(error)), "HEADWATER_PROFILE") if name in os.environ]
            if not named:
                raise
            del os.environ[named[0]]
            for module in [name for name in sys.modules if name.startswith("lineage_site.settings.")]:
                del sys.modules[module]
            if str(error) not in said:
                yield fault("settings", sentence(error), "No server process starts until it is mended.")
            said.add(str(error))
    importlib.import_module("django").setup()
    if not said:
        yield ok("settings", "Every setting can be read.")


def check_secrets(environment: Mapping[str, str], *, is_debug: bool = False) -> Iterator[Finding]:
    key = environment.get("HEADWATER_SECRET_KEY", "")
    make = "to the output of `openssl rand -hex 32`, the same for every process."
    if not key:
        message = "HEADWATER_SECRET_KEY is not set, and `headwater web` needs it."
        yield fault("secret-key", message, f"Set it {make}")
    elif _is_weak(key):
        message = "The secret key is short or simple enough to guess, and signs sign-in links."
        yield fault("secret-key", message, f"Set HEADWATER_SECRET_KEY {make}")
    else:
        yield ok("secret-key", "It is set, and long enough.")
    if (token := environment.get("HEADWATER_ADMIN_TOKEN")) and _is_weak(token):
        advice = "Unset it, or set it to the output of `openssl rand -hex 32`."
        yield warning("admin-token", "HEADWATER_ADMIN_TOKEN is short or simple enough to guess.", advice)
    if is_debug:
        yield warning(
            "debug", "HEADWATER_DEBUG is on, so error pages show the server's insides.", "Unset it."
        )


def _is_weak(secret: str) -> bool:
    return len(secret) < SHORTEST_KEY or len(set(secret)) < FEWEST_KEY_CHARACTERS


def check_front_end(index: Path) -> Finding:
    advice = "In a checkout, run `scripts/setup`. Otherwise install Headwater again."
    if not index.exists():
        return fault("front-end", "The explorer has not been built.", advice)
    assets = re.findall(r'"[^"]*?(assets/[^"]+)"', index.read_text())
    if lost := [name for name in assets if not (index.parent / name).exists()]:
        return fault("front-end", f"The explorer's build lacks {lost[0]}.", advice)
    return ok("front-end", "The explorer is built.")
