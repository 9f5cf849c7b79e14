"""The lineage of one dataset, task or transform, and why its edges exist."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser.canvas import (
    Estate,
    card,
    click_line,
    dataset_page,
    inspector,
    line,
    pipeline_page,
    places,
    tones,
)

ORDERS = "ANALYTICS.CORE.FCT_ORDERS"
ACCOUNTS = "ANALYTICS.RAW.CRM_ACCOUNTS"


def test_a_new_user_finds_a_table_and_sees_what_feeds_it(demo_server, open_page):
    page = open_page(demo_server, "/datasets?q=fct_orders")
    page.get_by_role("link", name=f"View lineage of {ORDERS}").click()
    card(page, ORDERS).click()
    expect(card(page, "ANALYTICS.CORE.DIM_CUSTOMERS")).to_have_attribute("data-tone", "upstream")
    inspector(page).get_by_role("tab", name="Columns").click()
    expect(inspector(page)).to_contain_text("order_id", ignore_case=True)


def test_a_new_user_learns_why_an_edge_exists_and_sees_its_hops_light_up(demo_server, open_page):
    page = open_page(demo_server, dataset_page(demo_server, ACCOUNTS, "?down=0"))
    click_line(page, "crm.public.accounts", ACCOUNTS)
    expect(inspector(page)).to_contain_text("in 3 hops")
    expect(inspector(page).get_by_role("link", name="Raw event")).to_have_attribute(
        "href", re.compile("^/events/")
    )

    inspector(page).get_by_role("link", name="Show this path in the pipeline").click()
    expect(card(page, "Tidy names")).to_have_attribute("data-tone", "path")
    assert set(tones(page)) == {"Read accounts", "Look up region", "Tidy names", "Write accounts"}
    expect(inspector(page)).to_contain_text("in 3 hops")


def test_an_assumed_edge_looks_like_a_guess_and_says_what_would_settle_it(server, open_page):
    estate = Estate(server)
    page = open_page(server, estate.send(estate.run("muddle", "ab", "xy")).lineage_page("a"))
    expect(line(page, "a", "x").locator("path").nth(1)).to_have_css("stroke-dasharray", "5px, 4px")
    expect(card(page, "x")).to_contain_text("Possibly affected")
    page.locator("[data-badge]", has_text="?").first.click()
    expect(inspector(page)).to_contain_text("read 2 datasets and wrote 2")
    expect(inspector(page)).to_contain_text("To settle it")


def test_an_expander_shows_its_count_and_its_card_stays_put(server, open_page):
    estate = Estate(server)
    estate.send(estate.run("gather", "pqr", "a"), estate.run("copy", "a", "b"))
    page = open_page(server, estate.lineage_page("b", "?up=1"))
    expander = page.get_by_role("button", name="Show 3 more upstream of a")
    expect(expander).to_have_text("+3")
    before = places(page)["a"]
    expander.click()
    expect(card(page, "q")).to_be_attached()
    assert places(page)["a"] == before
    page.get_by_role("button", name="Hide what was added upstream of a").click()
    expect(card(page, "q")).not_to_be_attached()


def test_a_pasted_link_gives_the_same_view(demo_server, open_page):
    page = open_page(demo_server, dataset_page(demo_server, ACCOUNTS, "?up=nonsense&at=never&expand=junk"))
    page.get_by_role("button", name="One step less downstream").click()
    page.get_by_role("switch", name="Show jobs").click()
    expect(card(page, "load_crm")).to_be_visible()
    page.get_by_role("button", name=re.compile("more downstream of ANALYTICS.CORE.DIM_CUSTOMERS")).click()
    expect(card(page, ORDERS)).to_be_attached()
    card(page, ACCOUNTS).click()
    inspector(page).get_by_role("tab", name="Runs").click()
    expect(inspector(page).get_by_role("table")).to_be_visible()

    pasted = open_page(demo_server, page.url)
    expect(card(pasted, ACCOUNTS)).to_have_attribute("data-tone", "selected")
    expect(inspector(pasted).get_by_role("tab", name="Runs")).to_have_attribute("aria-selected", "true")
    assert (places(pasted).keys(), tones(pasted)) == (places(page).keys(), tones(page))


@pytest.mark.pitfall("wide-pages")
def test_800_consumers_fold_behind_a_card_that_can_be_searched(server, open_page):
    estate = Estate(server)
    consumers = [f"report_{index:03}" for index in range(800)]
    page = open_page(server, estate.send(estate.run("spread", ["hub"], consumers)).lineage_page("hub"))
    expect(page.locator("[data-node]")).to_have_count(10)
    page.get_by_text("+792 more").click()
    inspector(page).get_by_role("searchbox").fill("_777")
    inspector(page).get_by_role("button", name="report_777").click()
    expect(line(page, "hub", "report_777")).to_have_attribute("data-tone", "upstream")
    expect(page.get_by_text("+791 more")).to_be_attached()


def test_a_table_that_reads_itself_has_a_loop_that_explains_itself(server, open_page):
    estate = Estate(server)
    page = open_page(server, estate.send(estate.run("merge", "at", "t")).lineage_page("t"))
    page.get_by_role("button", name="t feeds itself").click()
    expect(inspector(page)).to_contain_text(f"merge_{estate.key}")


def test_a_transform_shows_what_it_carries_and_from_where(demo_server, open_page):
    page = open_page(demo_server, pipeline_page(demo_server, "load_crm"))
    card(page, "Tidy names").dblclick()
    expect(card(page, "Tidy names")).to_contain_text("Focus")
    card(page, "Tidy names").click()
    carried = inspector(page).get_by_role("region", name="Carries rows from")
    expect(carried).to_contain_text(re.compile("crm.public.regions.*Read regions.*Look up region"))
    expect(line(page, "crm.public.accounts", "Tidy names")).to_be_attached()
    expect(card(page, "crm.public.tickets")).not_to_be_attached()


def test_the_table_is_the_impact_list_with_owners_and_csv(demo_server, open_page):
    page = open_page(demo_server, dataset_page(demo_server, ORDERS))
    page.get_by_role("radio", name="Table").click()
    rows = page.get_by_role("table", name="Impact").get_by_role("row")
    expect(rows.filter(has_text="ANALYTICS.FINANCE.REVENUE")).to_contain_text("team:finance")
    expect(rows.filter(has_text="ANALYTICS.FINANCE.PROCESSOR_FEES")).to_contain_text("Possibly affected")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert len(list(csv.reader(download.value.path().read_text().splitlines()))) == rows.count()


def test_the_lineage_of_a_run_leads_back_to_that_run(demo_server, open_page):
    run = demo_server.get("/api/runs", state="failed", q="recognise_revenue")["results"][0]
    page = open_page(demo_server, f"/lineage/run/{run['id']}")
    expect(line(page, run["job"]["name"], "ANALYTICS.FINANCE.REVENUE")).to_be_attached()
    crumb = page.get_by_role("navigation", name="Breadcrumb").get_by_role("link").last
    expect(crumb).to_have_attribute("href", f"/runs/{run['id']}")


def test_in_a_narrow_window_the_inspector_is_a_sheet_under_the_selection(demo_server, open_page):
    page = open_page(demo_server, dataset_page(demo_server, ORDERS), viewport=(800, 900))
    card(page, ORDERS).click()
    expect(inspector(page)).to_be_visible()
    expect(card(page, ORDERS)).to_be_in_viewport(ratio=0.99)
    assert inspector(page).bounding_box()["width"] == 800


def test_an_unknown_id_offers_search(demo_server, open_page):
    page = open_page(demo_server, "/lineage/dataset/nonsense", expected_errors=["400"])
    expect(page.get_by_text("No such dataset")).to_be_visible()
    expect(page.get_by_role("main").get_by_role("link", name="Search")).to_be_visible()
