"""Marquez's search: a pattern within the names of datasets and jobs."""

from datetime import datetime
from typing import Any

from django.db.models import BooleanField, F, Func, Q, QuerySet, Value
from django.db.models.functions import Lower

from apps.catalog import groups, hidden
from apps.catalog.models import SORT_NAME, Job
from apps.marquez import names, node_ids
from apps.marquez.queries import LONG_PAGE
from apps.marquez.replies import EPOCH, MarquezMatch, MarquezMatches


class _Like(Func):
    template, arg_joiner = "%(expressions)s", " LIKE "


def matches(
    q: str,
    filter: str | None,
    sort: str,
    limit: int,
    namespace: str | None,
    after: datetime | None,
    before: datetime | None,
) -> MarquezMatches:
    """As in Marquez, `totalCount` is the number of results given."""
    # A backslash escapes what follows it, and Postgres refuses one with nothing to escape.
    dangles = (len(q) - len(q.rstrip("\\"))) % 2
    pattern = "%" + q + "\\" * dangles + "%"
    like = _Like(Lower("name"), Lower(Value(pattern)), output_field=BooleanField())
    datasets, jobs = groups.listed().filter(groups.having(like)), Job.objects.filter(like)
    if namespace:
        space = names.spaces([namespace]).get(namespace) or names.Space.named(namespace)
        datasets = datasets.filter(groups.having(Q(namespace_key=space.datasets)))
        jobs = jobs.filter(namespace_key=space.jobs)
    kinds: dict[str, QuerySet[Any]] = {"dataset": datasets, "job": jobs}
    period = {key: time for key, time in (("last_seen__gt", after), ("last_seen__lt", before)) if time}
    order = SORT_NAME if sort == "name" else F("last_seen").desc(nulls_last=True)
    veil, most = hidden.load(), min(limit, LONG_PAGE)
    found, total = [], 0
    for kind in [filter] if filter else kinds:
        rows = veil.visible(kinds[kind]).filter(**period)
        total += rows.count()
        for row in rows.order_by(order, "id").defer("facets", "stamps")[:most]:
            id = node_ids.node_id(kind, row.namespace, row.name)
            id += node_ids.local_mark(row) if kind == "dataset" else ""
            found.append(MarquezMatch(kind.upper(), row.name, row.namespace, row.last_seen or EPOCH, id))
    if sort == "name":
        found.sort(key=lambda each: each.name.lower())
    else:
        found.sort(key=lambda each: each.updated_at, reverse=True)
    shown = found[:most]
    return MarquezMatches(len(shown), total - len(shown), shown)
