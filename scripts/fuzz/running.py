"""Runs a target's cases within bounds on time and memory, and keeps the first case of each fault."""

import resource
import shutil
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

from scripts.fuzz.mutation import Case

CASE_SECONDS = 10
"""Of this process's CPU time, so that a busy machine finds no more than an idle one."""
MEMORY_BYTES = 2 * 2**30


class TooSlow(BaseException):
    """Not an Exception, which the code that is tried might catch."""


def limit_memory() -> None:
    """Call it once the services have started, or they would inherit the limit."""
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def run(name: str, check: Callable[[Case], None], cases: Iterator[Case], seconds: float, kept: Path) -> int:
    """Returns the number of distinct faults."""
    faults: set[tuple[str, str]] = set()
    tried, slowest, end = 0, 0.0, None
    for case in cases:
        # Making the seeds does not count.
        end = end or time.monotonic() + seconds
        began = time.process_time()
        if (error := attempt(check, case)) and (fault := _fault(error)) not in faults:
            faults.add(fault)
            folder = kept / f"{name}-{len(faults)}"
            _save(folder, case)
            print(
                f"\n{folder}:\n{''.join(each[:600] for each in traceback.format_exception(error, limit=-6))}"
            )
        tried, slowest = tried + 1, max(slowest, time.process_time() - began)
        if time.monotonic() > end:
            break
    print(f"{name}: {tried:,} cases, {len(faults)} faults, the slowest {slowest:.1f} s", flush=True)
    return len(faults)


def attempt(check: Callable[[Case], None], case: Case) -> BaseException | None:
    def stop(*_: object) -> None:
        raise TooSlow(f"It took more than {CASE_SECONDS} s.")

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, CASE_SECONDS)
    try:
        check(case)
    except (Exception, TooSlow) as error:
        return error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def _fault(error: BaseException) -> tuple[str, str]:
    """Its type, and the last line of the product on the way to it."""
    frames = traceback.extract_tb(error.__traceback__)
    last = ([each for each in frames if "/apps/" in each.filename] or frames)[-1]
    return type(error).__name__, f"{last.filename}:{last.lineno}"


def _save(folder: Path, case: Case) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for path, content in case.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
