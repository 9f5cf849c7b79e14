"""Loads the pasts of a batch of owners, in a number of queries that does not depend on how many there are.

Each lookup is a lateral join on an index. A batch is small beside the tables, and their statistics lag
behind a bulk import, so the planner is given no chance to choose a scan.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from uuid import UUID

import msgspec
from msgspec import Struct

from apps.api.database import uuid_array
from apps.catalog import store
from apps.core.binding.binder import Binder
from apps.core.binding.merges import Merges, ids_in
from apps.core.column_maps import Maps
from apps.core.derivation.inputs import Library, Past, PastRun
from apps.core.derivation.pairing import sources_of
from apps.core.documents import Report
from apps.core.records import Definition
from apps.core.vocabulary import FORMER
from apps.lineage.deriving import estate, statements
from apps.lineage.deriving.estate import Catalog
from apps.lineage.deriving.past_schemas import add_past_schemas
from apps.lineage.deriving.statements import IS_STATEMENT
from apps.lineage.deriving.trees import root_of, staging_runs, touches_dropped

# A run that is known only as the parent of some statements takes its times and its outcome from them.
_RUN_COLUMNS = """
    run.id, run.job_id, run.parent_id, run.seen_at, run.version_id,
    least(run.first_at, script.first_at) AS first_at, greatest(run.last_at, script.last_at) AS last_at,
    coalesce(run.state, CASE WHEN run.first_at IS NULL THEN script.state END) AS state,
    CASE WHEN run.first_at IS NULL THEN script.ended_at ELSE run.ended_at END AS ended_at,
    seen.sightings, script.statements, script.shown
"""
_SIGHTINGS = f"""
    LATERAL (
        SELECT coalesce(
            json_agg(json_build_object('report', report_id, 'first', first_stamp, 'last', last_stamp)), '[]'
        ) AS sightings, count(*)
        FROM catalog_observation WHERE run_id = run.id AND NOT ({IS_STATEMENT})
    ) seen, LATERAL ({statements.script_of("run.id")}) script
"""
_SPEAKERS = """
    SELECT scope.*, unnest(scope.owner || scope.node_jobs) AS job
    FROM json_to_recordset(%s::json) AS scope (
        owner uuid, after timestamptz, has_graph bool, node_jobs uuid[], named_jobs uuid[], rivals uuid[]
    )
"""
# The walk ends at a run that knows itself for a task: what triggered its pipeline is not its home.
_HOMES = """
    ARRAY(
        WITH RECURSIVE chain AS (
            SELECT run.job_id, run.parent_id, run.parent_job_id, run.is_task, 1 AS depth
            UNION ALL
            SELECT parent.*, depth + 1 FROM chain, LATERAL (
                SELECT job_id, parent_id, parent_job_id, is_task FROM catalog_run
                WHERE id = chain.parent_id OFFSET 0
            ) parent WHERE NOT chain.is_task AND depth < 10
        )
        SELECT json_build_object('job', job_id, 'parent', parent_job_id, 'is_task', is_task)
        FROM chain WHERE speaker.job = speaker.owner ORDER BY depth
    ) AS homes
