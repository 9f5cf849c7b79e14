"""The gate's answers in words, for a scheduler's log."""

from apps.core.windows import Window
from apps.dependencies.readiness.replies import Cause, Writer

SATISFIED = frozenset({Cause.SUCCEEDED, Cause.OTHER_BRANCH})
IGNORED = frozenset({Cause.WAIVED, Cause.SWITCH_OFF, Cause.HIDDEN})

_REASONS = {
    Cause.RUNNING: "It is still running.",
    Cause.FAILED: "Its latest run failed.",
    Cause.ABORTED: "Its latest run was aborted.",
    Cause.UPSTREAM_FAILED: "It did not run, because a task before it failed.",
    Cause.SKIPPED: "It was skipped.",
    Cause.NO_RUN: "It has no run for {window}.",
    Cause.NEVER_REPORTED: (
        "It has never reported a run. If its scheduler sends no events, end it with “headwater report”."
    ),
    Cause.SUCCEEDED: "Its latest run succeeded.",
    Cause.OTHER_BRANCH: "It was skipped, and another task of its pipeline wrote the same data.",
    Cause.WAIVED: "The dependency is waived.",
    Cause.SWITCH_OFF: "“Automatically resolve dependencies” is off for the node that reads it.",
    Cause.HIDDEN: "It is hidden. Restore it if it should be waited for.",
}


def reason(writer: Writer, window: Window, *, note: str | None, streams: bool) -> str:
    sentences = [_REASONS[writer.cause].format(window=window.label)]
    if note:
        sentences.append(f"Note: {note}")
    if writer.cause not in SATISFIED | IGNORED:
        if writer.runs_after:
            sentences.append("It is declared to run after this node: waive the dependency if that is meant.")
        elif streams:
            sentences.append("A streaming job does not end: waive the dependency.")
    return " ".join(sentences)


def summary(waiting: int, satisfied: int, ignored: int, window: Window, *, automatic: bool) -> str:
    when = f"{window.label} ({window.time_zone})"
    if not automatic:
        return "Always ready: “automatically resolve dependencies” is off."
    if waiting:
        text = f"Not ready for {when}: waiting for {waiting:,} of {_nodes(waiting + satisfied)}."
    elif satisfied:
        text = f"Ready for {when}: {_nodes(satisfied)} done."
    else:
        text = f"Ready for {when}: " + (
            "there is nothing to wait for." if ignored else "no other known node writes what it reads."
        )
    return f"{text} Not waited for: {ignored:,}." if ignored else text


def backlog(pending: int) -> str:
    return f"Events not yet processed: {pending:,}." if pending else ""


def _nodes(count: int) -> str:
    return f"{count:,} upstream node{'' if count == 1 else 's'}"
