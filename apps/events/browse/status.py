"""How far processing has got."""

from datetime import timedelta

from apps.api.database import fetch
from apps.core import ids
from apps.events.browse.replies import Activity, Status

MAX_COUNTED = 10_000
RECENT = timedelta(hours=24)
"""Nobody can retry or dismiss a refusal, so it stops counting as a problem after this long."""

# One statement sees one snapshot, in which work that moves from one queue to the next is in one of them.
_STATUS = """
    SELECT (SELECT coalesce(sum(change), 0)::bigint FROM events_tally),
           (SELECT count(*) FROM events_pending) + (SELECT count(*) FROM lineage_mark WHERE error IS NULL)
           + (SELECT coalesce(max(remaining), 0) FROM events_replay),
           (SELECT count(*) FROM events_reject)
           + (SELECT count(DISTINCT subject_id) FROM lineage_mark WHERE error IS NOT NULL)
"""

_ACTIVITY = """
    SELECT (SELECT received_at FROM events_event ORDER BY id DESC LIMIT 1),
           (SELECT count(*) FROM (SELECT FROM events_pending LIMIT %(most)s) counted)
           + (SELECT coalesce(max(remaining), 0) FROM events_replay),
           (SELECT count(*) FROM (SELECT FROM lineage_mark WHERE error IS NULL LIMIT %(most)s) counted),
           (SELECT count(*) FROM (SELECT FROM events_reject LIMIT %(most)s) counted),
           (SELECT count(*) FROM (
               SELECT DISTINCT subject_id FROM lineage_mark WHERE error IS NOT NULL LIMIT %(most)s
           ) counted),
           -- A row keeps only its first and last time, so of one that began earlier just the last is known
           -- to be recent.
           (SELECT least(coalesce(sum(CASE WHEN first_at > now() - %(recent)s THEN count ELSE 1 END), 0),
                         %(most)s)::int
            FROM events_refusal WHERE last_at > now() - %(recent)s),
           -- The rest only feeds the revision. It moves when a count is at its cap, and when work was
           -- queued and done between two polls, as after a manual edge or a replay.
           (SELECT max(id) FROM events_event),
           (SELECT min(event_id) FROM events_pending),
           (SELECT min(id) FROM lineage_mark WHERE error IS NULL),
           pg_sequence_last_value(pg_get_serial_sequence('lineage_mark', 'id')),
           (SELECT max(last_at) FROM events_refusal),
           (SELECT max(id) FROM django_admin_log),
           (SELECT (count(*), max(changed_at))::text FROM dependencies_switch),
           (SELECT (count(*), max(changed_at))::text FROM dependencies_waiver),
           (SELECT (count(*), max(hidden_at))::text FROM catalog_hiding)
"""


def status() -> Status:
    return Status(*fetch(_STATUS)[0])


def activity() -> Activity:
    row = fetch(_ACTIVITY, {"most": MAX_COUNTED, "recent": RECENT})[0]
    last_event_at, events, marks, rejected, failed, refused, *_ = row
    return Activity(
        ids.id_of(*row).hex, last_event_at, min(events + marks, MAX_COUNTED), rejected, failed, refused
    )
