"""What administrators say about dependencies. Rows hold names, so they outlive a replay."""

from typing import Any

from django.db import models

from apps.core import ids
from apps.formats.redaction import redact_text


class Switch(models.Model):
    """A node's "automatically resolve dependencies" switch. A pipeline's is the default of its tasks."""

    id = models.UUIDField(primary_key=True, editable=False, help_text="That of the job.")
    namespace = models.TextField()
    name = models.TextField(help_text="The job's name, as the dependency page shows it.")
    automatic = models.BooleanField(
        "automatically resolve dependencies",
        default=True,
        help_text="When off, the node is always ready, and exports add nothing to it.",
    )
    gated = models.BooleanField(
        "runs “headwater wait” first",
        default=False,
        help_text="No scheduler reports that. Its missing dependencies are then no problem.",
    )
    author = models.TextField(editable=False)
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "switches"

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.id = ids.job_id(self.namespace, self.name)
        super().save(*args, **kwargs)


class Waiver(models.Model):
    """One dependency that is not to be waited for, reported as a problem or exported."""

    id = models.UUIDField(primary_key=True, editable=False)
    upstream_namespace = models.TextField()
    upstream_name = models.TextField()
    downstream_namespace = models.TextField()
    downstream_name = models.TextField()
    upstream_id = models.UUIDField(editable=False)
    downstream_id = models.UUIDField(editable=False, db_index=True)
    note = models.TextField(blank=True, help_text="Why the order does not matter.")
    author = models.TextField(editable=False)
    changed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"{self.upstream_name} → {self.downstream_name}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.note = redact_text(self.note)
        self.upstream_id = ids.job_id(self.upstream_namespace, self.upstream_name)
        self.downstream_id = ids.job_id(self.downstream_namespace, self.downstream_name)
        self.id = ids.id_of(self.upstream_id, self.downstream_id)
        super().save(*args, **kwargs)
