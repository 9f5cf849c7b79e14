from typing import Any
from uuid import UUID

from rest_framework.request import Request

from apps.api.paging import Pager
from apps.api.queries import PageQuery
from apps.api.routes import route
from apps.catalog.browse import (
    datasets,
    jobs,
    lookup,
    namespaces,
    notices,
    pipeline_replies,
    pipelines,
    queries,
    replies,
    runs,
    schemas,
    search_replies,
    versions,
)
from apps.catalog.browse.permissions import CanReadJob, CanReadRun, can_read_namespace
from apps.catalog.browse.search import search as search_catalog


@route(queries.NamespaceQuery)
def namespace_list(request: Request, pager: Pager, kind: str | None, hidden: bool) -> replies.NamespacePage:
    """Namespaces of datasets and of jobs, with how many each holds."""
    return namespaces.namespace_list(pager, kind, hidden)


@route(queries.DatasetQuery)
def dataset_list(request: Request, pager: Pager, **filters: Any) -> replies.DatasetPage:
    """Datasets by name."""
    return datasets.dataset_list(pager, **filters)


@route()
def dataset_detail(request: Request, id: UUID) -> replies.DatasetDetail:
    """A dataset with its schema, readers, writers, test results and facets."""
    return datasets.dataset_detail(lookup.dataset_find(id))


@route(PageQuery)
def dataset_schemas(request: Request, pager: Pager, id: UUID) -> replies.SchemaVersionPage:
    """Each schema that a dataset has had, with what it changed."""
    return schemas.schema_list(pager, lookup.dataset_find(id).id)


@route(queries.JobQuery, permission=can_read_namespace())
def job_list(request: Request, pager: Pager, **filters: Any) -> replies.JobPage:
    """Jobs by name, pipelines included."""
    return jobs.job_list(pager, **filters)


@route(permission=CanReadJob)
def job_detail(request: Request, id: UUID) -> replies.JobDetail:
    """A job or pipeline with its place in the hierarchy, datasets, notices and facets."""
    return jobs.job_detail(lookup.job_find(id))


@route(queries.PipelineQuery, permission=can_read_namespace())
def pipeline_list(request: Request, pager: Pager, **filters: Any) -> replies.PipelinePage:
    """The jobs that have a graph, with their recent runs."""
    return jobs.pipeline_list(pager, **filters)


@route(queries.PipelineGraphQuery, permission=can_read_namespace(or_job="id"))
def pipeline_graph(
    request: Request, run: str | None, version: UUID | None, **which: Any
) -> pipeline_replies.PipelineGraph:
    """A pipeline's nodes, transitions and groups: by default the latest, with the latest run's states."""
    return pipelines.pipeline_graph(lookup.job_find(**which), run, version)


@route(PageQuery, permission=CanReadJob)
def pipeline_versions(request: Request, pager: Pager, id: UUID) -> pipeline_replies.VersionPage:
    """Each distinct graph that a pipeline has had."""
    return versions.version_list(pager, lookup.job_find(id).id)


@route(queries.RunQuery, permission=can_read_namespace(or_job="job"))
def run_list(request: Request, pager: Pager, **filters: Any) -> replies.RunPage:
    """Runs, latest first."""
    return runs.run_list(pager, **filters)


@route(permission=CanReadRun)
def run_detail(request: Request, run_id: str) -> replies.RunDetail:
    """A run with its errors, relatives and datasets, found by its id or by the run id that was sent."""
    return runs.run_detail(lookup.run_find(run_id))


@route(queries.NoticeQuery)
def notice_list(request: Request, pager: Pager, job: UUID | None) -> replies.NoticePage:
    """What could not be used in events that were otherwise processed."""
    return notices.notice_list(pager, job)


@route(queries.SearchQuery)
def search(request: Request, q: str, limit: int, hidden: bool) -> search_replies.SearchResults:
    """Datasets, columns, pipelines, jobs and nodes by name, and runs by id."""
    return search_catalog(q, limit, hidden)
