"""Lists, search, details, dependencies and causes while something is hidden."""

import pytest

from apps.catalog.models import Dataset, Hiding, Job
from tests.dependencies.support import report, statuses
from tests.hiding.support import hide, listed, put
from tests.support.events import DB, JOBS, at, run_event, with_schema


@pytest.fixture
def estate(ingest):
    ingest(
        run_event("load orders", 1, ["raw"], [with_schema("orders", "orders_id")], type="FAIL"),
        run_event("report", 2, ["orders"], ["orders_report"]),
    )


def found(api, **parameters):
    reply = api.json("/api/search", q="orders", **parameters)
    return {hit["name"] for group in reply["groups"] for hit in group["results"]}, reply["hidden"]["count"]


def test_lists_search_and_home_leave_hidden_things_out_count_them_and_can_show_them(api, estate):
    hide(api, "dataset", "orders")
    hide(api, "job", "load orders")
    assert listed(api, "datasets") == (["orders_report", "raw"], 1)
    assert listed(api, "datasets", q="raw") == (["raw"], 0)
    assert listed(api, "datasets", hidden=True) == (["orders"], 1)
    for path in ("jobs", "runs"):
        assert (listed(api, path), listed(api, path, hidden=True)) == ((["report"], 1), (["load orders"], 1))
    assert found(api) == ({"orders_report"}, 3)
    assert found(api, hidden=True) == ({"orders", "orders_id", "load orders"}, 3)
    home = api.json("/api/home")
    assert (home["failed_runs"], home["exact"]) == ([], 0)
    assert home["totals"] == {
        "datasets": 2,
        "jobs": 1,
        "pipelines": 0,
        "runs": 1,
        "hidden_datasets": 1,
        "hidden_jobs": 1,
        "estimated": False,
    }


def test_a_direct_link_opens_and_says_who_hid_it_and_why(api, estate):
    orders, load = Dataset.objects.get(name="orders").id, Job.objects.get(name="load orders").id
    put(api, id=str(load), note="Moved to postgres://me:hunter2@db")
    job = api.json(f"/api/jobs/{load}")
    assert job["hiding"] == api.json("/api/hidings")["results"][0]
    assert job["hiding"]["note"] == "Moved to postgres://me:REDACTED@db"
    assert job["hiding"]["author"]
    assert listed(api, "runs", job=load) == (["load orders"], 0)
    page = api.json(f"/api/datasets/{orders}")
    assert (page["hiding"], page["writers"], page["writer_count"], page["hidden_jobs"]) == (None, [], 0, 1)

    hide(api, "dataset_namespace")
    assert api.json(f"/api/datasets/{orders}")["hiding"]["kind"] == "dataset_namespace"
    job = api.json(f"/api/jobs/{load}")
    assert (job["inputs"], job["outputs"], job["hidden_datasets"]) == ([], [], 2)


@pytest.mark.parametrize(
    ("hidden", "is_ready"),
    [
        (("job", "load orders"), True),
        (("dataset", "orders"), False),
        (("job", "report"), False),
        (("job_namespace",), False),
    ],
)
def test_dependencies_leave_hidden_things_out_and_the_gate_ignores_only_a_hidden_writer(
    api, estate, hidden, is_ready
):
    assert statuses(api) == {"load orders>report": "missing"}
    hide(api, *hidden)
    assert statuses(api) == statuses(api, "report") == {}
    assert report(api)["hidden"] >= report(api, "report")["hidden"] == 1
    assert "orders" not in [each["dataset"]["name"] for each in report(api)["unwritten"]]
    gate = api.json("/api/readiness", namespace=JOBS, name="report", date="2026-03-01")
    assert (gate["ready"], [each["cause"] for each in gate["ignored"]]) == (is_ready, ["hidden"] * is_ready)


def test_causes_pass_over_a_hidden_job_and_say_so(api, estate):
    asked = {"namespace": DB, "name": "orders_report", "at": at(5)}
    assert api.json("/api/causes", **asked)["cause"]["task"]["name"] == "load orders"
    hide(api, "job", "load orders")
    reply = api.json("/api/causes", **asked)
    assert (reply["findings"], reply["hidden_edges"], reply["hidden_jobs"]) == ([], 1, 1)
    assert reply["summary"].endswith("1 hidden edge was not followed.")


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({}, 400, "kind"),
        ({"kind": "job"}, 400, "namespace"),
        ({"kind": "job", "namespace": JOBS}, 400, "name"),
        ({"kind": "job_namespace", "namespace": JOBS, "name": "x"}, 400, "name"),
        ({"id": "0" * 32, "kind": "job"}, 400, "id"),
        ({"id": "0" * 32}, 404, None),
        ({"kind": "job_namespace", "namespace": JOBS, "hiden": False}, 400, None),
    ],
)
def test_a_bad_request_hides_nothing(api, body, status, field):
    reply = put(api, **body)
    assert (reply.status_code, reply.json()["field"], Hiding.objects.count()) == (status, field, 0)


def test_the_admin_hides_lists_and_restores(api, estate, admin_client):
    def act(page, action, row, **more):
        data = {"action": action, "_selected_action": row.id, **more}
        return admin_client.post(f"/admin/catalog/{page}/", data, follow=True).text

    assert "Hid 1." in act("dataset", "hide", Dataset.objects.get(name="raw"), note="<b>Scratch</b>")
    form = {"kind": "job_namespace", "namespace": JOBS}
    assert admin_client.post("/admin/catalog/hiding/add/", form).status_code == 302
    assert "hidden already" in admin_client.post("/admin/catalog/hiding/add/", form).text
    page = admin_client.get("/admin/catalog/hiding/").text
    assert "&lt;b&gt;Scratch" in page
    assert "2 hidden things" in page
    assert (listed(api, "datasets")[1], listed(api, "jobs")[1]) == (1, 2)
    assert "Still hidden with a pipeline or a namespace: 1" in act("job", "restore", Job.objects.first())
    assert "Restored 1." in act("hiding", "restore", Hiding.objects.get(name="raw"))
    assert "Restored 1." in act("namespace", "restore", Hiding.objects.get())
    assert (listed(api, "datasets")[1], listed(api, "jobs")[1]) == (0, 0)
