"""Each thing that is fuzzed. A new reader is a row here."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from scripts.fuzz import readers, seeds, stored
from scripts.fuzz.mutation import Case, Mutator, words_in


class Target(NamedTuple):
    seeds: Callable[[], list[Case]]
    check: Callable[[Case], None]
    sources: tuple[str, ...]
    """Below `apps/formats/`: the code whose words go into the cases."""

    def cases(self, seed: int, more: Sequence[Case] = ()) -> Iterator[Case]:
        """Without end. The same seed gives the same cases."""
        starts = [*self.seeds(), *more]
        mutator = Mutator(starts, words_in(*(f"apps/formats/{each}" for each in self.sources)))
        for number in count():
            chance = Random(f"{seed} {number}")
            yield mutator.mutated(chance.choice(starts), chance)


_PRODUCERS = (
    *("openlineage", "spark", "airflow.py", "airflow_cues.py", "dbt.py", "dbt_tests.py", "hop/sink.py"),
    *("graph_event.py", "graph_streams.py", "execution_facets.py"),
)

TARGETS = {
    "events": Target(seeds.events, readers.events, _PRODUCERS),
    "histories": Target(seeds.histories, stored.history, _PRODUCERS),
    "redaction": Target(seeds.facets, readers.redaction, ("redaction.py",)),
    "files": Target(seeds.event_files, readers.event_files, ("files",)),
    "exports": Target(seeds.exports, stored.export, ("files",)),
    "sql": Target(seeds.sql, readers.sql, ("sql",)),
    "hop": Target(seeds.hop_projects, readers.definitions, ("hop/project",)),
    "executions": Target(seeds.executions, readers.executions, ("hop/executions",)),
    "dolphinscheduler": Target(seeds.workflows, readers.definitions, ("dolphinscheduler",)),
    "zips": Target(seeds.zips, readers.definitions, ("definitions",)),
    "uploads": Target(
        lambda: seeds.hop_projects() + seeds.workflows(), stored.upload, ("hop/project", "dolphinscheduler")
    ),
}
