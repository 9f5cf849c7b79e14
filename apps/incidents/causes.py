"""Why a table is wrong or late."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q
from django.db.models.fields.json import KT

from apps.catalog.browse import hierarchy, rows
from apps.catalog.browse.replies import Assertion, ColumnChange
from apps.catalog.models import Dataset, Run
from apps.core.ids import DAWN
from apps.core.incidents import ranking, sentences, taint
from apps.core.incidents.history import BROKEN, Finding, Trouble, Visit
from apps.core.incidents.search import Search
from apps.core.incidents.sentences import count
from apps.core.traversal import Direction
from apps.incidents import naming
from apps.incidents.ledger import Ledger
from apps.incidents.replies import CauseFinding, Causes, CauseStep, Examined
from apps.lineage.browse import stops
from apps.lineage.browse.replies import EvidenceKind
from apps.lineage.browse.scope import Scope
from apps.lineage.columns.reading import ColumnReader

MAX_ERROR = 2000


class _Error(NamedTuple):
    run: UUID
    message: str | None
    has_log: bool


def causes(dataset: Dataset, now: datetime, limit: int) -> Causes:
    ledger = Ledger(now)
    search = Search(ledger, now, limit)
    search.start(dataset.id)
    found = search.findings
    _trace_columns(found, dataset.id, search.datasets, now)
    order = [
        *ranking.ranked([each for each in found if not each.visit.later], search.baseline),
        *ranking.ranked([each for each in found if each.visit.later], None),
    ]
    shown = dict(zip(map(id, order), _replies(order, search, ledger), strict=True))
    serious = [each for each in order if not ranking.is_harmless(each)]
    cause = next((shown[id(each)] for each in serious if not each.visit.later), None)
    examined = Examined(len(search.datasets), len(search.runs), len(search.unknown))

    if cause:
        summary = f"Possibly: {cause.summary}" if cause.possible else cause.summary
    elif not examined.runs:
        summary = f"No cause was found: no run is known to have written {dataset.name} or what feeds it."
    else:
        looked_at = f"{count(examined.runs, 'run')} and {count(examined.datasets, 'dataset')}"
        summary = f"No cause was found in the {looked_at} behind {dataset.name}."
    if not cause and search.omitted:
        summary += f" At least {count(len(search.omitted), 'dataset')} further upstream went unexamined."
    if not cause and serious:
        summary += f" If it is late, this may be why: {shown[id(serious[0])].summary}"
    elif not cause and order:
        summary += f" This looks harmless: {shown[id(order[0])].summary}"
    hidden_edges = stops.hidden_edges(Scope(now), {Direction.UPSTREAM: search.datasets})
    if hidden_edges:
        summary += f" {stops.sentence(hidden_edges)}"
    elif ledger.hidden_jobs:
        summary += f" The runs of {count(len(ledger.hidden_jobs), 'hidden job')} went unexamined."
    return Causes(
        summary=summary,
        dataset=rows.dataset_ref(dataset),
        at=now,
        cause=cause,
        findings=[shown[id(each)] for each in found if not each.visit.later],
        later=[shown[id(each)] for each in found if each.visit.later],
        examined=examined,
        truncated=bool(search.omitted),
        omitted=len(search.omitted),
        hidden_edges=hidden_edges,
        hidden_jobs=len(ledger.hidden_jobs),
    )


def _trace_columns(findings: list[Finding], table: UUID, datasets: set[UUID], now: datetime) -> None:
    if not (wanted := [each for each in findings if each.columns]):
        return
    # A column that was removed is in the maps from before it went.
    since = max(min(each.at for each in wanted) - timedelta(seconds=1), DAWN)
    by_target = ColumnReader(Scope(now, since)).feeds(Direction.UPSTREAM, datasets)
    feeds = [feed for each in by_target.values() for feed in each if feed.is_edge]
    for finding in wanted:
        reached = taint.spread(feeds, {finding.visit.dataset: taint.Taint.of(finding.columns)})[0].get(table)
        if reached is None or reached.columns or reached.rows:
            finding.used = reached is not None


def _replies(findings: list[Finding], search: Search, ledger: Ledger) -> list[CauseFinding]:
    visits = {visit for each in findings for visit in each.visit.trail}
    tasks = ledger.tasks
    refs = {id: naming.task_ref(ledger.survey.roster, task) for id, task in tasks.items()}
    datasets = rows.dataset_refs(visit.dataset for visit in visits)
    runs = rows.run_rows(
        [
            *(visit.reader.run for visit in visits if visit.reader),
            *(each.run for each in findings),
            *(each.mended_by.run for each in findings if each.mended_by),
        ]
    )
    errors = _errors({each.run for each in findings if each.run and each.kind is not Trouble.OVERDUE})
    owners = naming.owners_of(
        {each.visit.dataset for each in findings}, {tasks[each.task] for each in findings if each.task}
    )
    names = {id: ref.label for id, ref in refs.items()} | {id: ref.name for id, ref in datasets.items()}

    def step(visit: Visit, before: Visit | None) -> CauseStep:
        write = search.written_by.get(visit)
        return CauseStep(
            dataset=datasets[visit.dataset],
            task=refs[before.reader_task] if before and before.reader_task else None,
            run=runs.get(before.reader.run) if before and before.reader else None,
            evidence=EvidenceKind.of(before.kind) if before and before.kind else None,
            written_at=write.end if write else None,
        )

    def reply(rank: int, finding: Finding) -> CauseFinding:
        trail = finding.visit.trail
        error = errors.get(finding.run) if finding.run else None
        return CauseFinding(
            kind=finding.kind,
            rank=rank,
            summary=sentences.describe(finding, names),
            at=finding.at,
            possible=finding.visit.possible,
            dataset=datasets[finding.visit.dataset],
            task=refs[finding.task] if finding.task else None,
            run=runs.get(finding.run) if finding.run else None,
            error=error.message if error else None,
            error_run=error.run if error else None,
            has_log=bool(error and error.has_log),
            blocked=refs[finding.blocked] if finding.blocked else None,
            mended_by=runs.get(finding.mended_by.run) if finding.mended_by else None,
            assertions=[
                Assertion(each.assertion, False, each.column, "warn" if each.is_warning else None)
                for each in finding.checks
            ],
            changes=[ColumnChange(*each) for each in finding.changes],
            used=finding.used,
            owners=naming.once_each(
                owner for id in (finding.task, finding.visit.dataset) if id for owner in owners.get(id, ())
            ),
            path=list(map(step, trail, [None, *trail])),
        )

    return [reply(rank, finding) for rank, finding in enumerate(findings, start=1)]


def _errors(runs: Collection[UUID]) -> dict[UUID, _Error]:
    """By failed run: the deepest failure in it that gives a reason, since that is where the reason is."""
    failed = list(Run.objects.filter(id__in=runs, state__in=BROKEN).values_list("id", flat=True))
    family = [*(hierarchy.Descendant(id, id, 0) for id in failed), *hierarchy.descendants(Run, failed)]
    details = Run.objects.filter(id__in=[each.id for each in family], state__in=BROKEN).annotate(
        message=KT("error__message"), has_log=Q(execution__has_key="log")
    )
    known = {
        id: (message, has_log) for id, message, has_log in details.values_list("id", "message", "has_log")
    }
    found = {}
    for each in sorted(
        (each for each in family if each.id in known),
        key=lambda each: (bool(known[each.id][0]), each.depth, each.id),
    ):
        message, has_log = known[each.id]
        found[each.top] = _Error(each.id, message and message[:MAX_ERROR], has_log)
    return found
