"""The estate at one time against the estate at another."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

import msgspec
from django.db import transaction
from django.utils import timezone

from apps.api.database import fetch, summary
from apps.catalog import hidden
from apps.catalog.browse import facets, rows
from apps.catalog.browse.schemas import column_changes
from apps.catalog.models import Dataset, Job
from apps.changes import pieces
from apps.changes.explaining import explained
from apps.changes.narrowing import Narrowing
from apps.changes.replies import Diff, DiffCounts, RecentChanges, SchemaChange, VersionChange
from apps.core.documents import Field
from apps.core.ids import DUSK
from apps.core.traversal import Pair
from apps.core.vocabulary import Ends, Ref
from apps.lineage.browse.replies import EdgeRow, EvidenceKind
from apps.lineage.browse.scope import edge_id
from apps.lineage.models import Evidence

MAX_EDGE_ROWS = 100_000
"""In each of `added` and `removed`."""


def _between(time: str) -> str:
    return f"{time} > %(early)s AND {time} <= %(late)s"


def _open(side: str) -> str:
    return f"opened_at <= %({side})s AND (closed_at IS NULL OR closed_at > %({side})s)"


# Each branch of `touched` has an index, so evidence that stood still is not read.
_EDGES = f"""
    WITH touched AS (
        SELECT source_id, target_id FROM lineage_evidence WHERE {_between("opened_at")} AND {{wanted}}
        UNION SELECT source_id, target_id FROM lineage_evidence WHERE {_between("closed_at")} AND {{wanted}}
        UNION SELECT source_id, target_id FROM lineage_evidence
        WHERE column_maps -> 1 IS NOT NULL AND EXISTS (
            SELECT FROM jsonb_array_elements(column_maps) period
            WHERE {_between("(period ->> 1)::timestamptz")} OR {_between("(period ->> 2)::timestamptz")}
        ) AND {{wanted}}
    )
    SELECT source_id, target_id, before, after FROM touched, LATERAL (
        SELECT min(kind) FILTER (WHERE {_open("from")}) AS before,
               min(kind) FILTER (WHERE {_open("to")}) AS after
        FROM lineage_evidence own
        WHERE own.source_id = touched.source_id AND own.target_id = touched.target_id
          AND ends = '{Ends.DATASETS}'
    ) best WHERE coalesce(before, after) IS NOT NULL ORDER BY source_id, target_id
"""

_HIDDEN_EDGES = f"""
    SELECT count(*) FROM (
        SELECT source_id, target_id FROM lineage_hiddenevidence WHERE ends = '{Ends.DATASETS}' AND {{wanted}}
        GROUP BY source_id, target_id HAVING bool_or({_open("from")}) <> bool_or({_open("to")})
    ) changed WHERE NOT EXISTS (
        SELECT FROM lineage_evidence WHERE source_id = changed.source_id AND target_id = changed.target_id
          AND ends = '{Ends.DATASETS}' AND {_open("from")} AND {_open("to")}
    )
"""

_SCHEMA_AT = """(
    SELECT document_id FROM catalog_dataset name JOIN catalog_datasetschema ON dataset_id = name.id
    WHERE (name.id = revised.id OR name.merged_into_id = revised.id) AND whole AND first_at <= %({0})s
    ORDER BY least(last_at, %({0})s) DESC, first_at DESC, document_id DESC LIMIT 1
)"""

# A return to an earlier schema or version adds no row, so these two look at all that ever had several.
_SCHEMAS = f"""
    WITH revised AS (
        SELECT DISTINCT coalesce(merged_into_id, id) AS id FROM catalog_dataset WHERE id = ANY(ARRAY(
            SELECT dataset_id FROM catalog_datasetschema WHERE whole GROUP BY dataset_id HAVING count(*) > 1
            UNION SELECT id FROM catalog_dataset WHERE merged_into_id IS NOT NULL AND schema_id IS NOT NULL
        ))
    )
    SELECT * FROM (
        SELECT id, {_SCHEMA_AT.format("from")} AS before, {_SCHEMA_AT.format("to")} AS after
        FROM revised WHERE {{wanted}} OFFSET 0
    ) sides WHERE before <> after
"""

_VERSION_AT = """(
    SELECT document_id FROM catalog_definition WHERE owner_id = revised.id AND is_graph AND at <= %({0})s
    ORDER BY at DESC, stamp DESC LIMIT 1
)"""

_TASK_AT = """(
    SELECT document_id FROM catalog_definition
    WHERE owner_id = task.owner_id AND NOT is_graph AND at <= %({0})s
    ORDER BY at DESC, stamp DESC LIMIT 1
)"""

_VERSIONS = f"""
    WITH redefined AS (
        SELECT pipeline_id, max(at) AS tasks_at FROM (
            SELECT owner_id, max(at) AS at FROM catalog_definition WHERE NOT is_graph AND {_between("at")}
            GROUP BY owner_id
        ) task JOIN catalog_pipelinenode ON job_id = owner_id
        WHERE {_TASK_AT.format("from")} <> {_TASK_AT.format("to")} GROUP BY pipeline_id
    ), revised AS (
        SELECT pipeline_id AS id, array_agg(id ORDER BY first_at, id) AS versions, tasks_at
        FROM catalog_pipelineversion LEFT JOIN redefined USING (pipeline_id) GROUP BY pipeline_id, tasks_at
        HAVING count(*) > 1 OR {_between("min(first_at)")} OR tasks_at IS NOT NULL
    )
    SELECT id, array_position(versions, before), array_position(versions, after), coalesce((
        SELECT min(at) FROM catalog_definition WHERE owner_id = sides.id AND is_graph AND {_between("at")}
          AND document_id = CASE WHEN %(from)s < %(to)s THEN after ELSE before END
          AND before IS DISTINCT FROM after
    ), tasks_at) FROM (
        SELECT *, {_VERSION_AT.format("from")} AS before, {_VERSION_AT.format("to")} AS after
        FROM revised WHERE {{wanted}} OFFSET 0
    ) sides WHERE before IS DISTINCT FROM after OR (before = after AND tasks_at IS NOT NULL)
