"""Works out all that people's hidings reach: a dataset's other names, and the jobs inside a job."""

from uuid import UUID

from apps.api.database import among, fetch, uuid_array
from apps.catalog.models import Hidden, Hiding

_LOCK = (0x48570001, 80)

_NAMES = """
    SELECT name.id, entered.id FROM catalog_dataset entered, LATERAL (
        SELECT id FROM catalog_dataset WHERE id = entered.merged_into_id
        UNION ALL
        SELECT id FROM catalog_dataset WHERE merged_into_id = coalesce(entered.merged_into_id, entered.id)
        OFFSET 0
    ) name WHERE entered.id = ANY(%s::uuid[]) ORDER BY entered.id DESC
"""

# With each job, its homes: the pipelines that list it, or else the jobs that it has run under.
_INSIDE = """
    SELECT id, coalesce(
        (SELECT array_agg(DISTINCT pipeline_id) FROM catalog_pipelinenode WHERE job_id = job.id),
        (SELECT array_agg(parent_id) FROM catalog_jobparent WHERE job_id = job.id),
        ARRAY[parent_id]
    ) FROM catalog_job job WHERE NOT is_pipeline AND id = ANY(ARRAY(
        SELECT job_id FROM catalog_pipelinenode WHERE pipeline_id = ANY(%(ids)s::uuid[])
        UNION SELECT job_id FROM catalog_jobparent WHERE parent_id = ANY(%(ids)s::uuid[])
        UNION SELECT id FROM catalog_job WHERE parent_id = ANY(%(ids)s::uuid[])
    ))
"""

_Reach = dict[UUID, tuple[str, UUID]]
"""By id: its kind, and the hiding that reaches it."""


def hidden_update() -> set[UUID]:
    """Brings Hidden up to date, in the caller's transaction. Returns the ids that came or went."""
    fetch("SELECT pg_advisory_xact_lock(%s, %s)", _LOCK)
    wanted = _reach()
    stored = {
        id: (kind, hiding) for id, kind, hiding in Hidden.objects.values_list("id", "kind", "hiding_id")
    }
    if stale := [id for id, row in stored.items() if wanted.get(id) != row]:
        Hidden.objects.filter(among("id", stale)).delete()
    Hidden.objects.bulk_create(
        Hidden(id=id, kind=row[0], hiding_id=row[1]) for id, row in wanted.items() if stored.get(id) != row
    )
    return wanted.keys() ^ stored.keys()


def _reach() -> _Reach:
    entered: _Reach = {id: (kind, id) for id, kind in Hiding.objects.values_list("id", "kind")}
    datasets = [id for id, (kind, _) in entered.items() if kind == Hiding.Kind.DATASET]
    names = fetch(_NAMES, [uuid_array(datasets)]) if datasets else []
    found: _Reach = {name: (Hiding.Kind.DATASET, hiding) for name, hiding in names} | entered
    frontier = {id for id, (kind, _) in entered.items() if kind == Hiding.Kind.JOB}
    while frontier:
        # A job that also works for something visible stays.
        inner = {
            id: (Hiding.Kind.JOB, min(found[home][1] for home in homes))
            for id, homes in fetch(_INSIDE, {"ids": uuid_array(frontier)})
            if id not in found and all(home in found for home in homes)
        }
        found |= inner
        frontier = set(inner)
    return found
