"""The parameters of the catalog's routes."""

from typing import Any

from rest_framework import serializers

from apps.api import queries
from apps.api.queries import Choice, Flag, Id, PageQuery, Query, Text, Time, require_one
from apps.core.vocabulary import Role, State


class ListQuery(PageQuery):
    hidden = Flag("List the hidden ones instead.")


class NamespaceQuery(ListQuery):
    kind = Choice(["dataset", "job"], "Only namespaces of datasets, or of jobs.")


class NamedQuery(ListQuery):
    namespace = Text("Only those in this namespace.")
    name = Text("Only the one with this name. Needs `namespace`.")
    q = Text("Only those whose name contains this, in any case.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["name"] is not None:
            require_one(attrs, ("namespace", "name"))
        return attrs


class DatasetQuery(NamedQuery):
    job = Id("Only datasets that this job has named.")
    role = Choice(Role, "With `job`: only those that it reads, writes or drops.")


class PipelineQuery(NamedQuery):
    parent = Id("Only the children of this job.")  # type: ignore[assignment]
    top_level = Flag("Only those with no parent.")


class JobQuery(PipelineQuery):
    minor = Flag("Also minor jobs, such as statements and tests. `name`, `parent` and `dataset` imply it.")
    dataset = Id("Only jobs that have named this dataset.")
    role = Choice(Role, "With `dataset`: only those that read, write or drop it.")


class RunQuery(ListQuery):
    job = Id("Only runs of this job.")
    dataset = Id("Only runs that named this dataset.")
    role = Choice(Role, "With `dataset`: only those that read, wrote or dropped it.")
    state = Choice(State, "Only runs in this state.")
    parent = Id("Only the children of this run.")  # type: ignore[assignment]
    top_level = Flag("Only runs with no parent.")
    minor = Flag("Also runs of minor jobs. `job`, `parent` and `dataset` imply it.")
    namespace = Text("Only runs of jobs in this namespace.")
    q = Text("Only runs of jobs whose name contains this, in any case.")
    since = Time("Only runs first seen at or after this time, or still running and heard from since.")
    until = Time("Only runs first seen before this time.")


class PipelineGraphQuery(Query):
    namespace = Text("The pipeline's namespace.")
    name = Text("The pipeline's name.")
    id = Id("The pipeline's id, in place of its namespace and name.")
    run = Text("Show the version that this run used, with its states.")
    version = Id("Show this version, with the states of `run`, or else of the latest run that used it.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        require_one(attrs, ("namespace", "name"), ("id",))
        return attrs


class NoticeQuery(PageQuery):
    job = Id("Only notices about this job.")


class SearchQuery(Query):
    q = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=6000,
        help_text="Part of a name, or a run id. May hold the filters `kind:`, `ns:` and `status:`.",
    )
    hidden = Flag("Search among what is hidden instead.")
    limit = queries.limit(8, 200, "The most results of each kind.")
