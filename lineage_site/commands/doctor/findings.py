"""What a check says, and running checks side by side so that one that hangs holds up no other."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

Status = Literal["ok", "warning", "fault"]

WAIT_SECONDS = 3
"""For one connection or one reply."""


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    message: str
    advice: str | None = None


Checks = Callable[[], Iterable[Finding]]


def ok(check: str, message: str) -> Finding:
    return Finding(check, "ok", message)


def warning(check: str, message: str, advice: str) -> Finding:
    return Finding(check, "warning", message, advice)


def fault(check: str, message: str, advice: str) -> Finding:
    return Finding(check, "fault", message, advice)


def run_all(groups: Mapping[str, Checks], seconds: float) -> list[Finding]:
    """The findings of each group in turn. One that is not done in time gives what it has, and a fault."""
    found: dict[str, list[Finding]] = {name: [] for name in groups}
    threads = {
        name: threading.Thread(target=_run, args=[name, checks, found[name]], daemon=True)
        for name, checks in groups.items()
    }
    deadline = time.monotonic() + seconds
    for thread in threads.values():
        thread.start()
    findings = []
    for name, thread in threads.items():
        thread.join(max(deadline - time.monotonic(), 0))
        is_late = thread.is_alive()
        findings += found[name]
        if is_late:
            advice = "See whether the service is overloaded or frozen, or a firewall drops its traffic."
            findings.append(fault(name, f"Its checks did not end in {seconds:g} seconds.", advice))
    return findings


def _run(name: str, checks: Checks, found: list[Finding]) -> None:
    try:
        for finding in checks():
            found.append(finding)
    except Exception as error:
        message = f"Its checks stopped on {type(error).__name__}: {sentence(error)}"
        found.append(fault(name, message, "Mend that, and run this again."))


def sentence(error: object) -> str:
    return f"{str(error).strip().partition(chr(10))[0].rstrip('.')[:300]}."


def root_cause(error: BaseException) -> str:
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    return sentence(error)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    for length, unit in ((86_400, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(max(round(seconds), 0), "second")


def size(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.0f} MB"
