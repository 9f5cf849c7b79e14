"""The catalog. Every row is a function of the event log, and a replay rebuilds it with the same id.

Rows are written only by `services.py`, from the records of `apps.core.records`, which hold the rule by which
each column merges. Names may be any length, so they are found by hashed ids and ordered by their first part.
The two tables about hiding are the exception: they hold what people entered, and what follows from it.
"""

from typing import Any, Self
from uuid import UUID

from django.contrib.postgres.indexes import GinIndex, OpClass
from django.db import models
from django.db.models import F, Func, Q
from django.db.models.functions import Coalesce, Collate, Left, Lower

from apps.core import ids
from apps.core.vocabulary import LinkKind, Reason, Ref, Role, State

SORT_NAME = Collate(Lower(Left("name", 200)), "C")
"""The indexed order of names; follow it with `id`."""

STATES = [(state.value, state.value) for state in State]
ROLES = [(role.value, role.value) for role in Role]

# Events arrive in any order, so a reference may come before its row. Indexes are declared where needed.
LOOSE: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "db_constraint": False,
    "db_index": False,
    "related_name": "+",
}


def last_part(name: Any) -> Collate:
    """What follows the last `.` or `/`, by which people call a table or a task. Search has an index of it."""
    template = "left(split_part(translate(lower(%(expressions)s), '/', '.'), '.', -1), 200)"
    return Collate(Func(name, template=template, output_field=models.TextField()), "C")


def _trigrams(column: str, name: str) -> GinIndex:
    """Serves `lower(column) LIKE '%fragment%'`."""
    return GinIndex(OpClass(Lower(column), name="gin_trgm_ops"), name=name)


class Document(models.Model):
    """A facet, SQL text or one of `apps.core.documents`, stored once under the hash of its content."""

    id = models.UUIDField(primary_key=True)
    body = models.JSONField()


class Orphan(models.Model):
    """A document to which retention has found no reference yet. Whoever uses it deletes this row."""

    id = models.UUIDField(primary_key=True)


class Namespace(models.Model):
    id = models.UUIDField(primary_key=True)
    kind = models.TextField(choices=[("dataset", "dataset"), ("job", "job")])
    name = models.TextField()

    def __str__(self) -> str:
        return self.name


