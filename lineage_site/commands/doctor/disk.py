"""Whether a disk is about to fill."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lineage_site.commands.doctor.findings import Finding, fault, ok, size, warning

FULL_BYTES = 200_000_000
LOW_BYTES = 2_000_000_000
"""Postgres may use this much for its write-ahead log alone."""
LOW_SHARE = 0.05


def check_disk(folder: Path) -> Iterator[Finding]:
    with suppress(FileNotFoundError, PermissionError):
        total, _, free = shutil.disk_usage(folder)
        message = f"{size(free)} of {size(total)} is free under {folder}."
        advice = "Make room: Postgres stops when its disk is full. See also docs/retention.md."
        if free < FULL_BYTES:
            yield fault("disk", message, advice)
        elif free < max(LOW_BYTES, total * LOW_SHARE):
            yield warning("disk", message, advice)
        else:
            yield ok("disk", message)
