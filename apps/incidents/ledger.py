"""Reads what the search for a cause asks about, with a fixed number of queries for each level."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from uuid import UUID

import msgspec

from apps.api.database import fetch
from apps.catalog.browse import facets, rows
from apps.catalog.models import DatasetSchema, Job, JobDataset
from apps.core import ordering
from apps.core.documents import Field
from apps.core.incidents import rhythm
from apps.core.incidents.attempts import attempts_on
from apps.core.incidents.history import Attempt, Check, Inflow, SchemaSpan, Visit, Writer
from apps.core.vocabulary import Ends, Kind, Role
from apps.dependencies.survey import Survey
from apps.dependencies.tasks import Task
from apps.incidents.blocks import Blocks
from apps.incidents.runs import Moment, Runs, fetch_at
from apps.lineage.columns.reading import MEMBERS
from apps.lineage.models import Evidence

MAX_CHECKS = 200
MAX_STARTS = 3000

_CHECKS = """
    SELECT DISTINCT asked.id, use.first_at, use.run_id, run.job_id, use.assertions::text
    FROM unnest(%(ids)s::uuid[], %(times)s::timestamptz[]) asked (id, at), LATERAL (
        (SELECT * FROM catalog_rundataset WHERE dataset_id = asked.id AND first_at <= asked.at
         ORDER BY first_at DESC LIMIT %(most)s)
        UNION ALL
        (SELECT * FROM catalog_rundataset WHERE dataset_id = asked.id AND first_at > asked.at
         ORDER BY first_at LIMIT %(most)s)
    ) use JOIN catalog_run run ON run.id = use.run_id
    WHERE use.assertions IS NOT NULL AND coalesce(run.ended_at, use.first_at) <= %(now)s
"""
# Retries and mapped instances under one parent run are one beat of the rhythm.
_STARTS = """
    SELECT asked.id, asked.at, ARRAY(
        SELECT DISTINCT min(start) FROM (
            SELECT coalesce(started_at, seen_at) AS start, coalesce(parent_id, id) AS round FROM catalog_run
            WHERE job_id = asked.id AND seen_at <= asked.at AND state IS DISTINCT FROM 'upstream_failed'
            ORDER BY seen_at DESC LIMIT %(most)s
        ) recent GROUP BY round ORDER BY 1
    ) FROM unnest(%(ids)s::uuid[], %(times)s::timestamptz[]) asked (id, at)
