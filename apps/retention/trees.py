"""Finds a job's old runs, each with all that ran under the same root."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from apps.api.database import fetch, uuid_array
from apps.catalog import store
from apps.core.vocabulary import State
from apps.lineage.deriving import loading
from apps.lineage.deriving.statements import IS_STATEMENT
from apps.retention.passes import Pass, is_processed

MAX_RUNS = 100_000
"""The most that one step loads."""

SERIES_RUNS = 20
"""So many runs of one job under one parent, over more than a day, are a series: a stream's micro-batches."""


class TooMany(Exception):
    pass


class Member(Struct):
    id: UUID
    job_id: UUID
    parent_id: UUID | None
    root_id: UUID | None
    state: State | None
    seen_at: datetime
    last_at: datetime
    events: list[int]
    is_processed: bool
    has_settled: bool
    inferred: list[tuple[UUID, str]]
    """What only its SQL says that it did to a dataset."""


def series_parents(runs: str, jobs: str) -> str:
    """SQL for the runs that may never end. Each run of a series under one counts as a root."""
    return f"""
        SELECT parent_id FROM (
            SELECT parent_id FROM {runs} child
            WHERE job_id = {jobs} AND seen_at < %(before)s AND parent_id IS NOT NULL AND NOT is_task
            GROUP BY job_id, parent_id
            HAVING count(*) >= {SERIES_RUNS} AND max(seen_at) - min(seen_at) > interval '1 day'
        ) series
        WHERE NOT EXISTS (SELECT FROM catalog_run WHERE parent_id = series.parent_id AND {IS_STATEMENT})
    """


def has_events(state: Pass, run: str) -> str:
    return f"(SELECT true FROM {state.events} event WHERE run_id = {run}.id LIMIT 1) IS NOT NULL"


def is_in_log(state: Pass, run: str) -> str:
    """SQL for whether a replay would bring a run back, if only as the parent of others."""
    return f"""({has_events(state, run)} OR (
        SELECT true FROM catalog_run child
        WHERE (child.parent_id = {run}.id OR child.family = {run}.id) AND {has_events(state, "child")} LIMIT 1
    ) IS NOT NULL)"""


def with_pipelines(jobs: Collection[UUID]) -> set[UUID]:
    """The jobs, and the pipelines whose evidence their runs speak for."""
    sql = """
        SELECT pipeline_id FROM catalog_pipelinenode
        WHERE job_id = ANY(%(jobs)s::uuid[])
          AND (SELECT makes_edges FROM catalog_pipelineversion WHERE id = version_id)
        UNION SELECT parent_id FROM catalog_jobparent
        WHERE job_id = ANY(%(jobs)s::uuid[]) AND (SELECT is_step FROM catalog_job WHERE id = job_id)
    """
    return {*jobs, *(id for (id,) in fetch(sql, {"jobs": uuid_array(jobs)}))}


def with_tasks(jobs: Collection[UUID]) -> set[UUID]:
    """The jobs, and all whose evidence one of their graphs may close by leaving a task out."""
    sql = """
        WITH RECURSIVE below (id) AS (
            SELECT member.id FROM catalog_pipelineversion version, LATERAL (
                SELECT job_id AS id FROM catalog_pipelinenode WHERE pipeline_id = version.pipeline_id
                UNION SELECT version.pipeline_id
            ) member WHERE version.id IN (
                SELECT DISTINCT ON (pipeline_id) id FROM catalog_pipelineversion
                WHERE pipeline_id = ANY(%s::uuid[])
            )
            UNION
            SELECT child.job_id FROM below, LATERAL (
                SELECT job_id FROM catalog_jobparent WHERE parent_id = below.id OFFSET 0
            ) child
        )
        SELECT id FROM below WHERE (SELECT true FROM catalog_job WHERE id = below.id)
    """
    return {*jobs, *(id for (id,) in fetch(sql, [uuid_array(jobs)]))}


