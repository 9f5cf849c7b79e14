"""Decides which of a job's old runs can go. Rules propose, and derivation has the last word."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import datetime
from uuid import UUID

from apps.core import records
from apps.core.merging import Record
from apps.core.retention import choosing
from apps.core.retention.choosing import Kinds, Occurrence, Unit, Why
from apps.core.retention.witnesses import Witnesses
from apps.retention import reading
from apps.retention.passes import Pass
from apps.retention.trees import Member
from apps.retention.trial import Trial

KEPT_READ = 20
"""So many kept units at each end are read for what they tell the catalog. Reading fewer only keeps more."""


class Verdict:
    """On the units that some runs form: on their events, or else on the rows of those that have none left."""

    def __init__(self, state: Pass, members: list[Member], before: datetime, of_events: bool) -> None:
        self.members = {member.id: member for member in members}
        self.rewritten: set[UUID] = set()
        """The owners whose closed evidence would be another."""
        self.trial: Trial | None = None
        self._before, self._of_events = before, of_events
        self._ties = [[each.id, *filter(None, (each.parent_id, each.root_id))] for each in members]
        self._form_units()
        old = [unit for unit in self.units if unit.kept is not Why.RECENT]
        if len(old) < 3:  # Too few to be worth deriving.
            for unit in old:
                unit.keep(Why.FIRST_OR_LAST)
        if self.going:
            jobs = {self.members[run].job_id for unit in old for run in unit.runs}
            self.trial = Trial(state, jobs, max(unit.last_at for unit in old), only_in_log=of_events)
            self._judge(self.trial)

    @property
    def going(self) -> list[Unit]:
        return [unit for unit in self.units if not unit.kept]

    def events_of(self, unit: Unit) -> list[int]:
        return [event for run in unit.runs for event in self.members[run].events]

    def _form_units(self) -> None:
        self.units = []
        for runs in choosing.groups_of(self.members, self._ties):
            own = [self.members[run] for run in runs]
            unit = Unit(sorted(runs), min(each.seen_at for each in own), max(each.last_at for each in own))
            if unit.last_at >= self._before or not all(each.has_settled for each in own):
                unit.keep(Why.RECENT)
            elif not all(each.is_processed for each in own):
                unit.keep(Why.UNPROCESSED)
            elif not self._of_events and self.events_of(unit):
                unit.keep(Why.CATALOG)
            self.units.append(unit)
        self.units.sort(key=lambda unit: (unit.first_at, unit.runs))
        self._unit_of = {run: unit for unit in self.units for run in unit.runs}

    def _judge(self, trial: Trial) -> None:
        self._ties += [execution.run_ids for _, execution, _ in trial.executions]
        self._form_units()
        by_owner = self._kinds_of_executions(trial)
        for kinds in (self._kinds_of_runs(), *by_owner.values()):
            choosing.keep_first_and_last(kinds)
        if not self.going:
            return
        trial.derive()
        times = {time for outcome in trial.outcomes.values() for time in outcome.turning_points()}
        choosing.keep_at(self.going, times)
        for run in trial.library.roots.keys() & self.members.keys():
            # A run of a series may share a temporary table with the rest of its parent's work.
            if trial.library.roots[run] not in self.members:
                self._unit_of[run].keep(Why.DERIVATION)
        if self._of_events and self.going:
            self._keep_witnesses()

        def keep_fresh(owners: Iterable[UUID]) -> None:
            for occurrences in (each for owner in sorted(owners) for each in by_owner[owner].values()):
                choosing.keep_fresh(occurrences, trial.stale_after)

        # A late run in the gap would otherwise close such an edge for good.
        keep_fresh(owner for owner, outcome in trial.outcomes.items() if outcome.is_carried)
        if objecting := self._objecting(trial, self.going):
            keep_fresh(objecting)
            if self._objecting(trial, self.going):
                choosing.keep_unproven(self.going, lambda units: not self._objecting(trial, units))

    def _objecting(self, trial: Trial, units: list[Unit]) -> set[UUID]:
        if not units:
            return set()
        outcomes = dict(trial.without({run for unit in units for run in unit.runs}))
        objecting = {owner for owner, each in outcomes.items() if not each.stands_for(trial.outcomes[owner])}
        if not objecting:
            self.rewritten = {
                owner for owner, each in outcomes.items() if each.spans != trial.outcomes[owner].spans
            }
        return objecting

    def _kinds_of_runs(self) -> Kinds:
        kinds: Kinds = defaultdict(list)
        for run in self.members.values():
            if (unit := self._unit_of[run.id]).kept is not Why.RECENT:
                for use in (None, *run.inferred):
                    kinds[run.job_id, run.state, use].append(Occurrence(run.seen_at, run.last_at, unit))
        return kinds

    def _kinds_of_executions(self, trial: Trial) -> dict[UUID, Kinds]:
        """By owner. The executions of one unit count together, as retries and mapped instances do."""
        together: dict[tuple[UUID, Unit], list[tuple[Hashable, datetime, datetime]]] = defaultdict(list)
        for owner, execution, likeness in trial.executions:
            for unit in {self._unit_of[run] for run in execution.run_ids if run in self._unit_of}:
                if not self.members.keys() >= set(execution.run_ids):
                    unit.keep(Why.DERIVATION)
                if unit.kept is not Why.RECENT:
                    together[owner, unit].append((likeness, execution.start, execution.last_at))
        found: dict[UUID, Kinds] = defaultdict(lambda: defaultdict(list))
        for (owner, unit), done in together.items():
            likenesses, starts, ends = zip(*done, strict=True)
            found[owner][frozenset(likenesses)].append(Occurrence(min(starts), max(ends), unit))
        return found

    def _keep_witnesses(self) -> None:
        """Keeps the first and last word on a schema, an alias, a facet, and all else that outlasts runs."""
        kept = [unit for unit in self.units if unit.kept not in (None, Why.RECENT, Why.UNPROCESSED)]
        read = [*dict.fromkeys(kept[:KEPT_READ] + kept[-KEPT_READ:]), *self.going]
        bodies = reading.bodies([event for unit in read for event in self.events_of(unit)])
        witnesses: Witnesses[Unit] = Witnesses()
        for unit in read:
            batch = records.Batch()
            for _ in self.events_of(unit):
                reading.add_event(batch, *next(bodies)[1:])
            witnesses.add(unit, _lasting(reading.records_of(batch), set(unit.runs)))
        for unit in witnesses.needed:
            unit.keep(Why.CATALOG)


def _lasting(made: Iterable[Record], runs: set[UUID]) -> Iterator[Record]:
    """The records that would not go with these runs."""
    for record in made:
        if (record.id if isinstance(record, records.Run) else getattr(record, "run_id", None)) not in runs:
            yield record
