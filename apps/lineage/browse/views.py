from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from rest_framework.request import Request

from apps.api.paging import Pager
from apps.api.queries import PageQuery
from apps.api.routes import route
from apps.catalog.browse import lookup
from apps.lineage.browse import edges, estate, links, neighbourhood, queries, replies
from apps.lineage.browse import home as overview
from apps.lineage.browse import impact as impacts
from apps.lineage.browse.focus import explore
from apps.lineage.browse.scope import Scope


@route(queries.EdgeQuery)
def edge_list(request: Request, pager: Pager, hidden: bool, **period: Any) -> replies.EdgePage:
    """Every edge between datasets, with its best evidence."""
    return edges.edge_list(pager, Scope(**period), hidden)


@route(queries.PeriodQuery)
def edge_detail(request: Request, id: str, **period: Any) -> replies.EdgeDetail:
    """Why an edge exists: one sentence, then all its evidence."""
    return edges.edge_detail(id, Scope(**period))


@route(queries.LineageQuery)
def lineage(
    request: Request, expand_up: list[UUID], expand_down: list[UUID], **query: Any
) -> replies.Lineage:
    """The true ancestors and descendants of a dataset, a job, a pipeline's node or a run."""
    return neighbourhood.lineage(explore(**query), expand_up, expand_down)


@route(queries.ImpactQuery)
def impact(request: Request, **query: Any) -> replies.Impact:
    """The datasets that a dataset, job, node or run affects, with the best path to each and its owners."""
    return impacts.impact(explore(**query))


@route(queries.ImpactCsvQuery, responses={(200, "text/csv"): str})
def impact_csv(request: Request, **query: Any) -> HttpResponse:
    """The impact list as a CSV file."""
    return HttpResponse(
        impacts.as_csv(impacts.impact(explore(**query))),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="impact.csv"'},
    )


@route(queries.EstateQuery)
def estate_graph(
    request: Request, at: datetime | None, since: datetime | None, exact: bool, **query: Any
) -> replies.Estate:
    """All datasets, folded into their namespaces except for those opened; or else those that `q` selects."""
    return estate.estate(Scope(at, since, exact), **query)


@route(PageQuery)
def job_links(request: Request, pager: Pager, id: UUID) -> replies.JobLinkPage:
    """The jobs and datasets that a `lineage` facet links to this job."""
    return links.link_list(pager, lookup.job_find(id).id)


@route()
def home(request: Request) -> replies.Home:
    """Recent failures with their reach, the share of exact edges, and totals."""
    return overview.home()
