"""Dependencies, worked out from the catalog when they are asked for. Nothing derived is stored."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from uuid import UUID

from rest_framework.exceptions import NotFound

from apps.catalog.browse import lookup
from apps.catalog.models import Dataset, Job, JobDataset, PipelineNode
from apps.core import ids, ordering
from apps.core.vocabulary import Role
from apps.dependencies.models import Switch, Waiver
from apps.dependencies.places import Order
from apps.dependencies.screen import Screen
from apps.dependencies.tasks import Roster, Task
from apps.dependencies.uses import Uses, uses_of

Needs = dict[tuple[Task, Task], set[UUID]]
"""By writer and reader: the datasets between them."""

_DEFAULT = Switch()
_MAX_JOINTS = 50


@dataclass
class Dependency:
    upstream: Task
    downstream: Task
    datasets: set[UUID]
    path: list[ordering.Step] | None
    reversed: bool
    waiver: Waiver | None
    automatic: bool
    gated: bool
    streaming: bool
    """One of the two never ends, so nothing can order them."""

    @property
    def ordered(self) -> bool:
        return self.path is not None

    @property
    def problem(self) -> bool:
        return self.automatic and not (self.ordered or self.waiver or self.gated or self.streaming)


class Survey:
    """Make one for each request: it keeps what it has read. Every method takes a batch."""

    def __init__(self, *, with_hidden: bool = False) -> None:
        self.roster = Roster()
        self.screen = Screen(self.roster)
        self._with_hidden = with_hidden
        self.order = Order(self.roster)
        self._uses: dict[Task, Uses] = {}
        self._switches: dict[UUID, Switch] | None = None

    def find(self, id: UUID | None = None, namespace: str | None = None, name: str | None = None) -> Task:
        """The task that this job is, or works for. A pipeline is itself."""
        key = id or ids.job_id(namespace or "", name or "")
        # A node that has sent no event has no job, and is found through its pipeline.
        self.roster.load(
            [key, *PipelineNode.objects.filter(job_id=key).values_list("pipeline_id", flat=True)]
        )
        if task := self.roster.task_of(key):
            return task
        if key not in self.roster.jobs and namespace and name and (task := self._node_named(namespace, name)):
            return task
        job = lookup.job_find(id, namespace, name)
        if job.is_minor:
            return self.roster.alone(self.roster.jobs[key])
        raise NotFound(f"The task “{job.name}” is no longer in its pipeline.")

    def select(
        self, id: UUID | None = None, namespace: str | None = None, name: str | None = None
    ) -> list[Task]:
        """That task first, then all that run as part of it."""
        return self.with_inner([self.find(id, namespace, name)])

    def with_inner(self, tasks: Collection[Task]) -> list[Task]:
        inner: set[UUID] = set()
        tops = {task.id for task in tasks}
        while tops:
            self.order.load(tops)
            inner |= tops | {id for top in tops for id in ordering.inside(self.order.places, top)}
            # A workflow may also start what its graph does not show.
            workflows = [id for id in inner if self.roster.control_graph(id)]
            children = Job.objects.filter(parent_id__in=workflows).values_list("id", flat=True)
            jobs = self.roster.jobs
            unlisted = [
                task
                for id, task in self.tasks_of(children).items()
                if jobs[id].parent_id in {*jobs[id].parents} - {*jobs[id].listed_by}
            ]
            tops = {task.id for task in unlisted} - inner
        found = sorted(self.tasks_of(inner).values(), key=lambda task: task.job)
        return list(dict.fromkeys([*tasks, *found]))

    def tasks_of(self, job_ids: Iterable[UUID]) -> dict[UUID, Task]:
        job_ids = set(job_ids)
        self.roster.load(job_ids)
        return {id: task for id in job_ids if (task := self.roster.task_of(id))}

    def uses(self, tasks: Iterable[Task]) -> dict[Task, Uses]:
        tasks = set(tasks)
        if new := tasks - self._uses.keys():
            found = {task: each for task, each in uses_of(self.roster, new).items() if task not in self._uses}
            if not self._with_hidden:
                self.screen.trim(found)
            self._uses |= found
            self._drop_announcements(found)
        return {task: self._uses[task] for task in tasks}

    def users(self, datasets: Collection[UUID], role: Role) -> dict[UUID, list[Task]]:
        """By standing dataset: the tasks that read or write it at present."""
        found: dict[UUID, list[Task]] = {dataset: [] for dataset in datasets}
        if not found:
            return found
        names = [*found, *Dataset.objects.filter(merged_into_id__in=found).values_list("id", flat=True)]
        jobs = JobDataset.objects.filter(dataset_id__in=names, role=role).values_list("job_id", flat=True)
        tasks = set(self.tasks_of(jobs.distinct()).values())
        tasks |= {inner for task in tasks for inner in self.roster.tasks_in(task.id)}
        for task, uses in sorted(self.uses(tasks).items(), key=lambda each: each[0].job):
            for dataset in uses[role].keys() & found.keys():
                found[dataset].append(task)
        return found

    def needs(self, tasks: Collection[Task], role: Role) -> Needs:
        """Who writes what these read, or who reads what these write."""
        uses = self.uses(tasks)
        opposite = Role.WRITE if role is Role.READ else Role.READ
        others = self.users({dataset for each in uses.values() for dataset in each[role]}, opposite)
        needs: Needs = defaultdict(set)
        for task, each in uses.items():
            for dataset in each[role]:
                for other in others[dataset]:
                    if other != task and other.id != task.pipeline_id and task.id != other.pipeline_id:
                        needs[(other, task) if role is Role.READ else (task, other)].add(dataset)
        return needs

    def upstream(self, tasks: Collection[Task]) -> list[Dependency]:
        return self._judged(self.needs(tasks, Role.READ))

    def downstream(self, tasks: Collection[Task]) -> list[Dependency]:
        return self._judged(self.needs(tasks, Role.WRITE))

    def precedes(self, first: Task, second: Task) -> bool:
        self.order.load([second.id])
        return bool(ordering.paths_to(self.order.places, second.id, {first.id}))

    def switch(self, task: Task) -> Switch:
        """Its own, else its pipeline's, else the default."""
        if self._switches is None:
            self._switches = Switch.objects.in_bulk()
        keys = (task.id, *task.job_ids, task.pipeline_id)
        return next((self._switches[key] for key in keys if key in self._switches), _DEFAULT)

    def is_automatic(self, task: Task) -> bool:
        return self.switch(task).automatic

    def is_streaming(self, task: Task) -> bool:
        job = self.roster.jobs.get(task.id)
        return job is not None and (job.processing or "").upper() == "STREAMING"

    def waivers(self, pairs: Collection[tuple[Task, Task]]) -> dict[tuple[Task, Task], Waiver]:
        """A waiver holds under any name that its tasks have had."""
        readers = {job for _, reader in pairs for job in reader.job_ids}
        stored = {
            (each.upstream_id, each.downstream_id): each
            for each in Waiver.objects.filter(downstream_id__in=readers)
        }
        return {
            (writer, reader): stored[first, second]
            for writer, reader in (pairs if stored else ())
            for first in writer.job_ids
            for second in reader.job_ids
            if (first, second) in stored
        }

    def _node_named(self, namespace: str, name: str) -> Task | None:
        """`<pipeline>/<node>` and `<pipeline>.<node>` lead to a node, whatever its job is called."""
        joints = [index for index, letter in enumerate(name) if letter in "/."][:_MAX_JOINTS]
        nodes = {ids.job_id(namespace, name[:index]): name[index + 1 :] for index in joints}
        self.roster.load(nodes)
        for pipeline, wanted in nodes.items():
            graph = self.roster.control_graph(pipeline)
            for node in graph.nodes if graph else ():
                if node.name == wanted:
                    return self.roster.task_at(pipeline, node)
        return None

    def _drop_announcements(self, tasks: Iterable[Task]) -> None:
        """A task that only announces a dataset stands in for its writer, unless that one is known."""
        jobs = self.roster.jobs
        announcers = {task for task in tasks if task.id in jobs and jobs[task.id].only_announces}
        announced = {task: self._uses[task][Role.WRITE] for task in announcers}
        writers = self.users({id for each in announced.values() for id in each}, Role.WRITE)
        for task, datasets in announced.items():
            for dataset in list(datasets):
                real = (
                    each
                    for each in writers[dataset]
                    if not (each.id in jobs and jobs[each.id].only_announces)
                )
                if any(self.precedes(each, task) for each in real):
                    del datasets[dataset]

    def _judged(self, needs: Needs) -> list[Dependency]:
        self.order.load(task.id for pair in needs for task in pair)
        paths = self._paths(needs)
        missing = [pair for pair in needs if pair not in paths]
        backwards = self._paths([(reader, writer) for writer, reader in missing])
        # A task may list what it has another pipeline write for it.
        own_work = {reader: ordering.inside(self.order.places, reader.id) for _, reader in missing}
        waivers = self.waivers(needs)
        found = [
            Dependency(
                upstream=writer,
                downstream=reader,
                datasets=datasets,
                path=paths.get((writer, reader)),
                reversed=(reader, writer) in backwards,
                waiver=waivers.get((writer, reader)),
                automatic=self.is_automatic(reader),
                gated=self._is_gated(writer, reader),
                streaming=self.is_streaming(writer) or self.is_streaming(reader),
            )
            for (writer, reader), datasets in needs.items()
            if (writer, reader) in paths or writer.id not in own_work[reader]
        ]
        return sorted(found, key=lambda each: (each.downstream.job, each.upstream.job))

    def _is_gated(self, writer: Task, reader: Task) -> bool:
        """A pipeline's gate waits only for writers outside it."""
        switch = self.switch(reader)
        return switch.gated and switch.id != writer.pipeline_id

    def _paths(self, pairs: Iterable[tuple[Task, Task]]) -> dict[tuple[Task, Task], list[ordering.Step]]:
        """Of the pairs in which the first comes before the second."""
        earlier: dict[Task, dict[UUID, Task]] = defaultdict(dict)
        for first, second in pairs:
            earlier[second][first.id] = first
        return {
            (wanted[id], second): path
            for second, wanted in earlier.items()
            for id, path in ordering.paths_to(self.order.places, second.id, wanted).items()
        }
