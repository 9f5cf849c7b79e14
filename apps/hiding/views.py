from datetime import datetime
from uuid import UUID

from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from apps.accounts.permissions import CanEdit, caller_name
from apps.api.paging import Pager
from apps.api.queries import Choice, PageQuery, Text
from apps.api.routes import put_route, route
from apps.catalog.browse import hidings, lookup
from apps.catalog.browse.replies import HidingRow
from apps.catalog.models import Dataset, Hiding, Job
from apps.hiding import services
from apps.hiding.replies import HidingBody, HidingPage, HidingReceipt


class HidingQuery(PageQuery):
    kind = Choice(Hiding.Kind.values, "Only those of this kind.")
    namespace = Text("Only this namespace, and what is in it.")


@route(HidingQuery)
def hiding_list(request: Request, pager: Pager, **filters: str | None) -> HidingPage:
    """The datasets, jobs and namespaces that people have hidden, with who, when and why."""
    rows = Hiding.objects.filter(**{column: value for column, value in filters.items() if value})
    page, following = pager.page(rows, descending=True, hidden_at=datetime, id=UUID)
    return HidingPage([hidings.hiding_row(each) for each in page], following)


@put_route(CanEdit)
def hiding_set(request: Request, body: HidingBody) -> HidingReceipt:
    """Hides a dataset, a job with its tasks, or a namespace; or with `hidden` false restores it."""
    hiding = _subject(body)
    if body.hidden:
        services.hide([hiding], body.note, caller_name(request))
    else:
        services.restore([hiding.id])
    thing = services.thing_with(hiding.id)
    cause = _cause(thing, hiding.id)
    return HidingReceipt(hiding.id, cause is not None, cause, known=thing is not None)


def _subject(body: HidingBody) -> Hiding:
    if body.id:
        if body.kind or body.namespace or body.name:
            raise ValidationError({"id": "Give either this, or `kind`, `namespace` and `name`."})
        if thing := services.thing_with(body.id):
            return services.hiding_for(thing)
        if stored := Hiding.objects.filter(id=body.id).first():
            return stored
        raise NotFound(f"There is no dataset, job or namespace with the id {body.id}.")
    if not body.kind:
        raise ValidationError({"kind": f"Give `id`, or one of {', '.join(Hiding.Kind.values)} here."})
    if not body.namespace:
        raise ValidationError({"namespace": "This is missing."})
    if problem := Hiding.name_problem(body.kind, body.name or ""):
        raise ValidationError({"name": problem})
    return services.hiding_named(body.kind, body.namespace, body.name or "")


def _cause(thing: services.Thing | None, id: UUID) -> HidingRow | None:
    if isinstance(thing, Dataset):
        return hidings.hiding_of(lookup.dataset_find(id))
    if isinstance(thing, Job):
        return hidings.hiding_of(thing)
    return next(map(hidings.hiding_row, Hiding.objects.filter(id=id)), None)
