"""A check's report for people. Whatever came from a file or the server stays text."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from lineage_site.commands.importing.report import counted
from lineage_site.terminal import printable

MOST = 50

Json = dict[str, Any]
Item = list[str]
"""A line, and those that belong under it."""

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_LOSSES = {
    "column_dropped": "{dataset} would lose its column {column}",
    "column_unfed": "The column {column} of {dataset} would no longer be filled from any dataset",
    "dataset_unfed": "{dataset} would no longer be filled from any dataset",
}


def _code(text: str) -> str:
    """In a code span nothing is markup, a link or a mention."""
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text or text != text.strip() or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


class Style(NamedTuple):
    quote: Callable[[str], str]
    title: str
    heading: str
    bullets: tuple[str, str]
    changes: dict[str, str]


TEXT = Style(printable, "{}", "\n{}:", ("  ", "      "), _SIGNS)
MARKDOWN = Style(_code, "## {}\n", "\n### {}\n", ("- ", "  - "), {each: f"**{each}**" for each in _SIGNS})


def write(report: Json, style: Style, is_whole: bool, in_full: bool) -> str:
    return "\n".join(_Writer(style, None if in_full else MOST).lines(report, is_whole))


def _verdict(counts: Json, is_whole: bool) -> str:
    if not is_whole:
        return "Could not check everything"
    found = [
        counted(counts[key], noun)
        for key, noun in (("breaks", "break"), ("possible_breaks", "possible break"))
        if counts[key]
    ]
    if found:
        return f"Found {' and '.join(found)}"
    return (
        "No breaks found"
        if counts["added"] + counts["removed"] + counts["changed"]
        else "No edge would change"
    )


class _Writer:
    def __init__(self, style: Style, most: int | None) -> None:
        self._style, self._quote, self._most = style, style.quote, most

    def lines(self, report: Json, is_whole: bool) -> Iterator[str]:
        counts, quote = report["counts"], self._quote
        yield self._style.title.format(_verdict(counts, is_whole))
        yield (
            f"Read {counted(report['read'], 'definition')} "
            f"and skipped {counted(report['skipped'], 'other file')}. "
            f"Edges: {counts['added']:,} added, {counts['removed']:,} removed, {counts['changed']:,} changed."
        )
        if report["pending"]:
            yield "The server is still processing events, so its graph may be behind."
        problems = [[f"{quote(each['file'])}: {quote(each['cause'])}"] for each in report["problems"]]
        yield from self._section("Not checked", problems)
        for title, count, possible in (
            ("Breaks", "breaks", False),
            ("Possible breaks", "possible_breaks", True),
        ):
            items = [self._break(each) for each in report["breaks"] if each["possible"] == possible]
            yield from self._section(title, items, counts[count])
        edges = [self._edge(each) for each in report["edges"]]
        yield from self._section("Edges", edges, counts["added"] + counts["removed"] + counts["changed"])
        for title, possible in (("Affected", False), ("Possibly affected", True)):
            items = [[self._consumer(each)] for each in report["affected"] if each["possible"] == possible]
            yield from self._section(title, items)
        if report["truncated"]:
            yield f"\nMore is affected: only the nearest {len(report['affected']):,} datasets were followed."
        if hidden := report.get("hidden_edges"):
            yield f"\nEdges of hidden jobs or datasets were not checked: {hidden:,}."
        notes = [
            [quote(topic["title"]), *self._some([quote(item["subject"]) for item in topic["items"]])]
            for topic in report["topics"]
        ]
        yield from self._section("Notes", notes)

    def _section(self, title: str, items: Sequence[Item], total: int | None = None) -> Iterator[str]:
        if not items:
            return
        total, shown = total or len(items), items[: self._most]
        outer, inner = self._style.bullets
        yield self._style.heading.format(f"{title} ({total:,})")
        for first, *rest in shown:
            yield outer + first
            yield from (inner + line for line in rest)
        if total > len(shown):
            yield outer + self._more(total - len(shown))

    def _some(self, lines: list[str], total: int = 0) -> list[str]:
        shown = lines[: self._most]
        hidden = max(total, len(lines)) - len(shown)
        return [*shown, self._more(hidden)] if hidden else shown

    def _more(self, count: int) -> str:
        return f"and {count:,} more" + (" (--verbose lists more)" if self._most else "")

    def _break(self, found: Json) -> Item:
        names = {
            "dataset": self._quote(found["dataset"]["name"]),
            "column": self._quote(found["column"] or ""),
        }
        users = [
            f"{'may be used' if each['possible'] else 'used'} for {self._consumer(each)}"
            for each in found["consumers"]
        ]
        sentence = (
            _LOSSES[found["kind"]].format(**names)
            if found["kind"] in _LOSSES
            else self._quote(found["sentence"])
        )
        return [sentence, *self._some(users)]

    def _consumer(self, consumer: Json) -> str:
        parts = (
            ("column", consumer["columns"]),
            ("job", [job["name"] for job in consumer["jobs"]]),
            ("owner", consumer["owners"]),
        )
        details = "; ".join(
            f"{noun}{'s' * (len(names) > 1)} {', '.join(self._some([self._quote(name) for name in names]))}"
            for noun, names in parts
            if names
        )
        return self._quote(consumer["dataset"]["name"]) + (f" ({details})" if details else "")

    def _edge(self, edge: Json) -> Item:
        quote, words = self._quote, self._style.changes
        source, target = edge["source"], edge["target"]
        apart = source["name"] == target["name"] and source["namespace"] != target["namespace"]
        ends = " -> ".join(
            quote(f"{end['name']} ({end['namespace']})" if apart else end["name"]) for end in (source, target)
        )
        evidence = " to ".join(dict.fromkeys(filter(None, (edge["before"], edge["after"]))))
        job = f", job {quote(edge['job']['name'])}" if edge["job"] else ""
        columns = [f"{words[each['change']]} {self._column(each)}" for each in edge["columns"]]
        return [
            f"{words[edge['change']]} {ends} ({evidence}{job})",
            *self._some(columns, edge["column_count"]),
        ]

    def _column(self, change: Json) -> str:
        source, target = (
            self._quote(change[end]) if change[end] else "(the whole table)"
            for end in ("source_column", "target_column")
        )
        if change["change"] != "changed":
            return f"{source} -> {target}"
        return (
            f"{source} -> {target}: was {self._quote(change['before'])}, now {self._quote(change['after'])}"
        )
