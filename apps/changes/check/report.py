"""What importing some definitions would change, and whom that would affect."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from rest_framework.exceptions import APIException

from apps.api.database import uuid_array
from apps.catalog import groups
from apps.catalog.browse import facets, rows
from apps.catalog.browse.replies import DatasetRef
from apps.catalog.models import Dataset, Job, Notice
from apps.changes import pieces
from apps.changes.check.losses import Lost, losses
from apps.changes.check.reach import Reached, Readers, Touch, spread
from apps.changes.check.replies import Break, CheckCounts, CheckProblem, CheckReport, Consumer
from apps.changes.check.trial import Before, created_tables, current_pieces, on_trial
from apps.changes.explaining import explained
from apps.core import ids
from apps.core.projection import project
from apps.core.records import Batch
from apps.core.traversal import Direction
from apps.core.vocabulary import EventKind
from apps.events.browse.status import status
from apps.formats.envelope import Envelope, seal
from apps.formats.readers import read_event
from apps.formats.values import InvalidEvent
from apps.lineage.browse import stops
from apps.lineage.browse.scope import Scope

MAX_DEFINITIONS = 2000
MAX_LISTED = 10_000
"""Of edges, and of breaks. All are counted."""

UNPARSED = "Some SQL was not understood"

_SENTENCES = {
    "column_dropped": "{dataset} would lose its column {column}.",
    "column_unfed": "The column {column} of {dataset} would no longer be filled from any dataset.",
    "dataset_unfed": "{dataset} would no longer be filled from any dataset.",
}


class TooMany(APIException):
    status_code = 413
    default_detail = f"A check takes at most {MAX_DEFINITIONS:,} changed definitions. Check fewer files."


class Proposal(NamedTuple):
    file: str
    body: bytes


def check(proposals: Sequence[Proposal]) -> CheckReport:
    if len(proposals) > MAX_DEFINITIONS:
        raise TooMany
    sealed, problems = [], []
    for file, body in proposals:
        try:
            sealed.append((file, _sealed(body)))
        except InvalidEvent as error:
            problems.append(CheckProblem(file, "unusable", str(error)))

    def projected() -> Batch:
        batch = Batch()
        for _, envelope in sealed:
            project(read_event(envelope.body), envelope.digest, batch)
        return batch

    report = on_trial(projected, lambda before: _report(before, sealed))
    report.problems = problems + report.problems
    report.pending = _pending()
    return report


def _sealed(body: bytes) -> Envelope:
    if len(body) > settings.HEADWATER_MAX_BODY_BYTES:
        raise InvalidEvent("Its event is larger than the server accepts (HEADWATER_MAX_BODY_MB).")
    envelope = seal(body)
    if envelope.header.kind not in (EventKind.GRAPH, EventKind.JOB) or envelope.header.run_id:
        raise InvalidEvent("Only a definition can be checked: a JobEvent, or a graph event with no run.")
    project(read_event(envelope.body), envelope.digest)
    return envelope


def _pending() -> int:
    return status().pending


def _job_of(envelope: Envelope) -> UUID:
    return ids.job_id(envelope.header.subject.namespace, envelope.header.subject.name)


def _report(before: Before, sealed: list[tuple[str, Envelope]]) -> CheckReport:
    after = current_pieces(before.owners)
    targets = uuid_array({piece.target_id for piece in before.pieces + after})
    # Another job may vouch for the same edge, or fill the same column.
    others = pieces.as_of(
        pieces.pieces_where("target_id = ANY(%s::uuid[]) AND closed_at IS NULL", targets), None
    )
    others = [piece for piece in others if piece.owner_id not in before.owners]
    found = pieces.differences(_closed(before.pieces) + others, after + others)
    maps = pieces.maps_of(before.pieces + after + others)
    lost = list(losses(before.pieces, after + others, maps, before.created, created_tables(before.owners)))
    # A name that has become another dataset's is not lost.
    standing = groups.standing(each.dataset for each in lost)
    lost = [each for each in lost if standing[each.dataset] == each.dataset]

    # A reader that is not itself edited still wants the column, even if its SQL no longer traces to it.
    edited = {_job_of(envelope) for _, envelope in sealed}
    readers = Readers(piece for piece in before.pieces if piece.owner_id not in edited)
    readers.load([each.dataset for each in lost])
    broken = {each: direct for each in lost if (direct := _direct(each, readers))}
    starts = [*_starts(found, maps), *(Touch(each.dataset, each.column, each.is_sure) for each in broken)]
    reached, is_cut = spread(starts, readers)

    names = _Names(
        [reached, *broken.values()], before.datasets | rows.dataset_refs(e.dataset for e in broken)
    )
    breaks = [_break(each, names.datasets[each.dataset], names.consumers(broken[each])) for each in broken]
    breaks.sort(key=lambda each: (each.possible, each.dataset.name, each.column or ""))
    affected = names.consumers(reached)
    touched = {*reached, *(each.dataset for each in lost)}
    hidden_edges = stops.hidden_edges(Scope(), {Direction.DOWNSTREAM: touched}, edited)
    kinds = [each.change for each in found]
    counts = CheckCounts(
        definitions=len(sealed),
        added=kinds.count("added"),
        removed=kinds.count("removed"),
        changed=kinds.count("changed"),
        removed_columns=sum(column.change == "removed" for each in found for column in each.columns),
        breaks=sum(not each.possible for each in breaks),
        possible_breaks=sum(each.possible for each in breaks),
        affected=sum(not each.possible for each in affected),
        possibly_affected=sum(each.possible for each in affected),
    )
    edges = explained(found, before.datasets)[:MAX_LISTED]
    return CheckReport(
        counts, edges, breaks[:MAX_LISTED], affected, is_cut, list(_unparsed(sealed)), 0, hidden_edges
    )


def _closed(earlier: list[pieces.Piece]) -> list[pieces.Piece]:
    """Each with when and why the trial closed it, if it did."""
    ended = pieces.pieces_where("id = ANY(%s::uuid[])", uuid_array(piece.id for piece in earlier))
    ends = {piece.id: (piece.closed_at, piece.closure) for piece in ended}
    for piece in earlier:
        piece.closed_at, piece.closure = ends.get(piece.id, (None, None))
    return earlier


def _direct(lost: Lost, readers: Readers) -> dict[UUID, Reached]:
    direct: dict[UUID, Reached] = {}
    for touch in readers.onward(Touch(lost.dataset, lost.column, lost.is_sure)):
        direct.setdefault(touch.dataset, Reached(1)).touches.add(touch)
    return direct


def _starts(found: Iterable[pieces.Difference], maps: pieces.Maps) -> Iterator[Touch]:
    for each in found:
        best, target = (each.after or each.before)[0], each.pair[1]
        if each.change != "changed":
            yield Touch(target, None, best.kind.exact, best.job_id)
        filled = {(pair.target_column or "").casefold() for pair in pieces.column_pairs(each.before, maps)}
        for column in each.columns:
            # Nobody can be using a column that is new.
            if column.target_column is None or column.target_column.casefold() in filled:
                yield Touch(target, column.target_column, best.kind.exact, best.job_id)


def _break(lost: Lost, dataset: DatasetRef, consumers: list[Consumer]) -> Break:
    sentence = _SENTENCES[lost.kind].format(dataset=dataset.name, column=lost.column)
    return Break(
        lost.kind, dataset, lost.column, sentence, all(each.possible for each in consumers), consumers
    )


def _unparsed(sealed: list[tuple[str, Envelope]]) -> Iterator[CheckProblem]:
    by_job = {_job_of(envelope): (file, envelope.header.time) for file, envelope in sealed}
    notices = Notice.objects.filter(job_id__in=by_job, message__startswith=UNPARSED).order_by(
        "job_id", "message"
    )
    for job, message, at in notices.values_list("job_id", "message", "last_at"):
        if job and at >= by_job[job][1]:
            yield CheckProblem(by_job[job][0], "unparsed", message)


class _Names:
    """The datasets, jobs and owners of all that was reached, loaded at once."""

    def __init__(self, reaches: list[dict[UUID, Reached]], gone: Mapping[UUID, DatasetRef]) -> None:
        wanted = {id for reach in reaches for id in reach}
        touches = (touch for reach in reaches for each in reach.values() for touch in each.touches)
        jobs = list(Job.objects.filter(id__in={touch.job for touch in touches}))
        self.datasets = {**gone, **rows.dataset_refs(wanted)}
        self._jobs = {job.id: rows.job_ref(job) for job in jobs}
        self._parents = {job.id: job.parent_id for job in jobs}
        parents = Job.objects.filter(id__in=set(self._parents.values()))
        subjects: list[Job | Dataset] = [
            *groups.gathered(Dataset.objects.filter(id__in=wanted)),
            *jobs,
            *parents,
        ]
        self._owners: dict[UUID | None, set[str]] = {
            id: {owner.name for owner in facets.owners(described)}
            for id, described in facets.facets_of(subjects, ["ownership"]).items()
        }

    def consumers(self, reach: dict[UUID, Reached]) -> list[Consumer]:
        found = [self._consumer(id, each) for id, each in reach.items() if id in self.datasets]
        return sorted(
            found, key=lambda each: (each.possible, each.distance, each.dataset.name, each.dataset.id)
        )

    def _consumer(self, id: UUID, reached: Reached) -> Consumer:
        touches = [touch for touch in reached.touches if touch.is_sure == reached.is_sure]
        columns = {touch.column for touch in touches}
        jobs = [self._jobs[job] for job in {touch.job for touch in touches} if job and job in self._jobs]
        owners = set(self._owners.get(id, ()))
        for job in jobs:
            owners |= self._owners.get(job.id) or self._owners.get(self._parents[job.id]) or set()
        return Consumer(
            dataset=self.datasets[id],
            columns=[] if None in columns else sorted(filter(None, columns)),
            jobs=sorted(jobs, key=lambda job: (job.name, job.namespace)),
            owners=sorted(owners),
            possible=not reached.is_sure,
            distance=reached.distance,
        )
