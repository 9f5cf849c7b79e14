"""Follows Hop's execution folders, and sends what changes."""

import os
import signal
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from uuid import UUID

from apps.core import ids
from apps.formats.execution_facets import EXECUTION
from apps.formats.values import JSON
from lineage_site.client import Client, ClientError
from lineage_site.commands.importing import execution_files as files
from lineage_site.commands.importing.execution_files import Form, Place
from lineage_site.commands.importing.executions import History, groups, links_of, send_group
from lineage_site.commands.importing.report import Report, counted
from lineage_site.commands.importing.sending import Sender

POLL_SECONDS = 1.0
PATIENCE_SECONDS = 30.0
"""A file that cannot be read is taken for half-written, until it has been left alone this long."""
PROGRESS_SECONDS = 10.0
HEARTBEAT_SECONDS = 600.0
"""A run that is still going is sent at most this often: when its figures change, and when they do not."""
MAX_REMEMBERED = 200_000


class Watcher:
    def __init__(self, roots: Sequence[Path], namespace: str | None, client: Client, report: Report) -> None:
        self._roots = roots
        self._namespace = namespace
        self._client = client
        self._report = report
        self._sent: dict[Place, object] = {}
        """The signature that each had when it was last sent."""
        self._links: dict[Place, frozenset[str]] = {}
        self._foreign: dict[Path, object] = {}
        self._doubts: dict[Place, tuple[float, list[tuple[str, str]]]] = {}
        self._said: dict[tuple[Any, ...], tuple[UUID, float]] = {}

    def poll(self, now: float) -> None:
        """Raises ClientError. Nothing counts as sent until the server has it, so the next poll retries."""
        present = {place: files.signature(place) for root in self._roots for place in self._find(root, set())}
        self._sent = {place: each for place, each in self._sent.items() if place in present}
        self._links = {place: each for place, each in self._links.items() if place in present}
        self._doubts = {place: each for place, each in self._doubts.items() if place in present}
        changed = [place for place, each in present.items() if self._sent.get(place) != each]
        self._links |= {place: links_of(files.read_place(place)) for place in changed}

        said: dict[tuple[Any, ...], tuple[UUID, float]] = {}
        history = History(
            self._namespace, Sender(self._client, self._report), lambda e: self._is_news(e, now, said)
        )
        for group in groups(self._links, changed) if changed else ():
            for place in group:
                self._doubts.pop(place, None)
            if problems := send_group(group, history):
                self._doubts[group[0]] = (now, problems)
        history.finish()
        self._sent |= {place: present[place] for place in changed}
        self._said = (self._said if len(self._said) < MAX_REMEMBERED else {}) | said

        for place, (since, problems) in list(self._doubts.items()):
            if now - since >= PATIENCE_SECONDS:
                del self._doubts[place]
                for file, cause in problems:
                    self._report.problem(file, cause)

    def _find(self, path: Path, walked: set[str]) -> Iterator[Place]:
        """Only new and changed files are opened."""
        known = [
            each for form in (Form.FOLDER, Form.CACHE_ENTRY) if (each := Place(path, form)) in self._links
        ]
        if known:
            yield from known
            return
        try:
            state = None if path.is_dir() else files.signature(Place(path, Form.CACHE_ENTRY))
            if files.is_unfinished(path) or (state is not None and self._foreign.get(path) == state):
                return
            if (place := files.place_of(path)) and place.form is not Form.EXPORT:
                yield place
            elif state is not None:
                self._foreign[path] = state
            elif (real := os.path.realpath(path)) not in walked:
                walked.add(real)
                for entry in sorted(each for each in path.iterdir() if not each.name.startswith(".")):
                    yield from self._find(entry, walked)
        except OSError:
            return  # It was deleted or is locked. The next poll looks again.

    def _is_news(self, event: JSON, now: float, said: dict[tuple[Any, ...], tuple[UUID, float]]) -> bool:
        run = event.get("run", {})
        facets = run.get("facets", {})
        figures = {key: value for key, value in facets.get(EXECUTION, {}).items() if key != "asOf"}
        gist = ids.id_of(event["job"], facets | {EXECUTION: figures})
        key = (event["job"]["name"], run.get("runId"), event.get("eventType"))
        if key in self._said:
            before, at = self._said[key]
            if event.get("eventType") == "RUNNING":
                if now - at < (HEARTBEAT_SECONDS if gist == before else PROGRESS_SECONDS):
                    return False
            elif gist == before:
                return False
        said[key] = (gist, now)
        return True


def watch(paths: Sequence[str], namespace: str | None, client: Client, report: Report) -> None:
    """Until Ctrl-C or SIGTERM. It outlasts a server that is away, but not one that refuses the token."""
    watcher = Watcher([Path(each) for each in paths], namespace, client, report)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    first, is_away = report.sent, False
    try:
        report.say("Watching for Hop's executions. Ctrl-C stops.")
        while True:
            began, sent = time.monotonic(), report.sent
            try:
                watcher.poll(began)
            except ClientError as error:
                if error.status in (401, 403):
                    raise
                if not is_away:
                    report.say(f"{error.message} Still watching; nothing is lost.")
                is_away = True
            else:
                is_away = False
                if report.sent > sent:
                    report.say(f"{time.strftime('%H:%M:%S')} Sent {counted(report.sent - sent, 'event')}.")
            # A folder so large that looking takes long is looked at less often.
            time.sleep(min(max(POLL_SECONDS, 2 * (time.monotonic() - began)), PATIENCE_SECONDS))
    except KeyboardInterrupt:
        report.say(f"Stopped watching, after {counted(report.sent - first, 'event')}.")
    finally:
        signal.signal(signal.SIGTERM, previous)
