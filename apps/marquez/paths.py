"""What a path below `/api/v1/namespaces/` asks for.

Clients send a name's slashes as %2F, but the web server decodes them and keeps no raw path. So
`s3://b/datasets/a/versions` may be a dataset, another's versions or a namespace, and the catalog decides.
"""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from rest_framework.exceptions import NotFound

from apps.core import ids
from apps.core.vocabulary import Ref
from apps.marquez import names

_LISTS = {"dataset": ("versions",), "job": ("runs", "versions")}


class Reading(NamedTuple):
    kind: str
    """namespace, dataset or job."""
    ref: Ref
    below: str | None = None
    """The list that is asked for, or `version`."""
    version: str = ""

    @property
    def is_list(self) -> bool:
        return self.below not in (None, "version")


def readings(path: str) -> list[Reading]:
    """The likeliest first, for the sake of the error."""
    found = [each for kind in _LISTS for each in _named(path, kind)]
    found += [
        Reading("namespace", Ref(path.removesuffix(f"/{below}"), ""), below)
        for below in ("datasets", "jobs")
        if path.endswith(f"/{below}")
    ]
    found.sort(key=lambda each: len(each.ref.namespace))
    return [*found, Reading("namespace", Ref(path, ""))]


def find(path: str, *, wants_list: bool) -> tuple[Reading, UUID | names.Space]:
    """Where two readings exist, paging parameters speak for a list, and their absence for a whole name."""
    names.check_length(path, "path")
    possible = readings(path)

    def refs(kind: str) -> list[Ref]:
        return [each.ref for each in possible if each.kind == kind]

    spaces = names.spaces([ref.namespace for ref in refs("namespace")])
    known: dict[str, dict[Ref, UUID] | dict[Ref, names.Space]] = {
        "namespace": {Ref(name, ""): space for name, space in spaces.items()},
        "dataset": names.datasets(refs("dataset")),
        "job": names.jobs(refs("job")),
    }
    for each in sorted(possible, key=lambda each: (each.is_list != wants_list, each.below is not None)):
        if each.ref in known[each.kind]:
            return each, known[each.kind][each.ref]
    if path.endswith("/") and (bare := path.rstrip("/")):
        return find(bare, wants_list=wants_list)
    kind, ref = possible[0][:2]
    what = "" if kind == "namespace" else f"{kind} “{ref.name}” in the "
    raise NotFound(f"There is no {what}namespace “{ref.namespace}”.")


def version_id(reading: Reading) -> UUID:
    if version := ids.as_uuid(reading.version):
        return version
    whole = f"{reading.ref.name}/versions/{reading.version}"
    raise NotFound(f"There is no {reading.kind} “{whole}”, and “{reading.version}” is no version's UUID.")


def _named(path: str, kind: str) -> Iterator[Reading]:
    for namespace, rest in names.splits(path, f"/{kind}s/"):
        front, _, last = rest.rpartition("/")
        if front and last in _LISTS[kind]:
            yield Reading(kind, Ref(namespace, front), last)
        if front.endswith("/versions"):
            yield Reading(kind, Ref(namespace, front.removesuffix("/versions")), "version", last)
        yield Reading(kind, Ref(namespace, rest))
