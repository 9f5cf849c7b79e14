"""The two stages that go through each job's old runs: one deletes their events, and the other their rows."""

from datetime import datetime
from uuid import UUID

from apps.api.database import fetch, uuid_array
from apps.catalog.models import Definition
from apps.core.ids import DAWN, DUSK
from apps.core.retention.choosing import Unit, Why
from apps.lineage.deriving.marks import Cause, marks_insert
from apps.lineage.models import Checkpoint
from apps.retention import trees
from apps.retention.judging import Verdict
from apps.retention.passes import Pass, next_subject
from apps.retention.trees import Trees

BATCH_RUNS = 1000
FEWEST_UNITS = 8


def events_step(state: Pass) -> bool:
    return _step(state, state.before(state.prune.events_days), of_events=True)


def runs_step(state: Pass) -> bool:
    return _step(state, state.before(state.prune.runs_days), of_events=False)


def _step(state: Pass, before: datetime, of_events: bool) -> bool:
    place = state.place
    if (job := place.subject) is None:
        is_due = f"""(
            SELECT true FROM {state.runs} run
            WHERE job_id = subject.id AND seen_at < %(before)s AND family = id
              AND {"" if of_events else "NOT"} {trees.is_in_log(state, "run")} LIMIT 1
        ) OR EXISTS ({trees.series_parents(state.runs, "subject.id")})"""
        return next_subject(state, "catalog_job", is_due, {"before": before}, look=100)

    found = Trees(state, job, before, only_in_log=of_events)
    heads, place.time = _window(found, place.time or DAWN)
    verdict = Verdict(state, found.members(heads), before, of_events)
    if verdict.going and of_events:
        state.events_delete([event for unit in verdict.going for event in verdict.events_of(unit)])
    elif verdict.going:
        _rows_delete(state, verdict)
    if place.time is None:
        place.subject = None
        _count_kept(state, verdict, job, before, of_events)
    return True


def _window(found: Trees, reached: datetime) -> tuple[list[UUID], datetime | None]:
    """The heads that earlier steps kept and the next few, and where those end if any are left after them."""
    kept = found.heads(DAWN, reached)
    sample = found.heads(reached, DUSK, most=3)
    size = len(found.members([id for id, _ in sample])) / len(sample) if sample else 1
    # What is kept is judged again with each window, so the windows grow with it.
    most = max(int(BATCH_RUNS / size), FEWEST_UNITS, len(kept))
    following = found.heads(reached, DUSK, most)
    until = following[-1][1] if len(following) == most else None
    return [id for id, _ in kept + (found.heads(reached, until) if until else following)], until


def _rows_delete(state: Pass, verdict: Verdict) -> None:
    runs = {run for unit in verdict.going for run in unit.runs}
    state.stop_the_workers()
    if _have_news(state, runs):
        return
    state.runs_delete(runs)
    if state.prune.dry_run or verdict.trial is None:
        return
    pasts = verdict.trial.pasts
    sent = [each for past in pasts.values() for each in past.definitions if each.run_id in runs]
    jobs = {verdict.members[run].job_id for run in runs}
    last_at = max(unit.last_at for unit in verdict.going)
    Definition.objects.filter(owner_id__in=jobs | {each.owner_id for each in sent}, run_id__in=runs).delete()
    # Any other owner's stored evidence and checkpoint are just what the remaining runs give.
    among = Checkpoint.objects.filter(owner_id__in=pasts, cut__lte=last_at).values_list("owner_id", flat=True)
    marks_insert({(Cause.OWNER, owner): DAWN for owner in verdict.rewritten.union(among)})


def _have_news(state: Pass, runs: set[UUID]) -> bool:
    """Whether an event of one of these runs, or of a new run under one, has come since they were judged."""
    sql = f"""
        SELECT FROM unnest(%(runs)s::uuid[]) run (id) WHERE {trees.is_in_log(state, "run")} LIMIT 1
    """
    return bool(fetch(sql, {"runs": uuid_array(runs)}))


def _count_kept(state: Pass, verdict: Verdict, job: UUID, before: datetime, of_events: bool) -> None:
    """A unit counts once: with one of the jobs at its top, in the stage that is the first to keep it."""

    def is_own(unit: Unit) -> bool:
        tops = [each for run in unit.runs if not ((each := verdict.members[run]).parent_id or each.root_id)]
        return min((each.job_id for each in tops), default=None) == job

    kept = state.counts.kept
    for unit in verdict.units:
        if unit.kept and is_own(unit) and (of_events or not verdict.events_of(unit)):
            why: Why = unit.kept
            kept[why] = kept.get(why, 0) + sum(verdict.members[run].last_at < before for run in unit.runs)
