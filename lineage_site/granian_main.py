"""Granian's command line, with Headwater's logging, and a place where its processes add up their metrics."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from granian import cli, log

from apps.operation.logs import capture_the_rest
from lineage_site.settings.logs import LOGGING

METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"

# Not in `main`, because a process that is spawned rather than forked needs it too. Granian's flag for the
# purpose takes only a file.
log.LOGGING_CONFIG.update(LOGGING)
capture_the_rest()


def main() -> None:
    with _metrics_folder(is_needed="--workers=1" not in sys.argv):
        cli.entrypoint()  # type: ignore[no-untyped-call]


@contextmanager
def _metrics_folder(*, is_needed: bool) -> Iterator[None]:
    """It is this server's alone and lasts as long, so a process that is replaced takes no count with it."""
    for inherited in (METRICS_FOLDER, METRICS_FOLDER.lower()):
        os.environ.pop(inherited, None)
    if not is_needed:
        yield
        return
    try:
        folder = os.environ[METRICS_FOLDER] = tempfile.mkdtemp(prefix="headwater-metrics-")
    except OSError as error:
        raise SystemExit(f"Several web processes need a folder to write in. Set TMPDIR. {error}") from None
    owner = os.getpid()
    try:
        yield
    finally:
        if os.getpid() == owner:
            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
