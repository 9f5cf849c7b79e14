"""Other people's Hop and Kettle files, read in place where a `shared` folder stands beside the checkout."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from apps.formats.definitions.contract import Context, Given, Options
from apps.formats.definitions.importing import format_of, read_definitions
from lineage_site.commands.importing.definitions import Disk, absolute

SAMPLES = Path(absolute(Path(__file__).parents[3] / "shared" / "public" / "hop"))

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason=f"The public samples are not at {SAMPLES}.")

LABELS = json.loads((SAMPLES / "expected.json").read_text()) if SAMPLES.is_dir() else {}


def read(paths, **options):
    files = [Given(str(path), str(path.parent)) for path in paths]
    return read_definitions(files, Context(Disk(), Options(**options), lambda jobs: {}), datetime.now(UTC))


def as_labelled(name, path):
    """Labels leave variables unresolved, and name a table without its database."""
    home = next((each for each in path.parents if (each / "project-config.json").exists()), path.parent)
    return re.sub(r"^\$\{\w+\}\.", "", name.replace(str(home), "${PROJECT_HOME}"))


@pytest.mark.parametrize("sample", LABELS)
def test_a_labelled_pipeline_gives_its_edges(api, ingest, sample):
    [changed] = read([SAMPLES / sample]).changed
    ingest(json.loads(changed.body))
    rows = api.edge_rows()
    found = [
        [as_labelled(row[end]["name"], SAMPLES / sample) for end in ("source", "target")] for row in rows
    ]
    assert sorted(found) == sorted(LABELS[sample]["edges"])
    assert {row["evidence"] for row in rows} <= {"hops", "sql"}


def test_every_other_sample_imports_or_is_refused_with_its_cause(ingest):
    paths = [path for path in sorted(SAMPLES.rglob("*")) if format_of(path.name)]
    outcome = read(paths)
    ingest([json.loads(each.body) for each in outcome.changed])

    [refused] = outcome.refused
    assert refused.cause.startswith("The XML is malformed at line 20")
    assert len({each.definition.job for each in outcome.changed}) == len(paths) - 1
    assert not [each for each in outcome.changed if b"Encrypted" in each.body]
