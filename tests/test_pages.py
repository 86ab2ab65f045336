"""The simulator and the console, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import skill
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


def say(page, words):
    lines = page.locator("#log .skill")
    expect(lines.first).to_be_visible()
    count = lines.count()
    page.get_by_label("What you say").fill(words)
    page.keyboard.press("Enter")
    expect(lines).to_have_count(count + 1)


def test_a_conversation_by_keyboard_and_touch(page):
    page.goto("/")
    say(page, "find kettles under a hundred dollars")
    expect(page.locator("#titles p")).to_have_count(3)
    expect(page.locator("#why")).to_contain_text("Highest price")
    page.locator("#screen button").nth(1).click()
    expect(page.get_by_role("log")).to_contain_text("What would you like to know?")
    say(page, "does the breeze stroller fold with one hand")
    expect(page.locator("#why")).to_contain_text("CPS: how alike")
    voters = page.locator(".voter").all_inner_texts()
    assert len(set(voters)) == len(voters) > 1
    assert page.locator("#why").evaluate("why => why.scrollWidth <= why.clientWidth")
    assert page.locator("#log").evaluate(
        "log => log.scrollHeight - log.scrollTop - log.clientHeight < 2"
    )
    page.get_by_text("Raw JSON").click()
    expect(page.locator("#raw")).to_contain_text("AskDoesIntent")
    say(page, MARKUP)
    expect(page.get_by_role("log")).to_contain_text(MARKUP)


@pytest.mark.parametrize("ending", ["start over", "stop", "locale", "Restart"])
def test_the_screen_is_cleared_with_the_conversation(page, ending):
    page.goto("/")
    say(page, "find kettles")
    expect(page.locator("#screen button")).to_have_count(3)
    if ending == "locale":
        page.get_by_label("Language").select_option("en-GB")
    elif ending == "Restart":
        page.get_by_role("button", name=ending).click()
    else:
        say(page, ending)
    expect(page.locator("#screen button")).to_have_count(0)
    expect(page.locator("#titles-panel")).to_be_hidden()


def test_a_double_click_is_one_turn_and_the_conversation_survives_the_console(page):
    page.goto("/")
    say(page, "find strollers")
    page.get_by_role("button", name="next").dblclick(delay=100)
    expect(page.locator("#log .shopper")).to_have_count(2)
    page.get_by_role("link", name="Merchant console").click()
    page.get_by_role("link", name="Simulator").click()
    say(page, "the first one")
    expect(page.locator("#log .shopper")).to_have_count(3)
    expect(page.get_by_role("log")).to_contain_text("What would you like to know?")


@pytest.mark.parametrize(
    "fault", [lambda route: route.abort(), lambda route: None], ids=["stopped", "hung"]
)
def test_a_silent_server_gets_a_plain_message_and_keeps_the_words(page, fault):
    page.goto("/")
    expect(page.get_by_role("log")).to_contain_text("Welcome")
    page.route("**/talk", fault)
    page.keyboard.type("find kettles\n")
    expect(page.get_by_role("log")).to_contain_text("Shelftalk is not answering")
    expect(page.get_by_label("What you say")).to_have_value("find kettles")


def test_the_hand_over_is_played(page, own_demo, write):
    skill.build([write([{"id": "swift", "asin": "B000000000"}])], own_demo.storage.folder)
    page.goto("/")
    say(page, "find the swift kettle")
    page.get_by_label("What you say").fill("buy it")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Amazon cannot sell it").click()
    expect(page.get_by_role("img", name="QR code of the link")).to_be_visible()


LOW_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((v) => v / 255)
    .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4))
    .reduce((sum, v, n) => sum + v * [0.2126, 0.7152, 0.0722][n], 0.05);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  };
  return [...document.body.querySelectorAll("*")]
    .filter((node) => node.checkVisibility() && [...node.childNodes].some((child) => child.data?.trim()))
    .filter((node) => Math.abs(Math.log(light(getComputedStyle(node).color) / light(behind(node)))) < Math.log(4.5))
    .map((node) => node.outerHTML);
}"""


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_text_meets_wcag_aa_and_no_has_its_own_colour(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto("/")
    colours = set()
    for words in (
        "does the breeze stroller fold flat",
        "can i set the temperature on the swift kettle",
    ):
        say(page, words)
        colours.add(page.locator(".verdict").evaluate("node => getComputedStyle(node).color"))
        assert page.evaluate(LOW_CONTRAST) == []
    assert len(colours) == 2
    page.goto("/console")
    expect(page.locator(".item").first).to_be_visible()
    assert page.evaluate(LOW_CONTRAST) == []


def test_a_title_is_corrected_by_clicking_words_and_reset(page, own_demo):
    page.goto("/console")
    page.get_by_label("Search products").fill("camping kettle 1.1L")
    expect(page.locator(".item")).to_have_count(1)
    page.get_by_role("button", name="Bag", exact=True).click()
    for button, note, has_bag in (("Save", "Saved.", True), ("Reset", "Reset.", False)):
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("status")).to_have_text(note)
        assert own_demo.search("ember camping kettle")[0].spoken.endswith("Bag") == has_bag


