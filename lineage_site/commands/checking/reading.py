"""Stand-ins for an import's sender and report, which keep what they are given."""

from typing import Any

import msgspec
from rich.console import Console

from apps.formats.definitions.importing import Outcome
from apps.formats.redaction import redact_text
from lineage_site.client import Client
from lineage_site.commands.importing.report import Report
from lineage_site.commands.importing.sending import Sender


class Reading(Report):
    def __init__(self) -> None:
        super().__init__(Console(quiet=True), Console(quiet=True))
        self.outcome = Outcome([], [], [], [])
        self.unusable: list[tuple[str, str]] = []
        self.skipped = 0

    def problem(self, place: str, cause: str) -> None:
        self.unusable.append((_valid(place), redact_text(cause)))

    def skip(self, path: str, reason: str) -> None:
        self.skipped += 1

    def add_definitions(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Proposals(Sender):
    """It sends nothing."""

    def __init__(self, client: Client, reading: Reading) -> None:
        super().__init__(client, reading)
        self._reading = reading
        self.definitions: list[dict[str, Any]] = []

    def add_event(self, place: str, body: bytes, *, alone: bool = False) -> None:
        self.definitions.append({"file": place, "event": msgspec.Raw(body)})

    def add_problem(self, place: str, cause: str) -> None:
        self._reading.problem(place, cause)


def _valid(path: str) -> str:
    return path.encode(errors="replace").decode()
