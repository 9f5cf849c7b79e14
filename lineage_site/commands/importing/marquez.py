"""`headwater import --from-marquez`."""

import os
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

import click
from click.core import ParameterSource
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from apps.formats import values
from lineage_site.client import Client, ClientError
from lineage_site.commands.importing.marquez_journal import Journal, Span, journal_path
from lineage_site.commands.importing.marquez_source import FIRST, LAST, Marquez, SourceError, loosely
from lineage_site.commands.importing.report import Report, counted
from lineage_site.commands.importing.sending import Sender
from lineage_site.data_folder import DataFolder
from lineage_site.progress import follow

SPANS_CHECKED_TOGETHER = 64
WITNESSES = 5
LOG_SECONDS = 10
"""How often progress is printed where there is no terminal."""


def import_from_marquez(url: str, data_dir: Path | None, wait: bool) -> None:
    _refuse_options_of_files()
    marquez, errors = Marquez(url), Console(stderr=True)
    report = Report(Console(), errors)
    client = Client.connect(data_dir)
    failed_before = client.status()["failed"]
    # A local server may have another port each time.
    target = client.url if os.environ.get("HEADWATER_URL") else str(DataFolder(data_dir).path)
    journal = Journal(journal_path(marquez.url, target), report.say)
    columns = TextColumn("Importing"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    try:
        with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as progress:
            copy = Copy(marquez, client, journal, report, progress)
            copy.run()
    except (ClientError, SourceError, KeyboardInterrupt):
        if journal.spans and journal.is_kept:
            report.say(f"Stopped after {counted(report.sent, 'event')}. The same command goes on from there.")
        raise

    for start in marquez.doubtful_spans:
        cause = "Marquez gave them only in pages whose order kept changing, so some may be missing."
        report.problem(f"The events from {start.isoformat()}", cause)
    if unlisted := sum(max(span.count - span.stored - span.refused, 0) for span in journal.spans):
        report.say(
            f"Marquez counts {unlisted:,} more than it lists. Its API leaves out job and dataset events."
        )
    problems = f" {counted(report.problems, 'problem')}, named above." if report.problems else ""
    report.say(f"Imported {counted(report.sent, 'event')} from {marquez.url}.{problems}")
    set_aside = follow(client, "Processing")["failed"] - failed_before if wait else 0
    if set_aside > 0:
        report.say(f"The server set {set_aside:,} aside: see {client.url}/admin/events/reject/")
    if report.problems or set_aside > 0:
        raise SystemExit(1)


def _refuse_options_of_files() -> None:
    """Ignored, `--namespace` would seem to have chosen what to copy, and `--watch` to be following."""
    context = click.get_current_context()
    for option in context.command.params:
        given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if given and option.name not in ("paths", "from_marquez", "data_dir", "no_wait", "verbose"):
            raise click.UsageError(f"{option.opts[0]} is for files, and cannot be used with --from-marquez.")


class Copy:
    def __init__(
        self, marquez: Marquez, client: Client, journal: Journal, report: Report, progress: Progress
    ) -> None:
        self._marquez, self._client, self._journal, self._report = marquez, client, journal, report
        self._progress, self._task = progress, progress.add_task("", total=None)
        self._total = self._done = 0
        self._logged_at = time.monotonic()

    def run(self) -> None:
        journal = self._journal
        self._total = self._marquez.count(FIRST, LAST)
        # What was refused is tried again, since the server's limits may have been raised for it.
        journal.keep_only(span for span in journal.spans if not span.refused)
        if not self._server_has(journal.spans):
            self._report.say("This server lacks events that an earlier import sent, so all are sent again.")
            journal.keep_only([])
        self._done = sum(span.count for span in journal.spans)
        if self._done:
            self._report.say(f"Resuming after {counted(self._done, 'event')}, as noted in {journal.path}.")
        for start, end in journal.gaps(FIRST, LAST):
            self._copy(start, end)
        # Producers send events late, so any span may have grown, during this import or since the last.
        # The last one usually has, and is checked alone.
        *earlier, latest = journal.spans
        groups = [
            earlier[at : at + SPANS_CHECKED_TOGETHER] for at in range(0, len(earlier), SPANS_CHECKED_TOGETHER)
        ]
        for group in [*groups, [latest]]:
            for span in self._changed(group):
                self._done -= span.count
                sent = self._report.sent
                self._copy(span.start, span.end)
                self._report.sent = max(self._report.sent - span.stored, sent)  # Those were sent twice.

    def _server_has(self, spans: Sequence[Span]) -> bool:
        """False for a server that was emptied or restored meanwhile. Any token may ask by sending again."""
        for span in reversed(spans):
            if span.stored:
                events = self._marquez.page(span.start, span.end, limit=WITNESSES).events[:WITNESSES]
                if not events or self._marquez.count(span.start, span.end) != span.count:
                    continue
                # Forgotten first, or after a kill here these few would vouch for all the rest.
                self._journal.keep_only(each for each in spans if each is not span)
                reply = self._client.send_batch([bytes(each) for each in events])
                if reply["duplicates"] < reply["summary"]["successful"]:
                    return False
                self._journal.add(span)
                return True
        # No span can vouch for itself, so each that held events is read again anyway.
        return True

    def _changed(self, spans: Sequence[Span]) -> Iterator[Span]:
        if self._marquez.count(spans[0].start, spans[-1].end) == sum(span.count for span in spans):
            return
        if len(spans) == 1:
            yield spans[0]
        else:
            yield from self._changed(spans[: len(spans) // 2])
            yield from self._changed(spans[len(spans) // 2 :])

    def _copy(self, since: datetime, until: datetime) -> None:
        report = self._report
        for start, end in self._marquez.spans(since, until):
            # Counted first: an event that comes while the span is read then shows as a change.
            count = self._marquez.count(start, end)
            sent, problems, doubts = report.sent, report.problems, len(self._marquez.doubtful_spans)
            sender = Sender(self._client, report)
            for page in self._marquez.events(start, end, count):
                for event in page:
                    sender.add_event(_place(event), event)
            sender.flush()
            unsettled = report.problems - problems + len(self._marquez.doubtful_spans) - doubts
            self._journal.add(Span(start, end, count, report.sent - sent, unsettled))
            self._advance(count)

    def _advance(self, count: int) -> None:
        self._done += count
        self._total = max(self._total, self._done)
        self._progress.update(self._task, total=self._total, completed=self._done)
        if self._progress.disable and time.monotonic() - self._logged_at >= LOG_SECONDS:
            self._logged_at = time.monotonic()
            click.echo(f"{self._done:,} of {self._total:,} events", err=True)


def _place(body: bytes) -> str:
    """Enough to find an event in Marquez."""
    event = loosely(body)
    job, run = values.text(event, "job", "name"), values.text(event, "run", "runId")
    return f"Event at {values.at(event, 'eventTime')} of job {job}, run {run}"[:300]
