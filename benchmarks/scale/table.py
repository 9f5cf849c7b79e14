"""The results as Markdown, each against its target."""

# ruff: noqa: RUF001

import statistics
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.scale.results import Check, Compared, Load, Loaded, Results, Timing

QUERY_SECONDS = 0.1
GROWTH = 1.5
FLAT = 1.1
SLOW_START = 0.5
SAME_SIZE = 1.25
"""Answers count as the same size if they are within this factor."""


class Row(NamedTuple):
    measure: str
    ours: str
    other: str = ""
    ratio: float | None = None
    target: str = ""
    met: bool | None = None

    def cells(self) -> list[str]:
        ratio = "" if self.ratio is None else f"{self.ratio:,.{2 if self.ratio < 10 else 0}f} ×"
        verdict = {None: "", True: "met", False: "**missed**"}[self.met]
        return [self.measure, self.ours, self.other, ratio, self.target, verdict]


def markdown(results: Results) -> str:
    peer = results.peer.name if results.peer else "Peer"
    tables = [
        (["Beside the peer", "Headwater", peer], _beside_peer(results)),
        (["At ten times the data", "Large estate", "Small estate"], _growth(results)),
        (["Query, p95", "Large estate", "Small estate"], _queries(results)),
        (["Under load", "Headwater", "Meanwhile"], _under_load(results)),
        (["Correctness", "Found", "Out of"], _correctness(results)),
    ]
    blocks = []
    for heads, found in tables:
        if rows := [row.cells() for row in found]:
            lines = [[*heads, "Ratio", "Target", "Result"], ["---"] * 6, *rows]
            used = [column for column in range(6) if any(row[column] for row in rows)]
            blocks.append("\n".join(f"| {' | '.join(line[at] for at in used)} |" for line in lines))
    return "\n\n".join([*blocks, "\n".join(f"- {note}" for note in _notes(results))])


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def _beside_peer(results: Results) -> Iterator[Row]:
    peer, single = results.peer, results.single
    for route, ours, target in ("one per POST, 16 clients", single, 10), ("batch route", results.batch, 50):
        if ours:
            row = Row(f"Events made visible, {route}", f"{ours.load.rate:,.0f}/s", target=f"{target} ×")
            if peer:
                ratio = ours.load.rate / peer.load.rate
                row = row._replace(other=f"{peer.load.rate:,.0f}/s", ratio=ratio, met=ratio >= target)
            yield row
    if single and results.postgres:
        rate, ceiling = single.load.events / single.load.acknowledged, results.postgres.rate
        measure, other = "Events acknowledged, one per POST", f"(Postgres alone: {ceiling:,.0f}/s)"
        yield Row(measure, f"{rate:,.0f}/s", other, rate / ceiling, "0.2 × Postgres", rate >= 0.2 * ceiling)
    if (intake := results.intake) and results.postgres:
        ours_alone = f"{intake.rate:,.0f}/s; {intake.web_cpu * 1000:.2f} ms of the web server's CPU each"
        yield Row("The same, with the workers paused", ours_alone, ratio=intake.rate / results.postgres.rate)
    if single and peer:
        costs = [_cpu(each.load) * 1000 for each in (single, peer)]
        measure = "CPU per event, one per POST, all services"
        yield Row(measure, f"{costs[0]:.1f} ms", f"{costs[1]:.1f} ms", costs[0] / costs[1])
        ratio = peer.lineage.times.p95 / single.lineage.times.p95
        shown = [
            f"{_ms(each.lineage.times.p95)}; mean {each.lineage.size:,.0f} nodes" for each in (single, peer)
        ]
        yield Row("Lineage query, depth 5, p95", shown[0], shown[1], ratio, "20 × faster", ratio >= 20)
        ratio = sum(single.growth.values()) / sum(peer.growth.values())
        measure = "Disk per event of an unchanged job, raw event included"
        yield Row(measure, _disk(single), _disk(peer), ratio, "0.2 ×", ratio <= 0.2)
    elif single:
        yield Row("Lineage query, depth 5, p95", _ms(single.lineage.times.p95))
        yield Row("Disk per event of an unchanged job, raw event included", _disk(single))


def _disk(server: Compared) -> str:
    places = " + ".join(f"{size:,.0f} in {place}" for place, size in server.growth.items())
    return f"{sum(server.growth.values()):,.0f} bytes" + (f" ({places})" if len(server.growth) > 1 else "")


def _cpu(load: Load) -> float:
    return sum(used for kind, used in load.cpu.items() if kind != "client") / load.events


def _growth(results: Results) -> Iterator[Row]:
    measures = [
        ("Events made visible, batch route", lambda each: each.load.rate, "{:,.0f}/s"),
        ("CPU per event, Postgres included", lambda each: _cpu(each.load) * 1000, "{:.2f} ms"),
        ("Database per event", lambda each: each.stored / each.load.events, "{:,.0f} bytes"),
    ]
    sizes = results.large, results.small
    for measure, figure, form in measures if any(sizes) else []:
        large, small = (figure(each) if each else None for each in sizes)
        row = Row(measure, form.format(large) if large else "", form.format(small) if small else "")
        if large and small:
            row = row._replace(ratio=large / small)
            if measure.startswith("CPU"):
                row = row._replace(target=f"{GROWTH} ×", met=large / small <= GROWTH)
            elif measure.startswith("Events"):
                row = row._replace(target=f"1 ÷ {GROWTH}", met=small / large <= GROWTH)
        yield row


