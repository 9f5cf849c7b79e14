"""Tries each limit from both sides against a real server, under a cap on memory and time."""

import os
import signal
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
import requests

from benchmarks.faults.stack import Stack, until
from benchmarks.limits import memory
from benchmarks.limits.cases import CASES, SETTINGS, Case
from benchmarks.scale import machine

_HEAD = "| Input | Reply | In | Processed in | Web, MB | Worker, MB | Result |"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--only", multiple=True, type=click.Choice(list(CASES)), help="One group. May be repeated.")
@click.option("--megabytes", default=2048, type=click.IntRange(1), help="The cap on each process's memory.")
@click.option("--seconds", default=60, type=click.IntRange(1), help="The cap on a reply, and on processing.")
def main(only: tuple[str, ...], megabytes: int, seconds: int) -> None:
    load = os.getloadavg()[0]
    click.echo(f"{_HEAD}\n|---|---|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory(prefix="limits-") as folder, Stack(Path(folder), **SETTINGS) as stack:
        results = [_try(stack, case, megabytes, seconds) for group in only or CASES for case in CASES[group]]
    click.echo(
        f"\n{sum(results)} of {len(results)} met, under caps of {megabytes:,} MB and {seconds} s. "
        f"{datetime.now(UTC):%Y-%m-%d}: {machine.hardware()}. The load average beforehand was {load:.1f}."
    )
    raise SystemExit(0 if all(results) else 1)


def _try(stack: Stack, case: Case, megabytes: int, seconds: int) -> bool:
    # The server must also be taking events again after the case before.
    until(lambda: stack.server.http.post(f"{stack.url}/api/v1/lineage/batch", b"[]").ok, "the server")
    ordinary = {"namespace": "postgres://db:5432", "name": "shop.public.a"}
    stack.server.post({"eventTime": "2026-03-01T02:00:00Z", "dataset": ordinary})
    failed_before, notices_before = stack.server.settle()["failed"], _notices(stack)
    given = case.make()
    with memory.capped(stack, megabytes) as peaks:
        began = time.monotonic()
        try:
            replies = case.send(stack, given)
        except requests.RequestException:
            replies = []
        replied = time.monotonic() - began
        failed = until(stack.server.settle, "the workers")["failed"] - failed_before
        processed = time.monotonic() - began - replied
    notices = " ".join(message for _, message in _notices(stack) - notices_before)
    unexpected = [each for each in replies if each.status_code != case.status or case.says not in each.text]
    faults = {
        "no reply": not replies,
        f"said {unexpected and unexpected[0].text[:300]}": unexpected,
        f"noticed: {notices[:300]}": case.notice not in notices
        if case.notice
        else case.notice == "" and notices,
        "set aside": failed,
        "a process ended": peaks.ended,
        "too slow": max(replied, processed) > seconds,
    }
    result = "; ".join(name for name, found in faults.items() if found)
    statuses = ", ".join(sorted({str(each.status_code) for each in replies}))
    click.echo(
        f"| {case.title} | {statuses} | {replied:.1f} s | {processed:.1f} s | {peaks.megabytes['web']:,} "
        f"| {peaks.megabytes['worker']:,} | {f'**{result}**' if result else 'met'} |"
    )
    return not result


def _notices(stack: Stack) -> set[tuple[Any, ...]]:
    return set(stack.sql("SELECT id, message FROM catalog_notice"))


if __name__ == "__main__":
    # So that being ended stops the server too, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    main()
