"""Names that would act if they were taken for markup, a formula or code, and an estate made of them."""

from tests.support.events import at, dataset, run_id

NAMES = [
    '<img src=x onerror="alert(1)" data-hostile></title></script><b data-hostile>',
    "\" data-hostile=\"' data-hostile='}) &amp;",
    "=1+1",
    "+1",
    "-1;=2",
    "@SUM(1)",
    "\t=1",
    "\r=1",
    "back\\slash\\u0027\\",
    "`echo a` $(echo b) {{7}} %s",
    "javascript:alert(1)",
    "a\u2028b\n# c\x1b[2J",
    "::error::d ##[error]e",
]
WORST = "=" + " ".join(NAMES)
LINK = "javascript:alert(1)"


def _about(name):
    return {
        "documentation": {"description": f"{name} [x]({LINK})", "contentType": "text/html"},
        "ownership": {"owners": [{"name": name, "type": name}]},
        "tags": {"tags": [{"key": name, "value": name, "source": name}]},
        name: {name: name, "url": LINK, "_producer": LINK, "_schemaURL": LINK},
    }


def _table(name, role, source=None):
    facets = _about(name) | {
        "schema": {"fields": [{"name": name, "type": name, "description": name}]},
        "dataSource": {"name": name, "uri": LINK},
    }
    if source:
        change = {"type": "DIRECT", "subtype": "TRANSFORMATION", "description": name}
        field = dataset(f"{name} {source}", name) | {"field": name, "transformations": [change]}
        facets["columnLineage"] = {"fields": {name: {"inputFields": [field]}}}
    return {"namespace": name, "name": f"{name} {role}", "facets": facets}


def _run(name, job, minute, type, **datasets):
    """A run of the flow if `job` is None, and otherwise of that task of it."""
    flow = {"job": {"namespace": name, "name": name}, "run": {"runId": run_id((name, None))}}
    facets = {
        "headwater_log": {"text": f"{name}\nERROR: {name}"},
        "headwater_execution": {
            "status": name,
            "metrics": {name: 1},
            "details": {name: name},
            "usage": [{"action": name, "resource": name}],
        },
    }
    if type == "FAIL":
        facets["errorMessage"] = {"message": name, "stackTrace": name, "programmingLanguage": name}
    job_facets = _about(name) | {"sourceCodeLocation": {"type": name, "url": LINK}}
    if job:
        facets["parent"] = flow
        job_facets["sql"] = {"query": "SELECT '{}'".format(name.replace("'", "''"))}
    return datasets | {
        "eventType": type,
        "eventTime": at(minute),
        "producer": name,
        "job": {"namespace": name, "name": f"{name}/{name} {job}" if job else name, "facets": job_facets},
        "run": {"runId": run_id((name, job)), "facets": facets},
    }


def _graph(name, minute, tasks):
    node = {"type": name, "description": name, "group": name, "notes": [name]}
    return {
        "kind": "WORKFLOW_GRAPH",
        "eventTime": at(minute),
        "job": {"namespace": name, "name": name},
        "project": name,
        "path": name,
        "schedule": name,
        "nodes": [node | {"name": f"{name} {task}"} for task in tasks],
        "transitions": [{"from": f"{name} {tasks[0]}", "to": f"{name} {tasks[1]}", "label": name}],
        "groups": [{"name": name, "label": name}],
    }


def events(name):
    """A flow `name`, in two versions. `<name> load` fails to make `<name> clean` from `<name> raw`.
    Nothing orders it before `<name> publish`, which makes `<name> mart`. All other text is `name` too."""
    load = {"inputs": [_table(name, "raw")], "outputs": [_table(name, "clean", "raw")]}
    publish = {"inputs": [_table(name, "clean")], "outputs": [_table(name, "mart", "clean")]}
    return [
        _graph(name, 0, ["start", "load"]),
        _graph(name, 1, ["start", "load", "publish"]),
        _run(name, None, 2, "START"),
        _run(name, "load", 3, "START", **load),
        _run(name, "load", 4, "FAIL", **load),
        _run(name, "publish", 5, "START", **publish),
        _run(name, "publish", 6, "COMPLETE", **publish),
        _run(name, None, 7, "FAIL"),
        {"eventTime": at(8), "dataset": dataset(f"{name} odd", name, schema={"fields": name})},
    ]
