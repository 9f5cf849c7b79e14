"""From differences to replies that say who made each, and why."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from apps.catalog.browse import rows
from apps.catalog.browse.replies import DatasetRef
from apps.changes.pieces import Difference, Piece
from apps.changes.replies import EdgeChange
from apps.lineage.browse import sentences
from apps.lineage.browse.replies import EvidenceKind
from apps.lineage.browse.scope import edge_id
from apps.lineage.models import ManualEdge

MAX_COLUMNS = 200

_ORDER = {"removed": 0, "added": 1, "changed": 2}


class _Cause(NamedTuple):
    piece: Piece
    at: datetime
    what: str


def explained(
    found: Sequence[Difference], known: Mapping[UUID, DatasetRef] | None = None, backwards: bool = False
) -> list[EdgeChange]:
    """`known` names datasets that may be gone. `backwards` says that `after` is the earlier side."""
    datasets = {**rows.dataset_refs(end for each in found for end in each.pair), **(known or {})}
    causes = [
        _cause(*((each.after, each.before) if backwards else (each.before, each.after))) for each in found
    ]
    jobs = rows.job_refs(cause.piece.job_id for cause in causes)
    entered = ManualEdge.objects.filter(id__in=[c.piece.owner_id for c in causes if not c.piece.job_id])
    authors = dict(entered.values_list("id", "author"))
    changes = []
    for each, (piece, at, what) in zip(found, causes, strict=True):
        source, target = datasets.get(each.pair[0]), datasets.get(each.pair[1])
        if not (source and target):
            continue
        job = jobs.get(piece.job_id) if piece.job_id else None
        claim = sentences.Claim(
            piece.kind,
            piece.explanation,
            source.name,
            target.name,
            job.name if job else None,
            piece.owner_id in authors,
            authors.get(piece.owner_id),
        )
        changes.append(
            EdgeChange(
                id=edge_id(*each.pair),
                change=each.change,
                source=source,
                target=target,
                before=EvidenceKind.of(each.before[0].kind) if each.before else None,
                after=EvidenceKind.of(each.after[0].kind) if each.after else None,
                at=at,
                job=job,
                why=_why(claim, piece, what),
                columns=each.columns[:MAX_COLUMNS],
                column_count=len(each.columns),
            )
        )
    return sorted(
        changes, key=lambda each: (_ORDER[each.change], each.target.name, each.source.name, each.id)
    )


def _cause(earlier: list[Piece], later: list[Piece]) -> _Cause:
    if not earlier:
        first = min(later, key=lambda piece: piece.opened_at)
        return _Cause(first, first.opened_at, "opened")
    if not later:
        last = max(earlier, key=lambda piece: piece.closed_at or piece.opened_at)
        return _Cause(last, last.closed_at or last.opened_at, "closed")
    old, new = earlier[0], later[0]
    if old.kind < new.kind and old.closed_at and new.opened_at < old.closed_at:
        return _Cause(old, old.closed_at, "closed")  # Weaker evidence was there all along.
    if old.kind != new.kind:
        return _Cause(new, new.opened_at, "opened")
    seen = {id for piece in earlier for id in piece.maps}
    fresh = [
        _Cause(piece, since, "remapped")
        for piece in later
        for id, since, _ in piece.column_maps or ()
        if id not in seen
    ]
    ended = [_Cause(piece, piece.closed_at, "closed") for piece in earlier if piece.closed_at]
    return min(fresh or ended, key=lambda cause: cause.at, default=_Cause(new, new.opened_at, "remapped"))


def _why(claim: sentences.Claim, piece: Piece, what: str) -> str:
    if what == "opened":
        return sentences.sentence(claim)
    if what == "remapped":
        return f"{claim.job or 'Its lineage'} uses the columns of {claim.source} differently."
    if piece.closure:
        return sentences.closure_sentence(claim, piece.closure)
    return "One of its names turns out to mean another dataset."
