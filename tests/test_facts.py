"""Price, stock, options and rating, which come from the record alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skill.catalog.links import link_for
from skill.catalog.offers import completed
from skill.catalog.records import Product, Variant
from skill.search.query import Query
from skill.voice import commands
from skill.voice.alexa.conversation import Conversation
from skill.voice.dialogue.actions import act
from skill.voice.dialogue.turn import Turn
from skill.voice.locale import locale
from skill.voice.state import State

ANSWERS = {
    ("squall", "do you have it in medium"): ("yes", "in stock in medium"),
    ("squall", "is the olive one in stock in a large"): (
        "no",
        "sold out in large, Olive. You can have it in small",
    ),
    ("squall", "does it come in pink"): ("no", "You can have it in Navy and Olive"),
    ("squall", "how much is the extra large"): ("quoted", "In extra large, it's 95 dollars"),
    ("squall", "what sizes are there"): ("quoted", "small, medium, large and extra large"),
    ("drizzle", "what sizes do you have in red"): (
        "quoted",
        "small, medium and large. Extra small is sold out",
    ),
    ("tempest", "how many stars does it have"): ("quoted", "5 out of 5 stars, from one rating"),
    ("swift", "how much is a replacement filter"): ("unknown", "I don't know"),
}


def test_facts_are_looked_up(any_demo):
    for asked, (verdict, words) in ANSWERS.items():
        answer = any_demo.ask(*asked)
        assert (answer.verdict, words in answer.speech) == (verdict, True), answer.speech


@pytest.mark.parametrize(
    ("state", "words"), [("backorder", "on backorder"), ("preorder", "pre-order")]
)
def test_what_can_only_be_ordered_says_so(shop_of, state, words):
    variants = [{"title": "S", "available": state}, {"title": "L", "available": True}]
    answer = shop_of([{"id": "a", "title": "Tee", "variants": variants}]).ask(
        "a", "do you have it in small"
    )
    assert (answer.verdict, words in answer.speech) == ("yes", True)


TWO = (Variant({"Size": "S"}, "11", "a-s"), Variant({"Size": "L"}, "12", "a-l"))
WOO, SHOPIFY = "https://s.example/?add-to-cart={id}", "https://s.example/cart/{variant}:1"


@pytest.mark.parametrize(
    ("template", "product", "link"),
    [
        (
            WOO,
            Product("7", variants=TWO, platform="woocommerce"),
            "https://s.example/?add-to-cart=12&quantity=2",
        ),
        (WOO, Product("7", platform="woocommerce", page_only=True), "https://s.example/p/7"),
        (SHOPIFY, Product("tee", variants=TWO, platform="shopify"), "https://s.example/cart/12:2"),
        (SHOPIFY, Product("1984", platform="shopify"), "https://s.example/p/1984"),
    ],
)
def test_a_link_is_right_for_its_platform(template, product, link):
    variant = product.variants[-1] if product.variants else None
    assert link_for(template, "https://s.example/p/{id}", product, variant, 2).address == link


def test_a_screen_shows_the_link_as_a_code(demo):
    conversation = Conversation(demo.skill.handle, has_screen=True, attributes={"product": "swift"})
    exchange = conversation.say("buy it")
    assert exchange.response["response"]["directives"][0]["datasources"]["screen"]["code"]["path"]
    assert "Scan the code" in exchange.speech


WORDS = {"S": "small", "M": "medium", "L": "large", "XL": "extra large", "XS": "extra small"}
OPTIONS = st.lists(
    st.sampled_from([*WORDS.values(), "olive", "navy", "red", "black", "pink"]), max_size=2
).map(tuple)
REFERENCES = st.sampled_from(
    [commands.Reference(), *(commands.Reference(id=key) for key in ("squall", "drizzle", "sprint"))]
    + [commands.Reference(place=place) for place in (1, 2, "other")]
)
PURCHASES = st.builds(
    lambda reference, options, *rest: commands.Buy(reference, options, options, *rest),
    REFERENCES,
    OPTIONS,
    st.sampled_from([None, 0, 2, 500]),
    st.booleans(),
)
COMMANDS = st.one_of(
    PURCHASES,
    PURCHASES.map(
        lambda buy: commands.Choose(
            buy, commands.Ask("in stock", topic="stock", options=buy.options)
        )
    ),
    st.builds(commands.Pick, REFERENCES),
    OPTIONS.map(lambda options: commands.Ask("how much", topic="price", options=options)),
    OPTIONS.map(lambda options: commands.Search(Query(kind="rain jacket", options=options))),
    st.sampled_from(["yes", "no", "pause", "others", "previous"]).map(commands.Plain),
)


@settings(max_examples=250)
@given(st.lists(COMMANDS, min_size=3, max_size=9))
def test_a_link_is_only_sent_for_a_fully_chosen_variant_that_can_be_bought(demo, given_commands):
    store, state, said = demo.storage.get(), State(product="squall"), ""
    for command in given_commands:
        reply = act(Turn(store, locale(), state, None), command)
        said += repr(command) + reply.speech.lower() * (reply.awaited == "confirmation")
        if reply.link:
            product = reply.listing.product
            (variant,) = (v for v in product.variants if f"/{v.sku}:" in reply.link)
            assert completed(product, variant).availability == "in_stock"
            for name, value in variant.options.items():
                is_the_only = len({v.options[name] for v in product.variants}) == 1
                assert is_the_only or WORDS.get(value, value.lower()) in said
            assert command not in map(commands.Plain, ("no", "pause", "others", "previous"))
