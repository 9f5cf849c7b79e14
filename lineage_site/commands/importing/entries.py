"""Sends what people entered, as an export holds it."""

import msgspec

from apps.formats.files.records import AnyEntry
from lineage_site.client import Client, ClientError
from lineage_site.commands.importing.report import Report

BATCH_ENTRIES = 200

_NOT_ALLOWED = (401, 403)
_NEEDS_ADMIN = (
    "What people entered, such as manual edges, merges and hidings, was left out: that needs a token with "
    "the admin scope. Set HEADWATER_TOKEN to one and import again."
)


class EntrySender:
    def __init__(self, client: Client, report: Report) -> None:
        self._client = client
        self._report = report
        self._waiting: list[tuple[str, AnyEntry]] = []

    def add(self, place: str, entry: AnyEntry) -> None:
        self._waiting.append((place, entry))
        if len(self._waiting) >= BATCH_ENTRIES:
            self.flush()

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        counts = self._report.entries
        if not waiting:
            return
        try:
            reply = self._client.send_entries(msgspec.json.encode({"entries": [each for _, each in waiting]}))
        except ClientError as error:
            if error.status not in _NOT_ALLOWED:
                raise
            if not counts["left out"]:
                self._report.problem(waiting[0][0], _NEEDS_ADMIN)
            counts["left out"] += len(waiting)
            return
        counts.update({"new": reply["added"], "unchanged": reply["unchanged"]})
        for index in reply["kept"]:
            place, entry = waiting[index]
            kind = str(entry.__struct_config__.tag).replace("_", " ")
            counts["differing"] += 1
            self._report.problem(
                place, f"The server has another {kind} for the same thing, and keeps its own."
            )
