"""How a migration asks for a rebuild. Old migrations import this, so it names no model."""

from django.db import migrations

REQUEST = """
    INSERT INTO events_replay (id, remaining) SELECT 1, coalesce(sum(change), 0) FROM events_tally
    ON CONFLICT (id) DO UPDATE
    SET remaining = excluded.remaining, queued_to = 0, last_event_id = NULL, turn_after = 0
"""

REBUILD = migrations.RunSQL(REQUEST, reverse_sql=REQUEST)
"""An operation that writes one row. The workers then replay the log, from its start if they had begun."""
