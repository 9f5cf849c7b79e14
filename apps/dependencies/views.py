from typing import Any

from rest_framework.request import Request

from apps.accounts.permissions import CanEdit, caller_name
from apps.api.paging import Pager
from apps.api.routes import put_route, route
from apps.catalog.browse.permissions import can_read_namespace
from apps.dependencies import node_lineage as lineage
from apps.dependencies import queries, replies, report, services
from apps.dependencies.survey import Survey


@route(queries.DependencyQuery, permission=can_read_namespace(or_job="job"))
def dependencies(request: Request, **query: Any) -> replies.Dependencies:
    """Who writes what these tasks read, whether anything enforces that order, and what else is amiss."""
    return report.dependencies(**query)


@route(queries.NodeLineageQuery)
def node_lineage(request: Request, pager: Pager, **query: Any) -> replies.NodeLineagePage:
    """Each node's present inputs and outputs, and since when it has had them."""
    return lineage.node_lineage(pager, **query)


@put_route(CanEdit)
def dependency_switch(request: Request, body: replies.SwitchBody) -> replies.SwitchBody:
    """Turns "automatically resolve dependencies" on or off for a node, or for a pipeline's tasks."""
    survey = Survey()
    task = survey.find(namespace=body.job.namespace, name=body.job.name)
    present = survey.switch(task)
    automatic = present.automatic if body.automatic is None else body.automatic
    gated = present.gated if body.gated is None else body.gated
    services.switch_set(task, automatic, gated, caller_name(request))
    return replies.SwitchBody(task.job, automatic, gated)


@put_route(CanEdit)
def dependency_waiver(request: Request, body: replies.WaiverBody) -> replies.WaiverBody:
    """Waives one dependency, or with `waived` false restores it."""
    survey, ends = Survey(), (body.upstream, body.downstream)
    upstream, downstream = (survey.find(namespace=end.namespace, name=end.name) for end in ends)
    if body.waived:
        services.waiver_add(upstream, downstream, body.note, caller_name(request))
    else:
        services.waiver_remove(upstream, downstream)
    return replies.WaiverBody(upstream.job, downstream.job, body.waived, body.note)
