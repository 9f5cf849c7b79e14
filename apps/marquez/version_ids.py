"""A dataset has a version for each run that wrote it, and a first one from before any did.

No table holds them. A version's id is its dataset's and its run's, combined so that the run can be read back.
"""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from apps.api.database import fetch, uuid_array

Moment = tuple[UUID, datetime, UUID]
"""A dataset, a time, and a run whose own write does not count."""

NO_RUN = UUID(int=0)

# Starting from a name's last write spares a walk back over all the reads since.
_LATEST_WRITERS = """
    SELECT (
        SELECT use.run_id FROM catalog_dataset name, LATERAL (
            SELECT run_id, first_at FROM catalog_rundataset
            WHERE dataset_id = name.id AND role = 'write' AND run_id <> asked.run
              AND first_at <= least(asked.at, name.written_at)
            ORDER BY first_at DESC, run_id DESC LIMIT 1
        ) use
        WHERE (name.id = asked.dataset OR name.merged_into_id = asked.dataset) AND name.written_at IS NOT NULL
        ORDER BY use.first_at DESC, use.run_id DESC LIMIT 1
    )
    FROM unnest(%s::uuid[], %s::timestamptz[], %s::uuid[]) WITH ORDINALITY asked (dataset, at, run, place)
    ORDER BY place
"""


def version_of(dataset: UUID, run: UUID | None) -> UUID:
    return UUID(int=dataset.int ^ (run or NO_RUN).int)


def run_of(dataset: UUID, version: UUID) -> UUID:
    return UUID(int=dataset.int ^ version.int)


def versions_at(moments: Collection[Moment]) -> dict[Moment, UUID]:
    if not moments:
        return {}
    datasets, times, runs = zip(*moments, strict=True)
    writers = fetch(_LATEST_WRITERS, [uuid_array(datasets), list(times), uuid_array(runs)])
    return {moment: version_of(moment[0], run) for moment, (run,) in zip(moments, writers, strict=True)}


def versions_of(datasets: Collection[UUID], at: datetime) -> dict[UUID, UUID]:
    found = versions_at([(id, at, NO_RUN) for id in datasets])
    return {moment[0]: version for moment, version in found.items()}
