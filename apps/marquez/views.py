from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.permissions import CanRead
from apps.api.queries import Query
from apps.api.routes import OneFormat, View
from apps.events.views import EventWebhook
from apps.marquez import (
    column_graph,
    datasets,
    events,
    graph,
    jobs,
    labels,
    names,
    namespaces,
    paths,
    queries,
    replies,
    runs,
    search,
    versions,
)
from apps.marquez.queries import Window
from apps.marquez.routing import TAGS, ReadOnly, in_both_shapes, marquez_route, validated

NAMESPACES = "/api/v1/namespaces/"


class LineageView(EventWebhook):
    """The webhook's path is also one of Marquez's read routes."""

    content_negotiation_class = OneFormat

    def get_permissions(self) -> Any:
        return [CanRead()] if self.request.method in SAFE_METHODS else super().get_permissions()

    def handle_exception(self, exception: Exception) -> Response:
        response = super().handle_exception(exception)
        return in_both_shapes(response) if self.request.method in SAFE_METHODS else response

    @extend_schema(
        operation_id="marquez_lineage",
        tags=TAGS,
        parameters=[queries.LineageQuery],
        responses={200: replies.MarquezGraph, "default": replies.MarquezError},
    )
    def get(self, request: Request) -> Response:
        """The datasets upstream and downstream of a node, with the jobs between them. `data` is either."""
        query = validated(queries.LineageQuery, request)
        return Response(graph.graph(query["nodeId"], query["depth"]))


@extend_schema(exclude=True)
class WriteOnlyView(ReadOnly):
    """A path at which Marquez has only writes."""


@marquez_route(queries.ListQuery)
def marquez_namespaces(request: Request, window: Window) -> replies.MarquezNamespaces:
    """The namespaces of jobs and datasets, by name."""
    return namespaces.namespace_page(window)


@marquez_route(queries.ListQuery)
def marquez_sources(request: Request, window: Window) -> replies.MarquezSources:
    """The sources that `dataSource` facets name."""
    return labels.source_page(window)


@marquez_route()
def marquez_source(request: Request, source: str) -> replies.MarquezSource:
    """One source."""
    return labels.source_named(source)


@marquez_route(queries.ListQuery)
def marquez_tags(request: Request, window: Window) -> replies.MarquezTags:
    """The tags that `tags` facets name."""
    return labels.tag_page(window)


@marquez_route(queries.JobsQuery)
def marquez_all_jobs(request: Request, window: Window, states: list[str]) -> replies.MarquezJobs:
    """The jobs of all namespaces, by name."""
    return jobs.job_page(None, window, states)


@marquez_route()
def marquez_run(request: Request, id: str) -> replies.MarquezRun:
    """One run, by the id that was sent for it."""
    return runs.run_named(id)


@marquez_route(queries.FacetsQuery)
def marquez_run_facets(request: Request, id: str, type: str) -> replies.MarquezRunFacets:
    """The facets that a run's events brought."""
    return runs.run_facets(id, type)


@marquez_route(queries.ColumnLineageQuery)
def marquez_column_lineage(
    request: Request, nodeId: str, depth: int, withDownstream: bool
) -> replies.MarquezColumnGraph:
    """The columns that feed a field, a dataset's fields, or those of a job's outputs."""
    return column_graph.column_graph(nodeId, depth, withDownstream)


@marquez_route(queries.SearchQuery)
def marquez_search(request: Request, **query: Any) -> replies.MarquezMatches:
    """Datasets and jobs by a part of their name."""
    return search.matches(**query)


@marquez_route(queries.EventsQuery)
def marquez_lineage_events(request: Request, **query: Any) -> replies.MarquezEvents:
    """Run events as they were sent, in the order of their time."""
    return events.event_page(None, **query)


@marquez_route(queries.EventsQuery)
def marquez_events(request: Request, **query: Any) -> replies.MarquezEvents:
    """The same as `/api/v1/events/lineage`. Marquez's Python client asks here."""
    return events.event_page(None, **query)


@marquez_route(queries.EventsQuery)
def marquez_namespace_events(request: Request, namespace: str, **query: Any) -> replies.MarquezEvents:
    """The run events of one namespace's jobs."""
    if space := names.spaces([namespace]).get(namespace):
        return events.event_page(space, **query)
    raise NotFound(f"There is no namespace “{namespace}”.")


def named_route(name: str, description: str, reply: type, query: type[Query] | None = None) -> View:
    """A route below a namespace. Its pattern only documents it: a name may hold what looks like a route."""

    def view(request: Request, **_: Any) -> Any:
        wants_list = not request.query_params.keys().isdisjoint(("limit", "offset"))
        reading, found = paths.find(request.path_info.removeprefix(NAMESPACES), wants_list=wants_list)
        if isinstance(found, UUID):
            return (_of_job if reading.kind == "job" else _of_dataset)(request, found, reading)
        if reading.below == "jobs":
            return jobs.job_page(found, **validated(queries.JobsQuery, request))
        if reading.below == "datasets":
            return datasets.dataset_page(found, _window(request))
        return namespaces.described_namespaces([found])[0]

    view.__name__, view.__doc__, view.__annotations__ = f"marquez_{name}", description, {}
    return marquez_route(query, reply)(view)


def _of_dataset(request: Request, id: UUID, reading: paths.Reading) -> Any:
    if reading.below == "versions":
        return versions.version_page(id, _window(request))
    if reading.below == "version":
        return versions.version_named(id, paths.version_id(reading))
    return datasets.described_datasets(datasets.dataset_rows([id]))[id]


def _of_job(request: Request, id: UUID, reading: paths.Reading) -> Any:
    if reading.below == "runs":
        return runs.run_page(id, _window(request))
    if reading.below == "versions":
        return jobs.version_page(id, _window(request))
    if reading.below == "version":
        return jobs.version_named(id, paths.version_id(reading))
    return jobs.job_named(id)


def _window(request: Request) -> Window:
    window: Window = validated(queries.ListQuery, request)["window"]
    return window
