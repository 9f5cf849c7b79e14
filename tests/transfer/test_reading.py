"""Exports that are not as they were written."""

import gzip
import io
import json
from pathlib import Path

import pytest

from apps.formats import files

WHOLE = (Path(__file__).parents[1] / "fixtures/exports/version-1.jsonl").read_bytes()
LINES = WHOLE.splitlines(keepends=True)


def read(data):
    found = list(files.read_events(io.BytesIO(data)))
    problems = [f"{each.line}: {each.cause}" for each in found if isinstance(each, files.Problem)]
    events = [json.loads(each.body)["job"]["name"] for each in found if isinstance(each, files.Event)]
    return events, [each.entry for each in found if isinstance(each, files.Entered)], " ".join(problems)


SAVED = {
    "gzip": gzip.compress(WHOLE),
    "a byte order mark and CRLF": b"\xef\xbb\xbf" + WHOLE.replace(b"\n", b"\r\n\r\n"),
    "UTF-16": WHOLE.decode().encode("utf-16"),
    "sorted and indented": "\n".join(
        json.dumps(json.loads(x), indent=2, sort_keys=True) for x in LINES
    ).encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_file_as_tools_save_it_reads_the_same(data):
    assert read(data) == (["load", "trial", "report"], read(WHOLE)[1], "")


def test_a_file_cut_anywhere_is_named_as_cut():
    for data in (WHOLE, gzip.compress(WHOLE)):
        for size in [*range(1, len(data) - 1, 37), len(data) - 2]:
            assert size < 2 or "cut short" in read(data[:size])[2], size
    assert "The export is cut short" in read(b"".join(LINES[:-1]) + WHOLE)[2]


def test_a_newer_format_is_named_and_none_of_it_is_read():
    events, entries, problem = read(WHOLE.replace(b'"version":1', b'"version":2,"more":true'))
    assert (events, entries) == ([], [])
    assert "format version 2" in problem
    assert "Upgrade" in problem


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (LINES[4], b"", "Entries: 7 of 8."),
        (b'"type":"split"', b'"type":"splat"', "6: This is not a line of an export: Invalid value 'splat'"),
        (b'"gated"', b'"gate"', "unknown field `gate`"),
        (b'"valid_until":null', b'"valid_until":"2020-01-01T00:00:00Z"', "must be later"),
        (b"2026-03-01T11:00:00Z", b"0001-01-01T00:00:00+09:00", "`hidden_at` is out of range"),
        (b"An experiment.", rb"\u0000", "$.note"),
        (b'"kind":"job"', b'"kind":"job_namespace"', "a namespace has none"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_is_read(old, new, cause):
    events, entries, problem = read(WHOLE.replace(old, new))
    assert (len(events), len(entries)) == (3, 7)
    assert cause in problem
