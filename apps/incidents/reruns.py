"""What a failure touches, and what to run again in which order."""

from collections import ChainMap, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from uuid import UUID

from msgspec.structs import asdict

from apps.catalog.browse import rows
from apps.catalog.models import Dataset
from apps.core import ordering
from apps.core.columns.feeds import Feed
from apps.core.incidents import taint
from apps.core.incidents.stages import staged
from apps.core.traversal import Direction, distances, only_exact
from apps.core.vocabulary import Role
from apps.dependencies.survey import Survey
from apps.dependencies.tasks import Task
from apps.incidents import naming, plan_text, progress
from apps.incidents.origins import Origin
from apps.incidents.replies import RerunDataset, Reruns, RerunStage, RerunTask
from apps.incidents.runs import Runs
from apps.lineage.browse.focus import Exploration, Start
from apps.lineage.browse.impact import impact
from apps.lineage.browse.scope import Scope
from apps.lineage.columns.reading import ColumnReader

_DOWN = Direction.DOWNSTREAM


def reruns(survey: Survey, runs: Runs, origin: Origin, limit: int) -> Reruns:
    scope = Scope()
    walk = scope.walk(limit)
    walk.spread({_DOWN: set(origin.seeds)}, {_DOWN: None})
    by_source = ColumnReader(scope).feeds(_DOWN, walk.nodes)
    feeds = [
        feed for each in by_source.values() for feed in each if feed.is_edge and feed.target in walk.nodes
    ]
    taints, carrying = taint.spread(
        feeds, {id: each for id, each in origin.seeds.items() if id in walk.nodes}
    )
    carried = {(feed.source, feed.target) for feed in carrying}
    walk.edges = {pair: kind for pair, kind in walk.edges.items() if pair in carried}
    listed = impact(Exploration(scope, Start(origin.focus, outputs=set(origin.seeds)), walk, [_DOWN]))
    apart = survey.screen.veil.among(Dataset, origin.seeds)
    datasets = [
        RerunDataset(
            **asdict(row), columns=sorted(each.columns.values()), rows=each.rows, untraced=each.untraced
        )
        for row in listed.results
        if row.dataset.id not in apart and (each := taints.get(row.dataset.id))
    ]

    exact = distances(only_exact(walk.edges), origin.seeds, _DOWN).keys()
    carriers = _carriers(survey, carrying)
    sure = {*origin.tasks} | {
        task
        for task, own in carriers.items()
        if any(each.kind.exact and each.source in exact for each in own)
    }
    tasks = sorted({*origin.tasks, *carriers}, key=lambda task: task.job)
    before = _before(survey, tasks, carriers, carrying)
    placed = staged(before)
    done = progress.rerun(survey, runs, origin, placed, before, sure)
    if is_harmless := progress.was_harmless(runs, origin, done, tasks):
        tasks, datasets = list(origin.tasks), []

    uses = survey.uses(tasks)
    writes = {
        task: {feed.target for feed in carriers.get(task, ())}
        | (uses[task][Role.WRITE].keys() & origin.seeds.keys() if task in origin.tasks else set())
        for task in tasks
    }
    refs = rows.dataset_refs(id for each in writes.values() for id in each)
    owners = naming.owners_of((), tasks)
    done_rows = rows.run_rows(each.run for each in done.values())
    stages: dict[int, list[RerunTask]] = defaultdict(list)
    for task in sorted(tasks, key=lambda task: (placed[task].cycle or 0, task not in sure)):
        stages[placed[task].stage].append(
            RerunTask(
                task=naming.task_ref(survey.roster, task),
                reason=origin.tasks.get(task, "data"),
                possible=task not in sure,
                streaming=survey.is_streaming(task),
                writes=rows.by_name(refs, writes[task]),
                after=[each.id for each in placed[task].after],
                cycle=placed[task].cycle,
                rerun=done_rows.get(done[task].run) if task in done else None,
                owners=owners[task.id],
            )
        )

    everything: list[RerunDataset | RerunTask] = [
        *datasets,
        *(each for stage in stages.values() for each in stage),
    ]
    certain = naming.once_each(owner for each in everything if not each.possible for owner in each.owners)
    anyone = naming.once_each([*certain, *(owner for each in everything for owner in each.owners)])
    reply = Reruns(
        summary="",
        focus=origin.focus,
        since=origin.since,
        stages=[RerunStage(number, stages[number]) for number in sorted(stages)],
        datasets=datasets,
        owners=sorted(certain, key=lambda owner: owner.name),
        possible_owners=sorted(anyone[len(certain) :], key=lambda owner: owner.name),
        truncated=listed.truncated,
        omitted=listed.omitted,
        hidden_edges=listed.hidden_edges,
        text="",
    )
    reply.summary = plan_text.HARMLESS if is_harmless else plan_text.summary(reply)
    reply.text = plan_text.as_text(reply)
    return reply


def _carriers(survey: Survey, feeds: Collection[Feed]) -> dict[Task, list[Feed]]:
    """The tasks that make these edges. Reading an affected table is not enough."""
    feeds = [feed for feed in feeds if feed.source != feed.target]
    writers = survey.users({feed.target for feed in feeds}, Role.WRITE)
    owners = survey.tasks_of(feed.job for feed in feeds if feed.job)
    uses = survey.uses(task for each in writers.values() for task in each)
    found: dict[Task, list[Feed]] = defaultdict(list)
    for feed in feeds:
        candidates = writers[feed.target]
        owner = owners.get(feed.job) if feed.job else None
        if owner and owner in candidates:
            makers = [owner]
        else:  # The evidence is a whole workflow's, or an administrator's.
            makers = [task for task in candidates if feed.source in uses[task][Role.READ]]
            makers = makers or ([owner] if owner else candidates)
        for task in makers:
            found[task].append(feed)
    return found


def _before(
    survey: Survey, tasks: list[Task], carriers: Mapping[Task, list[Feed]], feeds: set[Feed]
) -> dict[Task, list[Task]]:
    """For each task, those among them that write what it reads or are declared to come first."""
    uses = survey.uses(tasks)
    writers: dict[UUID, set[Task]] = defaultdict(set)
    for task in tasks:
        for dataset in (*uses[task][Role.WRITE], *(feed.target for feed in carriers.get(task, ()))):
            writers[dataset].add(task)
    # An edge that no task makes, such as a view's, passes the order on.
    unmade = feeds.difference(*carriers.values())
    while waiting := [feed for feed in unmade if writers[feed.source] - writers[feed.target]]:
        for feed in waiting:
            writers[feed.target] |= writers[feed.source]
    by_id = {task.id: task for task in tasks}
    survey.order.load(by_id)
    # Each search can stop at the tasks that it meets, since theirs carry on from there.
    places = survey.order.places
    stops = places | {id: replace(places[id], follows=[]) for id in by_id if not places[id].awaits}
    before = {}
    for task in tasks:
        reads = {*uses[task][Role.READ], *(feed.source for feed in carriers.get(task, ()))}
        earlier = {writer for dataset in reads for writer in writers[dataset]}
        earlier |= {
            by_id[id] for id in ordering.paths_to(ChainMap({task.id: places[task.id]}, stops), task.id, by_id)
        }
        before[task] = sorted(earlier - {task}, key=lambda each: each.job)
    return before
