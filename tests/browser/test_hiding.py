"""Hiding a job, finding it again and restoring it."""

from playwright.sync_api import expect

from apps.core import ids
from tests.support.events import dataset, run_event

SPACE = "postgres://hiding:5432"


def test_an_editor_hides_the_middle_job_of_a_chain_and_restores_it(server, open_page):
    for job, source, target in ("1ab", "2bc"):
        event = run_event(f"hiding {job}", 1, [dataset(source, SPACE)], [dataset(target, SPACE)])
        server.post(event | {"job": {"namespace": "hiding", "name": f"step {job}"}})
    server.settle()
    page = open_page(server, f"/jobs/{ids.job_id('hiding', 'step 2')}")
    page.get_by_role("button", name="Hide…").click()
    page.get_by_label("Why?").fill("Retired <b>in March</b>")
    page.get_by_role("button", name="Hide", exact=True).click()
    expect(page.get_by_role("region", name="Hidden")).to_contain_text("Retired <b>in March</b>")
    server.settle()

    page.goto(f"/lineage/dataset/{ids.dataset_id(SPACE, 'a')}")
    expect(page.get_by_text("Stops at 1 edge of hidden jobs or datasets")).to_be_visible()

    page.goto("/jobs?ns=hiding")
    jobs = page.get_by_role("table", name="Jobs")
    expect(jobs).to_contain_text("step 1")
    expect(jobs).not_to_contain_text("step 2")
    page.get_by_role("switch", name="Show the 1 hidden").click()
    jobs.get_by_role("link", name="step 2").click()
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("button", name="Hide…")).to_be_visible()
    server.settle()
    assert len(server.get("/api/lineage", namespace=SPACE, name="a")["edges"]) == 2
