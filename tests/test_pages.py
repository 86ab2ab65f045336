"""The simulator and the console, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from skill.store.journal import Note
from skill.web.local import local_app
from tests.servers import serving

MARKUP = "does it take <img src=x onerror=alert(1)> stickers"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium: source .ci/tools")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, own_demo):
    """A page at phone width. Any script error or outside request fails the test."""
    with serving(local_app(own_demo)) as address:
        page, faults = (
            browser.new_page(base_url=address, viewport={"width": 360, "height": 740}),
            [],
        )
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda request: request.url.startswith(address) or faults.append(request.url)
        )
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.close()
    assert not faults


def test_a_conversation_by_keyboard_and_touch(page):
    page.goto("/")
    expect(page.get_by_role("log")).to_contain_text("Welcome")
    page.keyboard.type("find kettles\n")
    expect(page.locator("#titles p")).to_have_count(3)
    page.locator("#screen button").nth(1).click()
    expect(page.get_by_role("log")).to_contain_text("What would you like to know?")
    page.keyboard.type("does the breeze stroller fold with one hand\n")
    expect(page.locator("#why table")).to_contain_text("CPS")
    expect(page.locator("#why .bar")).to_be_visible()
    expect(page.locator("#titles .brand").first).to_have_text("Larkwheel")
    page.get_by_text("Raw JSON").click()
    expect(page.locator("#raw")).to_contain_text("AskDoesIntent")
    page.keyboard.press("Escape")
    page.get_by_label("What you say").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text(MARKUP)


def test_a_title_is_corrected_by_clicking_words(page, own_demo):
    page.goto("/console")
    page.get_by_label("Search products").fill("camping kettle 1.1L")
    expect(page.locator(".item")).to_have_count(1)
    page.get_by_role("button", name="Bag", exact=True).click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert own_demo.search("ember camping kettle")[0].spoken.endswith("Bag")


def test_the_inbox_is_answered_and_counted(page, own_demo):
    own_demo.home.journal.add(Note("unanswered", "breeze", MARKUP))
    page.goto("/console#Inbox")
    expect(page.get_by_role("heading", level=3)).to_have_text(MARKUP)
    page.get_by_role("textbox").fill("Yes, they stick to the frame.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    assert "The shop says" in own_demo.ask("breeze", MARKUP).speech
    page.get_by_role("button", name="Overview").click()
    expect(page.get_by_role("img", name="Unanswered: 1")).to_be_visible()


def test_gaps_are_shown(page):
    page.goto("/console#Gaps")
    page.get_by_label("Search products").fill("breeze")
    expect(page.locator(".item")).to_have_count(1)
    page.get_by_role("button", name="Show gaps").click()
    expect(page.locator("#view")).to_contain_text("one hand")
