"""Events for one reply, within a budget of bytes. The facets of runs are kept nowhere else."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any
from uuid import UUID

from apps.api.database import fetch, uuid_array
from apps.core.vocabulary import Ref
from apps.events.log import unpack
from apps.formats import decoding, values
from apps.formats.values import JSON

MAX_BYTES = 32 * 1024 * 1024
EVENTS_OF_A_RUN = 20

_FITTING = """
    SELECT digest, run_id, (SELECT body FROM events_event WHERE id = sized.id) FROM (
        SELECT *, sum(size) OVER (ORDER BY size, id) - size AS before FROM ({wanted}) wanted
    ) sized WHERE before < {most} ORDER BY time, type <> 'START', digest
"""
_COLUMNS = "id, digest, run_id, size, time, type"


def by_digest(digests: Collection[UUID]) -> dict[UUID, JSON]:
    wanted = f"SELECT {_COLUMNS} FROM events_event WHERE digest = ANY(%s::uuid[])"
    return {digest: event for digest, _, event in _load(wanted, digests)}


def by_run(runs: Collection[UUID]) -> dict[UUID, list[JSON]]:
    """Each run's START and its last events, in order."""
    wanted = f"""
        SELECT event.* FROM unnest(%s::uuid[]) run, LATERAL (
            SELECT {_COLUMNS} FROM events_event WHERE run_id = run
            ORDER BY type = 'START' DESC, time DESC, digest LIMIT {EVENTS_OF_A_RUN}
        ) event
    """
    found = defaultdict(list)
    for _, run, event in _load(wanted, runs):
        found[run].append(event)
    return found


def entries(event: JSON | None, side: str) -> Iterator[tuple[Ref, JSON]]:
    for entry in values.mappings(event, side):
        if ref := values.ref(entry):
            yield ref, entry


def _load(wanted: str, keys: Collection[UUID]) -> list[tuple[UUID, UUID, Any]]:
    rows = fetch(_FITTING.format(wanted=wanted, most=MAX_BYTES), [uuid_array(keys)]) if keys else []
    return [(digest, run, decoding.decode(unpack(body))) for digest, run, body in rows]
