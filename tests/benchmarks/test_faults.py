"""The quick form of `python -m benchmarks.faults`."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from apps.api.database import fetch
from benchmarks.faults import suite
from benchmarks.faults.checks import Probe, count_lost
from benchmarks.faults.stack import Stack
from benchmarks.scale.estate.history import History


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the server's processes through /proc.")
def test_nothing_acknowledged_is_lost_when_processes_are_killed_under_load(tmp_path):
    running = suite.run(tmp_path, ["worker", "everything"], History(40), rate=100, sweep=1)
    # The suite starts event loops, and after a browser test Playwright has one in this thread.
    with ThreadPoolExecutor(1) as pool:
        outcomes = pool.submit(list, running).result()
    assert [(each.lost, each.wrong_edges, each.problems) for each in outcomes] == [(0, 0, [])] * 2
    assert all(each.acknowledged > 50 and each.edges > 20 for each in outcomes)


def test_the_check_does_notice_a_loss(api, ingest, monkeypatch):
    processed, only_stored, never_stored = (Probe().event for _ in range(3))
    api.send(processed)
    ingest()
    api.send(only_stored)
    monkeypatch.setattr(Stack, "sql", lambda _, statement: fetch(statement))
    stack = Stack(None)
    assert [count_lost(stack, [each]) for each in (processed, only_stored, never_stored)] == [0, 1, 1]
