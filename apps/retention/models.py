from django.db import models
from django.db.models import Q


class Prune(models.Model):
    """One pass over all that is old. It is stored as it goes, so any worker can take its next step."""

    started_at = models.DateTimeField(help_text="The ages count back from this.")
    finished_at = models.DateTimeField(null=True)
    is_scheduled = models.BooleanField(help_text="The settings began it, and nobody asked for it.")
    dry_run = models.BooleanField()
    events_days = models.IntegerField(null=True)
    runs_days = models.IntegerField(null=True)
    logs_days = models.IntegerField(null=True)
    place = models.JSONField(default=dict, help_text="A Place.")
    counts = models.JSONField(default=dict, help_text="Counts.")
    tries = models.IntegerField(default=0, help_text="How often the next step was begun, and never ended.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                models.Value(True), condition=Q(finished_at__isnull=True), name="one_prune_at_a_time"
            )
        ]


class Pretended(models.Model):
    """A run, or the digest of an event, that the dry run under way treats as deleted."""

    id = models.UUIDField(primary_key=True)
