"""What mutation starts from: the demo, the recorded fixtures, and what the tests' builders make."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from apps import demo
from scripts.fuzz import projects
from scripts.fuzz.mutation import Case
from scripts.stamps import ROOT
from tests.executions import support as recorded
from tests.formats.test_redaction import INNOCENT, SECRETS
from tests.sql.support import CASES
from tests.support import estates, hop, scripted_estates

Json = dict[str, Any]

_HISTORY_EVENTS = 16


def events() -> list[Case]:
    """One of each job and type."""
    distinct = {(_job(each), each.get("eventType")): each for story in _stories() for each in story}
    return [_as_case([each]) for each in distinct.values()]


def histories() -> list[Case]:
    """Events that bear on one another: of each pipeline its definition, and its first or last runs."""
    families = defaultdict(list)
    for number, story in enumerate(_stories()):
        for event in story:
            families[number, re.split(r"[./]", _job(event))[0]].append(event)
    found = [
        [*[each for each in family if "transitions" in each][:2], *part]
        for family in families.values()
        for part in (family[:_HISTORY_EVENTS], family[_HISTORY_EVENTS:][-_HISTORY_EVENTS:])
        if part
    ]
    found += [
        kind.random_events(Random(seed), 8) for kind in (estates, scripted_estates) for seed in range(10)
    ]
    return [_as_case(each) for each in found]


def facets() -> list[Case]:
    return [{"facet.json": json.dumps(each).encode()} for each in [*SECRETS, *INNOCENT]]


def event_files() -> list[Case]:
    some = estates.random_events(Random(0), 3)
    lines = [json.dumps(each) for each in some]
    forms = {
        "events.jsonl": "\n".join(lines),
        "events.json": json.dumps(some, indent=2),
        "joined.txt": "\r\n".join(json.dumps(each, indent=1) for each in some),
        "driver.log": "".join(f"[2026-03-01] {{a.py:3}} INFO {each}\n  at a.B(C)\n" for each in lines),
    }
    packed = {"events.jsonl.gz": gzip.compress(forms["events.jsonl"].encode(), mtime=0)}
    return [packed, *exports(), *({name: text.encode()} for name, text in forms.items())]


def exports() -> list[Case]:
    return [{name: content} for name, content in files_in(ROOT / "tests" / "fixtures" / "exports").items()]


def sql() -> list[Case]:
    """A file's name is its dialect."""
    return [
        {f"{case['dialect'] or 'any'}.sql": text.encode(errors="replace")}
        for case in CASES.values()
        for text in ([case["sql"]] if isinstance(case["sql"], str) else case["sql"])
    ]


def hop_projects() -> list[Case]:
    recording = ROOT / "scripts" / "recording" / "hop" / "project"
    return [_encoded(hop.project(each)) for each in [*projects.HOP, files_in(recording)]]


def executions() -> list[Case]:
    """A family of executions in each form that Hop keeps."""
    folders, related = files_in(recorded.FOLDERS), defaultdict(list)
    for path in (each for each in folders if each.endswith("/execution.json")):
        record = json.loads(folders[path])
        related[record.get("parentId") or record["id"]].append(record["id"])
    return [
        *(
            {path: content for path, content in folders.items() if path.startswith((parent, *ids))}
            for parent, ids in related.items()
        ),
        *({name: content} for name, content in (files_in(recorded.CACHE) | files_in(recorded.NEO4J)).items()),
        files_in(recorded.CACHE_WHILE_RUNNING),
    ]


def workflows() -> list[Case]:
    return [_encoded(each) for each in projects.DOLPHINSCHEDULER]


def zips() -> list[Case]:
    return [{"sales.zip": hop.zipped(hop.project({"a.sql": "SELECT 1"}), method=each)} for each in (0, 8)]


def files_in(folder: Path) -> Case:
    paths = sorted(each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in paths}


@cache
def _stories() -> list[list[Json]]:
    recordings = sorted((ROOT / "tests" / "fixtures").rglob("*.jsonl.gz"))
    return [
        list(demo.events(datetime(2026, 3, 1, tzinfo=UTC))),
        *(list(map(json.loads, gzip.decompress(path.read_bytes()).splitlines())) for path in recordings),
        recorded.imported(recorded.CACHE).events,
        *_imported(),
    ]


def _imported() -> Iterator[list[Json]]:
    for files in [*map(hop.project, projects.HOP), *projects.DOLPHINSCHEDULER]:
        yield [each | {"eventTime": "2026-03-01"} for each in map(json.loads, projects.read(_encoded(files)))]


def _job(event: Json) -> str:
    return str((event.get("job") or event["dataset"])["name"])


def _as_case(history: Iterable[Json]) -> Case:
    return {f"{number:02}.json": json.dumps(each).encode() for number, each in enumerate(history)}


def _encoded(files: dict[str, Any]) -> Case:
    return {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