def test_show_more_after_a_save_skips_and_repeats_nothing(page, own_demo):
    page.goto("/console")
    first = page.locator(".item").first
    first.locator(".words .drop").first.click()
    first.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("Saved.")
    for shown in (25, 50):
        expect(page.locator(".item")).to_have_count(shown)
        page.get_by_role("button", name="Show more").click()
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    labels = page.locator(".item a").all_inner_texts()
    assert len(set(labels)) == len(labels) == own_demo.storage.get().products.offered


def test_the_inbox_is_answered_with_a_preview_and_its_draft_survives(page, own_demo):
    own_demo.storage.journal.add(Note("unanswered", "breeze", MARKUP))
    page.goto("/console#Inbox")
    expect(page.get_by_role("heading", level=3)).to_have_text(MARKUP)
    page.get_by_role("textbox").fill("  ")
    page.keyboard.press("Enter")
    expect(page.locator(".item").get_by_role("alert")).to_have_text("the answer is empty")
    page.get_by_role("textbox").fill("Yes, up to 5cm.")
    expect(page.get_by_role("status")).to_contain_text("Yes, up to 5 centimeters.")
    page.get_by_role("button", name="Answers").click()
    expect(page.get_by_text("New answer")).to_be_visible()
    page.get_by_role("button", name="Inbox").click()
    page.locator(".item", has_text="stickers").get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("Saved")
    assert "The shop says: Yes, up to 5" in own_demo.ask("breeze", MARKUP).speech


def test_a_complaint_shows_its_grounds_which_can_be_hidden_or_overruled(page, own_demo):
    conversation = own_demo.chat()
    for words in (
        "find the breeze stroller",
        "how much is it",
        "that's wrong",
        "does it fold flat",
        "that's wrong",
    ):
        conversation.say(words)
    page.goto("/console#Inbox")
    price, folds = (page.locator(".item", has_text=words) for words in ("how much", "fold flat"))
    expect(price).to_contain_text("came from your catalogue")
    price.get_by_role("button", name="Dismiss").click()
    expect(folds).to_contain_text("The skill said: “Yes, according to three owners")
    folds.get_by_role("button", name="Hide").first.click()
    expect(folds.get_by_role("button", name="Show again")).to_be_visible()
    assert "three owners" not in own_demo.ask("breeze", "does it fold flat").speech
    folds.get_by_role("textbox").fill("No, the wheels stick out.")
    page.keyboard.press("Enter")
    expect(folds).to_contain_text("These say otherwise")
    assert (
        own_demo.ask("breeze", "does it fold flat").speech
        == "No. The shop says: No, the wheels stick out."
    )
    page.reload()
    expect(page.locator("#view")).to_have_text("Nothing is waiting.")


def test_answers_are_listed_searched_edited_withdrawn_and_restored(page, own_demo):
    def heard():
        return own_demo.ask("swift", "can it be engraved").verdict

    page.goto("/console#Answers")
    page.get_by_label("Applies to").select_option("kettles")
    page.get_by_label("New question").fill("Can it be engraved?")
    page.locator("#new-answer").get_by_label("Your answer").fill("Yes, on the lid.")
    page.keyboard.press("Enter")
    expect(page.locator("#answers")).to_contain_text("All in kettles")
    page.reload()
    page.get_by_label("Search answers").fill("engraved")
    expect(item := page.locator("#answers .item")).to_have_count(1)
    item.get_by_role("textbox").fill("No, not any more.")
    item.get_by_role("button", name="Save").click()
    expect(item).to_contain_text("Saved")
    for button, note, verdict in (("Withdraw", "Withdrawn", "unknown"), ("Undo", "Restored", "no")):
        item.get_by_role("button", name=button).click()
        expect(item).to_contain_text(note)
        assert heard() == verdict


def test_a_products_page_shows_what_is_known_and_tries_a_question(page):
    page.goto("/console#Product/squall")
    expect(page.get_by_role("row", name="squall-l-olive")).to_contain_text("sold out")
    expect(page.locator("#view")).to_contain_text("Typical of this kind")
    page.get_by_label("Try a question").fill("is it waterproof")
    page.keyboard.press("Enter")
    expect(page.locator(".trial")).to_contain_text("Source: Its listing")


def test_the_overview_counts_answers_and_says_what_to_write_next(page, own_demo):
    own_demo.chat().say("how much is the swift kettle")
    page.goto("/console#Overview")
    expect(page.get_by_role("img", name="Its listing: 1")).to_be_visible()
    expect(page.locator("#view")).to_contain_text("% of typical questions", timeout=60_000)
