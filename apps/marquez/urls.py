from django.urls import path, register_converter
from django.urls.converters import PathConverter

from apps.marquez import replies, views
from apps.marquez.queries import JobsQuery, ListQuery
from apps.marquez.views import named_route


class Name(PathConverter):
    """Whatever a name can hold, which includes line breaks."""

    regex = r"[^\x00]+"


register_converter(Name, "name")

NAMESPACE = "api/v1/namespaces/<name:namespace>"
DATASET = f"{NAMESPACE}/datasets/<name:dataset>"
JOB = f"{NAMESPACE}/jobs/<name:job>"

urlpatterns = [
    path("api/v1/lineage", views.LineageView.as_view()),
    path("api/v1/column-lineage", views.marquez_column_lineage),
    path("api/v1/search", views.marquez_search),
    path("api/v1/events", views.marquez_events),
    path("api/v1/events/lineage", views.marquez_lineage_events),
    path("api/v1/events/<name:namespace>", views.marquez_namespace_events),
    path("api/v1/sources", views.marquez_sources),
    path("api/v1/sources/<name:source>", views.marquez_source),
    path("api/v1/tags", views.marquez_tags),
    path("api/v1/tags/<name:tag>", views.WriteOnlyView.as_view()),
    path("api/v1/jobs", views.marquez_all_jobs),
    path("api/v1/jobs/runs/<name:id>/facets", views.marquez_run_facets),
    path("api/v1/jobs/runs/<name:id>", views.marquez_run),
    path("api/v1/namespaces", views.marquez_namespaces),
    path(
        f"{DATASET}/versions/<name:version>",
        named_route("dataset_version", "One version of a dataset.", replies.MarquezDatasetVersion),
    ),
    path(
        f"{DATASET}/versions",
        named_route(
            "dataset_versions",
            "One for each run that wrote it, the latest first.",
            replies.MarquezDatasetVersions,
            ListQuery,
        ),
    ),
    path(DATASET, named_route("dataset", "A dataset, by any of its names.", replies.MarquezDataset)),
    path(
        f"{JOB}/versions/<name:version>",
        named_route("job_version", "The job's current version.", replies.MarquezJobVersion),
    ),
    path(
        f"{JOB}/versions",
        named_route("job_versions", "Only the current one.", replies.MarquezJobVersions, ListQuery),
    ),
    path(f"{JOB}/runs", named_route("runs", "The latest first.", replies.MarquezRuns, ListQuery)),
    path(JOB, named_route("job", "A job, by its name or as `parent.child`.", replies.MarquezJob)),
    path(
        f"{NAMESPACE}/datasets",
        named_route("datasets", "Those with any name in the namespace.", replies.MarquezDatasets, ListQuery),
    ),
    path(f"{NAMESPACE}/jobs", named_route("jobs", "By name.", replies.MarquezJobs, JobsQuery)),
    path(NAMESPACE, named_route("namespace", "One namespace.", replies.MarquezNamespace)),
]
