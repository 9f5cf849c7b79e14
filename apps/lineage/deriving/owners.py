"""Derives a batch of owners and stores the difference."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, timedelta
from uuid import UUID

import msgspec
from django.conf import settings
from django.db import connection
from msgspec import Struct

from apps.api.database import uuid_array
from apps.catalog import store
from apps.catalog.services import catalog_merge
from apps.core import ids, naming, records
from apps.core.derivation import history
from apps.core.derivation.history import Progress
from apps.core.derivation.inferences import Inferences
from apps.core.derivation.inputs import Past
from apps.core.derivation.pairing import MAX_GUESSES
from apps.core.derivation.timeline import Span
from apps.core.documents import Explanation, Link
from apps.core.projection.event import dataset_record
from apps.core.vocabulary import Closure, Kind, Ref
from apps.lineage.deriving import loading
from apps.lineage.deriving.inferred import inferences_store, reliances_add
from apps.lineage.deriving.loading import Scope
from apps.lineage.deriving.marks import Cause, marks_add, marks_insert
from apps.lineage.deriving.removals import add_removals
from apps.lineage.deriving.stand_ins import stand_ins_store
from apps.lineage.hiding import all_evidence_of
from apps.lineage.models import ManualEdge

_CHANGING = ("job_id", "explanation", "column_maps", "last_seen", "closed_at", "closure", "run_id", "event")
_COLUMNS = ("id", "owner_id", "source_id", "target_id", "ends", "kind", "opened_at", *_CHANGING)


class _Checkpoint(Struct):
    owner_id: UUID
    cut: datetime
    context: UUID
    state: msgspec.Raw


def owners_derive(marked: Mapping[UUID, datetime]) -> None:
    """The caller holds these owners' locks. Each comes with the earliest event time that changed for it."""
    scopes = loading.scopes(marked)
    pasts, progress = _resume(scopes, marked)
    homes = {owner: {home for span in each.spans for home in span.homes} for owner, each in progress.items()}
    add_removals(scopes, pasts, homes)
    library, catalog = loading.library(
        pasts.values(),
        versions={version for each in progress.values() for version in each.context.versions},
        reports={report for each in progress.values() for report in each.context.reports},
    )
    stale_after = timedelta(days=settings.HEADWATER_STALE_OUTPUT_DAYS)
    mentions = records.Batch()
    spans: dict[UUID, list[Span]] = {}
    checkpoints = []
    inferred = []
    retired: dict[UUID, frozenset[UUID]] = {}
    for scope in scopes:
        result = history.derive(pasts[scope.owner], library, progress[scope.owner], stale_after)
        spans[scope.owner] = result.spans
        retired |= {scope.owner: result.retired} if scope.has_graph else {}
        inferred.append(Inferences(pasts[scope.owner], library, marked[scope.owner], mentions))
        if result.checkpoint:
            cut, state = result.checkpoint
            checkpoints.append(_Checkpoint(scope.owner, cut, _context(scope), msgspec.Raw(state)))
        for count, stamp in result.omitted.items():
            message = f"{count:,} assumed edges were left out: one run may add at most {MAX_GUESSES:,}."
            mentions.add(records.Notice.of(scope.owner, message, stamp))
    asked = [(key, each.owner) for each in inferred for key in each.depends_on]
    for edge in ManualEdge.objects.filter(id__in=[scope.owner for scope in scopes if not scope.is_job]):
        ends = _manual_ends(edge, mentions)
        spans[edge.id] = [_manual_span(edge, Link(catalog.standing(ends[0]), catalog.standing(ends[1])))]
        asked += [(end, edge.id) for end in ends]
    for pairs in library.maps.made.values():
        mentions.document(pairs)
    catalog.save()
    # An answer may change before the question is on record, so whoever asks a new one is derived once more.
    marks_insert({(Cause.OWNER, owner): marked[owner] for owner in reliances_add(asked)})
    marks_add(catalog_merge(mentions))
    with all_evidence_of(marked):
        _store_evidence(scopes, spans)
    inferences_store(inferred)
    stand_ins_store(retired)
    _store_checkpoints(scopes, checkpoints)


def _context(scope: Scope) -> UUID:
    rules = history.RULES_VERSION, settings.HEADWATER_STALE_OUTPUT_DAYS
    return ids.id_of(rules, scope.has_graph, scope.node_jobs, scope.named_jobs, scope.rivals)