def _queries(results: Results) -> Iterator[Row]:
    """The ratio is of medians, which move less from run to run."""
    larges, smalls = results.large_queries or {}, results.small_queries or {}
    for title in larges | smalls:
        large, small = larges.get(title), smalls.get(title)
        row = Row(title, _ms(large.times.p95) if large else "", _ms(small.times.p95) if small else "")
        if large:
            row = row._replace(target=_ms(QUERY_SECONDS), met=large.times.p95 < QUERY_SECONDS)
        if large and small and _same_size(large, small):
            ratio = large.times.median / small.times.median
            row = row._replace(
                ratio=ratio, target=f"{row.target}; {GROWTH} ×", met=row.met and ratio <= GROWTH
            )
        yield row


def _same_size(one: Timing, other: Timing) -> bool:
    return max(one.size, other.size) <= SAME_SIZE * min(one.size, other.size)


def _under_load(results: Results) -> Iterator[Row]:
    if delay := results.delay:
        measure, p95 = "From acknowledgement to visible edge, p95", delay.delays.p95
        met = p95 < 1 and delay.rate >= 95
        yield Row(measure, _ms(p95), f"{delay.rate:.0f} events/s", None, "1 s at 100 events/s", met)
    if longest := results.large or results.small:
        sizes = [size for _, size in longest.load.memory]
        quarter = max(1, len(sizes) // 4)
        early, late = statistics.median(sizes[: 2 * quarter][-quarter:]), statistics.median(sizes[-quarter:])
        yield Row(
            "Memory of web and workers (PSS)",
            f"peak {max(sizes):,.0f} MB; {early:,.0f} in the second quarter, {late:,.0f} in the last",
            f"{longest.load.events:,} events",
            target="1 GB, and flat",
            met=max(sizes) < 1024 and late <= FLAT * early,
        )
    for shape in results.outsize or []:
        yield Row(
            f"{shape.title} ({shape.size / 2**20:.1f} MB)",
            f"visible in {shape.visible:.1f} s" + ("" if shape.is_right else ", but wrong"),
            f"others took up to {shape.others.worst:.1f} s",
            target="5 s; others 1 s",
            met=shape.is_right and shape.visible <= 5 and shape.others.worst <= 1,
        )


def _correctness(results: Results) -> Iterator[Row]:
    loads: dict[str, Loaded | None] = {
        "First days, one per POST": results.single,
        "First days, batch route": results.batch,
        "Small estate": results.small,
        "Large estate": results.large,
    }
    yield from (_checked(title, loaded.check) for title, loaded in loads.items() if loaded)
    if many := results.scale_out:
        yield _checked("Two web servers and four workers", many.check)
        differing = sum(many.differing.values())
        found = f"{differing:,} rows differ, {many.deadlocks} deadlocks, {many.complaints} lines logged"
        met = not (differing or many.deadlocks)
        yield Row("The same, against one worker", found, f"{many.rows:,} derived rows", met=met)


def _checked(title: str, check: Check) -> Row:
    found = (
        f"{check.missing:,} edges missing, {check.invented:,} invented, {check.wrong_columns:,} columns wrong"
        + (f", {check.set_aside:,} events set aside" if check.set_aside else "")
    )
    return Row(
        title, found, f"{check.edges:,} edges, {check.column_edges:,} sampled columns", met=check.passed
    )


def _notes(results: Results) -> Iterator[str]:
    loads = {"First days": results.single, "Small estate": results.small, "Large estate": results.large}
    for title, each in loads.items():
        if each:
            load = each.load
            yield (
                f"{title}: {each.check.datasets:,} datasets, and {load.events:,} events of "
                f"{load.mean_size / 1000:.1f} KB on average. The load client used "
                f"{load.cpu['client'] / sum(load.cpu.values()):.0%} of the CPU time."
            )
    if peer := results.peer:
        load, check = peer.load, peer.check
        yield (
            f"{peer.name} was sent the first days, less {load.left_out:,} graph events. It acknowledged "
            f"{load.events / load.acknowledged:,.0f}/s, and joins the ends of "
            f"{check.edges - check.missing:,} of the {check.edges:,} true edges."
        )
    firsts = {title: each.first for title, each in (results.large_queries or {}).items()}
    if slow := [f"{title}, {seconds:.1f} s" for title, seconds in firsts.items() if seconds >= SLOW_START]:
        yield f"On the large estate, first requests after a start that were slow: {'; '.join(slow)}."
    sittings: dict[str, float] = {}
    for each_part in results.setting.values():
        where = f"{each_part.day}, seed {each_part.seed}: {each_part.hardware}; {each_part.versions}"
        sittings.setdefault(where, each_part.load_average)
    for where, load_average in sittings.items():
        yield f"{where}. The load average beforehand was {load_average:.1f}."
