import re

import pytest

from skill.voice.alexa.conversation import Conversation
from tests.alexa_rules import assert_valid

SCRIPTS = {
    "find, page and pick": """
        i'm looking for a stroller => ^I found .* First, .* Second, .* Third, .* Or say next
        next => ^First,
        go back => ^First,
        the second one => What would you like to know
        go back => ^First,
        find a talking dinosaur shaped kettle => couldn't find talking dinosaur shaped kettle, but .* First,
        save that again => couldn't find talking dinosaur shaped kettle
        find a lawn mower => couldn't find lawn mower
    """,
    "second thoughts": """
        hi there => Tell me what you're shopping for
        find a kettle => First, .*Kettle
        what's the difference => Kettle.* dollars.* Kettle.* dollars.* Which one
        the quillby electric one => ^The Quillby
        that's too expensive => cheapest first. First, (?!.*Quillby Electric)
        the first one => What would you like to know
        anything cheaper => nothing cheaper
        no wait => ^Okay. What else
        show me a different one => ^Okay. First, .*Kettle
        the first one => What would you like to know
        i'll take two => sent a link
        put that in my cart => sent a link
        what's in my cart => can't see or change your cart
        never mind show me headphones under a hundred dollars => ^I found .* First,
    """,
    "pick by brand and price": """
        gaming headsets => I found two matches
        the cheaper one => 32 dollars and 99 cents
        the other one => 69 dollars
        find earbuds => First,
        the pellucid one => ^The Pellucid
        the ninth one => isn't one of the choices
    """,
    "a question waits for its product": """
        is it dishwasher safe => Which product is that about
        a kettle => Which one do you mean
        the whistling one => ^For the Hobbs.*: Yes, according to two owners
    """,
    "one breath": """
        ask shelf talk if the Breeze stroller folds flat => ^For the Larkwheel.*: Yes, according to
        does the gaming headset work with ps five => Which one do you mean
        the ghost one => Yes, according to
        what about the other one => ^For the Vexmoor.*: Yes
        how long is the cord on the norvane swift kettle => 30 inches
    """,
    "a part or an accessory is not another product": """
        find maplenook nest => I found
        is the car seat included => ^Yes
        does it have a cup holder => ^Yes
    """,
    "a word of some title is not a product": """
        find auralark hush => I found
        how long does the battery last => 45 hours
        are peanuts in the ingredients => ^(?!For the)
        find the breeze stroller => I found
        is the cup holder removable => ^Yes
        does the clear kettle have a filter in it => ^(?!For the Larkwheel)
    """,
    "commands with words before them": """
        are there any cheap kettles => First, Hobbs
        can you add it to my cart => Which one do you mean
        no the first one => sent a link
        can you repeat that => sent a link
        headphones under twenty dollars => I found two matches
        thanks that's all => Goodbye
    """,
    "a new search drops a waiting question": """
        find kettles => First,
        is it cordless => Which one do you mean
        find strollers => Which one. Or
        the first one => What would you like to know
    """,
    "about the product": """
        find the breeze stroller => on sale for 119 dollars and 99 cents, down from 149
        how much is it => on sale
        tell me about it => Folds flat to slide under a bed
        what's its full name => UPF 50 plus Canopy, Cup Holder and Storage Basket
        repeat => UPF 50 plus Canopy
        help => Ask anything about the Larkwheel
        stop => ^Goodbye.$
    """,
    "compare": """
        find stovetop kettles => I found two
        which of these is dishwasher safe => (?=.*: yes, say its owners)(?=.*: no, say its owners)
        which of these is lead free => too important
        which one is cheaper => Whistling|Stovetop
    """,
    "an alternative after a no": """
        find the norvane swift kettle => I found
        can i set the temperature => ^No.* Owners of the .* say yes. Want to hear about it
        yes => What would you like to know
        can i set the temperature => ^Yes
    """,
    "none for a sensitive question": """
        find fieldwren honey granola bars => I found
        are these gluten free => barley malt.*check the label to be sure. What else
    """,
    "in the shopper's own words": """
        my sister is after a kettle made of glass => ^I found the Brindlewick.*, Glass. It's 29
        are people happy with it overall => reviewer|no reviews
        i was hoping you'd have some granola bars => First, Fieldwren
        would you mind reading that list once more => First, Fieldwren
        i think i fancy the maple pecan ones => ^The Fieldwren.* 15 dollars
        my son has a peanut allergy => check the label
        i'll have a couple of those => sent a link that puts two of
        what's the weather like tomorrow => only help with this shop
        right i'm off, see you => ^Goodbye.$
    """,
    "that one is not number one": """
        which is cheaper the squall or the swift kettle => ^The cheaper one is the Norvane
        the second one => ^The Harrowfell Squall
        i'll take that one => Which size
        and i also need snack bars => First, .*Bar
    """,
    "a few more words narrow a search": """
        find strollers => twelve matches|best matches
        under a hundred dollars => ^I found the Tottenby Umbrella
        find gaming headsets => two matches
        for xbox => ^I found the Vexmoor Gaming Headset, Xbox
        in stock => lists it as in stock
        on a pc does the microphone work => ^(?!I (couldn't find|found))
    """,
    "the choices are read again": """
        find granola bars => First,
        my son has a nut allergy => ^Which one do you mean
        are they crunchy => ^First, .* Which one do you mean
        thanks a lot you've been helpful => Glad to hear it|welcome
    """,
    "choosing a size": """
        find a rain jacket for my husband => ^I found the Harrowfell Squall rain jacket
        buy it => small, medium, large and extra large. Which size
        large please => only left in Navy. Shall I add that
        yes => puts the Harrowfell Squall rain jacket in large, Navy in your cart
    """,
    "options in one breath, remembered, and corrected": """
        find the squall => I found
        do you have it in medium => in stock in medium
        buy it in navy => in medium, Navy in your cart
        no sorry the olive => in medium, Olive in your cart
        order two in the small navy no the olive => two of .* in small, Olive
    """,
    "a sold-out variant": """
        find the squall => I found
        buy it in large olive => sold out in large, Olive. You can have it in small and medium
        medium => in medium, Olive in your cart
    """,
    "refining searches the whole shop": """
        find rain jackets => three matches
        ladies ones => two matches
        under a hundred dollars => ^I found the Harrowfell Drizzle
    """,
    "comparing two by name": """
        which is lighter the squall or the drizzle => ^The lighter one is the Harrowfell Drizzle
        what's the difference between the squall and the tempest => 89 dollars.* 149 dollars
    """,
    "a misheard name": """
        find rain jackets => three matches
        the tempist one => ^The Harrowfell Tempest
        what's the price difference between the squall and the tempest => ^The cheaper one is the Harrowfell Squall
    """,
    "browsing": """
        what do you sell => strollers.* rain jackets
        what brands of rain jackets do you have => The brand is Harrowfell
        what's your returns policy => shop says: Yes, within 30 days
    """,
    "wanting to stop": """
        i want to stop => ^Goodbye.$
    """,
    "out of stock": """
        find the ridgefinch sprint => out of stock
        buy it => out of stock, so I can't add it
    """,
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_script(demo, name):
    conversation = demo.chat()
    conversation.open()
    for line in SCRIPTS[name].strip().splitlines():
        utterance, pattern = line.strip().split(" => ")
        assert re.search(pattern, assert_valid(conversation.say(utterance).response)), utterance


def test_first_replies_are_at_most_60_words(demo):
    questions = {q.text for q in demo.storage.get().category("strollers").all_questions()}
    for question in sorted(questions)[::2]:
        conversation = Conversation(demo.skill.handle, attributes={"results": ["breeze"]})
        assert len(conversation.say(f"tell me {question}").speech.split()) <= 60


def test_follow_ups_go_on_without_repeating(demo):
    conversation = demo.chat()
    conversation.say("find the breeze stroller")
    words = ["can i fold it with one hand", "why", *["what else do people say"] * 5]
    speeches = [conversation.say(utterance).speech for utterance in words]
    quotes = re.findall(r"(?:said|like): ([^.!]+)", " ".join(speeches))
    assert len(set(quotes)) == len(quotes) > 1
    assert "everything I have" in speeches[-1]
    first, second = (conversation.say("which products").speech for _ in range(2))
    assert first.startswith("For the ")
    assert first != second


def test_a_finished_one_shot_answer_ends_the_session(demo):
    exchange = demo.chat().say("ask shelf talk where is the breeze stroller made")
    assert exchange.response["response"]["shouldEndSession"] is True


def test_feedback_and_unanswered_questions_reach_the_merchant(own_demo):
    conversation = own_demo.chat()
    for words in [
        "find the breeze stroller",
        "does it play music",
        "does it fold flat",
        "that helped",
    ]:
        conversation.say(words)
    assert "told the shop" in conversation.say("that's wrong").speech
    assert [(note.kind, note.question) for note in own_demo.storage.journal.notes()] == [
        ("unanswered", "does it play music"),
        ("helped", "does it fold flat"),
        ("wrong", "does it fold flat"),
    ]
    assert own_demo.storage.journal.counts() == {"none": 1, "own_answers": 1}


def test_the_same_title_is_told_apart_by_price(shop_of):
    shop = shop_of(
        [{"id": str(price), "title": "Travel Mug", "price": price} for price in (5, 7.5)],
        currency="gbp",
    )
    speech = shop.chat("en-GB").say("find a mug").speech
    assert "at 5 pounds" in speech
    assert "at 7 pounds and 50 pence" in speech


@pytest.mark.parametrize("has_screen", [False, True])
def test_apl_goes_only_to_screens_and_touch_selects(demo, has_screen):
    conversation = Conversation(demo.skill.handle, has_screen=has_screen)
    listed = conversation.say("find kettles").response
    kinds = [directive["type"] for directive in listed["response"]["directives"]]
    assert ("Alexa.Presentation.APL.RenderDocument" in kinds) == has_screen
    assert (
        conversation.touch(2).response["sessionAttributes"]["product"]
        == listed["sessionAttributes"]["results"][1]
    )


@pytest.mark.parametrize(
    ("product", "link", "words"),
    [
        ({"id": "a b&c"}, "https://shop.example/?add-to-cart=a%20b%26c", "in your cart"),
        (
            {"id": "a", "variants": ["S", "L"], "url": "https://shop.example/a"},
            "https://shop.example/a",
            "can't add it from here",
        ),
    ],
)
def test_a_card_links_to_the_merchants_cart(shop_of, product, link, words):
    conversation = shop_of(
        [product | {"title": "Travel Mug"}], cart_link="https://shop.example/?add-to-cart={id}"
    ).chat()
    conversation.say("find a mug")
    exchange = conversation.say("buy it in large" if "variants" in product else "add it to my cart")
    assert exchange.response["response"]["card"]["content"].endswith(f"\n{link}")
    assert words in exchange.speech


@pytest.mark.parametrize("error", ["", "RetryLaterError", "InventedLater", "NoOffersFound"])
def test_after_a_hand_over_nothing_is_claimed_and_an_ineligible_item_gets_the_link(shop_of, error):
    mug = {"id": "mug", "title": "Travel Mug", "asin": "B000000000", "price": 5}
    conversation = shop_of([mug], cart_link="https://shop.example/{id}").chat()
    conversation.say("find a mug")
    response = conversation.say("add it to my cart").response["response"]
    assert list(response) == ["directives"]
    (directive,) = response["directives"]
    assert directive["input"] == {"products": [{"asin": "B000000000"}]}
    speech = conversation.resume(directive["token"], error).speech
    assert speech.startswith("I've sent a link" if error == "NoOffersFound" else "What else")
    assert "It's 5." in conversation.say("how much is it").speech


@pytest.mark.parametrize(("code", "asin"), [("en-US", "B00000000A"), ("en-GB", "B00000000B")])
def test_the_asin_is_the_marketplaces_own(shop_of, code, asin):
    mug = {"id": "mug", "title": "Travel Mug", "asins": {"US": "B00000000A", "GB": "B00000000B"}}
    conversation = shop_of([mug]).chat(code)
    conversation.say("find a mug")
    assert asin in str(conversation.say("buy it").response["response"]["directives"])


def test_several_are_handed_over_as_one_and_the_shopper_is_told(shop_of):
    conversation = shop_of([{"id": "mug", "title": "Travel Mug", "asin": "B000000000"}]).chat()
    conversation.say("find a mug")
    exchange = conversation.say("buy three")
    assert exchange.speech.startswith("I can only add one")
    assert len(exchange.response["response"]["directives"][0]["input"]["products"]) == 1


def test_and_something_asks_the_same_of_it_though_a_result_has_that_word(demo):
    state = {
        "results": ["raid", "ghost"],
        "product": "ghost",
        "asked": {"type": "Ask", "question": "does it work with ps5"},
    }
    conversation = Conversation(demo.skill.handle, attributes=state)
    conversation.say("and xbox")
    assert conversation.attributes["product"] == "ghost"
    assert conversation.attributes["asked"]["question"] == "does it work with xbox"


def test_a_first_question_may_name_its_product_anywhere(demo):
    conversation = demo.chat()
    conversation.open()
    conversation.say("can i take the breeze stroller on a plane")
    assert conversation.attributes["asked"]["question"] == "can i take it on a plane"
