"""The dependency page, and what the other pages show of it."""

import re

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.canvas import Estate, card, click_line, expect_param, inspector, line, tones
from tests.support.events import JOBS, graph_event

SWITCH = "Automatically resolve dependencies"


def findings(page):
    return page.get_by_role("complementary", name="Findings")


def test_the_race_in_the_demo_is_two_clicks_from_home(demo_server, open_page):
    page = open_page(demo_server, "/")
    races = page.get_by_role("region", name="Races")
    expect(races.get_by_role("listitem").first).to_contain_text(re.compile("load_crm.*Happened"))
    races.get_by_role("link", name="All dependencies").click()
    expect(page.get_by_role("switch", name="Problems only")).to_be_checked()
    race = line(page, "load_crm", "analytics.core.shop.dim_customers.build.run")
    expect(race).to_have_attribute("data-style", "race")
    assert_accessible(page)

    findings(page).get_by_role("button", name="load_crm to dim_customers").click()
    expect(inspector(page)).to_contain_text(
        "dim_customers reads ANALYTICS.RAW.CRM_ACCOUNTS, which load_crm writes, but nothing makes it wait"
    )
    expect(inspector(page)).to_contain_text("while load_crm was still running")
    expect(page.get_by_role("group", name="wait command")).to_contain_text("headwater wait dbt dbt-run-shop")
    expect(page.get_by_role("group", name="Details")).to_be_focused()
    assert_accessible(page)

    page.get_by_role("button", name="Show all").click()
    page.get_by_role("radio", name="Table").click()
    page.get_by_role("button", name=re.compile("^Explain .*dim_customers.* to .*mark_members")).click()
    expect(page.get_by_role("list", name="Path").get_by_role("listitem")).to_have_text(
        [re.compile(each) for each in ("dim_customers", "dbt_build", "wait_for_warehouse .*sensor", "mark_")]
    )


def nightly(server):
    """`report` races with `load`, `check` is ordered after it, and `there` and `back` feed each other."""
    estate = Estate(server)
    name = f"nightly_{estate.key}"
    reads = {"load": "r", "report": "x", "check": "x", "there": "b", "back": "a"}
    writes = {"load": "x", "there": "a", "back": "b"}
    estate.send(
        graph_event(
            name,
            0,
            [("load", "check"), ("there", "back")],
            {node: estate.datasets(names) for node, names in reads.items()},
            {node: estate.datasets(names) for node, names in writes.items()},
            kind="WORKFLOW_GRAPH",
        )
    )
    nodes = server.get("/api/dependencies", namespace=JOBS, name=name)["nodes"]
    return {node["node"]: node for node in nodes}


def test_an_administrator_waives_a_race_and_switches_a_task_off(server, open_page):
    nodes = nightly(server)
    names = {node: each["name"] for node, each in nodes.items()}
    pipeline = nodes["load"]["pipeline"]["id"]
    page = open_page(server, f"/pipelines/{pipeline}")
    page.get_by_role("link", name="Dependencies 2 races").click()
    race = line(page, names["load"], names["report"])
    expect(race).to_have_attribute("data-style", "race")
    expect(line(page, names["load"], names["check"])).to_have_attribute("data-style", "ordered")

    findings(page).get_by_role("tab", name="1 Cycles").click()
    expect_param(page, "list=cycles")
    page.get_by_role("tabpanel", name="1 Cycles").get_by_role("button").click()
    expect(card(page, names["back"])).to_have_attribute("data-tone", "path")
    assert tones(page).keys() == {names["there"], names["back"]}

    click_line(page, names["load"], names["report"])
    expect(inspector(page)).to_contain_text("make report run after load")
    page.get_by_label("Note").fill("<b>Yesterday</b> will do")
    page.get_by_role("button", name="Waive").click()
    expect(race).to_have_attribute("data-style", "accepted")
    expect(inspector(page).get_by_role("blockquote")).to_have_text("<b>Yesterday</b> will do")
    page.get_by_role("button", name="Restore").click()
    expect(race).to_have_attribute("data-style", "race")

    card(page, names["report"]).click()
    expect(inspector(page)).to_contain_text("Its one dependency is a race.")
    page.get_by_role("switch", name="Runs headwater wait first").click()
    expect(race).to_have_accessible_name(re.compile("Gated$"))
    page.get_by_role("switch", name=SWITCH).click()
    expect(race).to_have_accessible_name(re.compile("Switched off$"))
    assert server.get("/api/dependencies", job=nodes["report"]["id"])["counts"]["problems"] == 0

    # Anyone else sees the same, and why they cannot change it.
    user = page.request.get("/api/session").json()["user"] | {"role": "viewer"}
    page.route("**/api/session", lambda route: route.fulfill(json={"user": user}))
    page.goto(f"/pipelines/{pipeline}?sel=report")
    expect(page.get_by_role("switch", name=SWITCH)).not_to_be_checked()
    expect(page.get_by_role("switch", name=SWITCH)).to_be_disabled()
    page.get_by_role("region", name="Depends on").get_by_role("link", name="load").click()
    expect(inspector(page)).to_contain_text("Only an editor can waive it.")
    expect(page.get_by_role("button", name="Waive")).to_have_count(0)

    page.goto(f"/jobs/{pipeline}?tab=dependencies")
    expect(page.get_by_role("table", name="Node lineage").get_by_role("row")).to_have_count(1 + 8)
    assert_accessible(page)
