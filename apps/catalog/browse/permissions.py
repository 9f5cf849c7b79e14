"""CanRead, for the routes that a token limited to namespaces may call: those about its jobs and runs."""

from typing import Any

from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from apps.accounts.permissions import CanRead, caller_namespaces, limit_in_words, require_namespace
from apps.catalog.browse import lookup
from apps.core import ids


def _require_own(request: Request, namespace: str, noun: str) -> None:
    # The other namespace is not named, since the caller may not know it.
    if namespace not in (allowed := caller_namespaces(request)):
        raise PermissionDenied(f"This {noun} is in another namespace. {limit_in_words(allowed)}")


class CanReadJob(CanRead):
    """For a route with a job's `id` in its path."""

    def check_limited(self, request: Request, view: Any) -> None:
        _require_own(request, lookup.job_find(view.kwargs["id"]).namespace, "job")


class CanReadRun(CanRead):
    """For a route whose path has one argument, a run's id."""

    def check_limited(self, request: Request, view: Any) -> None:
        (run_id,) = view.kwargs.values()
        _require_own(request, lookup.job_find(lookup.run_find(str(run_id)).job_id).namespace, "run")


def can_read_namespace(or_job: str | None = None) -> type[CanRead]:
    """For a route that keeps to the job namespace in its `namespace` parameter.

    `or_job` is its parameter for a job's id, if it keeps to that job too. Each one given must be allowed.
    """

    class CanReadNamespace(CanRead):
        def check_limited(self, request: Request, view: Any) -> None:
            namespace = request.query_params.get("namespace")
            job = ids.as_uuid(request.query_params.get(or_job, "")) if or_job else None
            if not (namespace or job):
                raise PermissionDenied(f"{limit_in_words(caller_namespaces(request))} Give `namespace`.")
            if namespace:
                require_namespace(request, namespace)
            if job:
                _require_own(request, lookup.job_find(job).namespace, "job")

    return CanReadNamespace
