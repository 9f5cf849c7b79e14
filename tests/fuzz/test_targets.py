"""The fuzzers' quick form: the same few cases each time."""

from itertools import islice

import pytest

from scripts.fuzz import running
from scripts.fuzz.targets import TARGETS

CASES = {"histories": 2, "uploads": 1, "exports": 2, "executions": 10}


@pytest.mark.parametrize("name", TARGETS)
def test_a_reader_succeeds_or_refuses(db, name):
    for case in islice(TARGETS[name].cases(seed=0), CASES.get(name, 25)):
        TARGETS[name].check(case)


def test_each_fault_is_counted_once_and_its_case_is_kept(tmp_path, monkeypatch):
    def check(case):
        while case["a/b"] == b"endless":
            pass
        int(case["a/b"])

    monkeypatch.setattr(running, "CASE_SECONDS", 0.2)
    cases = [{"a/b": content} for content in (b"1", b"one", b"two", b"endless")]
    assert running.run("t", check, iter(cases), 3600, tmp_path) == 2
    assert [path.read_bytes() for path in sorted(tmp_path.glob("*/a/b"))] == [b"one", b"endless"]