class Named(models.Model):
    id = models.UUIDField(primary_key=True)
    namespace_key = models.UUIDField(help_text="The id of the namespace.")
    namespace = models.TextField()
    name = models.TextField()
    first_seen = models.DateTimeField(null=True)
    last_seen = models.DateTimeField(null=True)
    facets = models.JSONField(default=dict, help_text="By key: [stamp, document id, or null once deleted].")
    stamps = models.JSONField(default=dict, help_text="By column: the stamp of the event that set it.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.name} ({self.namespace})"


class Job(Named):
    """A pipeline, a task, a transform or any other work. It may be known only from others' mentions."""

    parent = models.ForeignKey("self", null=True, **LOOSE)
    type = models.TextField(null=True)
    integration = models.TextField(null=True)
    processing = models.TextField(null=True)
    is_pipeline = models.BooleanField(default=False, help_text="It has a graph, or tasks that describe one.")
    is_minor = models.BooleanField(default=False, help_text="A detail of its parent, which lists leave out.")
    is_step = models.BooleanField(default=False, help_text="Its runs tell of its parent's lineage.")
    fragment = models.ForeignKey(Document, null=True, **LOOSE)
    cues = models.JSONField(default=dict, help_text="By facet: [stamp, its sensors, triggers and assets].")

    class Meta:
        indexes = [
            models.Index(SORT_NAME, F("id"), name="job_by_name"),
            models.Index(F("namespace_key"), SORT_NAME, F("id"), name="job_by_namespace"),
            models.Index(SORT_NAME, F("id"), condition=Q(is_pipeline=True), name="job_pipelines"),
            models.Index(fields=["namespace_key"], condition=Q(is_minor=True), name="job_minor"),
            models.Index(fields=["parent"], name="job_by_parent"),
            models.Index(last_part("name"), name="job_by_last_part"),
            _trigrams("name", "job_name_trigrams"),
        ]


class JobParent(models.Model):
    """A job has, at some time, run under another. `Job.parent` is only the latest."""

    pk = models.CompositePrimaryKey("parent_id", "job_id")
    parent = models.ForeignKey(Job, **LOOSE)
    job = models.ForeignKey(Job, **LOOSE)

    class Meta:
        indexes = [models.Index(fields=["job"], name="parent_by_job")]


class Handle(models.Model):
    """A job's cues or graph have, at some time, named this. Its latest ones say whether they still do."""

    pk = models.CompositePrimaryKey("handle", "job_id")
    handle = models.UUIDField(help_text="The id of a job that it starts, or one from `apps.core.cues`.")
    job = models.ForeignKey(Job, **LOOSE)


class Run(models.Model):
    """One execution. A run known only as somebody's parent has no `first_at`."""

    id = models.UUIDField(primary_key=True)
    reported_id = models.TextField(null=True, help_text="The run id as sent, where it is no UUID.")
    alias = models.UUIDField(null=True, help_text="The hash of reported_id.")
    job = models.ForeignKey(Job, **LOOSE)
    parent = models.ForeignKey("self", null=True, **LOOSE)
    root = models.ForeignKey("self", null=True, **LOOSE)
    parent_job = models.ForeignKey(Job, null=True, help_text="As the run's own events name it.", **LOOSE)
    is_task = models.BooleanField(default=False, help_text="It says that it is a node of that job's graph.")
    is_minor = models.BooleanField(default=False, help_text="A detail of its parent, which lists leave out.")
    sql = models.ForeignKey(Document, null=True, help_text="The `sql` facet, as this run sent it.", **LOOSE)
    has_sql = models.BooleanField(default=False)
    stands_alone = models.BooleanField(
        default=False,
        help_text="It is a task or names datasets, so its SQL is its own.",
    )
    family = models.GeneratedField(
        expression=Coalesce("root_id", "parent_id", "id", output_field=models.UUIDField()),
        output_field=models.UUIDField(),
        db_persist=True,
        help_text="The highest ancestor that the run's own events name.",
    )
    state = models.TextField(null=True, choices=STATES)
    seen_at = models.DateTimeField(help_text="Its earliest mention by any event. Runs are listed by this.")
    first_at = models.DateTimeField(null=True)
    last_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    nominal_at = models.DateTimeField(null=True)
    attempt = models.IntegerField(null=True)
    instances = models.JSONField(default=dict, help_text="By index: the state of each mapped instance in it.")
    error = models.JSONField(null=True, help_text="message and stack_trace.")
    version = models.ForeignKey("PipelineVersion", null=True, help_text="If the run sent its graph.", **LOOSE)
    node_states = models.ForeignKey(Document, null=True, help_text="By node name: its state.", **LOOSE)
    execution = models.JSONField(default=dict, help_text="By field of an Execution: [stamp, value].")
    # A run's facets rarely repeat and can be huge, so their bodies stay in the log.
    facets = models.JSONField(default=dict, help_text="By key: the stamp of the event that last sent it.")
    stamps = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["job", "seen_at", "id"], name="run_by_job"),
            models.Index(
                F("job"), Coalesce("nominal_at", "started_at", "first_at", "seen_at"), name="run_by_schedule"
            ),
            models.Index(fields=["seen_at", "id"], name="run_by_time"),
            models.Index(
                fields=["state", "seen_at", "id"], condition=~Q(state="succeeded"), name="run_by_state"
            ),
            models.Index(fields=["parent", "job"], condition=Q(parent__isnull=False), name="run_by_parent"),
            models.Index(
                fields=["parent"], condition=Q(has_sql=True, stands_alone=False), name="run_statements"
            ),
            models.Index(fields=["seen_at"], condition=Q(is_minor=True), name="run_minor"),
            models.Index(fields=["family"], name="run_by_family"),
            models.Index(fields=["alias"], condition=Q(alias__isnull=False), name="run_by_alias"),
        ]

    def __str__(self) -> str:
        return self.reported_id or str(self.id)


class Dataset(Named):
    """A table, file, folder or topic, under its resolved name."""

    local_to = models.ForeignKey(Job, null=True, help_text="Set where the name identifies nothing.", **LOOSE)
    merged_into = models.ForeignKey(
        "self", null=True, help_text="Set where this is another name of that dataset.", **LOOSE
    )
    merged_because = models.TextField(null=True, choices=[(each.value, each.value) for each in Reason])
    table_key = models.UUIDField(null=True, help_text="The hash of its last name, by which SQL may find it.")
    schema = models.ForeignKey(Document, null=True, help_text="The latest that lists every column.", **LOOSE)
    widest_schema = models.JSONField(null=True, help_text="Of the others: [column count, document id].")
    is_transient = models.BooleanField(default=False, help_text="It is only a name for a step in a query.")
    written_at = models.DateTimeField(null=True, help_text="The last run event that listed it as an output.")
    written_by = models.ForeignKey(Run, null=True, **LOOSE)
    dropped_at = models.DateTimeField(null=True, help_text="Set while it is dropped and not created again.")

    class Meta:
        indexes = [
            models.Index(SORT_NAME, F("id"), name="dataset_by_name"),
            models.Index(F("namespace_key"), SORT_NAME, F("id"), name="dataset_by_namespace"),
            models.Index(
                fields=["merged_into"], condition=Q(merged_into__isnull=False), name="dataset_aliases"
            ),
            models.Index(fields=["table_key"], condition=Q(table_key__isnull=False), name="dataset_by_table"),
            models.Index(fields=["dropped_at"], condition=Q(dropped_at__isnull=False), name="dataset_drops"),
            models.Index(last_part("name"), name="dataset_by_last_part"),
            _trigrams("name", "dataset_name_trigrams"),
        ]


