"""What shows that a server works, and that it has kept what it acknowledged."""

import time
from collections.abc import Sequence
from uuid import UUID, uuid4

import msgspec

from apps.formats.envelope import seal
from benchmarks.faults.load import Load
from benchmarks.faults.stack import Stack, until
from benchmarks.scale.estate import wire
from benchmarks.scale.estate.history import Name

PROBES = "probe"
_ENDS = ("COMPLETE", "FAIL", "ABORT")


class Probe:
    """A run of a new job with a new edge."""

    def __init__(self) -> None:
        self.name = uuid4().hex
        self.edge: tuple[Name, Name] = (PROBES, f"{self.name}_in"), (PROBES, f"{self.name}_out")
        source, target = ({"namespace": namespace, "name": name} for namespace, name in self.edge)
        self.event = msgspec.json.encode(
            {
                "eventType": "COMPLETE",
                "eventTime": wire.iso(time.time()),
                "run": {"runId": uuid4()},
                "job": {"namespace": PROBES, "name": self.name},
                "inputs": [source],
                "outputs": [target],
            }
        )


class Prober:
    def __init__(self, stack: Stack) -> None:
        self.edges: set[tuple[Name, Name]] = set()
        self._stack = stack

    def send(self, load: Load) -> Probe:
        probe = Probe()
        until(lambda: load.try_one(probe.event), "an acknowledgement")
        self.edges.add(probe.edge)
        return probe

    def see(self, load: Load) -> None:
        """Returns once a new event's edge shows, and no event from before it is still queued."""
        probe, stack = self.send(load), self._stack
        asked = {"namespace": PROBES, "name": probe.edge[1][1]}

        def shows() -> bool:
            reply = stack.server.http.get(f"{stack.url}/api/lineage", params=asked, timeout=60)
            return bool(reply.ok and reply.json()["edges"])

        earlier = """
            SELECT FROM events_pending
            WHERE event_id < (SELECT id FROM events_event WHERE digest = %s) LIMIT 1
        """
        until(shows, "a new edge")
        until(lambda: not stack.sql(earlier, seal(probe.event).digest), "the events before a new edge")


def count_lost(stack: Stack, acknowledged: Sequence[bytes]) -> int:
    """Events that are not in the log, or whose run is not in the graph with its start or end."""
    logged = {digest for (digest,) in stack.sql("SELECT digest FROM events_event")}
    runs = {row[0]: row[1:] for row in stack.sql("SELECT id, started_at, ended_at FROM catalog_run")}

    def is_kept(event: bytes) -> bool:
        envelope = seal(event)
        if envelope.digest not in logged or envelope.header.run_id is None:
            return envelope.digest in logged
        if (run := runs.get(UUID(envelope.header.run_id))) is None:
            return False
        kind = envelope.header.type
        return bool(run[0] if kind == "START" else run[1] if kind in _ENDS else True)

    return sum(not is_kept(event) for event in acknowledged)
