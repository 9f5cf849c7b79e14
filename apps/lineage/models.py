"""Evidence for edges. An edge has no row of its own: it is a pair of ends with some evidence."""

import uuid

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone

from apps.catalog.models import LOOSE, Job, Run
from apps.core.vocabulary import Closure, Ends, Kind


class AnyEvidence(models.Model):
    """One kind of evidence from one owner for one edge, current from `opened_at` until before `closed_at`."""

    id = models.UUIDField(primary_key=True)
    owner_id = models.UUIDField(help_text="The job, the dataset with its own lineage, or the manual edge.")
    job = models.ForeignKey(Job, null=True, help_text="The owner, if that is a job.", **LOOSE)
    source_id = models.UUIDField()
    target_id = models.UUIDField()
    ends = models.TextField(choices=[(ends.value, ends.value) for ends in Ends])
    kind = models.SmallIntegerField(choices=[(kind.value, kind.label) for kind in Kind])
    explanation = models.JSONField(help_text="An Explanation, as of last_seen.")
    column_maps = models.JSONField(
        null=True,
        help_text="A list of [document id, from, until or null]. None outlasts the row.",
    )
    opened_at = models.DateTimeField()
    last_seen = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    closure = models.TextField(null=True, choices=[(why.value, why.value) for why in Closure])
    run = models.ForeignKey(Run, null=True, help_text="The run that last showed it, if any did.", **LOOSE)
    event = models.UUIDField(null=True, help_text="The digest of the event that last showed it.")

    class Meta:
        abstract = True


class Evidence(AnyEvidence):
    """All that is not hidden."""

    class Meta:
        verbose_name_plural = "evidence"
        indexes = [
            models.Index(fields=["source_id", "target_id"], name="evidence_downstream"),
            models.Index(fields=["target_id", "source_id"], name="evidence_upstream"),
            models.Index(fields=["owner_id", "closed_at"], name="evidence_by_owner"),
            # These three find what changed between two times.
            models.Index(fields=["opened_at"], name="evidence_openings"),
            models.Index(
                fields=["closed_at"], condition=Q(closed_at__isnull=False), name="evidence_closings"
            ),
            models.Index(fields=["id"], condition=Q(column_maps__1__isnull=False), name="evidence_remapped"),
        ]


class HiddenEvidence(AnyEvidence):
    """That of a hidden job, or with a hidden end. Rows move between the two tables unchanged."""

    class Meta:
        verbose_name_plural = "hidden evidence"
        indexes = [
            models.Index(fields=["source_id", "target_id"], name="hidden_evidence_downstream"),
            models.Index(fields=["target_id"], name="hidden_evidence_upstream"),
            models.Index(fields=["owner_id"], name="hidden_evidence_by_owner"),
        ]


_FIELDS = ", ".join(field.attname for field in AnyEvidence._meta.fields)
ALL_EVIDENCE = (
    f"(SELECT {_FIELDS} FROM lineage_evidence UNION ALL SELECT {_FIELDS} FROM lineage_hiddenevidence)"
)
"""For SQL whose answer must not depend on what is hidden."""


class ManualEdge(models.Model):
    """An edge entered by an administrator. It holds names rather than ids, and outlives a replay."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    source_namespace = models.TextField()
    source_name = models.TextField()
    target_namespace = models.TextField()
    target_name = models.TextField()
    note = models.TextField(blank=True, help_text="Shown to anyone who asks why this edge exists.")
    valid_from = models.DateTimeField(default=timezone.now)
    valid_until = models.DateTimeField(
        null=True, blank=True, help_text="Ends the edge but keeps its history, which deleting does not."
    )
    author = models.TextField(editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(valid_until__isnull=True) | Q(valid_until__gt=F("valid_from")),
                name="manual_edge_ends_after_start",
                violation_error_message="“Valid until” must be later than “Valid from”.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.source_name} → {self.target_name}"

    def clean(self) -> None:
        # Evidence with an end counts as closed, so an end cannot be scheduled ahead.
        if self.valid_until and self.valid_until > timezone.now():
            raise ValidationError({"valid_until": "This cannot be in the future."})


class Mark(models.Model):
    """Work waiting for derivation. Marks are only added and deleted, so projection never waits for one."""

    class Cause(models.TextChoices):
        OWNER = "owner", "Derive this owner's evidence"
        RUNS = "runs", "A job's runs or definitions changed"
        GRAPH = "graph", "A pipeline was defined"
        DATASET = "dataset", "A dataset was dropped or created again"
        IDENTITY = "identity", "A dataset is new, or what joins it to others changed"
        WRITTEN = "written", "One of a dataset's several names was written or dropped"
        NAME = "name", "What a table's name means, or its columns, changed"
        SCRIPT = "script", "A statement of this run's script changed"
        ANCESTRY = "ancestry", "A run's place among its ancestors changed"
        TREE = "tree", "A run changed that may use a temporary table"
        TREE_LEFT = "tree_left", "A run moved away from under this one"
        HIDING = "hiding", "Something was hidden or restored"

    cause = models.TextField(choices=Cause.choices)
    subject_id = models.UUIDField()
    since = models.DateTimeField(help_text="Nothing before this event time is affected.")
    error = models.TextField(null=True, help_text="Why derivation failed. Such a mark is set aside.")
    queued_at = models.DateTimeField(db_default=Now())

    class Meta:
        verbose_name = "failed derivation"  # The admin lists only those.
        indexes = [
            models.Index(fields=["subject_id"], name="mark_by_subject"),
            models.Index(fields=["id"], condition=Q(error__isnull=False), name="mark_failures"),
            models.Index(fields=["id"], condition=Q(cause="identity"), name="mark_identities"),
            models.Index(fields=["id"], condition=~Q(cause__in=["identity", "owner"]), name="mark_to_spread"),
        ]


class ParsedSql(models.Model):
    """A SQL text in the form that tracing reads, so that it is parsed only once."""

    pk = models.CompositePrimaryKey("query_id", "dialect", "parser")
    query_id = models.UUIDField(help_text="The document with the text.")
    dialect = models.TextField()
    parser = models.IntegerField(help_text="The version of the parser that made it.")
    script = models.TextField()


class CreatedTable(models.Model):
    """The columns with which a job's SQL last created a table, for other SQL that selects `*` from it."""

    pk = models.CompositePrimaryKey("owner_id", "dataset_id")
    owner_id = models.UUIDField()
    dataset_id = models.UUIDField(db_index=True)
    at = models.DateTimeField()
    columns = models.JSONField(null=True)
    revised_at = models.DateTimeField(help_text="By the clock.")
    revisions = models.IntegerField(help_text="How often the columns have changed in quick succession.")


class Reliance(models.Model):
    """An owner asked what a name means, or for a table's columns. It is derived again if that changes."""

    pk = models.CompositePrimaryKey("key", "owner_id")
    key = models.UUIDField(help_text="A dataset's id, or a table key.")
    owner_id = models.UUIDField()


class Checkpoint(models.Model):
    """An owner's derivation state at `cut`, so that a new run does not cost a pass over all the old ones."""

    owner_id = models.UUIDField(primary_key=True)
    cut = models.DateTimeField()
    context = models.UUIDField(help_text="The hash of all that it assumed besides the events before the cut.")
    state = models.JSONField()
