"""Short histories, each with the edges that it leaves open and closed."""

from tests.support.events import (
    DAY,
    dag_start,
    dataset_event,
    dropped,
    graph_event,
    job_event,
    job_ref,
    lineage_facet,
    run_event,
    with_columns,
)

SEPARATE = [with_columns("x", id=["a.id"]), with_columns("y", id=["b.id"])]
SNAPSHOTS = {"jobType": {"emissionPattern": {"eventContentMode": "COMPLETE_SNAPSHOT"}}}
DROP = {"lifecycleStateChange": {"lifecycleStateChange": "DROP"}}


def task(name, minute, inputs=(), outputs=(), dag_run=1, **options):
    return run_event(f"dag.{name}", minute, inputs, outputs, parent=("dag", dag_run), **options)


def instance(index, minute, source, target):
    facets = {"airflow": {"taskInstance": {"map_index": index}}}
    return task("mapped", minute, source, target, run="shared", run_facets=facets)


def workflow(name, minute, *jobs):
    nodes = [{"name": job, "job": job_ref(job)} for job in jobs]
    return graph_event(name, minute, kind="WORKFLOW_GRAPH", nodes=nodes)


# Each story: its events, the edges current at the end, and those that were current only earlier.
STORIES = {
    "runs with different datasets do not cross": (
        [run_event("j", 0, "a", "x"), run_event("j", 10, "b", "y")],
        "a>x b>y",
        "",
    ),
    "a later run writes the output from other inputs": (
        [run_event("j", 0, "a", "x"), run_event("j", 10, "b", "x")],
        "b>x",
        "a>x",
    ),
    "a failed run opens edges and closes none": (
        [run_event("j", 0, "a", "x"), run_event("j", 10, "b", "x", type="FAIL")],
        "a>x b>x",
        "",
    ),
    "later events that list nothing remove nothing": (
        [
            run_event("j", 0, "a", "x", type="START", run=1),
            run_event("j", 1, type="RUNNING", run=1),
            run_event("j", 2, type="FAIL", run=1),
        ],
        "a>x",
        "",
    ),
    "a run that reports no input closes nothing": (
        [run_event("j", 0, "a", "x"), run_event("j", 10, "", "x")],
        "a>x",
        "",
    ),
    "a run is never closed to late datasets": (
        [run_event("j", 0, "a", run=1), run_event("j", 1, outputs="x", type="OTHER", run=1)],
        "a>x",
        "",
    ),
    "a failure noticed late does not outlast the run that replaced it": (
        [
            run_event("j", 0, "a", "x", type="START", run=1),
            run_event("j", 10, "b", "x"),
            run_event("j", 20, type="FAIL", run=1),
        ],
        "b>x",
        "a>x",
    ),
    "another job's writes close nothing": (
        [run_event("j", 0, "a", "x"), run_event("k", 10, "b", "x")],
        "a>x b>x",
        "",
    ),
    "runs under one parent count together": (
        [
            task("t", 0, "a", "x"),
            task("t", 1, "b", "x"),
            task("t", 10, "a", "x", 2),
            task("t", 11, "c", "x", 2),
        ],
        "a>x c>x",
        "b>x",
    ),
    "mapped instances that share a run id stay apart": (
        [instance(0, 0, "a", "x"), instance(1, 1, "b", "y")],
        "a>x b>y",
        "",
    ),
    "better evidence within a run leaves no trace of the guess": (
        [run_event("j", 0, "ab", "xy", type="START", run=1), run_event("j", 1, "ab", SEPARATE, run=1)],
        "a>x b>y",
        "",
    ),
    "better evidence in a later run closes the guess": (
        [run_event("j", 0, "ab", "xy"), run_event("j", 10, "ab", SEPARATE)],
        "a>x b>y",
        "a>y b>x",
    ),
    "a run that fails before sending its evidence brings no guesses back": (
        [run_event("j", 0, "ab", SEPARATE), run_event("j", 10, "ab", "xy", type="FAIL")],
        "a>x b>y",
        "",
    ),
    "the newest snapshot is current": (
        [
            run_event("j", 0, "a", "x", type="RUNNING", run=1, job_facets=SNAPSHOTS),
            run_event("j", 10, "b", "x", type="RUNNING", run=1, job_facets=SNAPSHOTS),
        ],
        "b>x",
        "a>x",
    ),
    "a view is redefined": ([job_event("v", 0, "a", "x"), job_event("v", 10, "b", "x")], "b>x", "a>x"),
    "a definition drops an output": (
        [job_event("v", 0, "a", "xy"), job_event("v", 10, "a", "x")],
        "a>x",
        "a>y",
    ),
    "a definition overrules an earlier run": (
        [run_event("v", 0, "a", "x"), job_event("v", 10, "b", "x")],
        "b>x",
        "a>x",
    ),
    "a definition with no datasets says nothing": (
        [job_event("v", 0, "a", "x"), job_event("v", 10)],
        "a>x",
        "",
    ),
    "a definition leaves what only runs can see": (
        [job_event("j", 0, "a", "x"), run_event("j", 5, "af", "x"), job_event("j", 10, "b", "x")],
        "b>x f>x",
        "a>x",
    ),
    "a graph leaves a file named at run time": (
        [
            run_event("p", 0, "f", "x"),
            graph_event("p", 10, ["12", "23"], {"2": "b"}, {"3": "x"}),
        ],
        "b>x f>x",
        "",
    ),
    "a hop is disabled": (
        [
            graph_event("p", 0, ["12"], {"1": "a"}, {"2": "x"}),
            graph_event("p", 10, [("1", "2", False)], {"1": "a"}, {"2": "x"}),
        ],
        "",
        "a>x",
    ),
    "a hop between nodes that report for themselves is removed": (
        [
            graph_event("p", 0, ["12"], run=1),
            run_event("p/1", 1, "a", parent=("p", 1)),
            run_event("p/2", 2, outputs="x", parent=("p", 1)),
            graph_event("p", 10, ["13", "32"], run=2),
            graph_event("p", 20, ["13", "23"]),
        ],
        "",
        "a>x",
    ),
    "a run's graph describes later runs too": (
        [
            graph_event("p", 0, ["12"], run=1),
            run_event("p/1", 11, "a", parent=("p", 2)),
            run_event("p/2", 12, outputs="x", parent=("p", 2)),
        ],
        "a>x",
        "",
    ),
    "a task moves into a group, and so has a new name": (
        [
            dag_start("dag", 0, {"t": []}, run=1),
            task("t", 1, "a", "x"),
            dag_start("dag", 10, {"g.t": []}, run=2),
            task("g.t", 11, "a", "y", 2),
        ],
        "a>y",
        "a>x",
    ),
    "what a removed task started goes with it": (
        [
            dag_start("dag", 0, {"t": []}, run=1),
            task("t", 1, run="t"),
            run_event("spark", 2, "a", "x", parent=("dag.t", "t")),
            dag_start("dag", 10, {"u": []}, run=2),
        ],
        "",
        "a>x",
    ),
    "a removed task that an old run still executes is closed by the next definition": (
        [
            dag_start("dag", 0, {"t": []}, run=1),
            dag_start("dag", 10, {"u": []}, run=2),
            task("t", 11, "a", "x"),
            dag_start("dag", 20, {"u": []}, run=3),
        ],
        "",
        "a>x",
    ),
    "a job that moves to another workflow is not removed": (
        [workflow("v", 0, "j"), run_event("j", 1, "a", "x"), workflow("w", 5, "j"), workflow("v", 10, "k")],
        "a>x",
        "",
    ),
    "what another task starts as well is not removed with the first": (
        [
            dag_start("dag", 0, {"t": [], "u": []}, run=1),
            task("t", 1, run="t"),
            run_event("app", 2, "a", "x", parent=("dag.t", "t")),
            task("u", 3, run="u"),
            run_event("app", 4, "b", "y", parent=("dag.u", "u")),
            dag_start("dag", 10, {"t": []}, run=2),
        ],
        "a>x",
        "b>y",
    ),
    "a job that has left its workflow goes on alone": (
        [workflow("w", 0, "j"), workflow("w", 2, "k"), run_event("j", 3, "a", "x"), workflow("w", 4, "k")],
        "a>x",
        "",
    ),
    "a job leaves its workflow": (
        [workflow("w", 0, "j"), run_event("j", 1, "a", "x"), workflow("w", 2, "k")],
        "",
        "a>x",
    ),
    "a reader's silence closes nothing": (
        [
            graph_event("p", 0, ["13", "23"]),
            *(run_event(f"p/{node}", 1, source, parent=("p", 1)) for node, source in ("1a", "2b")),
            run_event("p/3", 2, outputs="x", parent=("p", 1)),
            run_event("p/1", 11, "a", parent=("p", 2)),
            run_event("p/3", 12, outputs="x", parent=("p", 2)),
        ],
        "a>x b>x",
        "",
    ),
    "node runs with no parent stay in step after a stray run and a retry": (
        [
            graph_event("p", 0, ["rw"]),
            run_event("p/w", 1, outputs="s"),
            run_event("p/r", 100, "a"),
            run_event("p/w", 101, outputs="x", type="FAIL"),
            run_event("p/w", 102, outputs="x"),
            run_event("p/r", 200, "b"),
            run_event("p/w", 201, outputs="y"),
        ],
        "a>x b>y",
        "",
    ),
    "a half-finished pipeline run brings no guesses back": (
        [
            graph_event("p", 0, ["13", "24"]),
            *(run_event(f"p/{node}", 1, source, parent=("p", 1)) for node, source in ("1a", "2b")),
            *(run_event(f"p/{node}", 2, "", target, parent=("p", 1)) for node, target in ("3x", "4y")),
            run_event("p", 10, "ab", "xy", type="START", run=2),
            run_event("p/1", 11, "a", parent=("p", 2)),
            run_event("p/3", 11, outputs="x", parent=("p", 2)),
        ],
        "a>x b>y",
        "",
    ),
    "a definition without the lineage facet does not take it back": (
        [job_event("j", 0, "ab", "xy", lineage_facet(x=["a"], y=["b"])), job_event("j", 10, "ab", "xy")],
        "a>x b>y",
        "",
    ),
    "but deleting the facet does": (
        [
            job_event("j", 0, job_facets=lineage_facet(x=["a"])),
            job_event("j", 10, job_facets={"lineage": {"_deleted": True}}),
        ],
        "",
        "a>x",
    ),
    "an edge is ruled out and shown again at one instant": (
        [
            run_event("j", 0, type="START", run=1),
            run_event("j", 1, "a", "x", type="RUNNING", run=1),
            job_event("j", 1, "b", "x"),
            run_event("j", 1, "a", "x", type="START", run=2),
            run_event("j", 2, run=1),
        ],
        "a>x",
        "b>x",
    ),
    "a dropped source is read again": (
        [run_event("j", 0, "a", "x"), dataset_event("a", 10, **DROP), run_event("j", 20, "a", "x")],
        "a>x",
        "",
    ),
    "a drop fails": (
        [
            run_event("j", 0, "a", "x"),
            run_event("k", 10, "", [dropped("a")], type="START", run=1),
            run_event("k", 11, "", [dropped("a")], type="FAIL", run=1),
        ],
        "a>x",
        "",
    ),
    "a staging table is read further down, by a run that names no root and drops it": (
        [
            task("fill", 0, "a", ["tmp"]),
            task("load", 1, run="load"),
            run_event("app", 2, [dropped("tmp")], "x", parent=("dag.load", "load")),
        ],
        "a>x",
        "",
    ),
    "one root run uses a staging name twice": (
        [
            task(f"step{minute}", minute, inputs, outputs)
            for minute, (inputs, outputs) in enumerate(
                [("a", "s"), ("s", "x"), ("", [dropped("s")]), ("b", "s"), ("s", "y"), ("", [dropped("s")])]
            )
        ],
        "a>x b>y",
        "",
    ),
    "a monthly job fails before it names its output": (
        [run_event("j", 0, "a", "x"), run_event("j", 31 * DAY, "a", type="FAIL")],
        "a>x",
        "",
    ),
    "a source is dropped": ([run_event("j", 0, "a", "x"), run_event("k", 10, "", [dropped("a")])], "", "a>x"),
    "a target is dropped": ([run_event("j", 0, "a", "x"), dataset_event("x", 10, **DROP)], "", "a>x"),
    "a dataset is dropped and created again": (
        [run_event("j", 0, "a", "x"), dataset_event("a", 10, **DROP), run_event("k", 20, "", "a")],
        "a>x",
        "",
    ),
    "a staging table is temporary, and two roots' tables of one name never join": (
        [
            task("fill", 0, "a", ["tmp"]),
            task("load", 1, ["tmp"], "x"),
            task("tidy", 2, "", [dropped("tmp")]),
            run_event("other", 10, "b", ["tmp"], parent=("o", 9)),
            run_event("other2", 11, ["tmp"], "y", parent=("o", 9)),
            run_event("other3", 12, "", [dropped("tmp")], parent=("o", 9)),
        ],
        "a>x b>y",
        "",
    ),
    "a table that is dropped and then written is being replaced": (
        [task("tidy", 0, "", [dropped("s")]), task("fill", 1, "a", "s"), task("load", 2, "s", "x")],
        "a>s s>x",
        "",
    ),
    "the job goes on for 30 days without writing an output": (
        [
            run_event("j", 0, "a", "xy"),
            run_event("j", 29 * DAY, "a", "y"),
            run_event("j", 31 * DAY, "a", "y"),
        ],
        "a>y",
        "a>x",
    ),
    "or goes on only reading": ([run_event("j", 0, "a", "x"), run_event("j", 31 * DAY, "a")], "", "a>x"),
    "runs that report no datasets at all say nothing": (
        [run_event("j", 0, "a", "x"), run_event("j", 31 * DAY)],
        "a>x",
        "",
    ),
    "29 days are not enough": (
        [run_event("j", 0, "a", "xy"), run_event("j", 29 * DAY, "a", "y")],
        "a>x a>y",
        "",
    ),
    "a job that runs rarely keeps its edges": (
        [
            run_event("j", 0, "a", "x"),
            run_event("j", 90 * DAY, "a", "x"),
            run_event("k", 200 * DAY, "b", "y"),
        ],
        "a>x b>y",
        "",
    ),
}
