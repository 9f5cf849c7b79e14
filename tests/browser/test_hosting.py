"""The explorer behind nginx, under a sub-path and the content security policy, with hostile names."""

import re
import subprocess
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from apps.core import ids
from tests.browser.canvas import inspector
from tests.support import hostile
from tests.support.hostile import WORST

# Quicker than loading the page again. The router hears of the change as it would of the Back button.
GO = "address => { history.pushState(null, '', address); dispatchEvent(new PopStateEvent('popstate')); }"
# Cards shorten a long name to its start or its end.
SHOWN = re.compile(r"<img src=x|##\[error\]e")
BUSY = "[aria-busy=true], [role=progressbar]"


def expect_only_text(page, site):
    expect(page.locator("main")).to_contain_text(SHOWN)
    expect(page.locator(BUSY)).to_have_count(0)
    expect(page.locator("[data-hostile], [onerror], main script")).to_have_count(0)
    links = page.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
    assert [each for each in links if not each.startswith((f"{site.url}/", "https://reactflow.dev/"))] == []


@pytest.mark.pitfall("sub-path")
def test_every_screen_and_download_keeps_names_as_text(proxied_server, open_page):
    site = proxied_server
    site.post_batch(hostile.events(WORST))
    site.http.post(f"{site.url}/api/v1/lineage", json={"producer": WORST, "eventTime": WORST})
    site.settle()
    around = site.get("/api/lineage", namespace=WORST, name=f"{WORST} clean")
    table, edge = around["focus"]["id"], around["edges"][0]["id"]
    (flow,) = [each["id"] for each in site.get("/api/pipelines", namespace=WORST)["results"]]
    (failed,) = site.get("/api/runs", dataset=table, role="write")["results"]
    (reader,) = site.get("/api/runs", dataset=table, role="read")["results"]
    job, run = str(ids.job_id(WORST, reader["job"]["name"])), failed["id"]
    event = site.get("/api/events", run=run)["results"][0]["digest"]

    page = open_page(site, f"{site.url}/lineage/dataset/{table}?cols=1&edge={edge}")
    expect(page.locator("[data-node]")).to_have_count(3)
    expect(inspector(page)).to_contain_text(SHOWN)
    expect_only_text(page, site)

    def download(role, name):
        with page.expect_download() as started:
            page.get_by_role(role, name=name).click()
        assert re.fullmatch(r"[\w.-]+", started.value.suggested_filename)
        return started.value.path().read_bytes()

    def export(format):
        page.get_by_role("button", name="Export").click()
        return download("menuitem", format)

    picture = ElementTree.fromstring(export("SVG"))
    assert "<img src=x" in "".join(picture.itertext())
    assert not [each for each in picture.iter() if {"onerror", "data-hostile", "href"} & each.attrib.keys()]
    assert export("PNG").startswith(b"\x89PNG")
    _, *statements = export("Mermaid").decode().splitlines()
    for statement in statements:
        bare = re.sub(r'"(?:[\w .,/+?·-]|#\d+;)*"', "", statement)
        assert re.fullmatch(r"[\w \[\]|>-]+", bare), statement

    def visit(path):
        page.evaluate(GO, f"{site.url}/none")
        expect(page.locator("main")).not_to_contain_text(SHOWN)
        page.evaluate(GO, site.url + path)
        expect_only_text(page, site)

    visit(f"/lineage/dataset/{table}?view=table")
    assert b"\n\"'=<img" in download("button", "CSV")

    for path in (
        *("/", "/datasets", "/jobs", "/pipelines", "/runs", "/events", f"/events/{event}"),
        *("/search?q=onerror", "/graph?q=*mart", f"/dependencies?job={flow}", "/changes?from=2026-01-01"),
        *(f"/datasets/{table}?tab={tab}" for tab in ("overview", "columns", "facets")),
        *(f"/jobs/{job}?tab={tab}" for tab in ("overview", "facets", "dependencies")),
        *(f"/runs/{run}?tab={tab}" for tab in ("overview", "log", "facets")),
        *(f"/datasets/{table}/causes", f"/reruns?run={run}"),
        *(f"/pipelines/{flow}?groups=open", f"/pipelines/{flow}/changes"),
        f"/lineage/dataset/{table}?col={quote(WORST, safe='')}",
    ):
        visit(path)

    visit(f"/jobs/{job}?tab=dependencies")
    command = page.get_by_label("wait command", exact=True).text_content()
    assert command.replace("\n", "").replace("\u2028", "").isprintable()
    words = subprocess.check_output(["sh", "-c", f"headwater() {{ printf '%s\\0' \"$@\"; }}; {command}"])
    assert words.decode().split("\0")[1:3] == [WORST, reader["job"]["name"]]


@pytest.mark.pitfall("sub-path")
def test_signing_in_and_out_the_admin_and_the_api_docs(proxied_server, open_page):
    site = proxied_server
    page = open_page(site, f"{site.url}/admin/identity/aliasrule/add/")
    expect(page.get_by_role("link", name="View site")).to_have_attribute("href", "/lineage/")
    page.set_default_timeout(120_000)  # Swagger UI is slow on a busy machine.
    page.goto(f"{site.url}/api/docs")
    expect(page.locator(".opblock").first).to_be_visible()

    # Another Django site at the host's root has a cookie of this name.
    page.context.add_cookies([{"name": "csrftoken", "value": "x" * 32, "domain": "127.0.0.1", "path": "/"}])
    page.goto(site.url)
    page.get_by_role("button", name="Account").click()
    page.get_by_role("menuitem", name="Sign out").click()
    expect(page).to_have_url(f"{site.url}/sign-in")
    expect(page.get_by_label("Username")).to_be_visible()