"""


class Ledger:
    """A `History`, as it stood at `now`."""

    def __init__(self, now: datetime) -> None:
        self.survey = Survey()
        self.runs = Runs(now)
        self.hidden_jobs: set[UUID] = set()
        """Those whose runs were passed over."""
        self._blocks = Blocks(self.survey, self.runs)
        self._tasks: dict[UUID, Task] = {}
        self._names: dict[UUID, list[UUID]] = {}
        self._present: dict[UUID, dict[Task, set[UUID]]] = {}
        """By dataset and present writer: the jobs whose runs may write it."""
        self._writers: dict[Moment, list[Writer]] = {}
        self._inflows: dict[UUID, list[Inflow]] = defaultdict(list)
        self._checks: dict[UUID, set[Check]] = defaultdict(set)
        self._schemas: dict[UUID, list[SchemaSpan]] = defaultdict(list)

    @property
    def tasks(self) -> dict[UUID, Task]:
        return self._tasks | self._blocks.culprits

    def writers(self, visit: Visit) -> list[Writer]:
        return self._writers[visit.dataset, visit.time]

    def inflows(self, dataset: UUID) -> list[Inflow]:
        return self._inflows[dataset]

    def checks(self, dataset: UUID) -> Collection[Check]:
        return self._checks[dataset]

    def schemas(self, dataset: UUID) -> list[SchemaSpan]:
        return self._schemas[dataset]

    def precedes(self, first: UUID, second: UUID) -> bool:
        places = self.survey.order.places
        return second in places and bool(ordering.paths_to(places, second, {first}))

    def load(self, visits: Collection[Visit]) -> None:
        if datasets := {visit.dataset for visit in visits} - self._names.keys():
            self._load_datasets(datasets)
        if moments := {(visit.dataset, visit.time) for visit in visits} - self._writers.keys():
            self._load_writers(moments)
            self._load_checks(moments)

    def _task(self, job: UUID) -> Task | None:
        """A task that has been removed since still stands for its own runs."""
        roster = self.survey.roster
        task = roster.task_of(job) or (roster.alone(roster.jobs[job]) if job in roster.jobs else None)
        return task and self._tasks.setdefault(task.id, task)

    def _load_datasets(self, datasets: set[UUID]) -> None:
        standing = {name: dataset for dataset, name in fetch(MEMBERS, {"ids": list(datasets)})}
        for name, dataset in standing.items():
            self._names.setdefault(dataset, []).append(name)
        evidence = Evidence.objects.filter(target_id__in=datasets, ends=Ends.DATASETS)
        edges = list(
            evidence.values_list("target_id", "source_id", "kind", "job_id", "opened_at", "closed_at")
        )
        uses = JobDataset.objects.filter(dataset_id__in=standing, role=Role.WRITE)
        writing = list(uses.values_list("dataset_id", "job_id"))
        self.survey.roster.load([*(job for _, job in writing), *(edge[3] for edge in edges if edge[3])])
        for target, source, kind, job, opened_at, closed_at in edges:
            task = self._task(job) if job else None
            self._inflows[target].append(
                Inflow(source, Kind(kind), task.id if task else None, opened_at, closed_at)
            )

        for dataset, tasks in self.survey.users(datasets, Role.WRITE).items():
            self._present[dataset] = {task: set(task.job_ids) for task in tasks}
            self._tasks |= {task.id: task for task in tasks}
        for name, job in writing:
            if (task := self._task(job)) in self._present[standing[name]] and task:
                self._present[standing[name]][task].add(job)

        spans = DatasetSchema.objects.filter(dataset_id__in=standing)
        by_dataset = defaultdict(list)
        for row in spans.values_list("dataset_id", "first_at", "last_at", "whole", "document_id"):
            by_dataset[standing[row[0]]].append(row[1:])
        changed = {dataset: each for dataset, each in by_dataset.items() if len(each) > 1}
        bodies = facets.documents(span[3] for each in changed.values() for span in each)
        for dataset, each in changed.items():
            self._schemas[dataset] = [
                SchemaSpan(first_at, last_at, whole, msgspec.convert(bodies[id], list[Field]))
                for first_at, last_at, whole, id in sorted(each)
            ]

    def _load_writers(self, moments: set[Moment]) -> None:
        named = self.runs.of_datasets({(name, time) for id, time in moments for name in self._names[id]})
        by_job = self.runs.of_jobs(
            {(job, time) for id, time in moments for jobs in self._present[id].values() for job in jobs}
        )
        self.survey.roster.load(run.job for each in named.values() for run in each)
        apart = self._hidden_jobs(run.job for each in named.values() for run in each)
        attempts: dict[UUID, dict[Task, list[Attempt]]] = {}
        for dataset in {id for id, _ in moments}:
            runs: dict[Task, set[Attempt]] = defaultdict(set)
            for task, jobs in self._present[dataset].items():
                runs[task].update(run for job in jobs for run in by_job[job])
            for run in (run for name in self._names[dataset] for run in named[name] if run.job not in apart):
                if (owner := self._task(run.job)) and not self._only_announces(owner, dataset):
                    runs[owner].add(run)
            attempts[dataset] = {
                task: attempts_on(dataset, each, task.job_ids) for task, each in runs.items()
            }

        suspects: dict[Moment, list[Writer]] = defaultdict(list)
        last_tried: dict[tuple[Task, datetime], datetime | None] = {}
        for dataset, time in moments:
            self._writers[dataset, time] = []
            for task, each in sorted(attempts[dataset].items(), key=lambda item: item[0].job):
                # Who writes it at present says nothing of who did at an earlier time that was asked about.
                is_present = task in self._present[dataset] or self._was_writing(task, dataset)
                is_streaming = self.survey.is_streaming(task)
                writer = Writer(task.id, each, is_present, is_streaming)
                self._writers[dataset, time].append(writer)
                begun = [run for run in each if run.start <= time]
                if rhythm.may_be_due([run.start for run in begun], time):
                    suspects[begun[-1].job, time].append(writer)
                if is_present:
                    times = [last_tried.get((task, time)), *(run.start for run in begun[-1:])]
                    last_tried[task, time] = max(filter(None, times), default=None)
        for job, time, starts in fetch_at(_STARTS, suspects, most=MAX_STARTS):
            for writer in suspects[job, time]:
                writer.starts = starts
        blocks = self._blocks.find(last_tried)
        for dataset, time in moments:
            for writer in self._writers[dataset, time]:
                writer.block = blocks.get((self._tasks[writer.task], time))

    def _hidden_jobs(self, jobs: Iterable[UUID]) -> set[UUID]:
        apart = self.survey.screen.veil.among(Job, jobs)
        self.hidden_jobs |= apart
        return apart

    def _only_announces(self, task: Task, dataset: UUID) -> bool:
        job = self.survey.roster.jobs.get(task.id)
        return bool(job and job.only_announces and task not in self._present[dataset])

    def _was_writing(self, task: Task, dataset: UUID) -> bool:
        now = self.runs.now
        edges = (each for each in self._inflows[dataset] if each.task == task.id)
        return any(each.closed_at and each.opened_at <= now < each.closed_at for each in edges)

    def _load_checks(self, moments: set[Moment]) -> None:
        standing = {name: id for id, _ in moments for name in self._names[id]}
        asked = {(name, time) for id, time in moments for name in self._names[id]}
        found = fetch_at(_CHECKS, asked, most=MAX_CHECKS, now=self.runs.now)
        apart = self._hidden_jobs(row[3] for row in found)
        for name, at, run, job, stored in (row for row in found if row[3] not in apart):
            self._checks[standing[name]].update(
                Check(at, run, job, each.assertion, each.column, each.success, is_warning(each.severity))
                for each in rows.assertions(msgspec.json.decode(stored))
                if each.success is not None
            )


def is_warning(severity: str | None) -> bool:
    return (severity or "").lower().startswith("warn")