def _resume(
    scopes: list[Scope], marked: Mapping[UUID, datetime]
) -> tuple[dict[UUID, Past], dict[UUID, Progress]]:
    """Loads each past from its checkpoint on where that still holds, and sets `Scope.after` to match."""
    sql = "SELECT * FROM lineage_checkpoint WHERE owner_id = ANY(%s::uuid[])"
    stored = {each.owner_id: each for each in store.select(_Checkpoint, sql, [uuid_array(marked)])}
    for scope in scopes:
        checkpoint = stored.get(scope.owner)
        if checkpoint and checkpoint.cut < marked[scope.owner] and checkpoint.context == _context(scope):
            scope.after = checkpoint.cut
    pasts = loading.pasts(scopes)

    resumed = [scope for scope in scopes if scope.after]
    invalid = loading.straddling(resumed, pasts)
    restarted = [scope for scope in resumed if scope.owner in invalid or pasts[scope.owner].has_stray_runs]
    for scope in restarted:
        scope.after = None
    progress = {
        scope.owner: msgspec.json.decode(stored[scope.owner].state, type=Progress)
        if scope.after
        else Progress()
        for scope in scopes
    }
    return pasts | loading.pasts(restarted), progress


def _manual_ends(edge: ManualEdge, mentions: records.Batch) -> tuple[UUID, UUID]:
    source = naming.resolve(Ref(edge.source_namespace, edge.source_name))
    target = naming.resolve(Ref(edge.target_namespace, edge.target_name))
    for dataset in (source, target):
        mentions.add(dataset_record(mentions, dataset))
    return source.id, target.id


def _manual_span(edge: ManualEdge, link: Link) -> Span:
    span = Span(link, Kind.DECLARED, Explanation(), edge.valid_from, edge.valid_from)
    if edge.valid_until:
        span.closed_at, span.closure = edge.valid_until, Closure.WITHDRAWN
    return span


def _evidence_rows(scope: Scope, spans: Iterable[Span]) -> Iterable[dict[str, object]]:
    for span in spans:
        yield {
            "id": ids.id_of(scope.owner, span.link, span.kind, ids.stamp(span.opened_at, 0, scope.owner)),
            "owner_id": scope.owner,
            "job_id": scope.owner if scope.is_job else None,
            "source_id": span.link.source,
            "target_id": span.link.target,
            "ends": span.link.ends,
            "kind": span.kind,
            "explanation": span.explanation,
            "column_maps": [(each.column_map, each.opened_at, each.closed_at) for each in span.maps] or None,
            "opened_at": span.opened_at,
            "last_seen": span.last_seen,
            "closed_at": span.closed_at,
            "closure": span.closure,
            "run_id": span.run,
            "event": span.event,
        }


def _store_evidence(scopes: Collection[Scope], spans: Mapping[UUID, list[Span]]) -> None:
    links = {span.link for each in spans.values() for span in each}
    dropped = loading.dropped({end for link in links for end in (link.source, link.target)})
    rows = [
        row for each in scopes for row in _evidence_rows(each, history.with_drops(spans[each.owner], dropped))
    ]
    windows = [{"owner": scope.owner, "after": scope.after} for scope in scopes]
    columns = ", ".join(_COLUMNS)
    stored, given = (", ".join(f"{table}.{name}" for name in _CHANGING) for table in ("stored", "excluded"))
    with connection.cursor() as cursor:
        cursor.execute(
            f"""
            WITH derived AS MATERIALIZED (
                SELECT * FROM json_populate_recordset(NULL::lineage_evidence, %s::json)
            ), disproved AS (
                DELETE FROM lineage_evidence WHERE id = ANY(ARRAY(
                    SELECT earlier.id
                    FROM json_to_recordset(%s::json) AS scope (owner uuid, after timestamptz),
                    LATERAL (
                        SELECT id FROM lineage_evidence WHERE owner_id = scope.owner AND closed_at IS NULL
                        UNION ALL
                        SELECT id FROM lineage_evidence
                        WHERE owner_id = scope.owner AND closed_at > coalesce(scope.after, '-infinity')
                        OFFSET 0
                    ) earlier
                    EXCEPT SELECT id FROM derived
                ))
            )
            INSERT INTO lineage_evidence AS stored ({columns}) SELECT {columns} FROM derived
            ON CONFLICT (id) DO UPDATE SET ({", ".join(_CHANGING)}) = ({given})
            WHERE ({stored}) IS DISTINCT FROM ({given})
            """,
            [store.as_json(rows), store.as_json(windows)],
        )


def _store_checkpoints(scopes: Collection[Scope], checkpoints: list[_Checkpoint]) -> None:
    outdated = {scope.owner for scope in scopes if not scope.after} - {each.owner_id for each in checkpoints}
    with connection.cursor() as cursor:
        cursor.execute(
            """
            WITH outdated AS (DELETE FROM lineage_checkpoint WHERE owner_id = ANY(%s::uuid[]))
            INSERT INTO lineage_checkpoint
            SELECT * FROM json_populate_recordset(NULL::lineage_checkpoint, %s::json)
            ON CONFLICT (owner_id) DO UPDATE
            SET (cut, context, state) = (excluded.cut, excluded.context, excluded.state)
            """,
            [uuid_array(outdated), store.as_json(checkpoints)],
        )
