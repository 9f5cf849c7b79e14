"""Finding what a script means by a name. It may be any that was reported, or one that Marquez made of it.

Neither a path nor a node id says where the namespace ends, so each function tries many names at once.
"""

from collections.abc import Collection, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, Value
from django.db.models.functions import Left, Lower
from django.db.models.lookups import Exact
from rest_framework.exceptions import ValidationError

from apps.api.database import among, fetch, uuid_array
from apps.catalog import groups
from apps.catalog.models import SORT_NAME, Dataset, Job, JobParent, Namespace
from apps.core import ids, naming
from apps.core.vocabulary import Ref

MAX_SPLITS = 40
"""How many of a name's first separators are tried as the end of a namespace or a parent."""
MAX_ADDRESS = 10_000

_REPLACED_BY_MARQUEZ = r"[^a-zA-Z0-9:/_.@+-]"
_ANY_NAME = "x"


class Space(NamedTuple):
    """One of Marquez's namespaces, which holds both jobs and datasets."""

    name: str
    jobs: UUID
    datasets: UUID

    @classmethod
    def named(cls, name: str) -> "Space":
        return cls(name, ids.namespace_id("job", name), ids.namespace_id("dataset", folded(name)))


def splits(text: str, separator: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a text in two parts that are not empty."""
    at = 0
    for _ in range(MAX_SPLITS):
        if (at := text.find(separator, at + 1)) < 0:
            return
        if rest := text[at + len(separator) :]:
            yield text[:at], rest


def check_length(text: str, field: str) -> None:
    if len(text) > MAX_ADDRESS:
        raise ValidationError({field: f"This may have at most {MAX_ADDRESS:,} characters."})


def folded(namespace: str) -> str:
    """A dataset namespace as the catalog spells it. One that ends in a folder is not its bucket's."""
    resolved = naming.resolve(Ref(namespace, _ANY_NAME))
    return resolved.namespace if resolved.name.lstrip("/").lower() == _ANY_NAME else namespace


def spaces(given: Collection[str]) -> dict[str, Space]:
    """Those of these namespaces that exist."""
    wanted = {name: Space.named(name) for name in given}
    keys = [key for space in wanted.values() for key in space[1:]]
    keys += [ids.namespace_id("dataset", name) for name in given]
    known = dict(Namespace.objects.filter(among("id", keys)).values_list("id", "name")) if keys else {}
    found = {}
    for name, space in wanted.items():
        # A warehouse's tables and its files may be reported in one namespace, which folds only for files.
        if (own := ids.namespace_id("dataset", name)) in known:
            found[name] = space._replace(datasets=own)
        elif space.jobs in known or space.datasets in known:
            found[name] = space._replace(name=known.get(space.jobs) or known[space.datasets])
    originals = _before_marquez(wanted.keys() - found.keys())
    return found | {name: Space.named(original) for name, original in originals.items()}


def datasets(given: Collection[Ref]) -> dict[Ref, UUID]:
    """For each of these names that a dataset has: the id which stands for it."""
    found = _datasets_by_id(given) or _local_datasets(given)
    if not found:
        respelled = _respelled(given)
        found = {respelled[ref]: id for ref, id in _datasets_by_id(respelled).items()}
    standing = groups.standing(found.values())
    return {ref: standing[id] for ref, id in found.items()}


def jobs(given: Collection[Ref]) -> dict[Ref, UUID]:
    if found := _jobs(given):
        return found
    respelled = _respelled(given)
    return {respelled[ref]: id for ref, id in _jobs(respelled).items()}


def _before_marquez(given: Collection[str]) -> dict[str, str]:
    """Marquez writes `_` for a space, an accent and most other signs in a namespace."""
    sql = """
        SELECT regexp_replace(name, %(signs)s, '_', 'g'), name FROM catalog_namespace
        WHERE name ~ %(signs)s AND regexp_replace(name, %(signs)s, '_', 'g') = ANY(%(given)s) ORDER BY name
    """
    changed = [name for name in given if "_" in name]
    return dict(fetch(sql, {"signs": _REPLACED_BY_MARQUEZ, "given": changed})) if changed else {}


def _respelled(given: Collection[Ref]) -> dict[Ref, Ref]:
    originals = _before_marquez({ref.namespace for ref in given})
    return {Ref(originals[ref.namespace], ref.name): ref for ref in given if ref.namespace in originals}


def dataset_ids(ref: Ref, job: UUID | None = None) -> list[UUID]:
    """What a reported name may have become, which depends on whether its job's SQL quoted it."""
    as_quoted = naming.resolve(ref, frozenset(ref.name.split(".")), job)
    return [ids.dataset_id(ref.namespace, ref.name), as_quoted.id, naming.resolve(ref, job=job).id]


def _datasets_by_id(given: Collection[Ref]) -> dict[Ref, UUID]:
    wanted = {ref: dataset_ids(ref) for ref in given}
    sql = """
        SELECT id, dataset_id, 0 FROM catalog_datasetname WHERE id = ANY(%(ids)s::uuid[])
        UNION ALL SELECT id, id, 1 FROM catalog_dataset WHERE id = ANY(%(ids)s::uuid[]) ORDER BY 3
    """
    keys = uuid_array(id for each in wanted.values() for id in each)
    known = {key: id for key, id, _ in fetch(sql, {"ids": keys})} if wanted else {}
    found = {ref: next((known[id] for id in each if id in known), None) for ref, each in wanted.items()}
    return {ref: id for ref, id in found.items() if id}


def _local_datasets(given: Collection[Ref]) -> dict[Ref, UUID]:
    """Names that are local to a job have ids which the name does not give. The latest of each stands."""
    conditions = [
        Q(
            Exact(SORT_NAME, Lower(Left(Value(ref.name), 200))),
            namespace_key=ids.namespace_id("dataset", ref.namespace),
            name=ref.name,
        )
        for ref in list(given)[:MAX_SPLITS]
    ]
    rows = Dataset.objects.filter(reduce(or_, conditions, Q(id__in=[]))).order_by("last_seen", "id")
    return {Ref(namespace, name): id for namespace, name, id in rows.values_list("namespace", "name", "id")}


def _jobs(given: Collection[Ref]) -> dict[Ref, UUID]:
    wanted = {ids.job_id(ref.namespace, ref.name): ref for ref in given}
    known = Job.objects.filter(among("id", wanted)).values_list("id", flat=True) if wanted else ()
    return {wanted[id]: id for id in known} or _children(given)


def _children(given: Collection[Ref]) -> dict[Ref, UUID]:
    """Marquez calls a job `parent.child`, whether or not it was reported so."""
    wanted = [
        (ref, front, ids.job_id(ref.namespace, child))
        for ref in given
        for front, child in splits(ref.name, ".")
    ]
    pairs = JobParent.objects.filter(among("job_id", (id for *_, id in wanted)))
    parents = list(pairs.values_list("job_id", "parent__name")) if wanted else []
    return {
        ref: id
        for ref, front, id in reversed(wanted)
        if any(job == id and f".{front}".endswith(f".{parent}") for job, parent in parents)
    }