class DatasetName(models.Model):
    """A spelling under which a dataset was reported, where it differs from the resolved one."""

    id = models.UUIDField(primary_key=True)
    dataset = models.ForeignKey(Dataset, **LOOSE)
    namespace = models.TextField()
    name = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["dataset"], name="name_by_dataset")]


class DatasetLink(models.Model):
    """A claim that two names are one dataset. `apps.identity` weighs them, and adds those of rules."""

    pk = models.CompositePrimaryKey("source_id", "target_id", "kind")
    source = models.ForeignKey(Dataset, **LOOSE)
    target = models.ForeignKey(Dataset, **LOOSE)
    kind = models.TextField(choices=[(kind.value, kind.value) for kind in LinkKind])
    whole = models.BooleanField(help_text="A location was given as itself, not only as a partition of it.")
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()
    undone_at = models.DateTimeField(null=True, help_text="When the table was dropped, or the rename failed.")

    class Meta:
        indexes = [models.Index(fields=["target"], name="link_by_target")]


class DatasetSchema(models.Model):
    """A distinct schema that a dataset was reported with."""

    pk = models.CompositePrimaryKey("dataset_id", "document_id", "whole")
    dataset = models.ForeignKey(Dataset, **LOOSE)
    document = models.ForeignKey(Document, **LOOSE)
    whole = models.BooleanField(help_text="False if a reader sent it, which may list only what it read.")
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()


class Column(models.Model):
    """A column that any schema or column map has named. Its type is in the dataset's schemas."""

    id = models.UUIDField(primary_key=True)
    dataset = models.ForeignKey(Dataset, **LOOSE)
    path = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["dataset"], name="column_by_dataset"),
            models.Index(last_part("path"), name="column_by_last_part"),
            _trigrams("path", "column_path_trigrams"),
        ]


class JobDataset(models.Model):
    """A job has, at some time, named a dataset. What a graph's nodes list counts for the pipeline's job."""

    pk = models.CompositePrimaryKey("job_id", "dataset_id", "role")
    job = models.ForeignKey(Job, **LOOSE)
    dataset = models.ForeignKey(Dataset, **LOOSE)
    role = models.TextField(choices=ROLES)
    reported = models.BooleanField(default=True, help_text="False where only SQL shows it.")
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()
    replaced = models.BooleanField(
        db_default=False, help_text="Only the job's definition names it so. Its runs gave the real name."
    )

    class Meta:
        indexes = [
            models.Index(fields=["dataset", "role"], name="job_by_dataset"),
            models.Index(fields=["dataset"], condition=Q(replaced=True), name="job_dataset_replaced"),
        ]


class RunDataset(models.Model):
    """What one run did to one dataset."""

    pk = models.CompositePrimaryKey("run_id", "dataset_id", "role")
    run = models.ForeignKey(Run, **LOOSE)
    dataset = models.ForeignKey(Dataset, **LOOSE)
    role = models.TextField(choices=ROLES)
    reported = models.BooleanField(default=True, help_text="False where only SQL shows it.")
    first_at = models.DateTimeField()
    partitions = models.JSONField(default=list)
    mode = models.TextField(null=True, help_text="`incremental` or `cdc`, for a read of changes only.")
    rows = models.BigIntegerField(null=True)
    size = models.BigIntegerField(null=True, help_text="In bytes.")
    assertions = models.JSONField(null=True, help_text="A list of assertion, success, column and severity.")
    facets = models.JSONField(default=dict, help_text="Input or output facets, kept as a run's are.")
    stamps = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["dataset", "first_at"], name="run_by_dataset")]


class DeclaredEnd(models.Model):
    """An owner has declared a link with this end, and so is derived again if that is dropped or created."""

    pk = models.CompositePrimaryKey("end_id", "owner_id")
    end_id = models.UUIDField()
    owner_id = models.UUIDField(help_text="The job, or the dataset with its own lineage.")


class Observation(models.Model):
    """A distinct lineage report within one run. Heartbeats that repeat it only move `last_stamp`."""

    pk = models.CompositePrimaryKey("run_id", "report_id")
    run = models.ForeignKey(Run, **LOOSE)
    report = models.ForeignKey(Document, **LOOSE)
    first_stamp = models.TextField()
    last_stamp = models.TextField()


