"""From a failure to its cause and its reach, and the other things that a run's page tells."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.support.events import dataset, run_event, run_id


def test_a_new_user_goes_from_a_failed_run_to_its_error_and_what_it_affects(demo_server, open_page):
    page = open_page(demo_server)
    failures = page.get_by_role("region", name="Failed runs")
    failures.get_by_role("link", name="finance_close.recognise_revenue").click()

    error = page.get_by_role("region", name="Error")
    expect(error).to_contain_text("Number out of representable range")
    error.get_by_role("button", name="Stack trace").click()
    expect(error).to_contain_text("Traceback (most recent call last)")
    expect(page.get_by_role("region", name="Downstream of this run")).to_contain_text("board_pack.xlsx")

    page.get_by_role("link", name="What this affects").click()
    expect(page).to_have_url(re.compile(r"/lineage/run/[0-9a-f-]+\?view=table"))
    expect(page.get_by_role("table")).to_contain_text("board_pack.xlsx")


def test_a_failed_pipeline_shows_its_tasks_error_and_opens_the_graph_of_that_run(demo_server, open_page):
    task = demo_server.get("/api/runs", state="failed", q="recognise_revenue")["results"][0]
    page = open_page(demo_server, f"/runs/{task['parent_id']}")
    # Both attempts failed alike, which is told once.
    expect(page.get_by_text("Number out of representable range")).to_have_count(1)
    attempts = page.get_by_role("region", name="Timeline").get_by_role("link", name="recognise_revenue")
    expect(attempts).to_have_count(2)

    page.get_by_role("link", name="Graph of this run").click()
    expect(page).to_have_url(re.compile(rf"/pipelines/[0-9a-f-]+\?run={task['parent_id']}"))
    expect(page.locator(".react-flow__node", has_text="recognise_revenue").first).to_be_visible()


def test_filters_apply_at_once_and_a_pasted_link_restores_them(demo_server, open_page):
    page = open_page(demo_server, "/runs?state=nonsense&job=nonsense")
    rows = page.get_by_role("table", name="Runs").locator("tbody tr")
    expect(rows).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(rows).to_have_count(100)

    page.get_by_label("Status").select_option("failed")
    page.get_by_label("Filter by job name").fill("recognise")
    failed = demo_server.get("/api/runs", state="failed", q="recognise")["results"]
    expect(rows).to_have_count(len(failed))
    page.reload()
    expect(rows).to_have_count(len(failed))

    page.get_by_label("Status").select_option("aborted")
    page.get_by_role("button", name="Clear filters").click()
    expect(page.get_by_label("Filter by job name")).to_have_value("")
    expect(rows.first).to_be_visible()


@pytest.mark.pitfall("silent-run")
def test_a_silent_run_is_no_failure_and_its_page_follows_its_end(server, open_page):
    job = "browser_silent"
    server.post(run_event(job, 0, type="START", run=job))
    server.settle()
    page = open_page(server, f"/runs/{run_id(job)}")
    expect(page.get_by_text("Not heard from since")).to_be_visible()
    expect(page.get_by_role("region", name="Error")).to_have_count(0)

    assertions = [{"assertion": "not_null", "success": True}, {"assertion": "unique", "success": False}]
    read = dataset("in", "browser://runs") | {
        "inputFacets": {"dataQualityAssertions": {"assertions": assertions}}
    }
    written = dataset("out", "browser://runs") | {"outputFacets": {"outputStatistics": {"rowCount": 12345}}}
    server.post(run_event(job, 5, [read], [written], run=job))

    expect(page.get_by_text("Succeeded")).to_be_visible()
    expect(page.get_by_text("Not heard from since")).to_have_count(0)
    expect(page.get_by_role("region", name="Outputs")).to_contain_text("12,345 rows")
    quality = page.get_by_role("region", name="Data quality")
    expect(quality).to_contain_text("1 failed · 1 passed")
    expect(quality.get_by_role("listitem")).to_contain_text(["unique", "not_null"])


def test_a_deep_test_run_names_its_failed_check_and_reaches_its_root(server, open_page):
    levels = [f"browser_level_{number}" for number in range(4)]
    assertions = [{"assertion": "not_null", "column": "email", "success": False}]
    tested = dataset("tested", "browser://runs", dataQualityAssertions={"assertions": assertions})
    server.post_batch(
        run_event(job, 0, [tested], type="FAIL", run=job, parent=(parent, parent))
        for parent, job in pairwise(levels)
    )
    server.settle()
    page = open_page(server, f"/runs/{run_id(levels[-1])}")
    expect(page.get_by_role("region", name="Error")).to_contain_text("Failed checks: not_null on email.")

    page.get_by_role("button", name="2 more levels").click()
    page.get_by_role("menuitem", name=levels[0]).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(levels[0])
    page.get_by_role("region", name="Inputs").get_by_role("link", name="tested").first.click()
    expect(page.get_by_text("Failed when last checked: not_null on email.")).to_be_visible()
