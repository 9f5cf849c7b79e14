"""How Marquez's routes find a namespace, dataset, job or run by name."""

from urllib.parse import quote

from tests.marquez.support import RUN, V1, below, drawn
from tests.support.events import (
    DB,
    JOBS,
    dataset,
    run_event,
    run_id,
)


def test_any_name_works_in_a_path_and_in_a_node_id(api, ingest):
    names = [
        "/a//b/",
        "a:b:c",
        "a%2Fb",
        "100%",
        "a@b+c?d#e",
        " a b ",
        "📦",
        "a\nb",
        "x/jobs/y",
        "x/datasets/y",
    ]
    names += ["x/runs", "x/versions", "datasets", "x/jobs", f"x/versions/{RUN}", f"x#{RUN}"]
    refs = [{"namespace": space, "name": name} for name in names for space in ("odd://h:1/p", name)]
    ingest(run_event(n, 0, [], [ref]) | {"job": ref} for n, ref in enumerate(refs))
    for ref in refs:
        space, name = ref.values()
        for kind, items in (("dataset", "versions"), ("job", "runs")):
            assert api.json(below(space, f"{kind}s", name))["id"] == ref
            assert api.json(below(space, f"{kind}s", name, items), limit=1)["totalCount"] == 1
    for ref in refs[::2]:
        assert drawn(api, "dataset:{namespace}:{name}".format(**ref)) == {"{name}>{name}".format(**ref)}
    assert [api.json(below(name))["name"] for name in names] == names


def test_a_final_slash_changes_nothing_unless_it_is_part_of_a_name(api, ingest):
    ingest(run_event("x", 0, ["a"]), run_event("x/", 1))
    for address in (
        f"{V1}/namespaces",
        f"{V1}/events/lineage",
        f"{V1}/jobs/runs/{run_id(('x', 0))}",
        below(JOBS, "jobs"),
        below(JOBS, "jobs", "x", "runs"),
        below(DB, "datasets"),
    ):
        assert api.json(f"{address}/") == api.json(address)
    assert drawn(api, f"job:{JOBS}:x") and api.json(f"{V1}/lineage/", nodeId=f"job:{JOBS}:x")["graph"]
    assert api.json(below(JOBS, "jobs", "x/"))["name"] == "x/"


def test_paging_parameters_tell_a_list_from_a_name_that_looks_like_one(api, ingest):
    ingest(run_event("x", 0), run_event("x/runs", 1))
    assert api.json(below(JOBS, "jobs", "x/runs"))["name"] == "x/runs"
    assert api.json(below(JOBS, "jobs", "x", "runs"), limit=100)["runs"][0]["id"] == run_id(("x", 0))


def test_a_dataset_is_found_by_the_name_that_was_reported(api, ingest):
    table = {"namespace": "hive://store:9083", "name": "dw.orders"}
    path = dataset("orders/dt=1", "s3a://lake", symlinks={"identifiers": [table | {"type": "TABLE"}]})
    ingest(run_event("load", 0, [dataset("Shop.A", "postgresql://DB"), dataset("t", "my store")], [path]))
    for namespace, name, found in [
        ("postgresql://DB", "Shop.A", dataset("shop.a")),
        ("s3a://lake", "orders/dt=1", table),
        ("s3://lake", "orders", table),
        ("my_store", "t", dataset("t", "my store")),
    ]:
        assert api.json(below(namespace, "datasets", name))["id"] == found
        assert [each["id"] for each in api.json(below(namespace, "datasets"))["datasets"]] == [found]
        asked = f"dataset:{namespace}:{name}"
        nodes = {each["id"]: each["data"]["id"] for each in api.json(f"{V1}/lineage", nodeId=asked)["graph"]}
        assert nodes[asked] == found
    listed = [each["name"] for each in api.json(f"{V1}/namespaces")["namespaces"]]
    assert listed == [JOBS, "hive://store:9083", "my store", DB, "s3://lake"]
    assert api.get(below("s3://lake", "datasets", "absent")).status_code == 404


def test_datasets_that_are_local_to_their_jobs_stay_apart(api, ingest):
    ingest(run_event(job, 0, ["LogicalRDD"], ["x"]) for job in ("one", "two"))
    nodes = api.json(f"{V1}/lineage", nodeId=f"dataset:{DB}:x")["graph"]
    local = [each["id"] for each in nodes if each["data"]["name"] == "LogicalRDD"]
    assert sorted(min(drawn(api, id)) for id in local) == ["LogicalRDD>one", "LogicalRDD>two"]


def test_a_job_is_also_found_under_its_parents_name_and_a_run_by_any_id(api, ingest):
    ingest(
        run_event("dag.task", 0, run="task", parent=("dag", "dag")),
        run_event("app", 1, parent=("dag.task", "task")),
        run_event("old", 2) | {"run": {"runId": "manual/2026-03-01T00:00:00+00:00"}},
    )
    task = api.json(below(JOBS, "jobs", "dag.task"))
    assert (task["simpleName"], task["parentJobName"]) == ("task", "dag")
    assert task["latestRun"]["args"] == {"run_id": run_id("dag"), "name": "dag", "namespace": JOBS}
    assert api.json(below(JOBS, "jobs", "dag.task.app"))["name"] == "app"
    assert api.get(below(JOBS, "jobs", "other.app")).status_code == 404
    assert api.json(below(JOBS, "jobs", "dag"))["latestRun"]["state"] == "NEW"
    old = api.json(f"{V1}/jobs/runs/{quote('manual/2026-03-01T00:00:00+00:00', safe='')}")
    assert api.json(f"{V1}/jobs/runs/{old['id']}") == old
