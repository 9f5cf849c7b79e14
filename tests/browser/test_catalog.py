"""Datasets and jobs, including the names and sizes that break other explorers."""

import pytest
from playwright.sync_api import expect

from tests.support.events import dataset, dataset_event, job_event, job_ref, run_event

NAMESPACE = "odd://a b/%2F?x=1&y#z"
TABLE = '<img src=x onerror="alert(1)"> 🌊 50%2F?a+b#c'
JOB = "<b>load</b> 🌊/%2F?"
DOCUMENTATION = "<script>alert(1)</script> [x](javascript:alert(1)) https://example.com/runbook"


def schema(**types):
    return {"fields": [{"name": name, "type": type} for name, type in types.items()]}


@pytest.mark.pitfall("odd-names")
def test_odd_names_and_documentation_stay_text_and_link_properly(server, open_page):
    table = dataset(TABLE, NAMESPACE, documentation={"description": DOCUMENTATION})
    server.post(run_event(JOB, 0, outputs=[table]))
    server.settle()
    page = open_page(server, "/search")
    heading = page.get_by_role("heading", level=1)

    page.get_by_label("Search by name").fill("🌊 50%2F?a+b")
    page.get_by_role("region", name="Datasets").get_by_role("link").click()
    expect(heading).to_have_text(TABLE)
    expect(page).to_have_title(f"{TABLE} · Headwater")
    about = page.get_by_role("region", name="About")
    expect(about).to_contain_text(DOCUMENTATION)
    expect(about.locator("p a")).to_have_attribute("href", "https://example.com/runbook")
    expect(page.locator("main :is(img, script, b)")).to_have_count(0)

    page.get_by_role("link", name=JOB).click()
    expect(heading).to_have_text(JOB)
    page.get_by_role("region", name="Writes").get_by_role("link", name=TABLE).click()
    page.get_by_role("navigation", name="Breadcrumb").get_by_role("link", name="odd://").click()
    page.reload()
    expect(page.get_by_role("table", name="Datasets").locator("tbody tr")).to_contain_text([TABLE])


@pytest.mark.pitfall("wide-pages")
def test_a_table_of_2000_columns_is_folded_searched_whole_and_compared(server, open_page):
    columns = {f"c{number:04}": "int" for number in range(2000)}
    for minute, types in enumerate([columns, columns | {"c1999": "bigint", "added": "text"}]):
        server.post(dataset_event("browser_wide", minute, schema=schema(**types)))
    server.settle()
    [table] = server.get("/api/datasets", q="browser_wide")["results"]
    page = open_page(server, f"/datasets/{table['id']}?tab=columns")

    rows = page.get_by_role("table", name="Columns").locator("tbody tr")
    expect(rows).to_have_count(100)
    expect(page.get_by_role("button", name="1,901 left")).to_be_visible()
    page.get_by_label("Filter columns").fill("c1999")
    expect(page.get_by_text("1 of 2,001 columns")).to_be_visible()
    expect(rows).to_contain_text(["bigint"])

    page.get_by_role("tab", name="Schema changes 1").click()
    expect(page.get_by_role("tabpanel").get_by_role("listitem").first).to_contain_text("c1999 int → bigint")


def test_many_consumers_are_counted_and_can_all_be_listed(server, open_page):
    hub = dataset("hub", "browser://fan")
    server.post_batch(
        job_event(f"browser_fan_{number:03}", 0, [hub], [dataset(f"spoke_{number}", "browser://fan")])
        for number in range(250)
    )
    server.settle()
    [table] = server.get("/api/datasets", **hub)["results"]
    page = open_page(server, f"/datasets/{table['id']}")

    expect(page.get_by_role("region", name="Feeds").get_by_role("button")).to_have_text("245 more")
    readers = page.get_by_role("region", name="Read by")
    expect(readers.get_by_role("button")).to_have_text("245 more")
    readers.get_by_role("link", name="List all").click()
    expect(page.get_by_role("button", name="Remove filter: Reads hub")).to_be_visible()
    expect(page.get_by_role("table", name="Jobs").locator("tbody tr").first).to_contain_text(
        "browser_fan_000"
    )


def test_going_back_returns_to_the_same_place_in_a_list(demo_server, open_page):
    page = open_page(demo_server, "/datasets")
    name = demo_server.get("/api/datasets")["results"][-5]["name"]
    row = page.get_by_role("link", name=name, exact=True)
    expect(row).to_be_attached()
    expect(row).not_to_be_in_viewport()
    row.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    page.go_back()
    expect(row).to_be_in_viewport()


def test_a_job_shows_its_declared_links_and_a_dataset_its_other_names(server, open_page):
    job = job_ref("browser_declaring") | {"type": "JOB"}
    lineage = {"entries": [job | {"inputs": [job_ref("browser_declared") | {"type": "JOB"}]}]}
    spelled = dataset("Browser_Spelled", "postgresql://db")
    server.post(run_event(job["name"], 0, outputs=[spelled], job_facets={"lineage": lineage}))
    server.settle()
    [found] = server.get("/api/jobs", q=job["name"])["results"]
    page = open_page(server, f"/jobs/{found['id']}")

    link = page.get_by_role("region", name="Declared links").get_by_role("listitem")
    expect(link).to_contain_text("browser_declared")
    expect(link).to_contain_text("Upstream")
    page.get_by_role("region", name="Writes").get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("browser_spelled")
    expect(page.get_by_role("region", name="Other names")).to_contain_text(
        "Browser_Spelled in postgresql://db"
    )


def test_home_leads_to_all_pipelines_whose_run_bars_cost_no_request(demo_server, open_page):
    page = open_page(demo_server)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_role("region", name="Pipelines").get_by_role("link", name="All pipelines").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Pipelines")
    bars = page.get_by_role("link", name="Last 14 runs of stock_hourly").locator("[data-state-of-run]")
    expect(bars).to_have_count(14)
    assert not [url for url in requests if "/api/runs" in url]
