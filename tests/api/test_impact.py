import csv
import io

import pytest

from tests.api.support import dataset_id, job_id, loads, names
from tests.support.events import dataset, lineage_facet, run_event, run_id


def listed(reply):
    return [(row["dataset"]["name"], row["distance"], row["evidence"]) for row in reply["results"]]


def as_csv(api, **parameters):
    response = api.get("/api/impact.csv", parameters, headers={"Accept": "text/csv"})
    assert response["Content-Type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(io.StringIO(response.content.decode())))


def test_an_exact_path_beats_a_shorter_guess_and_exact_rows_come_first(api, ingest):
    ingest(
        run_event("guess", 0, "ab", "xy"),
        run_event("told", 0, job_facets=lineage_facet(m=["a"])),
        loads("m>y"),
    )
    reply = api.json("/api/impact", id=dataset_id("a"))
    assert listed(reply) == [("m", 1, "declared"), ("y", 2, "sole"), ("x", 1, "assumed")]
    assert names(reply["results"][1]["path"]) == ["a", "m", "y"]
    assert [row["possible"] for row in reply["results"]] == [False, False, True]


def test_an_upstream_path_still_runs_with_the_flow(api, ingest):
    ingest(loads("a>b", "b>c"))
    reply = api.json("/api/impact", id=dataset_id("c"), direction="upstream")
    assert [names(row["path"]) for row in reply["results"]] == [["b", "c"], ["a", "b", "c"]]


def test_a_very_long_path_keeps_its_ends_and_counts_its_middle(api, ingest):
    ingest(loads(*(f"t{n}>t{n + 1}" for n in range(24))))
    last = api.json("/api/impact", id=dataset_id("t0"))["results"][-1]
    assert (last["distance"], last["path_omitted"]) == (24, 5)
    assert names(last["path"]) == [f"t{n}" for n in (*range(10), *range(15, 25))]


def test_a_job_affects_its_outputs_and_all_beyond(api, ingest):
    ingest(loads("a>x", "x>y"))
    assert listed(api.json("/api/impact", job=job_id("load a>x"))) == [("x", 1, None), ("y", 2, "sole")]


def test_a_run_that_failed_before_naming_outputs_affects_its_jobs(api, ingest):
    ingest(run_event("load", 0, "a", "x"), loads("x>y"), run_event("load", 9, type="FAIL", run=2))
    assert listed(api.json("/api/impact", run=run_id(2))) == [("x", 1, None), ("y", 2, "sole")]


def test_the_csv_has_owners_and_keeps_formulas_as_text(api, ingest):
    owned = dataset("=1+1", ownership={"owners": [{"name": "@finance"}, {"name": "data"}]})
    ingest(run_event("load", 0, "a", [owned]))
    (row,) = as_csv(api, id=dataset_id("a"))
    assert (row["name"], row["owners"], row["path"]) == ("'=1+1", "'@finance; data", "a > =1+1")


@pytest.mark.pitfall("budget")
def test_a_csv_that_was_cut_says_so(api, ingest):
    ingest(run_event("load", 0, "a", "wxyz"))
    assert "at least 3 more" in as_csv(api, id=dataset_id("a"), limit=2)[-1]["name"]
