"""Sources and tags. Marquez keeps tables of them; here they are what the facets of the catalog say."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Max, Min, QuerySet
from django.db.models.fields.json import KT
from rest_framework.exceptions import NotFound

from apps.api.database import summary
from apps.catalog import groups, hidden
from apps.catalog.browse import facets
from apps.catalog.models import Dataset, Job
from apps.core import naming
from apps.formats import values
from apps.marquez.queries import LONG_PAGE, Window
from apps.marquez.replies import EPOCH, Facets, MarquezSource, MarquezSources, MarquezTag, MarquezTags

DEFAULT_SOURCE = "default"


def source_name(described: Facets) -> str:
    return values.text(described, "dataSource", "name") or DEFAULT_SOURCE


def tags_by_field(described: Facets) -> dict[str | None, list[str]]:
    """Under None, those of the whole dataset or job. Marquez's tags have no values, so they join the name."""
    found: dict[str | None, set[str]] = {}
    for tag in facets.tags(described):
        is_bare = tag.value is None or tag.value == tag.key or tag.value.lower() == "true"
        found.setdefault(tag.column, set()).add(tag.key if is_bare else f"{tag.key}:{tag.value}")
    return {field: sorted(names) for field, names in found.items()}


def source_page(window: Window) -> MarquezSources:
    found = _all_sources()
    page = found[window.upto(LONG_PAGE)]
    return MarquezSources(*window.counts(len(found), len(page)), page)


def source_named(name: str) -> MarquezSource:
    for source in _all_sources():
        if source.name == name:
            return source
    raise NotFound(f"There is no source “{name}”.")


def tag_page(window: Window) -> MarquezTags:
    found = summary(Dataset, f"marquez:tags:{hidden.load().key}", _tags)
    page = [MarquezTag(name) for name in found[window.upto(LONG_PAGE)]]
    return MarquezTags(*window.counts(len(found), len(page)), page)


def _all_sources() -> list[MarquezSource]:
    return summary(Dataset, f"marquez:sources:{hidden.load().key}", _sources)


def _names() -> QuerySet[Dataset]:
    """Each name of each listed dataset, since any of them may have brought the facet."""
    return Dataset.objects.alias(head=groups.head()).filter(
        head__in=hidden.visible(groups.listed()).values("id")
    )


def _documents(rows: QuerySet[Any], facet: str) -> QuerySet[Any, Any]:
    return rows.values_list(KT(f"facets__{facet}__1"))


def _sources() -> list[MarquezSource]:
    spans: list[tuple[str | None, datetime | None, datetime | None]] = list(
        _documents(_names(), "dataSource").annotate(Min("first_seen"), Max("last_seen"))
    )
    bodies = facets.documents(UUID(id) for id, _, _ in spans if id)
    found: dict[str, MarquezSource] = {}
    for id, first, last in sorted(spans, key=lambda span: (span[2] or EPOCH, span[0] or "")):
        body = bodies.get(UUID(id)) if id else None
        name, url = source_name({"dataSource": body}), values.text(body, "uri") or ""
        kind = (naming.platform(url) or "unknown").replace("postgres", "postgresql").upper()
        since = min(first or EPOCH, found[name].created_at) if name in found else first or EPOCH
        found[name] = MarquezSource(kind, name, since, last or EPOCH, url)
    return [found[name] for name in sorted(found)]


def _tags() -> list[str]:
    tagged = [rows.filter(facets__has_key="tags") for rows in (_names(), hidden.visible(Job.objects.all()))]
    bodies = facets.documents(
        UUID(id) for rows in tagged for (id,) in _documents(rows, "tags").distinct() if id
    )
    return sorted(
        {name for body in bodies.values() for each in tags_by_field({"tags": body}).values() for name in each}
    )
