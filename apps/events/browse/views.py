from typing import Any
from uuid import UUID

from django.http import HttpResponse
from rest_framework.request import Request

from apps.accounts.permissions import IsKnown
from apps.api.paging import Pager
from apps.api.queries import PageQuery
from apps.api.routes import route
from apps.catalog.browse import lookup
from apps.catalog.browse.permissions import CanReadRun
from apps.events.browse import facets, queries, replies, selectors
from apps.events.browse import status as progress


@route(permission=IsKnown)
def status(request: Request) -> replies.Status:
    """Once `pending` is 0, every event that was acknowledged is visible or set aside. Any token may ask."""
    return progress.status()


@route()
def activity(request: Request) -> replies.Activity:
    """Cheap enough to poll: fetch again what you show when `revision` changes."""
    return progress.activity()


@route(queries.EventQuery)
def event_list(request: Request, pager: Pager, **filters: Any) -> replies.EventPage:
    """Stored events, without their bodies."""
    return selectors.event_list(pager, **filters)


@route(responses={200: dict})
def event_body(request: Request, digest: UUID) -> HttpResponse:
    """An event as it was sent, but for redacted credentials."""
    return HttpResponse(selectors.event_body(digest), content_type="application/json")


@route()
def event_outcome(request: Request, digest: UUID) -> replies.EventOutcome:
    """Whether an event is pending, processed or rejected and why, and the notices that it caused."""
    return selectors.event_outcome(digest)


@route(permission=CanReadRun)
def run_facets(request: Request, id: UUID) -> replies.RunFacets:
    """A run's facets, and the input and output facets of its datasets, merged over its events."""
    return facets.run_facets(lookup.run_find(str(id)))


@route(PageQuery)
def reject_list(request: Request, pager: Pager) -> replies.RejectPage:
    """Events that were stored but could not be processed."""
    return selectors.reject_list(pager)


@route(PageQuery)
def refusal_list(request: Request, pager: Pager) -> replies.RefusalPage:
    """Requests that were answered with an error, and so stored nothing."""
    return selectors.refusal_list(pager)


@route(PageQuery)
def failed_derivation_list(request: Request, pager: Pager) -> replies.FailedDerivationPage:
    """Jobs and datasets whose edges could not be derived."""
    return selectors.failed_derivation_list(pager)
