"""A pass's report as `headwater prune` prints it. It needs no Django."""

from collections.abc import Iterator

from apps.retention.replies import PruneReport


def lines_of(report: PruneReport) -> Iterator[str]:
    ages = (("events", report.events_days), ("runs", report.runs_days), ("logs", report.logs_days))
    older = ", ".join(f"{what} older than {_some(days, 'day')}" for what, days in ages if days is not None)
    gone = report.deleted
    yield f"Looked at {older}."
    yield "Would delete:" if report.dry_run else "Deleted:"
    for count, noun in ((gone.events, "event"), (gone.runs, "run"), (gone.logs, "log")):
        yield f"  {_some(count, noun)}"
    yield f"  {_some(gone.documents, 'unused document')} (SQL, facets, reports and column maps)"
    yield f"  {gone.event_bytes / 1_000_000:,.1f} MB of the event log, compressed"
    if report.kept:
        yield "Kept, though as old:"
        yield from (f"  {_some(each.runs, 'run')}: {each.description}" for each in report.kept)
    if report.problem_count:
        yield f"Could not judge {report.problem_count:,}, and kept them whole:"
        yield from (
            f"  - {problem if problem.isprintable() else ascii(problem)}" for problem in report.problems
        )


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
