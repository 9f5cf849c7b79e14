"""Pipelines' graphs: as stored, or pieced together from what their tasks say."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

import msgspec
from django.conf import settings

from apps.api.database import among
from apps.catalog import store
from apps.catalog.browse import rows
from apps.catalog.models import Job, JobDataset, JobParent, PipelineVersion
from apps.core import fragments, ids
from apps.core.documents import Fragment, Graph
from apps.core.vocabulary import Ref, Role


class Wanted(NamedTuple):
    pipeline: Ref
    version: UUID | None
    last_run: datetime | None


class Found(NamedTuple):
    graph: Graph
    assembled: bool
    """Its tasks' own accounts had to fill it in."""


class Latest(NamedTuple):
    graph: Graph
    defined_at: datetime | None
    """When a definition last gave it, if any did."""


class _Account(NamedTuple):
    job: UUID
    parent: UUID | None
    seen: datetime
    fragment: Fragment


_Writes = dict[UUID, list[tuple[datetime, Ref, str]]]
"""By job: when it last wrote each dataset, its own name, and the dataset's."""


def graph_of(pipeline: Job, version: UUID | None, last_run: datetime | None) -> Found:
    wanted = Wanted(Ref(pipeline.namespace, pipeline.name), version, last_run)
    return graphs_of({pipeline.id: wanted})[pipeline.id]


def latest_graphs(pipelines: Collection[UUID]) -> dict[UUID, Latest]:
    if not pipelines:
        return {}
    versions = PipelineVersion.objects.filter(pipeline_id__in=pipelines).order_by(
        "pipeline_id", "-last_stamp"
    )
    newest = versions.distinct("pipeline_id").values_list("pipeline_id", "id", "last_stamp")
    latest = {pipeline: (version, ids.stamp_time(stamp)) for pipeline, version, stamp in newest}
    jobs = Job.objects.filter(id__in=pipelines).values_list(
        "id", "namespace", "name", rows.latest_run("seen_at")
    )
    wanted = {
        id: Wanted(Ref(namespace, name), latest[id][0] if id in latest else None, last_run)
        for id, namespace, name, last_run in jobs
    }
    return {
        id: Latest(found.graph, latest[id][1] if id in latest else None)
        for id, found in graphs_of(wanted).items()
    }


def graphs_of(wanted: Mapping[UUID, Wanted]) -> dict[UUID, Found]:
    bodies = store.documents([each.version for each in wanted.values() if each.version])
    stored = {
        id: msgspec.json.decode(bodies[each.version], type=Graph)
        for id, each in wanted.items()
        if each.version in bodies
    }
    accounts = _accounts([id for id in wanted if not (id in stored and stored[id].transitions)])
    writes = _writes(
        {each.job for own in accounts.values() for each in own if each.fragment.reads is not None}
    )
    return {id: _filled_in(id, each, stored.get(id), accounts[id], writes) for id, each in wanted.items()}


def _accounts(pipelines: Collection[UUID]) -> dict[UUID, list[_Account]]:
    # One project may be run under several names, and its nodes belong to each of them.
    members = JobParent.objects.filter(
        parent_id__in=pipelines, job__fragment__isnull=False, job__last_seen__isnull=False
    )
    found = defaultdict(list)
    for pipeline, job, parent, seen, body in members.values_list(
        "parent_id", "job_id", "job__parent_id", "job__last_seen", "job__fragment__body"
    ):
        assert seen
        found[pipeline].append(_Account(job, parent, seen, msgspec.convert(body, Fragment)))
    return found


def _writes(jobs: Collection[UUID]) -> _Writes:
    outputs = JobDataset.objects.filter(among("job_id", jobs), role=Role.WRITE, reported=True)
    columns = ("job_id", "last_at", "job__namespace", "job__name", "dataset__name")
    found = defaultdict(list)
    for job, at, namespace, name, dataset in outputs.values_list(*columns) if jobs else ():
        found[job].append((at, Ref(namespace, name), dataset))
    return found


def _filled_in(
    id: UUID, wanted: Wanted, stored: Graph | None, accounts: list[_Account], writes: _Writes
) -> Found:
    by_data = [each for each in accounts if each.fragment.reads is not None]
    own = [
        (each.seen, each.fragment) for each in accounts if each.fragment.reads is None and each.parent == id
    ]
    if stored and not own:
        return Found(stored, False)
    if by_data and not own:
        return Found(_by_data(wanted.pipeline, by_data, writes), True)
    graph = fragments.assemble(wanted.pipeline, own, wanted.last_run, stored)
    return Found(graph, graph != stored)


def _by_data(pipeline: Ref, accounts: list[_Account], writes: _Writes) -> Graph:
    own = [write for each in accounts for write in writes[each.job]]
    since = max(each.seen for each in accounts) - timedelta(days=settings.HEADWATER_STALE_OUTPUT_DAYS)
    return fragments.assemble_by_data(pipeline, [(each.seen, each.fragment) for each in accounts], own, since)
