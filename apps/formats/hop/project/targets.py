"""From a place in the table of endpoints, and a node's settings, to datasets."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from xml.etree.ElementTree import Element

from msgspec import Struct

from apps.core.vocabulary import Ref
from apps.formats.hop.project import tags
from apps.formats.hop.project.connections import Database
from apps.formats.hop.project.locations import file_ref, mask_pattern, within
from apps.formats.hop.project.places import File, Named, Table, Url
from apps.formats.hop.project.scopes import Scope

_COPY_PREFIX = re.compile(r"^EMPTY_(?:SOURCE|DEST)_URL-\d+-")
_TEMPLATE = re.compile(r"\{([^}]+)\}")
_QUOTED = re.compile(r'"([^"]+)"|`([^`]+)`|\[([^\]]{1,500}+)\]')
_TABLE_PART = re.compile(rf"(?:{_QUOTED.pattern}|\$\{{[^}}]{{0,500}}+\}}|[^.])+")
_HAS_EXTENSION = re.compile(r".*\.\w{1,8}", re.DOTALL)


class Target(Struct, frozen=True):
    ref: Ref
    pattern: str | None = None
    """Where the name stands for several, or gets a suffix: the names that a run may report."""
    mask: str | None = None
    """The end of the name, where that is a mask."""


def table(scope: Scope, row: Element, place: Table, database: Database) -> Iterator[Target]:
    parts = [each[0] for each in _TABLE_PART.finditer(scope.setting(row, place.table))]
    if schema := parts and scope.setting(row, place.schema):
        parts = [*(each[0] for each in _TABLE_PART.finditer(schema)), *parts]
    if parts:
        ref = database.table(*(_identifier(part, database) for part in parts))
        yield Target(ref, f"{ref.name}*" if tags.any_holds(row, place.stamps) else None)


def listed_files(scope: Scope, element: Element) -> Iterator[Target]:
    for entry in tags.rows(element, "file|files/file"):
        for name, mask in zip_longest(entry.findall("name"), tags.rows(entry, "filemask|mask")):
            if name is not None and (location := scope.name(name.text or "")):
                written = "" if mask is None else mask.text or ""
                yield _masked(file_ref(location), scope.name(written))


def file(
    scope: Scope, element: Element, row: Element, place: File, read: Sequence[Target]
) -> Iterator[Target]:
    """`read` is what the same row reads."""
    name = _COPY_PREFIX.sub("", scope.setting(row, place.name))
    if place.server and (server := _filled(scope, element, place.server)):
        name = f"{server}/{name.lstrip('/')}"
    elif place.server or not name:
        return
    ref = file_ref(name)
    if prefix := scope.setting(row, place.prefix):
        ref = within(ref, prefix)
    extension = scope.setting(row, place.extension)
    extension = f".{extension}" if extension and not place.prefix else extension
    target = _masked(Ref(ref.namespace, ref.name + extension), scope.setting(row, place.mask))
    if place.receives and read and tags.holds(element, place.receives):
        target = _received(ref, read[0])
    if target.pattern is None and tags.any_holds(element, place.stamps):
        stem, end = (ref.name, extension) if extension else posixpath.splitext(target.ref.name)
        # Compression adds a suffix before or after the extension, or takes its place.
        target = Target(target.ref, f"{stem}*{end}*" if end else f"{stem}*")
    elif target.pattern is None and "*" in target.ref.name:
        target = Target(target.ref, target.ref.name)
    yield target


def named(scope: Scope, element: Element, place: Named) -> Iterator[Target]:
    namespace = _filled(scope, element, place.namespace)
    if namespace and "://" in namespace and not namespace.startswith("hop:"):
        namespace = file_ref(namespace.replace("PLAINTEXT://", "")).namespace
    written = (scope.name(each) for each in tags.texts(element, place.many))
    names = [name.strip() for each in written for name in each.split(",")]
    for name in names or [_filled(scope, element, place.name)]:
        if namespace and name:
            yield Target(Ref(namespace, name))


def url(scope: Scope, element: Element, place: Url) -> Iterator[Target]:
    if address := scope.setting(element, place.url):
        ref = file_ref(address)
        yield Target(Ref("http", ref.name.partition("?")[0] or "/") if ref.namespace == "file" else ref)


def _identifier(part: str, database: Database) -> str:
    quoted = _QUOTED.fullmatch(part)
    return database.identifier(part[1:-1], quoted=True) if quoted else part


def _masked(ref: Ref, mask: str) -> Target:
    if not mask:
        return Target(ref)
    pattern = mask_pattern(mask)
    if "*" not in pattern:
        return Target(within(ref, pattern), mask=mask)
    return Target(within(ref, mask), within(ref, pattern).name, mask)


def _received(destination: Ref, source: Target) -> Target:
    """Hop looks at the disk to tell a folder from a file. Here the names must do."""
    if source.mask:
        return _masked(destination, source.mask)
    name = posixpath.basename(source.ref.name)
    is_into_folder = _HAS_EXTENSION.fullmatch(name) and not _HAS_EXTENSION.fullmatch(destination.name)
    return Target(within(destination, name) if is_into_folder else destination)


def _filled(scope: Scope, element: Element, template: str) -> str:
    """Empty if a setting is."""
    values = {path: scope.setting(element, path) for path in _TEMPLATE.findall(template)}
    return _TEMPLATE.sub(lambda match: values[match[1]], template) if all(values.values()) else ""
