"""What administrators say about names. These rows hold names rather than ids, and outlive a replay."""

from uuid import UUID

from django.db import models

from apps.core import ids, naming
from apps.core.binding.connections import stated
from apps.core.documents import Query
from apps.core.identity.rules import Rule
from apps.core.vocabulary import Ref


def dataset_key(namespace: str, name: str, job: UUID | None) -> UUID:
    """The id that a name has, whether or not anything has reported it yet."""
    ref = Ref(namespace, name)
    return ids.id_of("local", job, ref) if job else naming.resolve(ref).id


def _job() -> "models.UUIDField[UUID | None, UUID | None]":
    return models.UUIDField(null=True, blank=True, help_text="The job that the name is local to, if any.")


class Entry(models.Model):
    note = models.TextField(blank=True, help_text="Why, for whoever comes after you.")
    author = models.TextField(editable=False)

    class Meta:
        abstract = True


class AliasRule(Entry):
    """Each name in a namespace, or each with a prefix, is another name of a dataset elsewhere."""

    source_namespace = models.TextField()
    source_prefix = models.TextField(
        blank=True, help_text="Only names that start with this. It is taken off."
    )
    target_namespace = models.TextField()
    target_prefix = models.TextField(blank=True, help_text="Put in front of what is left of each name.")
    is_datasource = models.BooleanField(default=False, editable=False)
    """It places a scheduler's connection, and completes names as SQL on that connection would."""
    default_database = models.TextField(blank=True, help_text="For tables that are named without one.")
    default_schema = models.TextField(blank=True, help_text="For tables that are named without one.")

    def __str__(self) -> str:
        source = f"{self.source_namespace} {self.source_prefix}".strip()
        return f"{source} → {self.target_namespace} {self.target_prefix}".strip()

    @property
    def rule(self) -> Rule:
        where = Query(
            "", None, self.target_namespace, self.default_database or None, self.default_schema or None
        )
        connection = stated(where) if self.is_datasource else None
        defaults = tuple(part or "" for part in connection.defaults) if connection else ()
        return Rule(
            self.source_namespace, self.source_prefix, self.target_namespace, self.target_prefix, defaults
        )


class Merge(Entry):
    """Two datasets are one, shown as the target."""

    source_namespace = models.TextField()
    source_name = models.TextField()
    source_job = _job()
    target_namespace = models.TextField()
    target_name = models.TextField()
    target_job = _job()

    def __str__(self) -> str:
        return f"{self.source_name} → {self.target_name}"

    @property
    def datasets(self) -> tuple[UUID, UUID]:
        return (
            dataset_key(self.source_namespace, self.source_name, self.source_job),
            dataset_key(self.target_namespace, self.target_name, self.target_job),
        )


class Split(Entry):
    """A name that no symlink, rename or rule joins to another."""

    namespace = models.TextField()
    name = models.TextField()

    def __str__(self) -> str:
        return self.name

    @property
    def datasets(self) -> tuple[UUID]:
        return (dataset_key(self.namespace, self.name, None),)