class Trees:
    """Those of one job and of its kin: nodes whose runs name no parent belong together by their times."""

    def __init__(self, state: Pass, job: UUID, before: datetime, only_in_log: bool) -> None:
        scopes = loading.scopes(with_pipelines([job]))
        kin = {job, *(each for scope in scopes for each in (scope.owner, *scope.node_jobs))}
        self._state = state
        self._given: dict[str, object] = {"jobs": uuid_array(kin), "job": job, "before": before}
        above = fetch(
            f"""
            WITH RECURSIVE up (id, is_parent) AS (
                SELECT parent_id, true FROM ({series_parents(state.runs, "%(job)s")}) parents
                UNION
                SELECT higher, false FROM up, LATERAL (
                    SELECT unnest(ARRAY[parent_id, root_id]) AS higher FROM catalog_run WHERE id = up.id
                ) run WHERE higher IS NOT NULL
            ) SELECT * FROM up
            """,
            self._given,
        )
        self._given["parents"] = uuid_array(id for id, is_parent in above if is_parent)
        self._given["above"] = uuid_array(id for id, _ in above)
        self._heads = f"""
            SELECT head.id, head.seen_at FROM unnest(%(jobs)s::uuid[]) kin, LATERAL (
                SELECT id, seen_at FROM {state.runs} run
                WHERE job_id = kin AND seen_at < %(before)s AND seen_at > %(after)s AND seen_at <= %(until)s
                  AND (family = id OR job_id = %(job)s AND parent_id = ANY(%(parents)s::uuid[]))
                  AND id <> ALL(%(above)s::uuid[]) AND {is_in_log(state, "run") if only_in_log else "true"}
                ORDER BY seen_at LIMIT %(most)s
            ) head ORDER BY seen_at LIMIT %(most)s
        """

    def heads(
        self, after: datetime, until: datetime, most: int = MAX_RUNS + 1
    ) -> list[tuple[UUID, datetime]]:
        """The runs at the top, oldest first."""
        return fetch(self._heads, {**self._given, "after": after, "until": until, "most": most})

    def members(self, heads: Collection[UUID]) -> list[Member]:
        """Follows parents and roots both ways, since a run's own events may name only some of them."""
        state = self._state
        found = store.select(
            Member,
            f"""
            WITH RECURSIVE tree (id) AS (
                SELECT unnest(%(heads)s::uuid[])
                UNION
                SELECT other.id FROM tree, LATERAL (
                    SELECT id FROM catalog_run WHERE parent_id = tree.id
                    UNION ALL SELECT id FROM catalog_run WHERE family = tree.id
                    UNION ALL SELECT unnest(ARRAY[parent_id, root_id]) FROM catalog_run WHERE id = tree.id
                ) other WHERE other.id IS NOT NULL AND other.id <> ALL(%(above)s::uuid[])
            )
            SELECT run.*, own.* FROM (SELECT id FROM tree LIMIT {MAX_RUNS + 1}) tree, LATERAL (
                SELECT id, job_id, parent_id, root_id, state, seen_at, greatest(last_at, seen_at) AS last_at,
                    ARRAY(
                        SELECT json_build_array(dataset_id, role) FROM catalog_rundataset
                        WHERE run_id = tree.id AND NOT reported
                    ) AS inferred
                FROM {state.runs} run WHERE id = tree.id OFFSET 0
            ) run, LATERAL (
                SELECT coalesce(array_agg(id), '{{}}') AS events,
                    coalesce(bool_and({is_processed("event")}), true) AS is_processed,
                    coalesce(bool_and(received_at < %(received)s), true) AS has_settled
                FROM {state.events} event WHERE run_id = tree.id
            ) own
            """,
            {**self._given, "heads": uuid_array(heads), "received": state.received_before},
        )
        if len(found) > MAX_RUNS:
            raise TooMany(f"more than {MAX_RUNS:,} of its old runs belong together or have to be kept")
        return found
