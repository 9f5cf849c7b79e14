"""Decides whether a node may start, and says what it is waiting for."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from uuid import UUID

from rest_framework.exceptions import NotFound

from apps.api.database import fetch
from apps.catalog.browse import rows
from apps.core import ordering
from apps.core.windows import Window
from apps.dependencies.readiness import wording
from apps.dependencies.readiness.replies import Cause, Readiness, Writer
from apps.dependencies.readiness.verdicts import Verdict, verdicts
from apps.dependencies.survey import Dependency, Survey
from apps.dependencies.tasks import Task

# The queue belongs to an app that may not be imported from here.
_PENDING = """
    SELECT least(count(*) + (SELECT coalesce(max(remaining), 0) FROM events_replay), 10000)
    FROM (SELECT FROM events_pending LIMIT 10000) counted
"""

_Wanted = dict[Task, set[UUID]]
"""By writer: the datasets that are read from it."""


def readiness(namespace: str, name: str, window: Window) -> Readiness:
    # Counted first, so that an event which is processed meanwhile is in the count or in the answer.
    ((pending,),) = fetch(_PENDING)
    # Hiding a table, or the node that asks, must not let it start before its inputs are written.
    survey = Survey(with_hidden=True)
    try:
        tasks = survey.select(namespace=namespace, name=name)
    except NotFound as error:
        raise NotFound(f"{error.detail} {wording.backlog(pending)}".strip()) from None
    inside, automatic = set(tasks), survey.is_automatic(tasks[0])
    dependencies = [each for each in survey.upstream(tasks) if each.upstream not in inside]

    awaited = [each for each in dependencies if automatic and each.automatic and not each.waiver]
    # A hidden node may still run, as in a hidden namespace, and its hidden writers then still come first.
    apart = survey.screen.hidden_tasks([tasks[0], *(each.upstream for each in awaited)])
    apart = set() if tasks[0] in apart else apart
    wanted = _by_writer([each for each in awaited if each.upstream not in apart])
    found = verdicts(survey.roster, wanted, window) if wanted else {}
    found |= _other_branches(found, wanted)
    left_out = [each for each in dependencies if each.upstream not in wanted]
    notes = {each.upstream: each.waiver.note for each in left_out if each.waiver}
    found |= {
        each.upstream: Verdict(Cause.WAIVED if each.upstream in notes else Cause.SWITCH_OFF)
        for each in left_out
    }
    found |= {task: Verdict(Cause.HIDDEN) for task in apart}

    writers = _writers(survey, inside, found, wanted | _by_writer(left_out), notes, window)
    satisfied = [each for each in writers if each.cause in wording.SATISFIED]
    ignored = [each for each in writers if each.cause in wording.IGNORED]
    waiting = [each for each in writers if each.cause not in wording.SATISFIED | wording.IGNORED]
    summary = wording.summary(len(waiting), len(satisfied), len(ignored), window, automatic=automatic)
    return Readiness(
        not waiting, waiting, satisfied, ignored, summary, tasks[0].job, automatic, window, pending
    )


def _by_writer(dependencies: list[Dependency]) -> _Wanted:
    wanted: _Wanted = defaultdict(set)
    for each in dependencies:
        wanted[each.upstream] |= each.datasets
    return dict(wanted)


def _other_branches(found: Mapping[Task, Verdict], wanted: _Wanted) -> dict[Task, Verdict]:
    """Of the arms of a branch that write one table, all but one are skipped on every day."""
    written: dict[UUID | None, set[UUID]] = defaultdict(set)
    for task, verdict in found.items():
        if task.pipeline_id and verdict.cause is Cause.SUCCEEDED:
            written[task.pipeline_id] |= wanted[task]
    return {
        task: Verdict(Cause.OTHER_BRANCH, verdict.run)
        for task, verdict in found.items()
        if verdict.cause is Cause.SKIPPED and wanted[task] <= written[task.pipeline_id]
    }


def _writers(
    survey: Survey,
    askers: Collection[Task],
    found: Mapping[Task, Verdict],
    wanted: _Wanted,
    notes: Mapping[Task, str],
    window: Window,
) -> list[Writer]:
    runs = rows.run_rows(verdict.run for verdict in found.values())
    datasets = rows.dataset_refs(id for each in wanted.values() for id in each)
    jobs = survey.roster.jobs
    asker_ids = {task.id for task in askers}
    writers = []
    for task, (cause, run) in sorted(found.items(), key=lambda each: each[0].job):
        writer = Writer(
            job=task.job,
            reason="",
            cause=cause,
            run=runs.get(run) if run else None,
            datasets=rows.by_name(datasets, wanted[task]),
            job_id=task.id if task.id in jobs else None,
            pipeline=jobs[task.pipeline_id].reply if task.pipeline_id in jobs else None,
            node=task.node,
            runs_after=bool(ordering.paths_to(survey.order.places, task.id, asker_ids)),
        )
        writer.reason = wording.reason(
            writer, window, note=notes.get(task), streams=survey.is_streaming(task)
        )
        writers.append(writer)
    return writers
