"""Sends Hop's execution history, a family of executions at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, tzinfo

import msgspec

from apps.formats.hop.executions import information
from apps.formats.hop.executions.events import FamilyEvents, outline_events
from apps.formats.hop.executions.locations import Reading
from apps.formats.hop.executions.model import WHOLE_OF, Execution, Outline
from apps.formats.hop.project.calls import DEFAULT_NAMESPACE
from apps.formats.values import JSON
from lineage_site.commands.importing import execution_files as files
from lineage_site.commands.importing.execution_files import Form, Place
from lineage_site.commands.importing.report import Report, counted
from lineage_site.commands.importing.sending import Sender


class History:
    """Takes families of executions, and ends with the latest outline of each pipeline and workflow."""

    def __init__(
        self, namespace: str | None, sender: Sender, is_news: Callable[[JSON], bool] | None = None
    ) -> None:
        self._namespace = namespace or DEFAULT_NAMESPACE
        self._sender = sender
        self._is_news = is_news
        self._outlines: dict[str, tuple[datetime, str, Outline, str]] = {}
        self.kinds: Counter[str] = Counter()

    def add(self, family: Sequence[Execution], sources: Mapping[str, str]) -> list[Execution]:
        """`sources` names the file of each. Returns those that cannot be sent."""
        events = FamilyEvents(family, self._namespace)
        for each in events.usable:
            self._send(events.of(each), sources[each.id])
            self.kinds[each.kind.lower()] += 1
            if each.outline and each.started:
                account = (each.started, each.id, each.outline, sources[each.id])
                self._outlines[each.name] = max(account, self._outlines.get(each.name, account), key=_when)
        return events.left_out

    def finish(self) -> None:
        for time, _, outline, place in self._outlines.values():
            self._send(outline_events(outline, self._namespace, time), place)
        self._outlines.clear()
        self._sender.flush()

    def _send(self, events: Iterable[JSON], place: str) -> None:
        for event in filter(self._is_news, events):
            self._sender.add_event(place, msgspec.json.encode(event))


def send_executions(
    places: Sequence[Place], namespace: str | None, zone: tzinfo, sender: Sender, report: Report
) -> None:
    history = History(namespace, sender)
    places = list(dict.fromkeys(places))
    for path in (each.path for each in places if each.form is Form.EXPORT):
        export = files.read_export(path, zone)
        for place, cause in export.problems:
            sender.add_problem(place, cause)
        for family in export.families:
            for each in history.add(family, {each.id: str(path) for each in family}):
                export.skipped[f"{each.kind} with no time or no parent"] += 1
        for reason, number in sorted(export.skipped.items()):
            report.say(f"{path}: left out {counted(number, 'Execution node')} ({reason}).")
        report.files += 1

    # The first pass keeps only ids, so that no more than one family's logs are ever in memory.
    links = {each: links_of(files.read_place(each)) for each in places if each.form is not Form.EXPORT}
    for group in groups(links, links):
        for place, cause in send_group(group, history):
            sender.add_problem(place, cause)
        report.files += sum(len(files.signature(each)) for each in group)
    history.finish()
    if history.kinds:
        kinds = ", ".join(counted(number, kind) for kind, number in sorted(history.kinds.items()))
        report.say(f"Read {counted(history.kinds.total(), 'execution')}: {kinds}.")


def send_group(group: Sequence[Place], history: History) -> list[tuple[str, str]]:
    """Sends the places of one family. Returns each problem with its file."""
    readings = {place: files.read_place(place) for place in group}
    problems = [
        (str(files.folder_of(place) / each.path), each.cause)
        for place, reading in readings.items()
        for each in reading.refused
    ]
    source = {
        each.execution.id: str(place.path) for place, reading in readings.items() for each in reading.found
    }
    for family in information.join(each for reading in readings.values() for each in reading.found):
        for each in history.add(family, source):
            whole = WHOLE_OF.get(each.kind, each.kind).lower()
            cause = (
                "has no time" if each.kind.is_whole else f"cannot be named without its {whole}'s execution"
            )
            problems.append((source[each.id], f"The execution of this {each.kind.lower()} {cause}."))
    return problems


def links_of(reading: Reading) -> frozenset[str]:
    """The ids by which a place may be related to others."""
    return frozenset(
        id
        for each in reading.found
        for id in (each.execution.id, each.execution.parent_id, *each.child_ids)
        if id
    )


def groups(links: Mapping[Place, Collection[str]], starts: Iterable[Place]) -> Iterator[list[Place]]:
    """The places that are related to each of `starts`, each group once."""
    holders = defaultdict(list)
    for place, ids in links.items():
        for id in ids:
            holders[id].append(place)
    seen: set[Place] = set()
    for start in starts:
        if start not in seen:
            seen.add(start)
            group = [start]
            for place in group:  # Grows as it goes.
                for id in links[place]:
                    related = [each for each in holders.pop(id, ()) if each not in seen]
                    seen.update(related)
                    group += related
            yield group


def _when(account: tuple[datetime, str, Outline, str]) -> tuple[datetime, str]:
    return account[:2]
