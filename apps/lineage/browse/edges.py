"""The list of all edges, and why one of them exists."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import BooleanField, Case, Count, ExpressionWrapper, F, Q, When, Window
from rest_framework.exceptions import NotFound

from apps.api.paging import Pager
from apps.catalog import groups
from apps.catalog.browse import facets, hidings, rows, streams
from apps.catalog.models import PipelineVersion
from apps.core import documents as stored
from apps.core.documents import Explanation
from apps.core.vocabulary import Closure, Ends, Kind, Ref
from apps.lineage.browse import links, sentences, stops
from apps.lineage.browse.replies import (
    ColumnPair,
    ColumnTransformation,
    EdgeDetail,
    EdgeEnd,
    EdgePage,
    EdgeRow,
    EvidenceItem,
    EvidenceKind,
    HopPath,
    ManualNote,
    Sql,
)
from apps.lineage.browse.scope import Scope, edge_ends, edge_id
from apps.lineage.models import Evidence, HiddenEvidence, ManualEdge

MAX_ITEMS = 100
MAX_COLUMN_PAIRS = 500


def edge_list(pager: Pager, scope: Scope, hidden: bool = False) -> EdgePage:
    after = pager.after(UUID, UUID)
    rest = "(source_id, target_id) > (%(source)s, %(target)s)" if after else "true"
    edges = stops.hidden_edges_sql(scope, rest) if hidden else scope.edges_sql(rest)
    source, target = after or (None, None)
    found = scope.fetch(
        f"{edges} ORDER BY source_id, target_id LIMIT %(most)s",
        source=source,
        target=target,
        most=pager.limit + 1,
    )
    page, following = pager.cut(found, lambda row: row[:2])
    datasets = rows.dataset_refs(id for row in page for id in row[:2])
    refs = {id: Ref(dataset.namespace, dataset.name) for id, dataset in datasets.items()}
    results = [
        EdgeRow(edge_id(source, target), refs[source], refs[target], EvidenceKind.of(kind), source, target)
        for source, target, kind in page
        if source in refs and target in refs
    ]
    return EdgePage(results, following, hidings.counted(stops.some_hidden_edges(scope), shown=hidden))


def edge_detail(id: str, scope: Scope) -> EdgeDetail:
    asked = edge_ends(id)
    source, target = map(groups.standing(asked).__getitem__, asked)
    between = ~Q(ends=Ends.COLUMNS) & Q(source_id=source, target_id=target)
    apart = HiddenEvidence.objects.filter(between).count()
    is_hidden = bool(apart) and not Evidence.objects.filter(between).exists()
    table: Any = HiddenEvidence if is_hidden else Evidence
    evidence = table.objects.filter(between).annotate(
        applies=ExpressionWrapper(scope.period, output_field=BooleanField()),
        total=Window(Count("id")),
        current=Window(Count("id", filter=Q(closed_at=None))),
    )
    rank = Case(When(applies=True, then=F("kind")))
    order = (rank.asc(nulls_last=True), F("closed_at").desc(nulls_first=True), "kind", "-last_seen", "id")
    found = list(evidence.order_by(*order)[:MAX_ITEMS])
    ends = links.ends_of([source, target])
    if not found or source not in ends or target not in ends:
        raise NotFound("There is no such edge.")
    items = _items(found, ends[source], ends[target])
    return EdgeDetail(
        id=edge_id(source, target),
        source=ends[source],
        target=ends[target],
        evidence=items[0].kind,
        sentence=items[0].sentence,
        remedy=items[0].remedy,
        applies=items[0].applies,
        closed=not found[0].current,
        items=items,
        item_count=found[0].total,
        hidden=is_hidden,
        hidden_items=0 if is_hidden else apart,
    )


def _items(found: Sequence[Any], source: EdgeEnd, target: EdgeEnd) -> list[EvidenceItem]:
    explained = [msgspec.convert(each.explanation, Explanation) for each in found]
    versions = PipelineVersion.objects.filter(id__in=[each.version for each in explained if each.version])
    pipelines = dict(versions.values_list("id", "pipeline_id"))
    jobs = rows.job_refs([*(each.job_id for each in found), *pipelines.values()])
    runs = rows.run_rows(each.run_id for each in found)
    via = rows.dataset_refs(id for each in explained for id in each.via)
    documents: dict[Any, Any] = facets.documents(
        id for each in explained for id in (each.column_map, each.sql)
    )
    entered = ManualEdge.objects.filter(id__in=[each.owner_id for each in found if not each.job_id])
    notes = {each.id: ManualNote(each.id, each.note, each.author or None) for each in entered}

    items = []
    for each, why in zip(found, explained, strict=True):
        job, note = jobs.get(each.job_id), notes.get(each.owner_id)
        pipeline = jobs.get(pipelines.get(why.version, each.job_id) if why.version else each.job_id)
        claim = sentences.Claim(
            Kind(each.kind),
            why,
            source.name,
            target.name,
            job.name if job else None,
            bool(note),
            note.author if note else None,
        )
        closure = Closure(each.closure) if each.closure else None
        pairs = _column_pairs(documents.get(why.column_map))
        items.append(
            EvidenceItem(
                id=each.id,
                kind=EvidenceKind.of(each.kind),
                sentence=sentences.sentence(claim),
                applies=each.applies,
                job=job,
                first_seen=each.opened_at,
                last_seen=each.last_seen,
                closed_at=each.closed_at,
                closure=closure,
                closure_sentence=sentences.closure_sentence(claim, closure) if closure else None,
                run=runs.get(each.run_id),
                event=each.event,
                path=HopPath(pipeline, why.version, list(why.path)) if why.path and pipeline else None,
                columns=pairs[:MAX_COLUMN_PAIRS],
                column_count=len(pairs),
                stops=[streams.trace_stop(stop) for stop in why.stops],
                stop_count=len(why.stops) + why.more_stops,
                sql=_sql(documents.get(why.sql), why.statement),
                via=[via[id] for id in why.via if id in via],
                steps=list(why.steps),
                step_count=len(why.steps) + why.more_steps,
                manual=note,
                inputs=why.inputs,
                outputs=why.outputs,
                remedy=sentences.remedy(claim),
            )
        )
    return items


def _sql(document: Any, span: tuple[int, int] | None) -> Sql | None:
    if document is None:
        return None
    sql = msgspec.convert(document, stored.Query)
    return Sql(sql.query, sql.dialect, span and (sql.query[span[0] : span[1]].strip() or None))


def _column_pairs(column_map: Any) -> list[ColumnPair]:
    return [
        ColumnPair(
            link.source_column,
            link.target_column,
            [ColumnTransformation(*msgspec.structs.astuple(each)) for each in link.transformations],
        )
        for link in msgspec.convert(column_map or [], list[stored.ColumnPair])
    ]
