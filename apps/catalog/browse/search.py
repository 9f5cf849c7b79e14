"""Search by name over the trigram indexes: exact matches first, then prefixes, then fragments."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from dataclasses import replace as replace_terms
from functools import cache, reduce
from itertools import islice
from operator import or_
from typing import Any, Literal, get_args
from uuid import UUID

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Lower
from django.db.models.lookups import Exact, IsNull, StartsWith
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from apps.api.database import LARGE_TABLE, contains, estimated_rows
from apps.catalog import groups
from apps.catalog.browse import lookup, rows
from apps.catalog.browse.minor import fold
from apps.catalog.browse.replies import HiddenCount, MinorCount
from apps.catalog.browse.search_replies import Hit, HitGroup, HitKind, SearchResults
from apps.catalog.hidden import load as load_veil
from apps.catalog.models import (
    SORT_NAME,
    Column,
    Dataset,
    Job,
    PipelineNode,
    PipelineVersion,
    Run,
    RunDataset,
    last_part,
)
from apps.core import naming
from apps.core.vocabulary import Ref, Role, State

MAX_MATCHES = 200
MAX_WORDS = 10

Match = Literal["exact", "prefix", "fragment"]

_RANKS = {match: rank for rank, match in enumerate(get_args(Match))}
_KINDS: dict[str, HitKind] = {kind: kind for kind in get_args(HitKind)} | {
    "task": "job",
    "transform": "node",
    "minor": "job",
}
_FILTER = re.compile(r'(?<!\S)(kind|ns|status):(?:"([^"]*)"?|(\S*))')
_ONE_PART = re.compile(r"\w{1,50}")
_UUID_START = re.compile(r"[0-9a-f]{8}[0-9a-f-]{0,27}")


@dataclass
class Terms:
    text: str
    kinds: set[HitKind] = field(default_factory=set)
    namespaces: list[str] = field(default_factory=list)
    states: set[str] = field(default_factory=set)
    minor: bool = False
    chosen: Callable[[QuerySet[Any]], QuerySet[Any]] = QuerySet.all
    """Narrows to what is visible, or to what is hidden."""


def search(q: str, limit: int, hidden: bool = False) -> SearchResults:
    terms = _parse(q)
    if not (terms.text or terms.kinds or terms.namespaces or terms.states):
        return SearchResults("", [], HiddenCount(0, False, hidden))
    veil = load_veil()
    kinds = [kind for kind in get_args(HitKind) if kind in terms.kinds or not terms.kinds]
    covered = [kind for kind in kinds if veil.covers(Dataset if kind in ("dataset", "column") else Job)]
    apart = _groups(covered, replace_terms(terms, chosen=veil.hidden), limit if hidden else 1)
    count = HiddenCount(sum(each.count for each in apart), any(each.count_capped for each in apart), hidden)
    found = apart if hidden else _groups(kinds, replace_terms(terms, chosen=veil.visible), limit)
    return SearchResults(terms.text, found, count)


def _groups(kinds: list[HitKind], terms: Terms, limit: int) -> list[HitGroup]:
    found = (_runs(terms, limit) if kind == "run" else _named(kind, terms, limit) for kind in kinds)
    return [group for group in found if group.results]


def _parse(q: str) -> Terms:
    terms = Terms(" ".join(_FILTER.sub("", q).split()))
    for key, quoted, bare in _FILTER.findall(q):
        if not (value := quoted or bare):
            continue
        if key == "ns":
            terms.namespaces.append(value)
        elif key == "kind":
            words = _completions(key, value, _KINDS)
            terms.kinds.update(_KINDS[word] for word in words)
            terms.minor |= "minor" in words
        else:
            terms.states.update(_completions(key, value, State))
    return terms


def _completions(key: str, start: str, words: Iterable[str]) -> list[str]:
    """Results come while someone types, so half a word stands for all that it could become."""
    found = [word for word in words if word.startswith(start.lower())]
    if not found:
        raise ValidationError({"q": f"“{key}:” takes one of {', '.join(words)}."})
    return found


@cache
def _candidates(kind: HitKind) -> tuple[QuerySet[Any], dict[str, Any]]:
    """The rows of a kind, and the expression for each part of a hit. Both are slow to build."""
    nothing = Value(None, output_field=TextField())
    parts = {
        "key": F("id"),
        "label": F("name"),
        "space": F("namespace"),
        "inside": nothing,
        "status": nothing,
    }
    if kind == "dataset":
        real = Dataset.objects.filter(is_transient=False).exclude(id__in=groups.stand_ins())
        return real, parts | {"status": groups.write_state()}
    if kind in ("pipeline", "job"):
        return Job.objects.filter(is_pipeline=kind == "pipeline"), parts | {
            "status": rows.latest_run("state")
        }
    owner = "dataset" if kind == "column" else "pipeline"
    parts |= {"key": F(f"{owner}_id"), "space": F(f"{owner}__namespace"), "inside": F(f"{owner}__name")}
    if kind == "column":
        columns = Column.objects.filter(dataset__is_transient=False)
        return columns.exclude(dataset_id__in=groups.stand_ins()), parts | {"label": F("path")}
    return _silent_nodes(), parts


def _silent_nodes() -> QuerySet[PipelineNode]:
    """A row for each node of a latest version, unless it reports as a job, and so is found as that job.

    A node has a row for each job that it may report as. With CASE and plain subqueries, Postgres looks at
    one row after another, cheapest test first, and stops when it has enough.
    """
    job = Subquery(Job.objects.filter(id=OuterRef("job_id")).values("id"))
    latest = PipelineVersion.objects.filter(pipeline_id=OuterRef("pipeline_id")).order_by("-last_stamp")
    nodes = PipelineNode.objects.alias(sort=SORT_NAME, reporter=job)
    namesakes = nodes.filter(**{key: OuterRef(key) for key in ("pipeline_id", "sort", "version_id", "name")})
    stands_for_it = namesakes.filter(Q(id__lt=OuterRef("id")) | Q(reporter__isnull=False))
    return nodes.filter(
        Case(
            When(reporter__isnull=False, then=False),
            When(IsNull(Subquery(stands_for_it.values("id")[:1]), False), then=False),
            default=Exact(F("version_id"), Subquery(latest.values("id")[:1])),
        )
    )


def _named(kind: HitKind, terms: Terms, limit: int) -> HitGroup:
    everything, shared = _candidates(kind)
    parts = dict(shared)
    status = parts.pop("status")
    table = everything.alias(status=status) if terms.states else everything
    if kind in ("pipeline", "job") and terms.states == {State.FAILED}:
        # Failures have an index, which saves looking up the latest run of every job.
        table = table.filter(id__in=Run.objects.filter(state=State.FAILED).values("job_id"))
    if kind == "dataset" and terms.states == {State.FAILED}:
        writes = RunDataset.objects.filter(
            run__state=State.FAILED, role=Role.WRITE, dataset__written_by=F("run")
        )
        table = table.filter(groups.any_name_of(writes.values(head=groups.head("dataset"))))
    ending = last_part("label")
    by_ending = StartsWith(ending, last_part(Value(terms.text)))
    table = table.annotate(**parts)
    is_brief = _is_too_brief(terms.text, table)
    # Where the ending implies the match, a second condition would only talk the planner out of this index.
    is_implied = is_brief or bool(_ONE_PART.fullmatch(terms.text))
    best = _narrowed(table.filter(by_ending), terms, None if is_implied else "label").order_by(ending)
    table = best if is_brief else _narrowed(table, terms, "label")
    table, minor = _folded(table, terms) if kind == "job" else (table, None)
    matches = table.values_list(*parts)
    found = set(matches[: MAX_MATCHES + 1])
    count = len(found)
    if count > MAX_MATCHES and terms.text and not is_brief:
        # Too many to rank them all, so make sure that the best are among those ranked.
        best = best.filter(is_minor=False) if minor and not minor.shown else best
        found.update(best.values_list(*parts)[:MAX_MATCHES])
        good = (name for _, name, *_ in found if _match(name, terms.text) != "fragment")
        if kind in ("dataset", "pipeline", "job") and len(list(islice(good, limit))) < limit:
            start = Lower(Value(terms.text))
            found.update(matches.filter(StartsWith(SORT_NAME, start)).order_by(SORT_NAME)[:limit])
    hits = [
        Hit(
            kind=kind,
            id=id,
            namespace=namespace,
            name=name,
            within=within,
            match=_match(name, terms.text),
            platform=naming.platform(namespace) if kind in ("dataset", "column") else None,
            state=None,
            alias=None,
        )
        for id, name, namespace, within in found
    ]
    hits.sort(key=lambda hit: (_RANKS[hit.match], len(hit.name), hit.name, hit.within, hit.id.int))
    if kind in ("dataset", "column"):
        hits = _under_standing_names(hits)
    shown = hits[:limit]
    if shown and kind in ("dataset", "pipeline", "job"):
        named = everything.model.objects.filter(id__in=[hit.id for hit in shown])
        states = dict(named.values_list("id", status))
        for hit in shown:
            hit.state = rows.state_of(states.get(hit.id))
    return HitGroup(
        kind, shown, MAX_MATCHES if count > MAX_MATCHES else len(hits), count > MAX_MATCHES, minor
    )


def _is_too_brief(text: str, table: QuerySet[Any]) -> bool:
    """One or two letters have no trigram, so finding them anywhere in a name means reading every name."""
    return len(text) < 3 and text.isascii() and text.isalnum() and estimated_rows(table.model) >= LARGE_TABLE


def _under_standing_names(hits: list[Hit]) -> list[Hit]:
    """One hit for a dataset, or a column of it, in the place of the best that any of its names got."""
    matched = {hit.id for hit in hits}
    datasets = rows.dataset_refs(id for id, head in groups.standing(matched).items() if head != id)
    kept: dict[tuple[UUID, str | None], Hit] = {}
    for hit in hits:
        dataset = datasets.get(hit.id)
        if dataset and dataset.id != hit.id:
            moved = replace(hit, id=dataset.id, namespace=dataset.namespace, platform=dataset.platform)
            if hit.kind == "column":
                hit = replace(moved, within=dataset.name)
            else:
                alias = None if dataset.id in matched else Ref(hit.namespace, hit.name)
                hit = replace(moved, name=dataset.name, alias=alias)
        kept.setdefault((hit.id, hit.name), hit)
    return list(kept.values())


def _folded(found: QuerySet[Any], terms: Terms) -> tuple[QuerySet[Any], MinorCount | None]:
    main, minor = fold(found, shown=terms.minor)
    if minor.count and not minor.shown and not main.exists():
        return found, replace(minor, shown=True)
    return main, minor if minor.count else None


def _narrowed(found: QuerySet[Any], terms: Terms, column: str | None) -> QuerySet[Any]:
    found = terms.chosen(found)
    if column:
        found = found.filter(*(contains(column, word) for word in terms.text.split()[:MAX_WORDS]))
    if terms.namespaces:
        found = found.filter(
            reduce(or_, (Q(contains("space", each)) for each in terms.namespaces[:MAX_WORDS]))
        )
    return found.filter(status__in=terms.states) if terms.states else found


def _match(name: str, text: str) -> Match:
    name, text = f".{name.lower()}", text.lower()
    # People call a table by the last part of its name, so a match that starts there is as good.
    dotted, slashed = f".{text}", f"/{text}"
    if name.endswith((dotted, slashed)):
        return "exact"
    return "prefix" if dotted in name or slashed in name else "fragment"


def _runs(terms: Terms, limit: int) -> HitGroup:
    """Runs are found by id. With `kind:run` or `status:`, their job's name serves as well."""
    runs = Run.objects.annotate(space=F("job__namespace"), inside=F("job__name"), status=F("state"))
    by_id = lookup.run_named(terms.text)
    if _UUID_START.fullmatch(terms.text.lower()) and len(digits := terms.text.replace("-", "")) <= 32:
        by_id |= Q(id__range=(UUID(digits.ljust(32, "0")), UUID(digits.ljust(32, "f"))))
    columns = ("id", "reported_id", "space", "inside", "status")
    latest = runs.order_by(*rows.LATEST_FIRST).values_list(*columns)
    found = list(_narrowed(latest.filter(by_id), terms, None)[: MAX_MATCHES + 1]) if terms.text else []
    minor = None
    if not found and ("run" in terms.kinds or terms.states):
        named, minor = _folded(_narrowed(latest, terms, "inside"), terms)
        found = list(named[: MAX_MATCHES + 1])
    hits = [
        Hit(
            "run",
            id,
            namespace,
            name := reported or str(id),
            job,
            _match(name, terms.text),
            None,
            rows.state_of(state),
            None,
        )
        for id, reported, namespace, job, state in found[:limit]
    ]
    return HitGroup("run", hits, min(len(found), MAX_MATCHES), len(found) > MAX_MATCHES, minor)
