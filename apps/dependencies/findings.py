"""What else can be wrong with a set of tasks, besides a missing dependency."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from uuid import UUID

from apps.catalog.browse import rows
from apps.catalog.models import Run
from apps.core import cycles, ordering
from apps.core.ids import DUSK
from apps.core.ordering import Means
from apps.core.vocabulary import Role, State
from apps.dependencies.replies import Cycle, IdleDependency, SharedDataset, UnknownWait, UnwrittenDataset
from apps.dependencies.survey import Dependency, Survey
from apps.dependencies.tasks import Task
from apps.lineage.models import Evidence

MAX_CYCLE_SEARCH = 500
"""How many tasks upstream of a selection are searched for a way back into it."""
RECENT_RUNS = 5


def overlaps(missing: Collection[Dependency]) -> dict[tuple[Task, Task], datetime]:
    """By writer and reader: when a recent run of the reader last began while the writer was running."""
    pairs = [(each.upstream, each.downstream) for each in missing]
    recent = Run.objects.filter(rows.recent({task.id for pair in pairs for task in pair}, RECENT_RUNS))
    times = recent.order_by(*rows.LATEST_FIRST).values_list(
        "job_id", "started_at", "ended_at", "state", named=True
    )
    runs = defaultdict(list)
    for run in times if pairs else ():
        runs[run.job_id].append(run)
    found = {}
    for writer, reader in pairs:
        # A run that never ended counts only while no later one shows that it was lost.
        spans = [
            (run.started_at, run.ended_at or DUSK)
            for index, run in enumerate(runs.get(writer.id, ()))
            if run.started_at and (run.ended_at or (index == 0 and run.state == State.RUNNING))
        ]
        starts = filter(None, (run.started_at for run in runs.get(reader.id, ())))
        if during := [at for at in starts if any(began <= at < ended for began, ended in spans)]:
            found[writer, reader] = max(during)
    return found


def cycles_through(survey: Survey, tasks: Collection[Task]) -> tuple[list[Cycle], bool]:
    """Also whether the search was cut short. A waived dependency closes no cycle."""
    needs = survey.needs(tasks, Role.READ)
    seen = set(tasks)
    while (new := {writer for writer, _ in needs} - seen) and len(seen) - len(tasks) < MAX_CYCLE_SEARCH:
        seen |= new
        needs |= survey.needs(new, Role.READ)
    readers: dict[Task, list[Task]] = defaultdict(list)
    for writer, reader in sorted(needs.keys() - survey.waivers(needs).keys(), key=lambda pair: pair[1].job):
        readers[writer].append(reader)

    selected, found = set(tasks), []
    for component in cycles.components(readers):
        members = sorted(component, key=lambda task: (task not in selected, task.job))
        if len(members) > 1 and members[0] in selected:
            loop = cycles.shortest_loop(readers, members[0])
            found.append((members[0].job, Cycle([each.id for each in members], [each.id for each in loop])))
    return [cycle for _, cycle in sorted(found, key=lambda each: each[0])], bool(new)


def several_writers(survey: Survey, tasks: Collection[Task]) -> list[SharedDataset]:
    """Of the datasets that these read or write. Those whose writers may run at once come first."""
    datasets = {id for uses in survey.uses(tasks).values() for each in uses.values() for id in each}
    shared = {id: each for id, each in survey.users(datasets, Role.WRITE).items() if len(each) > 1}
    survey.order.load(task.id for writers in shared.values() for task in writers)
    refs = rows.dataset_refs(shared)
    found = [
        SharedDataset(refs[id], [task.id for task in writers], _in_one_line(survey, writers))
        for id, writers in shared.items()
    ]
    return sorted(found, key=lambda each: (each.ordered, each.dataset.name, each.dataset.id))


def unwritten(survey: Survey, tasks: Collection[Task]) -> list[UnwrittenDataset]:
    readers: dict[UUID, list[UUID]] = defaultdict(list)
    uses = survey.uses(tasks)
    for task in sorted(tasks, key=lambda each: each.job):
        for dataset in uses[task][Role.READ]:
            readers[dataset].append(task.id)
    writers = survey.users(readers, Role.WRITE)
    sources = [id for id in readers if not writers[id] and id not in survey.screen.written]
    # An input that complete evidence gives no edge is often a wrong name, as a dbt source's can be.
    feeding = set(
        Evidence.objects.filter(source_id__in=sources).values_list("source_id", flat=True).distinct()
    )
    only_read = {task.id for task in tasks if not uses[task][Role.WRITE]}
    refs = rows.dataset_refs(id for id in sources if id in feeding or only_read.intersection(readers[id]))
    found = [UnwrittenDataset(ref, readers[id]) for id, ref in refs.items()]
    return sorted(found, key=lambda each: (each.dataset.name, each.dataset.id))


def idle(survey: Survey, tasks: Collection[Task], known: Iterable[Dependency]) -> list[IdleDependency]:
    """Sensors, and transitions between tasks with known datasets, that no dependency's path uses."""
    survey.order.load(task.id for task in tasks)
    ties = [(task, tie) for task in tasks for tie in survey.order.places[task.id].follows]
    sources = survey.tasks_of(tie.job for _, tie in ties)
    uses = survey.uses([*tasks, *sources.values()])
    unused = {
        (tie.job, task.id): tie.means
        for task, tie in sorted(ties, key=lambda each: each[0].job)
        if tie.means is Means.SENSOR
        or (
            tie.means is Means.TRANSITION and all(any(uses[end].values()) for end in (task, sources[tie.job]))
        )
    }

    def strike(dependencies: Iterable[Dependency]) -> None:
        for step in (step for each in dependencies for step in each.path or ()):
            unused.pop((step.source, step.target), None)

    # What passes along a tie may be hidden.
    trimmed = {task.id for task in survey.screen.trimmed}
    unused = {tie: means for tie, means in unused.items() if trimmed.isdisjoint(tie)}
    strike(known)
    if unused:  # The data may pass between tasks beyond the selection.
        homes = survey.tasks_of(task.pipeline_id or task.id for task in [*tasks, *sources.values()])
        around = survey.with_inner(list(dict.fromkeys(homes.values())))
        strike([*survey.upstream(around), *survey.downstream(around)])
    return [IdleDependency(source, target, means) for (source, target), means in unused.items() if means]


def unknown_waits(survey: Survey, tasks: Collection[Task]) -> list[UnknownWait]:
    survey.order.load(task.id for task in tasks)
    in_order = sorted(tasks, key=lambda task: task.job)
    return [UnknownWait(task.id, each) for task in in_order for each in survey.order.unknown.get(task.id, ())]


def _in_one_line(survey: Survey, writers: list[Task]) -> bool:
    wanted = {task.id for task in writers}
    before = {id: ordering.paths_to(survey.order.places, id, wanted - {id}).keys() for id in wanted}
    return all(
        one in before[other] or other in before[one] for one in wanted for other in wanted if one < other
    )
