"""When the tasks that an owner's work ran under were removed from their pipelines."""

from collections.abc import Collection, Mapping
from datetime import datetime
from uuid import UUID

import msgspec
from msgspec import Struct

from apps.catalog import store
from apps.core.derivation.inputs import Home, Past
from apps.lineage.deriving.loading import Scope


class _Removal(Struct):
    owner: UUID
    at: datetime
    home: Home


def add_removals(
    wanted: Collection[Scope],
    loaded: Mapping[UUID, Past],
    earlier_homes: Mapping[UUID, set[Home]],
    definitions: str = "catalog_definition",
) -> None:
    """Finds the definitions that lack a task.

    Work done under the pipeline ends at each of them, since an old run may still execute the task. Work done
    elsewhere ends only at the first, and not if the job has moved to another pipeline.
    """
    given = []
    for scope in wanted:
        past = loaded[scope.owner]
        homes = earlier_homes[scope.owner].union(
            *(run.homes for run in past.runs if run.sightings or run.statements)
        )
        homes |= {Home(scope.owner)} if past.definitions else set()
        times = [run.first_at for run in past.runs] + [definition.at for definition in past.definitions]
        window = {
            "owner": scope.owner,
            "since": scope.after or min(times, default=None),
            "after": scope.after,
        }
        given += [window | msgspec.structs.asdict(home) for home in homes]
    if not given:
        return
    sql = f"""
        SELECT DISTINCT ON (home.owner, definition.at, home.job, home.parent, home.is_task)
            home.owner, definition.at, to_json(home) AS home
        FROM json_to_recordset(%s::json)
            AS home (owner uuid, since timestamptz, after timestamptz, job uuid, parent uuid, is_task bool),
            LATERAL (
                SELECT pipeline_id AS id FROM catalog_pipelinenode WHERE job_id = home.job
                UNION SELECT home.parent WHERE home.is_task
            ) pipeline,
            LATERAL (
                SELECT at, stamp, document_id FROM {definitions} each
                WHERE owner_id = pipeline.id AND is_graph AND at >= home.since OFFSET 0
            ) definition
        WHERE CASE
            WHEN definition.at = home.after OR EXISTS (
                SELECT FROM catalog_pipelinenode
                WHERE job_id = home.job AND version_id = definition.document_id
            ) THEN false
            WHEN pipeline.id = home.parent THEN home.is_task OR EXISTS (
                SELECT FROM catalog_pipelinenode WHERE job_id = home.job AND pipeline_id = pipeline.id
                  AND (SELECT first_at FROM catalog_pipelineversion WHERE id = version_id) <= definition.at
            )
            ELSE EXISTS (
                SELECT FROM catalog_pipelinenode WHERE job_id = home.job AND version_id = (
                    SELECT document_id FROM {definitions} each
                    WHERE owner_id = pipeline.id AND is_graph
                      AND (at, stamp) < (definition.at, definition.stamp)
                    ORDER BY at DESC, stamp DESC LIMIT 1
                )
            ) AND NOT EXISTS (
                SELECT FROM catalog_pipelinenode node WHERE job_id = home.job AND version_id = (
                    SELECT document_id FROM {definitions} each
                    WHERE owner_id = node.pipeline_id AND is_graph AND at <= definition.at
                    ORDER BY at DESC, stamp DESC LIMIT 1
                )
            )
        END
    """
    for removal in store.select(_Removal, sql, [store.as_json(given)]):
        loaded[removal.owner].removals.append((removal.at, removal.home))