"""


class Scope(Struct):
    """Whose events speak for an owner, and from when they are needed."""

    owner: UUID
    is_job: bool
    has_graph: bool
    node_jobs: list[UUID]
    named_jobs: list[UUID]
    """The node jobs that a node names. They count under any parent; the others only under this pipeline."""
    rivals: list[UUID]
    """Other pipelines with one of those as a node. What it does under them is theirs."""
    after: datetime | None = None


class _OwnedRun(PastRun, kw_only=True):
    owner: UUID


class _OwnedDefinition(Definition, kw_only=True):
    owner: UUID


class _TreeRun(PastRun, kw_only=True):
    root: UUID


class _Owner(Struct):
    owner: UUID


class _Drop(Struct):
    id: UUID
    dropped_at: datetime


def scopes(owners: Collection[UUID]) -> list[Scope]:
    return store.select(
        Scope,
        """
        SELECT owner,
            (SELECT count(*) > 0 FROM catalog_job WHERE id = owner) AS is_job,
            cardinality(versions) > 0 AS has_graph, node_jobs, named_jobs,
            ARRAY(
                SELECT DISTINCT pipeline_id FROM catalog_pipelinenode
                WHERE job_id = ANY(named_jobs) AND pipeline_id <> owner
                  AND (SELECT makes_edges FROM catalog_pipelineversion WHERE id = version_id)
                ORDER BY pipeline_id
            ) AS rivals
        FROM unnest(%s::uuid[]) owner, LATERAL (
            SELECT ARRAY(SELECT id FROM catalog_pipelineversion WHERE pipeline_id = owner AND makes_edges)
                AS versions OFFSET 0
        ) graphs, LATERAL (
            SELECT coalesce(array_agg(DISTINCT job_id), '{}') AS node_jobs,
                coalesce(array_agg(DISTINCT job_id) FILTER (WHERE is_named), '{}') AS named_jobs
            FROM (
                SELECT job_id, is_named FROM catalog_pipelinenode
                WHERE cardinality(versions) > 0 AND pipeline_id = owner AND version_id = ANY(versions)
                  AND job_id <> owner AND (SELECT last_seen IS NOT NULL FROM catalog_job WHERE id = job_id)
                UNION ALL
                SELECT job_id, false FROM catalog_jobparent
                WHERE parent_id = owner AND (SELECT is_step FROM catalog_job WHERE id = job_id)
            ) members
        ) nodes
        """,
        [uuid_array(owners)],
    )


def pasts(
    wanted: Collection[Scope], runs: str = "catalog_run", definitions: str = "catalog_definition"
) -> dict[UUID, Past]:
    """The runs and definitions of each scope. Retention gives SQL for a part of each table."""
    found = {scope.owner: Past(scope.owner) for scope in wanted}
    if not found:
        return found
    given = [store.as_json(wanted)]
    for run in store.select(
        _OwnedRun,
        f"""
        SELECT speaker.owner, {_RUN_COLUMNS}, {_HOMES} FROM ({_SPEAKERS}) speaker, LATERAL (
            SELECT * FROM {runs} own
            WHERE job_id = speaker.job AND seen_at > coalesce(speaker.after, '-infinity') OFFSET 0
        ) run, {_SIGHTINGS}
        WHERE coalesce(run.first_at, script.first_at) IS NOT NULL
        AND (speaker.job = speaker.owner OR seen.count > 0 AND (
            coalesce(run.parent_job_id, speaker.owner) = speaker.owner
            OR speaker.job = ANY(speaker.named_jobs) AND run.parent_job_id <> ALL(speaker.rivals)
        ))
        """,
        given,
    ):
        found[run.owner].runs.append(run)
    for definition in store.select(
        _OwnedDefinition,
        f"""
        SELECT speaker.owner, definition.* FROM ({_SPEAKERS}) speaker, LATERAL (
            SELECT * FROM {definitions} own
            WHERE owner_id = speaker.job AND at > coalesce(speaker.after, '-infinity') OFFSET 0
        ) definition
        WHERE NOT definition.is_graph OR (speaker.has_graph AND speaker.job = speaker.owner)
        """,
        given,
    ):
        found[definition.owner].definitions.append(definition)
    return found


def straddling(resumed: Collection[Scope], loaded: Mapping[UUID, Past]) -> set[UUID]:
    """The owners with a run after their checkpoint that belongs with one before it."""
    given = [
        {
            "owner": scope.owner,
            "after": scope.after,
            "jobs": [scope.owner, *scope.node_jobs],
            "keys": {key for run in loaded[scope.owner].runs for key in (run.id, run.parent_id) if key},
        }
        for scope in resumed
    ]
    if not given:
        return set()
    sql = """
        SELECT DISTINCT scope.owner
        FROM json_to_recordset(%s::json) AS scope (owner uuid, after timestamptz, jobs uuid[], keys uuid[]),
            unnest(scope.keys) key, LATERAL (
                SELECT job_id, seen_at FROM catalog_run WHERE id = key AND first_at IS NOT NULL
                UNION ALL
                SELECT job_id, seen_at FROM catalog_run WHERE parent_id = key AND job_id = ANY(scope.jobs)
                OFFSET 0
            ) related
        WHERE related.job_id = ANY(scope.jobs) AND related.seen_at <= scope.after
    """
    return {row.owner for row in store.select(_Owner, sql, [store.as_json(given)])}


def library(loaded: Collection[Past], versions: set[UUID], reports: set[UUID]) -> tuple[Library, Catalog]:
    """The given documents, those that the pasts refer to, and the runs that share temporary tables."""
    runs = [run for past in loaded for run in past.runs]
    trees: dict[UUID, list[PastRun]] = defaultdict(list)
    for member in store.select(
        _TreeRun,
        f"""
        SELECT roots.root, {_RUN_COLUMNS} FROM (
            SELECT DISTINCT root FROM unnest(%s::uuid[]) given (id), LATERAL ({root_of("given.id")}) top
            WHERE {touches_dropped("given.id")}
        ) roots, LATERAL ({staging_runs("roots.root")}) run, {_SIGHTINGS}
        WHERE coalesce(run.first_at, script.first_at) IS NOT NULL
        """,
        [uuid_array({run.id for run in runs if run.sightings or run.statements})],
    ):
        trees[member.root].append(member)
        runs.append(member)
    reports = reports | {sighting.report for run in runs for sighting in (*run.sightings, *run.statements)}
    definitions = [definition for past in loaded for definition in past.definitions]
    reports |= {each.document_id for each in definitions if not each.is_graph}
    versions = versions | {each.document_id for each in definitions if each.is_graph}
    texts = estate.texts(reports | versions)
    # Decoding every report twice would cost more than looking for the key.
    told = (msgspec.json.decode(texts[key], type=Report) for key in reports if '"namesake"' in texts[key])
    if namesakes := {each.namesake for each in told if each.namesake} - versions:
        versions, texts = versions | namesakes, texts | estate.texts(namesakes)
    maps = Maps(estate.column_map)
    merges = Merges(estate.merges(ids_in(texts.values())), maps)
    decoded = {key: merges.report(texts[key]) for key in reports}
    with_sql = [report for report in decoded.values() if report.sql]
    estate.texts({schema for report in with_sql for _, schema in report.schemas})  # Tracing asks one by one.
    operations = (
        each.observed.query for each in decoded.values() if each.observed and each.observed.together
    )
    catalog = Catalog(
        queries={report.sql for report in with_sql if report.sql} | set(filter(None, operations)),
        datasets={dataset for report in with_sql for dataset in sources_of(report) | report.outputs},
    )
    for run in runs:
        statements.adopt(run, decoded)
    found = Library(
        maps,
        Binder(catalog, maps),
        reports=decoded,
        graphs={key: merges.graph(texts[key]) for key in versions},
        roots={run.id: root for root, tree in trees.items() for run in tree},
        trees=dict(trees),
    )
    # A checkpoint names the reports of a pipeline's nodes, so those must stay as they are stored.
    own = [run for past in loaded for run in past.runs if run.job_id == past.owner]
    add_past_schemas([*own, *(run for tree in trees.values() for run in tree)], found, decoded)
    return found, catalog


def dropped(datasets: Collection[UUID]) -> dict[UUID, datetime]:
    """Of a dataset's current names, the one that was last written or dropped decides."""
    sql = """
        SELECT given AS id, dropped_at FROM unnest(%s::uuid[]) given, LATERAL (
            SELECT dropped_at FROM catalog_dataset
            WHERE (id = given OR merged_into_id = given) AND coalesce(merged_because, '') <> ALL(%s)
            ORDER BY (stamps ->> 'dropped_at') COLLATE "C" DESC NULLS LAST, dropped_at LIMIT 1
        ) latest WHERE dropped_at IS NOT NULL
    """
    return {
        row.id: row.dropped_at
        for row in store.select(_Drop, sql, [uuid_array(datasets), [each.value for each in FORMER]])
    }
