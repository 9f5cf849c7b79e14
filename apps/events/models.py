"""The append-only event log, and what stands beside it."""

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from apps.api.tallies import Counts
from apps.api.unlogged import Unlogged
from apps.core.vocabulary import EventKind


class Event(models.Model):
    """One distinct event, as sent but for redacted credentials. Only retention changes or deletes rows."""

    digest = models.UUIDField(unique=True, help_text="The hash of its content, whatever the formatting.")
    kind = models.TextField(choices=[(kind.value, kind.value) for kind in EventKind])
    type = models.TextField(null=True, help_text="eventType, or the kind of graph.")
    time = models.DateTimeField()
    received_at = models.DateTimeField()
    namespace = models.TextField(help_text="Of its job, or of a DatasetEvent's dataset.")
    name = models.TextField()
    job_id = models.UUIDField(null=True)
    run_id = models.UUIDField(null=True)
    size = models.IntegerField(help_text="In bytes, unpacked.")
    body = models.BinaryField(help_text="One Zstandard frame, which may name a Dictionary.")

    class Meta:
        indexes = [
            models.Index(fields=["run_id"], condition=Q(run_id__isnull=False), name="event_by_run"),
            models.Index(fields=["job_id", "id"], name="event_by_job"),
            models.Index(fields=["time", "id"], include=["kind"], name="event_by_time"),
        ]

    def __str__(self) -> str:
        return f"{self.type or self.kind} {self.name}"


class Dictionary(models.Model):
    """What recent events had in common, to compress later ones. Rows are never changed or deleted."""

    id = models.IntegerField(primary_key=True, help_text="Zstandard's own id, which is a hash of it.")
    content = models.BinaryField()
    last_event_id = models.BigIntegerField(db_index=True, help_text="The log's end when it was trained.")


class Tally(models.Model):
    """Its changes add up to the number of events, which would otherwise take a pass over the log."""

    change = models.BigIntegerField()

    class Meta:
        constraints = [Counts(name="events_count", table="events_event")]


class Pending(models.Model):
    """An event that is stored but not yet in the catalog. This table, not Redis, is the queue."""

    event = models.OneToOneField(
        Event, primary_key=True, on_delete=models.CASCADE, db_constraint=False, related_name="pending"
    )
    is_new = models.BooleanField(db_default=False, help_text="Not queued again by a replay or a retry.")
    queued_at = models.DateTimeField(db_default=Now())
    size = models.IntegerField()


class Replay(models.Model):
    """How far the log has been queued again. There is one row while a replay runs, and else none."""

    id = models.SmallIntegerField(primary_key=True)
    remaining = models.BigIntegerField(help_text="The events that are yet to be queued.")
    queued_to = models.BigIntegerField(db_default=0, help_text="The id of the last event that was.")
    last_event_id = models.BigIntegerField(
        null=True, help_text="The log's end when the derived tables were emptied. Null until they are."
    )
    turn_after = models.BigIntegerField(
        db_default=0, help_text="The next slice waits until the queue holds no event up to this id."
    )


class Attempt(models.Model):
    """A batch that a worker has begun, or suspects that wait to be tried. See `attempts.py`."""

    queue = models.TextField()
    subjects = models.JSONField(null=True, help_text="The ids of suspects. Null for an ordinary batch.")
    deaths = models.IntegerField(help_text="How many workers in a row were lost with these in hand.")
    worker = models.TextField(null=True, help_text="Its host and process id.")
    backend = models.IntegerField(null=True, help_text="Postgres's process, while a worker has this in hand.")
    started_at = models.DateTimeField(null=True)

    class Meta:
        # So a crash of Postgres counts against no event.
        constraints = [Unlogged(name="attempt_unlogged")]


class Reject(models.Model):
    """A stored event that could not be processed, and was set aside."""

    event = models.OneToOneField(Event, primary_key=True, on_delete=models.CASCADE, related_name="reject")
    reason = models.TextField()
    traceback = models.TextField()
    rejected_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Event {self.event_id}"


class Refusal(models.Model):
    """A request answered with 400, 413 or 415. Producers rarely show these, so the latest are kept."""

    id = models.UUIDField(primary_key=True, help_text="The hash of the reason and the sender.")
    reason = models.TextField()
    sender = models.TextField(help_text="The name of the token or user.")
    excerpt = models.TextField(help_text="The start of the latest such event, redacted; empty if not JSON.")
    count = models.BigIntegerField()
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.reason
