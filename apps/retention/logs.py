"""The stage that takes the log text out of old events. Each keeps its digest, and so its place in time."""

from datetime import timedelta

from apps.api.database import fetch
from apps.core.ids import DAWN
from apps.events.models import Dictionary, Event
from apps.events.packing import NO_DICTIONARY, pack
from apps.formats.expired_logs import without_log
from apps.retention import reading
from apps.retention.models import Prune
from apps.retention.passes import SETTLING, Pass, Place, after, is_processed

BATCH_RUNS = 500


def logs_step(state: Pass) -> bool:
    runs = fetch(
        f"SELECT id FROM catalog_run WHERE {after('id', state.place)} ORDER BY id LIMIT {BATCH_RUNS}"
    )
    if not runs:
        return False
    found = fetch(
        f"""
        SELECT event.id FROM catalog_run run, LATERAL (
            SELECT id FROM {state.events} event
            WHERE run_id = run.id AND time < %(before)s AND received_at < %(received)s
              AND (time >= %(done)s OR received_at >= %(done_received)s) OFFSET 0
        ) event
        WHERE run.id BETWEEN %(first)s AND %(last)s AND run.seen_at < %(before)s AND run.execution ? 'log'
          AND {is_processed("event")}
        """,
        {
            "before": state.before(state.prune.logs_days),
            "received": state.received_before,
            "first": runs[0][0],
            "last": runs[-1][0],
            **_done_before(state.prune),
        },
    )
    newest = Dictionary.objects.order_by("-last_event_id").values_list("id", flat=True).first()
    for event, digest, body in reading.bodies([id for (id,) in found]):
        if shorter := without_log(body, digest):
            frame, stored = pack(shorter, newest or NO_DICTIONARY), Event.objects.filter(id=event)
            ((size,),) = fetch("SELECT octet_length(body) FROM events_event WHERE id = %s", [event])
            state.counts.logs += 1
            state.counts.event_bytes += max(size - len(frame), 0)
            if not state.prune.dry_run:
                stored.update(body=frame, size=len(shorter))
    state.place = Place(state.place.stage, after=runs[-1][0])
    return True


def _done_before(prune: Prune) -> dict[str, object]:
    """A scheduled pass need not read what the last one did. One that was asked for reads it all."""
    whole = Prune.objects.filter(is_scheduled=True, logs_days__isnull=False, counts__problem_count=0)
    last = whole.exclude(finished_at=None).order_by("id").last() if prune.is_scheduled else None
    if last is None or last.logs_days is None:
        return {"done": DAWN, "done_received": DAWN}
    done = last.started_at - timedelta(days=last.logs_days)
    return {"done": done, "done_received": last.started_at - SETTLING}
