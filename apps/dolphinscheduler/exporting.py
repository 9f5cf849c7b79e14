"""Adds missing dependencies to the user's own exports. They may hold secrets, so nothing is stored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apps.catalog.browse import rows
from apps.catalog.browse.graphs import latest_graphs
from apps.catalog.models import Job
from apps.core import ids
from apps.core.documents import Graph
from apps.core.vocabulary import Ref
from apps.dependencies.survey import Dependency, Survey
from apps.dependencies.tasks import Task
from apps.dolphinscheduler import sentences
from apps.dolphinscheduler.replies import (
    DolphinSchedulerExport,
    ExportAddition,
    ExportedFile,
    UnfixedDependency,
)
from apps.events.browse.status import activity
from apps.events.imports.held import definitions_held
from apps.formats.definitions.contract import Context, Definition, Options, Unusable
from apps.formats.definitions.importing import fingerprint
from apps.formats.definitions.uploads import Upload
from apps.formats.dolphinscheduler.datasources import Datasources
from apps.formats.dolphinscheduler.documents import read_document
from apps.formats.dolphinscheduler.events import INTEGRATION, task_job
from apps.formats.dolphinscheduler.export import caveats
from apps.formats.dolphinscheduler.export.order import Spot
from apps.formats.dolphinscheduler.export.planning import Addition, Need, Plan, plan
from apps.formats.dolphinscheduler.export.writing import Patience, Writer, as_text, new_codes
from apps.formats.dolphinscheduler.names import Names
from apps.formats.dolphinscheduler.reader import read_definitions_of
from apps.formats.dolphinscheduler.workflows import Workflow, read_workflow
from apps.formats.graph_event import read_graph
from apps.formats.redaction import redact
from apps.formats.values import JSON


class _Given(NamedTuple):
    file: int
    entry: JSON
    workflow: Workflow


def export(
    files: Sequence[tuple[str, bytes]], namespace: str | None, patience: Patience
) -> DolphinSchedulerExport:
    """Raises Unusable. Data comes from what was imported; order comes from the files, which may be newer."""
    reply = DolphinSchedulerExport([], [], [], 0, [])
    read = [each for index, (name, data) in enumerate(files) for each in _read(index, name, data, reply)]
    if not read:
        raise Unusable("No file holds a workflow.")
    context = Context(Upload(), Options(namespace=namespace), definitions_held)
    names = Names(context, ((each.workflow.project, each.workflow.name) for each in read))
    given: dict[Ref, _Given] = {}
    for each in read:
        job = names.job(each.workflow.project, each.workflow.name)
        if given.setdefault(job, each) is not each:
            raise Unusable(f"{files[each.file][0]}: The workflow “{job.name}” is given twice.")
        if not context.held([job]):
            raise Unusable(
                f"{files[each.file][0]}: The workflow “{job.name}” is not in the job namespace "
                f"“{job.namespace}”. Import the file first, or name the namespace that it went into."
            )
    if activity().pending:
        reply.caveats.append(
            "The server is still processing events, so some dependencies may not be known yet."
        )
    graphs = _stored_graphs(names.namespace)
    graphs |= {job: _graph(each.workflow, names, context, reply) for job, each in given.items()}

    needs = _needs(list(given), reply)
    planned = plan(graphs, needs, patience.minutes)
    _list_unfixed(planned, needs, reply)
    codes, changed = new_codes([each.workflow for each in read]), set()
    for job, each in given.items():
        additions = [addition for addition in planned.additions if addition.second.workflow == job]
        if additions:
            changed.add(each.file)
            reply.caveats += [
                caveats.COPY,
                *caveats.caveats(each.entry, graphs[job], additions, graphs, given),
            ]
        writer = Writer(each.entry, each.workflow, graphs, patience)
        writer.write(additions, codes)
        reply.added += [_added(addition, writer) for addition in additions]
    reply.caveats = list(dict.fromkeys(reply.caveats))
    for index, (name, _) in enumerate(files):
        if entries := [each.entry for each in read if each.file == index]:
            reply.files.append(ExportedFile(name, as_text(entries), index in changed))
    return reply


def _read(index: int, name: str, data: bytes, reply: DolphinSchedulerExport) -> Iterator[_Given]:
    try:
        document = read_document(data)
        if document.others:
            raise Unusable(f"{len(document.others):,} of its entries hold no workflow with tasks.")
        yield from (_Given(index, entry, read_workflow(entry)) for entry in document.workflows)
    except Unusable as error:
        raise Unusable(f"{name}: {error}") from None
    if not document.workflows:
        reply.caveats.append(f"{name} only lists datasources, and was left out.")


def _stored_graphs(namespace: str) -> dict[Ref, Graph]:
    jobs = Job.objects.filter(
        namespace_key=ids.namespace_id("job", namespace), integration=INTEGRATION, is_pipeline=True
    )
    latest = latest_graphs(list(jobs.values_list("id", flat=True)))
    return {each.graph.pipeline: each.graph for each in latest.values()}


def _graph(workflow: Workflow, names: Names, context: Context, reply: DolphinSchedulerExport) -> Graph:
    *_, whole = read_definitions_of(workflow, "", names, Datasources(names.namespace, {}, ()), context)
    assert isinstance(whole, Definition)
    redact(whole.event)
    held = context.held([whole.job])[whole.job]
    if held.fingerprint != fingerprint(whole.event):
        reply.caveats.append(
            f"The server's copy of {whole.job.name}, from {held.time:%Y-%m-%d %H:%M} UTC, "
            "differs from the file and may be older. Dependencies come from that copy: "
            "import the file, and export again."
        )
    return read_graph(whole.event, whole.job)[0]


def _needs(workflows: list[Ref], reply: DolphinSchedulerExport) -> dict[Need, Dependency]:
    survey = Survey()
    keys = [ids.job_id(job.namespace, job.name) for job in workflows]
    survey.roster.load(keys)
    missing = [
        each
        for each in survey.upstream([task for key in keys for task in survey.roster.tasks_in(key)])
        if not each.ordered
    ]
    if hidden := len(survey.screen.met):
        reply.caveats.append(f"No dependency was added for hidden tasks and datasets ({hidden:,}).")
    reply.left_alone = sum(not each.problem for each in missing)
    return {Need(_spot(each.downstream), _spot(each.upstream)): each for each in missing if each.problem}


def _spot(task: Task) -> Spot:
    return Spot(task.pipeline, task.node) if task.pipeline and task.node else Spot(task.job)


def _list_unfixed(planned: Plan, needs: dict[Need, Dependency], reply: DolphinSchedulerExport) -> None:
    known = rows.dataset_refs(id for need in planned.unfixed for id in needs[need].datasets)
    for need, reason in planned.unfixed.items():
        writer, reader = needs[need].upstream.job, needs[need].downstream.job
        datasets = sorted(Ref(known[id].namespace, known[id].name) for id in needs[need].datasets)
        sentence = sentences.unfixed(need, reason, reader, datasets)
        reply.unfixed.append(UnfixedDependency(writer, reader, datasets, reason, sentence))
        reply.caveats += [caveats.CYCLE] if reason == "cycle" else []


def _added(addition: Addition, writer: Writer) -> ExportAddition:
    window = addition.window
    node = writer.waiters[addition.second.node] if window else None
    return ExportAddition(
        kind="dependent" if window else "relation",
        upstream=task_job(*addition.first),
        downstream=task_job(*addition.second),
        node=node,
        window=window.value if window else None,
        sentence=sentences.added(addition, node),
    )
