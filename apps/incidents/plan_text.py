"""A rerun plan in words, to paste into a chat or a ticket."""

import re

from apps.core.incidents.sentences import count
from apps.incidents.replies import RerunDataset, Reruns, RerunTask
from apps.lineage.browse import stops

HARMLESS = "There is nothing to rerun: a retry succeeded before anything read the data."
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_REASONS = {"failed": "failed", "blocked": "did not run"}


def summary(plan: Reruns) -> str:
    tasks = [each for stage in plan.stages for each in stage.tasks]
    left = [each for each in tasks if not each.rerun]
    if not tasks:
        work = "There is nothing to rerun."
    elif not left:
        work = "Everything has been rerun since."
    else:
        stages = sum(any(not each.rerun for each in stage.tasks) for stage in plan.stages)
        work = f"Rerun {count(len(left), 'task')}" + (f" in {stages} stages" if stages > 1 else "")
        if guesses := sum(each.possible for each in left):
            work += f", {guesses:,} of them only possibly needed"
        work += f"; {len(tasks) - len(left):,} more already ran again." if len(left) < len(tasks) else "."
    possible = sum(each.possible for each in plan.datasets)
    exact = len(plan.datasets) - possible
    reach = f"This affects {count(exact, 'dataset')}" + (
        f", and possibly {possible:,} more." if possible else "."
    )
    cut = (
        f" At least {count(plan.omitted, 'dataset')} further downstream went unexamined."
        if plan.truncated
        else ""
    )
    cut += f" {stops.sentence(plan.hidden_edges)}" if plan.hidden_edges else ""
    return f"{work} {reach if plan.datasets else 'No dataset is known to be affected.'}{cut}"


def as_text(plan: Reruns) -> str:
    lines = [f"What to rerun after {plan.focus.name} ({plan.focus.namespace})", plan.summary]
    for stage in plan.stages:
        lines += ["", f"Stage {stage.number}", *map(_task, stage.tasks)]
    for title, possible in (("Affected", False), ("Possibly affected", True)):
        if datasets := [_dataset(each) for each in plan.datasets if each.possible == possible]:
            lines += ["", title, *datasets]
    for title, owners in (("Owners", plan.owners), ("Possibly also", plan.possible_owners)):
        lines += ["", f"{title}: {', '.join(owner.name for owner in owners)}"] if owners else []
    # A line break in a name would pass for another step, and an escape steers a terminal.
    return "".join(f"{_CONTROLS.sub(' ', line)}\n" for line in lines)


def _task(row: RerunTask) -> str:
    notes = [
        _REASONS.get(row.reason),
        "possibly" if row.possible else None,
        "streaming" if row.streaming else None,
        f"cycle {row.cycle}" if row.cycle else None,
    ]
    note = ", ".join(filter(None, notes))
    return (
        f"[{'x' if row.rerun else ' '}] {row.task.name} ({row.task.namespace}){f': {note}' if note else ''}"
    )


def _dataset(row: RerunDataset) -> str:
    columns = f": {', '.join(row.columns)}" if row.columns and not (row.rows or row.untraced) else ""
    return f"- {row.dataset.name} ({row.dataset.namespace}){columns}"
