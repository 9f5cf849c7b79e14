"""The stage that thins out long runs. What goes changes no row of the catalog, so nothing need be derived."""

from apps.api.database import fetch
from apps.core.records import Batch
from apps.core.retention.witnesses import Witnesses
from apps.retention import reading
from apps.retention.passes import Pass, is_processed, next_subject

FEW = 12
"""A run with no more old events than this keeps them all."""
BATCH_EVENTS = 1000
BATCH_BYTES = 16 * 1024 * 1024


def heartbeats_step(state: Pass) -> bool:
    ages = {"before": state.before(state.prune.events_days), "received": state.received_before}
    old = f"SELECT id, size FROM {state.events} event WHERE time < %(before)s AND received_at < %(received)s"
    place = state.place
    if place.subject is None:
        has_many = f"""(
            SELECT EXISTS ({old} AND run_id = run.id OFFSET {FEW}) FROM catalog_run run
            WHERE id = subject.id AND seen_at < %(before)s
        )"""
        return next_subject(state, "catalog_run", has_many, {**ages}, look=2000)

    found = fetch(
        f"""
        SELECT id, sum(size) OVER (ORDER BY id) FROM (
            SELECT * FROM ({old} AND run_id = %(run)s AND id > %(after)s OFFSET 0) own
            ORDER BY id LIMIT {BATCH_EVENTS}
        ) event WHERE {is_processed("event")} ORDER BY id
        """,
        {**ages, "run": place.subject, "after": place.number},
    )
    events = [id for number, (id, total) in enumerate(found) if total <= BATCH_BYTES or number < FEW]
    witnesses: Witnesses[int] = Witnesses()
    for event, digest, body in reading.bodies(events):
        witnesses.add(event, reading.records_of(reading.add_event(Batch(), digest, body)))
    needless = set(events) - witnesses.needed
    state.events_delete(needless)
    if not events:
        place.subject = None
    elif len(needless) * 2 < len(events):
        # Otherwise the few that are left are read again, beside the events that may outdate them.
        place.number = events[-1]
    return True
