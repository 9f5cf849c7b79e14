"""Finds and reads Hop's execution history on the disk."""

import os
from collections import Counter
from dataclasses import dataclass
from datetime import tzinfo
from enum import Enum, auto
from pathlib import Path

from apps.formats.definitions.contract import Unusable
from apps.formats.definitions.text import decode
from apps.formats.files.unpacking import CHUNK_BYTES, Unreadable, utf8_chunks
from apps.formats.hop.executions import apoc, information, locations, model, neo4j_location, neo4j_logging
from apps.formats.hop.executions.model import Execution

MAX_FILE_BYTES = 256 * 2**20
MAX_EXPORT_BYTES = 1024 * 2**20


class Form(Enum):
    FOLDER = auto()
    """One execution of a `local-folder` location."""
    CACHE_ENTRY = auto()
    """One file of a `caching-file-location`."""
    EXPORT = auto()
    """A Neo4j graph."""


@dataclass(frozen=True)
class Place:
    path: Path
    form: Form


@dataclass
class Export:
    families: list[list[Execution]]
    problems: list[tuple[str, str]]
    skipped: Counter[str]


def place_of(path: Path) -> Place | None:
    """The history that a file or folder is or belongs to, if it is any."""
    if path.is_dir():
        return Place(path, Form.FOLDER) if _is_execution_folder(path) else None
    if not path.is_file():
        return None
    if locations.is_folder_file(path.name) and _is_execution_folder(path.parent):
        return Place(path.parent, Form.FOLDER)
    head = _head(path)
    if apoc.starts_an_export(head):
        return Place(path, Form.EXPORT)
    return Place(path, Form.CACHE_ENTRY) if locations.starts_a_cache_entry(head) else None


def is_unfinished(path: Path) -> bool:
    """Hop writes a cache entry under another name, and renames it once it is whole."""
    return bool(locations.UNFINISHED_CACHE_FILE.fullmatch(path.name))


def read_place(place: Place) -> locations.Reading:
    """The paths of what is refused are relative to `folder_of(place)`."""
    folder = folder_of(place)
    if place.form is Form.CACHE_ENTRY:
        return locations.read_cache_entry(place.path.name, lambda name: _read(folder / name, MAX_FILE_BYTES))
    names = {name for name, *_ in signature(place)}
    return locations.read_folder(names, lambda name: _read(folder / name, MAX_FILE_BYTES))


def folder_of(place: Place) -> Path:
    return place.path if place.form is Form.FOLDER else place.path.parent


def signature(place: Place) -> tuple[tuple[str, int, int], ...]:
    """The name, size and time of each of its files. Empty if it is gone."""
    try:
        if place.form is Form.FOLDER:
            with os.scandir(place.path) as entries:
                found = [(each.name, each.stat()) for each in entries if locations.is_folder_file(each.name)]
        else:
            found = [(place.path.name, place.path.stat())]
    except OSError:
        return ()
    return tuple(sorted((name, status.st_size, status.st_mtime_ns) for name, status in found))


def read_export(path: Path, zone: tzinfo) -> Export:
    data, export = bytearray(), Export([], [], Counter())
    try:
        _read_into(data, path, MAX_EXPORT_BYTES)
    except Unusable as error:  # What came before the damage stands.
        export.problems.append((str(path), str(error)))
    try:
        graph = apoc.read_graph(decode(bytes(data)))
    except Unusable as error:
        return Export([], [(str(path), str(error))], Counter())
    export.problems += [(f"{path}:{each.line}", each.cause) for each in graph.problems]
    export.families += model.families(neo4j_logging.read_executions(graph, zone, export.skipped))
    export.families += information.join(neo4j_location.read_location(graph, zone, export.skipped))
    if not (export.families or export.problems):
        advice = "" if graph.labelled(*graph.nodes) else " Export it with `writeNodeProperties: true`."
        export.problems.append((str(path), f"This export from Neo4j holds none of Hop's executions.{advice}"))
    return export


def _is_execution_folder(folder: Path) -> bool:
    files = [folder / name for name in (locations.EXECUTION_FILE, locations.STATE_FILE)]
    # Under Hop's own name for it, a folder counts even while its files are empty or cut off.
    is_named = bool(locations.EXECUTION_FOLDER.fullmatch(folder.name))
    return any(each.is_file() and (is_named or locations.starts_an_execution(_head(each))) for each in files)


def _head(path: Path) -> str:
    head = b""
    try:
        with path.open("rb") as stream:
            for chunk in utf8_chunks(stream):
                if len(head := head + chunk) >= CHUNK_BYTES:
                    break
    except (OSError, Unreadable):
        pass  # Whichever reader gets the file will say what is wrong with it.
    return head.decode(errors="replace")


def _read(path: Path, limit: int) -> bytes:
    data = bytearray()
    _read_into(data, path, limit)
    return bytes(data)


def _read_into(data: bytearray, path: Path, limit: int) -> None:
    too_large = Unusable(f"It is larger than {limit // 2**20:,} MB.")
    try:
        with path.open("rb") as stream:
            if os.fstat(stream.fileno()).st_size > limit:
                raise too_large
            for chunk in utf8_chunks(stream):
                data += chunk
                if len(data) > limit:
                    data.clear()
                    raise too_large
    except OSError as error:
        raise Unusable(f"It cannot be read: {error.strerror}.") from None
    except Unreadable as error:
        raise Unusable(str(error)) from None