class Definition(models.Model):
    """An event that says how a job, or a dataset's own lineage, is defined from its time on."""

    pk = models.CompositePrimaryKey("owner_id", "at", "stamp")
    owner_id = models.UUIDField(help_text="The job or dataset.")
    at = models.DateTimeField()
    stamp = models.TextField(db_collation="C")
    is_graph = models.BooleanField(help_text="The document is a pipeline version rather than a report.")
    document = models.ForeignKey(Document, **LOOSE)
    run = models.ForeignKey(Run, null=True, **LOOSE)

    class Meta:
        indexes = [models.Index(fields=["at"], condition=Q(is_graph=False), name="definition_reports")]


class PipelineVersion(models.Model):
    """A distinct graph of a pipeline. Its id is that of the document which holds the graph."""

    id = models.UUIDField(primary_key=True)
    pipeline = models.ForeignKey(Job, **LOOSE)
    makes_edges = models.BooleanField()
    first_at = models.DateTimeField()
    last_stamp = models.TextField(db_collation="C", help_text="The greatest marks the latest version.")

    class Meta:
        indexes = [models.Index(fields=["pipeline"], name="version_by_pipeline")]


class PipelineNode(models.Model):
    """Ties a node of a version to a job id that it may report under; such a job need not exist."""

    id = models.UUIDField(primary_key=True)
    version = models.ForeignKey(PipelineVersion, **LOOSE)
    pipeline = models.ForeignKey(Job, **LOOSE)
    job_id = models.UUIDField()
    is_named = models.BooleanField(
        help_text="The node names this job, rather than implying it by its own name."
    )
    name = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["job_id", "version"], name="node_by_job"),
            models.Index(F("pipeline"), SORT_NAME, name="node_by_pipeline"),
            models.Index(last_part("name"), name="node_by_last_part"),
            _trigrams("name", "node_name_trigrams"),
        ]


class Notice(models.Model):
    """Something in a job's events that could not be used. One row however often it recurs."""

    id = models.UUIDField(primary_key=True)
    job = models.ForeignKey(Job, null=True, **LOOSE)
    message = models.TextField()
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()
    last_stamp = models.TextField(help_text="Names the event that last caused it.")

    class Meta:
        indexes = [
            models.Index(fields=["job"], name="notice_by_job"),
            models.Index(fields=["last_at", "id"], name="notice_by_time"),
        ]


class Hiding(models.Model):
    """Somebody hid this. It holds a name, so it outlives a replay, and may come before any event."""

    class Kind(models.TextChoices):
        DATASET = "dataset", "Dataset"
        JOB = "job", "Job or pipeline"
        DATASET_NAMESPACE = "dataset_namespace", "Namespace of datasets"
        JOB_NAMESPACE = "job_namespace", "Namespace of jobs"

    id = models.UUIDField(primary_key=True, editable=False, help_text="That of what it hides.")
    kind = models.TextField(choices=Kind.choices)
    namespace = models.TextField()
    name = models.TextField(blank=True, help_text="Leave it empty to hide a namespace.")
    job = models.UUIDField(null=True, editable=False, help_text="The job that the name is local to, if any.")
    note = models.TextField(blank=True, help_text="Why, for whoever opens a link to it.")
    author = models.TextField(editable=False)
    hidden_at = models.DateTimeField(editable=False)

    class Meta:
        verbose_name = "hidden thing"

    def __str__(self) -> str:
        return self.name or self.namespace

    @classmethod
    def of(cls, kind: str, namespace: str, name: str = "", job: UUID | None = None) -> Self:
        """Takes a resolved name."""
        if kind == cls.Kind.DATASET:
            id = ids.id_of("local", job, Ref(namespace, name)) if job else ids.dataset_id(namespace, name)
        elif kind == cls.Kind.JOB:
            id = ids.job_id(namespace, name)
        else:
            id = ids.namespace_id(kind.removesuffix("_namespace"), namespace)
        return cls(id=id, kind=kind, namespace=namespace, name=name, job=job)

    @classmethod
    def name_problem(cls, kind: str, name: str) -> str | None:
        if kind in (cls.Kind.DATASET, cls.Kind.JOB):
            return None if name else f"A {kind} needs a name."
        return "A namespace is hidden as a whole, so leave this out." if name else None


class Hidden(models.Model):
    """An id that a hiding reaches: its own, another name's or an inner job's. A namespace has just one."""

    id = models.UUIDField(primary_key=True)
    kind = models.TextField(choices=Hiding.Kind.choices)
    hiding = models.ForeignKey(Hiding, **LOOSE)
