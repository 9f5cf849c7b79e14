"""Keeps hidden tasks and datasets out of a survey, and remembers what it kept out."""

from collections.abc import Iterable
from functools import cached_property
from uuid import UUID

from apps.catalog import hidden
from apps.catalog.models import Dataset, Job
from apps.core.vocabulary import Role
from apps.dependencies.tasks import Roster, Task
from apps.dependencies.uses import Uses


class Screen:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self.met: set[UUID] = set()
        """The hidden tasks and datasets that were left out."""
        self.trimmed: set[Task] = set()
        """The tasks that read or write more than is shown."""
        self.written: set[UUID] = set()
        """The datasets that hidden tasks write."""

    @cached_property
    def veil(self) -> hidden.Veil:
        return hidden.load()

    def hidden_tasks(self, tasks: Iterable[Task]) -> set[Task]:
        """A node that has no job yet is hidden with its pipeline."""
        jobs = {task: task.id if task.id in self._roster.jobs else task.pipeline_id for task in tasks}
        apart = self.veil.among(Job, jobs.values())
        return {task for task, job in jobs.items() if job in apart}

    def trim(self, found: dict[Task, Uses]) -> None:
        if not self.veil:
            return
        tasks = self.hidden_tasks(found)
        named = (id for uses in found.values() for each in uses.values() for id in each)
        datasets = self.veil.among(Dataset, named)
        for task, uses in found.items():
            self.written.update(uses[Role.WRITE] if task in tasks else ())
            for each in uses.values():
                for id in list(each) if task in tasks else datasets & each.keys():
                    del each[id]
                    self.met.add(task.id if task in tasks else id)
                    self.trimmed.add(task)
