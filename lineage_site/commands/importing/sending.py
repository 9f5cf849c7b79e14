"""Sends what the readers find, in batches."""

from collections.abc import Sequence
from dataclasses import dataclass

from lineage_site.client import Client, ClientError
from lineage_site.commands.importing.entries import EntrySender
from lineage_site.commands.importing.report import Report

BATCH_EVENTS = 500
BATCH_BYTES = 4 * 1024 * 1024

_REFUSED_FOR_CONTENT = (400, 413)


@dataclass
class _Entry:
    place: str
    body: bytes = b""
    problem: str | None = None
    alone: bool = False


class Sender:
    """Problems wait in line with the events, so that they and the server's are reported in file order."""

    def __init__(self, client: Client, report: Report) -> None:
        self._client = client
        self._report = report
        self._entries: list[_Entry] = []
        self._size = 0
        self.entries = EntrySender(client, report)

    def add_event(self, place: str, body: bytes, *, alone: bool = False) -> None:
        self._add(_Entry(place, body, alone=alone))

    def add_problem(self, place: str, cause: str) -> None:
        self._add(_Entry(place, problem=cause))

    def flush(self) -> None:
        entries, self._entries, self._size = self._entries, [], 0
        try:
            self.entries.flush()
            if events := [entry for entry in entries if entry.body and not entry.alone]:
                self._send(events)
            for event in (entry for entry in entries if entry.alone):
                self._send([event])
        finally:
            for entry in entries:
                if entry.problem:
                    self._report.problem(entry.place, entry.problem)

    def _add(self, entry: _Entry) -> None:
        if len(self._entries) >= BATCH_EVENTS or self._size + len(entry.body) > BATCH_BYTES:
            self.flush()
        self._entries.append(entry)
        self._size += len(entry.body)

    def _send(self, events: Sequence[_Entry]) -> None:
        try:
            if events[0].alone:
                reply = self._client.send_event(events[0].body)
            else:
                reply = self._client.send_batch([event.body for event in events])
        except ClientError as error:
            if error.status not in _REFUSED_FOR_CONTENT:
                raise
            # The server, or a proxy before it, has a lower limit. Halving finds what does fit.
            if len(events) > 1:
                self._send(events[: len(events) // 2])
                self._send(events[len(events) // 2 :])
            elif error.status == 413:
                events[0].problem = "The event is larger than the server, or a proxy before it, accepts."
            else:
                events[0].problem = error.message
            return
        failures = reply.get("failed_events") or []
        for failure in failures:
            events[failure["index"]].problem = failure.get("reason") or "The server refused it."
        self._report.sent += len(events) - len(failures)
