import pytest

from tests.api.column_support import traced
from tests.api.support import names
from tests.pitfalls.support import every_reply
from tests.support.events import DB, at, job_event, run_event, run_id, sql_facet, with_columns


@pytest.mark.pitfall("silent-run")
def test_a_run_that_goes_quiet_is_no_failure_and_says_when_it_was_last_heard(api, ingest):
    ingest(run_event("j", 0, type="START", run=1), run_event("j", 100_000, run=2))
    run = api.json(f"/api/runs/{run_id(1)}")
    assert (run["state"], run["last_heard_at"], run["ended_at"]) == ("running", at(0), None)
    assert api.json("/api/home")["failed_runs"] == api.all_rows("/api/runs", state="failed") == []


@pytest.mark.pitfall("parents")
def test_a_parent_that_never_reports_is_still_linked(api, ingest):
    ingest(run_event("task", 2, run=1), run_event("task", 1, type="START", run=1, parent=("dag", 2)))
    assert api.json(f"/api/runs/{run_id(1)}")["parent"] == run_id(2)
    assert names(api.all_rows("/api/jobs")) == ["dag", "task"]
    assert len(api.all_rows("/api/runs")) == 2


@pytest.mark.pitfall("parents")
def test_every_route_ends_on_parents_that_form_a_loop(api, ingest):
    ring = [("a", "b"), ("b", "c"), ("c", "a")]
    ingest(run_event(job, 0, job, above, type="FAIL", run=job, parent=(above, above)) for job, above in ring)
    assert [api.json(f"/api/runs/{run_id(job)}")["parent"] for job in "abc"] == [*map(run_id, "bca")]
    assert every_reply(api)


def in_sql(minute, *columns):
    query = f"CREATE OR REPLACE VIEW v AS SELECT {', '.join(columns)} FROM a"
    return run_event("view", minute, job_facets=sql_facet(query, namespace=DB))


def in_facet(minute, *columns):
    return job_event("view", minute, "a", [with_columns("v", **{each: [f"a.{each}"] for each in columns})])


@pytest.mark.pitfall("dropped-column")
@pytest.mark.parametrize("defined", [in_sql, in_facet])
def test_a_column_that_a_new_definition_lacks_loses_its_edge(api, ingest, defined):
    ingest(defined(0, "id", "email"), defined(10, "id"))
    assert (traced(api, "a.email"), traced(api, "a.id")) == ({}, {"a.id>v.id": "DIRECT"})
    assert traced(api, "a.email", at=at(5)) == {"a.email>v.email": "DIRECT"}
