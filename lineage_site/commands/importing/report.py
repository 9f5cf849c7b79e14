"""What an import tells its user."""

from collections import Counter, defaultdict

from rich.console import Console

from apps.formats.definitions.importing import Outcome
from apps.formats.definitions.summary import Topic, TopicItem
from apps.formats.dolphinscheduler.reader import DATASOURCE_LISTS
from apps.formats.redaction import redact_text
from lineage_site.terminal import printable

MAX_NAMED = 20
MAX_CAUSE_LENGTH = 300


class Report:
    """Bad lines are printed as they are found, so a file of any size needs no list of them."""

    def __init__(self, out: Console, errors: Console, in_full: bool = False) -> None:
        self._most = None if in_full else MAX_NAMED
        self._topics: list[Topic] = []
        self._kinds: Counter[str] = Counter()
        self.unchanged = 0
        self.has_datasource_list = False
        self._out = out
        self._errors = errors
        self._skipped: dict[str, list[str]] = defaultdict(list)
        self.files = 0
        self.sent = 0
        self.entries: Counter[str] = Counter()
        """Of exports, by what became of them."""
        self.log_lines = 0
        self.problems = 0

    def problem(self, place: str, cause: str) -> None:
        self.problems += 1
        _print(self._errors, f"{place}: {redact_text(cause)[:MAX_CAUSE_LENGTH]}")

    def unreadable(self, path: str, error: OSError) -> None:
        self.problem(path, f"It cannot be read: {error.strerror}.")

    def skip(self, path: str, reason: str) -> None:
        self._skipped[reason].append(path)

    def add_definitions(self, outcome: Outcome) -> None:
        self._topics += outcome.topics
        self._kinds += outcome.kinds
        self.files += len({each.path for each in outcome.wholes})
        self.unchanged += sum(not each.part_of for each in outcome.unchanged)
        self.has_datasource_list = any(topic.title == DATASOURCE_LISTS for topic in self._topics)

    def say(self, text: str) -> None:
        _print(self._out, text)

    def summarise(self) -> None:
        for reason, paths in self._skipped.items():
            self.itemise(f"Skipped {counted(len(paths), 'file')} ({reason})", paths)
        for topic in self._topics:
            self.itemise(f"{topic.title} ({len(topic.items):,})", [_line(item) for item in topic.items])
        if self.log_lines:
            self.say(f"Skipped {counted(self.log_lines, 'log line')} with no event.")
        if self._kinds:
            kinds = ", ".join(counted(number, kind) for kind, number in sorted(self._kinds.items()))
            changed = self._kinds.total() - self.unchanged
            self.say(f"Read {kinds}: {changed:,} new or changed, {self.unchanged:,} unchanged.")
        if outcomes := [f"{number:,} {outcome}" for outcome, number in self.entries.items() if number]:
            self.say(f"Entries such as manual edges, merges and hidings: {', '.join(outcomes)}.")
        problems = f" {counted(self.problems, 'problem')}, named above." if self.problems else ""
        self.say(f"Imported {counted(self.sent, 'event')} from {counted(self.files, 'file')}.{problems}")

    def itemise(self, heading: str, lines: list[str]) -> None:
        self.say(f"{heading}:")
        for line in lines[: self._most]:
            self.say(f"  {line}")
        if self._most and len(lines) > self._most:
            self.say(f"  and {len(lines) - self._most:,} more (--verbose lists them)")


def _line(item: TopicItem) -> str:
    others = f" and {item.files - 1:,} more" if item.files > 1 else ""
    return f"{item.subject}  [{item.file}{others}]" if item.file else item.subject


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _print(console: Console, text: str) -> None:
    console.print(printable(text), markup=False, emoji=False, highlight=False, soft_wrap=True)
