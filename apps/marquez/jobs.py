"""Jobs. Each has one version, the current one, under the job's own id."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal
from uuid import UUID

from django.db.models import Q
from rest_framework.exceptions import NotFound

from apps.api.database import among, fetch, uuid_array
from apps.catalog import hidden
from apps.catalog.browse import facets, rows
from apps.catalog.models import SORT_NAME, Dataset, Job
from apps.core.vocabulary import Ends, Ref, Role
from apps.formats import values
from apps.marquez import labels, runs
from apps.marquez.names import Space
from apps.marquez.queries import SHORT_PAGE, Window
from apps.marquez.replies import (
    EPOCH,
    MarquezJob,
    MarquezJobs,
    MarquezJobVersion,
    MarquezJobVersions,
    MarquezVersionId,
)

LATEST_RUNS = 10
MAX_DATASETS = 1000
"""Of one job's inputs, and of its outputs."""

Uses = dict[str, dict[UUID, Ref]]
"""By role: datasets, in the order of their names."""

_TYPES: dict[str, Literal["STREAM", "SERVICE"]] = {"STREAMING": "STREAM", "SERVICE": "SERVICE"}

# A job that only reads or only writes has no edges, so what it has named lately counts too.
_CURRENT_USES = f"""
    WITH use AS (
        SELECT job, role, dataset_id FROM unnest(%(jobs)s::uuid[]) job, LATERAL (
            SELECT role, dataset_id FROM (
                SELECT *, max(last_at) OVER () AS latest FROM catalog_jobdataset
                WHERE job_id = job AND role IN ('read', 'write') AND NOT replaced
            ) named WHERE last_at >= least(latest, (
                SELECT seen_at FROM catalog_run WHERE job_id = job AND state = 'succeeded'
                ORDER BY seen_at DESC LIMIT 1
            ))
        ) lately
        UNION SELECT owner_id, role, side.id
        FROM lineage_evidence, LATERAL (VALUES ('read', source_id), ('write', target_id)) side (role, id)
        WHERE owner_id = ANY(%(jobs)s::uuid[]) AND closed_at IS NULL AND ends = '{Ends.DATASETS}'
    )
    SELECT job, role, head.id, head.namespace, head.name FROM use
    JOIN catalog_dataset own ON own.id = use.dataset_id
    JOIN catalog_dataset head ON head.id = coalesce(own.merged_into_id, own.id)
    WHERE NOT head.is_transient ORDER BY head.name, head.namespace, head.id
"""
_LATEST_RUNS = """
    SELECT job, id FROM unnest(%s::uuid[]) job, LATERAL (
        SELECT id, seen_at FROM catalog_run WHERE job_id = job ORDER BY seen_at DESC, id DESC LIMIT %s
    ) run ORDER BY seen_at DESC, id DESC
"""


def job_page(space: Space | None, window: Window, states: Collection[str]) -> MarquezJobs:
    found = hidden.visible(Job.objects.filter(namespace_key=space.jobs) if space else Job.objects.all())
    if states:
        wanted = Q(state__in=[ours for ours, theirs in runs.STATES.items() if ours and theirs in states])
        found = found.alias(state=rows.latest_run("state")).filter(
            wanted | Q(state__isnull=True) if "NEW" in states else wanted
        )
    page = described_jobs(list(found.order_by(SORT_NAME, "id")[window.upto(SHORT_PAGE)]))
    return MarquezJobs(*window.counts(found.count(), len(page)), list(page.values()))


def job_rows(ids: Collection[UUID]) -> list[Job]:
    return list(Job.objects.filter(among("id", ids)))


def job_named(id: UUID) -> MarquezJob:
    return described_jobs(job_rows([id]))[id]


def version_page(id: UUID, window: Window) -> MarquezJobVersions:
    page = [version_named(id, id)][window.upto(1)]
    return MarquezJobVersions(*window.counts(1, len(page)), page)


def version_named(id: UUID, version: UUID) -> MarquezJobVersion:
    check_version(id, version)
    job = job_named(id)
    shared = {name: getattr(job, name) for name in MarquezJobVersion.__struct_fields__ if hasattr(job, name)}
    shared.update(id=MarquezVersionId(job.namespace, job.name, id), version=id)
    return MarquezJobVersion(**shared)


def check_version(id: UUID, version: UUID) -> None:
    if version != id:
        raise NotFound(f"The job has no version {version}. Its only one is {id}.")


def current_uses(jobs: Collection[UUID]) -> dict[UUID, Uses]:
    """The ends of each job's current edges, and what it has named since its last successful run began."""
    found: dict[UUID, Uses] = {job: {Role.READ: {}, Role.WRITE: {}} for job in jobs}
    uses = fetch(_CURRENT_USES, {"jobs": uuid_array(found)}) if found else []
    veiled = hidden.load().among(Dataset, {use[2] for use in uses})
    for job, role, id, namespace, name in uses:
        if id not in veiled:
            found[job][role][id] = Ref(namespace, name)
    return found


def described_jobs(jobs: Sequence[Job], uses: dict[UUID, Uses] | None = None) -> dict[UUID, MarquezJob]:
    """A graph has the `uses` already. Its jobs come with one run each, and that without its facets."""
    keys, in_graph = [job.id for job in jobs], uses is not None
    uses = current_uses(keys) if uses is None else uses
    described = facets.facets_of(jobs)
    parents = rows.job_refs(job.parent_id for job in jobs)
    latest = defaultdict(list)
    for key, run in fetch(_LATEST_RUNS, [uuid_array(keys), 1 if in_graph else LATEST_RUNS]):
        latest[key].append(run)
    recent = runs.described_runs(
        [run for each in latest.values() for run in each],
        with_facets=[] if in_graph else [each[0] for each in latest.values()],
    )
    found = {}
    for job in jobs:
        own, parent = described[job.id], parents.get(job.parent_id) if job.parent_id else None
        ran = [recent[id] for id in latest[job.id] if id in recent]
        inputs, outputs = (list(uses[job.id][role].values()) for role in (Role.READ, Role.WRITE))
        mentioned = ran[0].created_at if ran else EPOCH
        found[job.id] = MarquezJob(
            id=Ref(job.namespace, job.name),
            type=_TYPES.get((job.processing or "").upper(), "BATCH"),
            name=job.name,
            simple_name=job.name.removeprefix(f"{parent.name}.") if parent else job.name,
            parent_job_name=parent.name if parent else None,
            parent_job_uuid=parent.id if parent else None,
            namespace=job.namespace,
            created_at=job.first_seen or mentioned,
            updated_at=job.last_seen or mentioned,
            inputs=inputs[:MAX_DATASETS],
            outputs=outputs[:MAX_DATASETS],
            omitted_datasets=len(inputs[MAX_DATASETS:]) + len(outputs[MAX_DATASETS:]),
            location=values.text(own, "sourceCodeLocation", "url"),
            description=facets.description(own),
            latest_run=ran[0] if ran else None,
            latest_runs=ran,
            facets=own,
            current_version=job.id,
            tags=labels.tags_by_field(own).get(None, []),
        )
    return found