"""


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime | None
    """None is the present. It may be earlier than `start`."""

    @property
    def bounds(self) -> tuple[datetime, datetime]:
        return min(self.start, self.end or DUSK), max(self.start, self.end or DUSK)

    def fetch(self, sql: str, wanted: str, narrowing: Narrowing) -> list[tuple[Any, ...]]:
        early, late = self.bounds
        times = {"from": self.start, "to": self.end or DUSK, "early": early, "late": late}
        with transaction.atomic():
            # Compiling these would take longer than running them.
            fetch("SELECT set_config('jit', 'off', true)")
            return fetch(sql.replace("{wanted}", wanted), times | narrowing.parameters)


class _Edges(NamedTuple):
    added: dict[Pair, int]
    removed: dict[Pair, int]
    changed: list[pieces.Difference]


def diff(period: Period, narrowing: Narrowing, limit: int) -> Diff:
    edges = _edges(period, narrowing)
    schemas, pipelines, apart = _visible(period, narrowing)
    detailed = [*_differences([*edges.removed, *edges.added][:limit], period), *edges.changed][:limit]
    return Diff(
        start=period.start,
        to=period.end,
        added=_rows(edges.added),
        removed=_rows(edges.removed),
        truncated=max(len(edges.added), len(edges.removed)) > MAX_EDGE_ROWS,
        edges=explained(detailed, backwards=period.start > (period.end or DUSK)),
        schemas=schemas[:limit],
        pipelines=pipelines[:limit],
        counts=_counts(edges, schemas, pipelines, apart),
    )


def recent_changes(days: int, limit: int) -> RecentChanges:
    def compute() -> RecentChanges:
        period, everything = Period(timezone.now() - timedelta(days=days), None), Narrowing()
        schemas, pipelines, apart = _visible(period, everything)
        counts = _counts(_edges(period, everything), schemas, pipelines, apart)
        return RecentChanges(period.start, pipelines[:limit], counts)

    return summary(Evidence, f"changes:{days}:{limit}:{hidden.load().key}", compute)


def _visible(period: Period, narrowing: Narrowing) -> tuple[list[SchemaChange], list[VersionChange], int]:
    """Also how many changes of any kind are hidden."""
    schemas, pipelines = _schemas(period, narrowing), _pipelines(period, narrowing)
    if not (veil := hidden.load()):
        return schemas, pipelines, 0
    apart = veil.among(Dataset, (each.dataset.id for each in schemas))
    apart |= veil.among(Job, (each.pipeline.id for each in pipelines))
    [(edges,)] = period.fetch(_HIDDEN_EDGES, narrowing.evidence(), narrowing)
    return (
        [each for each in schemas if each.dataset.id not in apart],
        [each for each in pipelines if each.pipeline.id not in apart],
        edges + len(apart),
    )


def _counts(
    edges: _Edges, schemas: list[SchemaChange], pipelines: list[VersionChange], apart: int
) -> DiffCounts:
    return DiffCounts(
        len(edges.added), len(edges.removed), len(edges.changed), len(schemas), len(pipelines), apart
    )


def _edges(period: Period, narrowing: Narrowing) -> _Edges:
    found = period.fetch(_EDGES, narrowing.evidence(), narrowing)
    return _Edges(
        added={(source, target): after for source, target, before, after in found if not before},
        removed={(source, target): before for source, target, before, after in found if not after},
        changed=_differences([(source, target) for source, target, *both in found if all(both)], period),
    )


def _differences(pairs: list[Pair], period: Period) -> list[pieces.Difference]:
    found = pieces.pieces_of(pairs) if pairs else []
    return pieces.differences(pieces.as_of(found, period.start), pieces.as_of(found, period.end))


def _rows(edges: dict[Pair, int]) -> list[EdgeRow]:
    listed = list(islice(edges, MAX_EDGE_ROWS))
    datasets = rows.dataset_refs(id for pair in listed for id in pair)
    refs = {id: Ref(dataset.namespace, dataset.name) for id, dataset in datasets.items()}
    return [
        EdgeRow(edge_id(a, b), refs[a], refs[b], EvidenceKind.of(edges[a, b]), a, b)
        for a, b in listed
        if a in refs and b in refs
    ]


def _schemas(period: Period, narrowing: Narrowing) -> list[SchemaChange]:
    found = period.fetch(_SCHEMAS, narrowing.dataset("revised.id"), narrowing)
    bodies = facets.documents(id for row in found for id in row[1:])
    fields = {id: msgspec.convert(body, list[Field]) for id, body in bodies.items()}
    datasets = rows.dataset_refs(row[0] for row in found)
    changes = [
        SchemaChange(datasets[id], columns)
        for id, before, after in found
        if id in datasets and (columns := column_changes(fields[before], fields[after]))
    ]
    return sorted(changes, key=lambda each: (each.dataset.name, each.dataset.id))


def _pipelines(period: Period, narrowing: Narrowing) -> list[VersionChange]:
    """Those that changed come before those that are new, and then the latest first."""
    found = period.fetch(_VERSIONS, narrowing.pipeline("revised.id"), narrowing)
    jobs = rows.job_refs(row[0] for row in found)
    changes = [VersionChange(jobs[id], before, after, at) for id, before, after, at in found if id in jobs]
    return sorted(
        changes, key=lambda each: (not (each.before and each.after), -each.at.timestamp(), each.pipeline.name)
    )
