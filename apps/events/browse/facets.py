"""A run's facets. The catalog only notes which event last sent each, so they are read from the log."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from apps.catalog.browse import rows
from apps.catalog.models import DatasetName, Run, RunDataset
from apps.core import ids, naming
from apps.core.vocabulary import Role
from apps.events import log
from apps.events.browse.replies import RunDatasetFacets, RunFacets
from apps.events.models import Event
from apps.formats import decoding, values

MAX_BYTES = 128 * 1024 * 1024
"""Of unpacked events, for one reply."""


def run_facets(run: Run) -> RunFacets:
    uses = list(RunDataset.objects.filter(run_id=run.id).exclude(facets={}).order_by("role", "dataset_id"))
    stamps = [*run.facets.values(), *(stamp for use in uses for stamp in use.facets.values())]
    events, kept = _events(stamps)
    datasets = rows.dataset_refs(use.dataset_id for use in uses)
    sent = _dataset_facets(events, run.job_id)
    own = {
        key: found[key]
        for key, stamp in sorted(run.facets.items())
        if key in (found := values.mapping(events.get(ids.stamp_event(stamp)), "run", "facets"))
    }
    results = []
    for use in uses:
        side = "inputs" if use.role == Role.READ else "outputs"
        facets = {
            key: found[key]
            for key, stamp in sorted(use.facets.items())
            if key in (found := sent.get((ids.stamp_event(stamp), side, use.dataset_id), {}))
        }
        if facets and use.dataset_id in datasets:
            results.append(RunDatasetFacets(datasets[use.dataset_id], Role(use.role), facets))
    omitted = len(stamps) - len(own) - sum(len(each.facets) for each in results)
    return RunFacets(own, results, omitted, expired=sum(ids.stamp_event(each) not in kept for each in stamps))


def _events(stamps: Iterable[str]) -> tuple[dict[UUID, Any], set[UUID]]:
    """By digest, smallest first, as many as fit; and the digests of all that are still stored."""
    wanted = Event.objects.filter(digest__in={ids.stamp_event(stamp) for stamp in stamps})
    fitting, total = [], 0
    stored = list(wanted.order_by("size").values_list("id", "size", "digest"))
    for id, size, _ in stored:
        if (total := total + size) <= MAX_BYTES:
            fitting.append(id)
    read = {
        event.digest: decoding.decode(log.event_json(event)) for event in Event.objects.filter(id__in=fitting)
    }
    return read, {digest for _, _, digest in stored}


def _dataset_facets(events: dict[UUID, Any], job: UUID) -> dict[tuple[UUID, str, UUID], dict[str, Any]]:
    """The input or output facets, by event, side and dataset."""
    entries = [
        (digest, side, ref, values.mapping(entry, "inputFacets") | values.mapping(entry, "outputFacets"))
        for digest, event in events.items()
        for side in ("inputs", "outputs")
        for entry in values.mappings(event, side)
        if (ref := values.ref(entry))
    ]
    reported = {ref: ids.dataset_id(ref.namespace, ref.name) for _, _, ref, _ in entries}
    renamed = dict(DatasetName.objects.filter(id__in=reported.values()).values_list("id", "dataset_id"))
    found: dict[tuple[UUID, str, UUID], dict[str, Any]] = {}
    for digest, side, ref, facets in entries:
        # Which of these the name meant depended on the job's SQL; the run's own rows pick the right one.
        for dataset in {reported[ref], renamed.get(reported[ref]), naming.resolve(ref, job=job).id}:
            if dataset:
                found.setdefault((digest, side, dataset), {}).update(facets)
    return found
