"""Derives, in memory, what some owners' evidence would be without some runs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Set
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings

from apps.api.database import uuid_array
from apps.core.derivation.executions import executions
from apps.core.derivation.inputs import Past
from apps.core.retention.likeness import Likeness
from apps.core.retention.outcomes import Outcome
from apps.lineage.deriving import estate, loading
from apps.lineage.deriving.removals import add_removals
from apps.retention import trees
from apps.retention.passes import Pass


class Trial:
    def __init__(self, state: Pass, jobs: Collection[UUID], horizon: datetime, only_in_log: bool) -> None:
        """Loads all that the runs of these jobs may bear on. `only_in_log` sees it as a replay would."""
        self.stale_after = timedelta(days=settings.HEADWATER_STALE_OUTPUT_DAYS)
        self._horizon = horizon
        self._scopes = loading.scopes(trees.with_pipelines(trees.with_tasks(jobs)))
        until = f"'{horizon.isoformat()}'"
        runs = f"SELECT * FROM {state.runs} run WHERE seen_at <= {until}"
        # A later definition may explain the runs that came before it.
        self._definitions = f"""
            SELECT * FROM {state.definitions} stored WHERE (
                at <= {until} OR run_id IS NULL
                OR at = (SELECT first_at FROM catalog_pipelineversion WHERE id = document_id)
            )
        """
        if only_in_log:
            runs += f" AND {trees.is_in_log(state, 'run')}"
            digest = "right(stamp, 32)::uuid"
            self._definitions += f" AND (SELECT true FROM {state.events} event WHERE digest = {digest})"
        self.pasts = loading.pasts(self._scopes, runs=f"({runs})", definitions=f"({self._definitions})")

        # Before the library, which rewrites the runs' reports in the light of today's merges and schemas.
        likeness = Likeness(estate.texts, (run for past in self.pasts.values() for run in past.runs))
        self.executions = [
            (owner, execution, likeness.of(execution))
            for owner, past in self.pasts.items()
            for execution in executions(past)
        ]

    def derive(self) -> None:
        """Works out `outcomes`, which trials are compared with."""
        add_removals(self._scopes, self.pasts, defaultdict(set), definitions=f"({self._definitions})")
        self.library, _ = loading.library(self.pasts.values(), versions=set(), reports=set())
        self.outcomes = {owner: self._outcome(past) for owner, past in self.pasts.items()}

    def without(self, runs: Set[UUID]) -> Iterator[tuple[UUID, Outcome]]:
        """The outcome of each owner whose past would be another."""
        left = {
            owner: Past(
                owner,
                [run for run in past.runs if run.id not in runs],
                [each for each in past.definitions if each.run_id not in runs],
            )
            for owner, past in self.pasts.items()
        }
        gone = f"run_id IS NULL OR run_id NOT IN (SELECT unnest('{uuid_array(runs)}'::uuid[]))"
        add_removals(self._scopes, left, defaultdict(set), definitions=f"({self._definitions} AND ({gone}))")
        for owner, past in left.items():
            if past != self.pasts[owner]:
                yield owner, self._outcome(past)

    def _outcome(self, past: Past) -> Outcome:
        return Outcome(past, self.library, self.stale_after, self._horizon)
