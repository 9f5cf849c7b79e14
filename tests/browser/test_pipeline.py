"""A pipeline's graph: its groups, runs, versions and what it starts."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.canvas import Estate, card, click_line, inspector, line, pipeline_page, places
from tests.support import sink
from tests.support.events import graph_event

VERTICAL = re.compile(r"^M(\S+) \S+L\1 \S+$")


def test_a_new_user_opens_a_group_three_levels_deep(demo_server, open_page):
    page = open_page(demo_server, pipeline_page(demo_server, "shop_daily"))
    page.get_by_role("button", name="Close groups").click()
    expect(card(page, "ingest")).to_contain_text("8 tasks")
    expect(line(page, "start", "ingest")).to_have_accessible_name("start to ingest: 4 transitions")

    for group in ["ingest", "ingest.shop", "ingest.shop.sales"]:
        page.get_by_role("button", name=f"Open {group}", exact=True).click()
    task = card(page, "ingest.shop.sales.load_orders")
    expect(task).to_be_in_viewport()
    expect(task.get_by_role("button", name="Writes ANALYTICS.RAW.ORDERS")).to_be_attached()
    expect(card(page, "ingest.shop.customers.merge")).not_to_be_attached()

    expect(card(open_page(demo_server, page.url), "ingest.shop.sales.load_orders")).to_be_attached()


def test_another_run_repaints_states_without_moving_anything(demo_server, open_page):
    page = open_page(demo_server, pipeline_page(demo_server, "finance_close"))
    task = card(page, "recognise_revenue")
    expect(task).to_have_attribute("data-state", "failed")
    expect(task.get_by_title("2 attempts")).to_be_visible()
    expect(card(page, "closed")).to_have_accessible_name("closed, sends no events, upstream failed")
    before = places(page)

    page.get_by_role("radio", name=re.compile("^Succeeded")).last.click()
    expect(task).to_have_attribute("data-state", "succeeded")
    assert places(page) == before


def test_a_run_is_drawn_with_the_version_that_it_used(demo_server, open_page):
    page = open_page(demo_server, pipeline_page(demo_server, "load_crm"))
    version = page.get_by_role("combobox", name="Version").locator("option:checked")
    expect(version).to_have_text("Version 2 (latest)")
    page.get_by_role("radio", name=re.compile("version 1$")).first.click()
    expect(version).to_have_text("Version 1")


def test_each_kind_of_transition_has_its_own_look_and_explanation(demo_server, open_page):
    page = open_page(demo_server, pipeline_page(demo_server, "load_crm"))
    expect(line(page, "Read tickets", "Validate tickets")).to_have_attribute("data-style", "data")
    expect(line(page, "Validate tickets", "Write rejects")).to_have_attribute("data-style", "error")
    click_line(page, "Tidy names", "Dump to file")
    expect(inspector(page)).to_contain_text("switched off")

    page.goto(pipeline_page(demo_server, "finance_close"))
    expect(line(page, "reconcile_payments", "recognise_revenue")).to_have_attribute("data-style", "control")


def test_a_task_opens_into_the_pipeline_that_it_started_and_back(demo_server, open_page):
    page = open_page(demo_server, pipeline_page(demo_server, "shop_daily"))
    page.get_by_role("button", name="Go inside trigger_finance_close").click()
    expect(card(page, "reconcile_payments")).to_be_visible()
    page.get_by_role("navigation", name="Breadcrumb").get_by_role("link", name="shop_daily").click()
    expect(card(page, "trigger_finance_close")).to_be_visible()


def test_a_task_opens_into_the_steps_of_its_spark_application(demo_server, open_page):
    page = open_page(demo_server, pipeline_page(demo_server, "customer_insight"))
    page.get_by_role("button", name="Go inside").first.click()
    expect(page.locator("[data-kind=job]", has_text="curated_visits")).to_be_attached()


@pytest.mark.pitfall("odd-names")
def test_any_character_may_be_in_a_task_name(server, open_page):
    estate = Estate(server)
    names = ["a>b", "group:x", "100% ?&#=+", "<i>🙂</i>"]
    estate.send(graph_event(f"odd_{estate.key}", 0, list(pairwise(names))))
    page = open_page(server, pipeline_page(server, f"odd_{estate.key}"))
    for name in names:
        page.get_by_role("group", name=name).click()
        expect(inspector(page).get_by_role("heading").first).to_have_text(name)
    expect(inspector(open_page(server, page.url)).get_by_role("heading").first).to_have_text(names[-1])


def test_a_large_pipeline_starts_closed_and_the_outline_finds_any_task(server, open_page):
    estate = Estate(server)
    nodes = [{"name": f"task_{index}", "group": f"group_{index // 10}"} for index in range(100)]
    hops = [(f"task_{index}", f"task_{index + 10}") for index in range(90)]
    estate.send(graph_event(f"large_{estate.key}", 0, hops, kind="WORKFLOW_GRAPH", nodes=nodes))
    page = open_page(server, pipeline_page(server, f"large_{estate.key}"))
    expect(page.locator("[data-node]")).to_have_count(10)

    page.get_by_role("button", name="Show the outline").click()
    outline = page.get_by_role("navigation", name="Outline")
    outline.get_by_role("searchbox").fill("task_87")
    outline.get_by_role("button", name="task_87").click()
    expect(card(page, "task_87")).to_be_in_viewport()

    page.get_by_role("radio", name="Table").click()
    expect(page.get_by_role("row", name=re.compile("^task_87"))).to_contain_text("task_77")


def test_a_transform_shows_its_fields_and_the_author_s_layout_can_be_kept(server, open_page):
    estate = Estate(server)
    id = [{"field": "id", "column": "id"}]
    nodes = {
        "read": {"inputs": [sink.listed(f"${{IN}}/{estate.key}.csv", id)], "passes": "all", "copies": "4"},
        "script": {
            "passes": "all",
            "columns": [{"target": "score", "unknown": True}],
            "notes": ["It runs code."],
        },
        "write": {"dynamic": [{"role": "write", "kind": "file", "fields": "all"}], "passes": "all"},
    }
    for row, node in enumerate(nodes.values()):
        node["position"] = {"x": 96, "y": 96 * row}
    files = sink.reads(sink.file(f"/in/{estate.key}.csv")), sink.writes(sink.file("/out/scores.csv"))
    estate.send(
        *sink.stock_run(0, nodes, *files, name=estate.key),
        sink.definition(5, nodes, list(nodes), name=estate.key),
    )
    page = open_page(server, pipeline_page(server, estate.key))
    expect(card(page, "write").get_by_role("button", name="Writes /out/scores.csv")).to_be_attached()

    card(page, "script").get_by_title("Column lineage stops here").click()
    expect(inspector(page)).to_contain_text("It runs code.")
    expect(inspector(page)).to_contain_text("“script” makes a field in code")

    page.get_by_role("switch", name="layout").click()
    expect(line(page, "read", "script").locator("path").first).to_have_attribute("d", VERTICAL)
    assert places(page)["read"][1] < places(page)["write"][1]
