"""Reading anonymously, and signing in through a provider. Django runs in this process, for its settings."""

import pytest
from playwright.sync_api import expect

from tests.browser.axe import assert_accessible


@pytest.mark.xdist_group("servers")  # Where Chromium is running already.
def test_a_visitor_looks_around_and_signs_in_through_the_provider(browser, live_server, provider, settings):
    settings.HEADWATER_ANONYMOUS_READ, settings.HEADWATER_OIDC_EDITOR_GROUPS = True, ["data"]
    provider.people["7"] = {"preferred_username": "ana", "groups": ["data"]}
    with browser.new_context(base_url=live_server.url, reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto("/import")
        expect(page.get_by_text("Only an editor or an administrator can import")).to_be_visible()
        page.get_by_role("link", name="Sign in").click()

        page.get_by_role("link", name="Sign in with Example ID").click()
        page.get_by_role("button", name="Deny").click()
        expect(page.get_by_role("alert")).to_contain_text("The sign-in was cancelled")
        assert_accessible(page)
        page.get_by_role("link", name="Sign in with Example ID").click()
        page.get_by_placeholder("sub").fill("7")
        page.get_by_role("button", name="Authorize").click()

        expect(page.get_by_role("button", name="Check first")).to_be_visible()
        page.get_by_role("button", name="Account").click()
        expect(page.get_by_role("menu")).to_contain_text("Signed in as ana (editor)")
        page.get_by_role("menuitem", name="Admin").click()
        expect(page.get_by_role("link", name="Manual edges", exact=True)).to_be_visible()
        expect(page.get_by_role("link", name="Tokens")).to_have_count(0)
