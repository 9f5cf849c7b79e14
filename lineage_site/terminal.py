"""File names and server replies may hold anything, and must not steer a terminal or a CI service."""

import re

# GitHub Actions obeys a line that starts with `::`. It and Azure Pipelines obey the other marks anywhere.
_CI_COMMAND = re.compile(r"^ *:(?=:)|#(?=#(?:vso)?\[)", re.IGNORECASE)


def printable(text: str) -> str:
    """One line, with whatever could act spelled out as Python would."""
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return _CI_COMMAND.sub(lambda found: f"{found[0][:-1]}\\x{ord(found[0][-1]):02x}", line)
