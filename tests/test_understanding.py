"""Free words and misheard words."""

import re

import pytest
from msgspec.structs import replace

from skill.inference import encoder
from skill.voice.alexa.conversation import Conversation
from skill.voice.commands import Ask, Buy, Plain
from skill.voice.locale import locale
from skill.voice.state import State
from skill.voice.understanding.meanings import understand
from skill.voice.understanding.samples import match

ASKED = State(["breeze", "dash"], product="breeze", asked=Ask("does it fold"))


def meant(shop, said, state=None):
    return understand(shop.storage.get(), locale(), state or State(), match(locale(), said))[0]


@pytest.mark.parametrize(
    ("said", "command"),
    [
        ("how do you know that", Plain("why")),
        ("that is completely wrong", Plain("wrong")),
        ("i need something cheaper", Plain("cheaper")),
        ("i'd like to order this", Buy()),
        ("save that again", Plain("repeat")),
    ],
)
def test_a_reworded_command_is_a_command(demo, said, command):
    got = meant(demo, said, ASKED)
    assert (replace(got, untagged=()) if isinstance(got, Buy) else got) == command


@pytest.mark.parametrize(
    ("said", "topic"),
    [
        ("what else is included", ""),
        ("what's the price of shipping", "shop"),
        ("how do you know when the brake is on", ""),
        ("can i buy a rain cover for it", ""),
        ("i want to take it on a plane", ""),
    ],
)
def test_a_question_that_resembles_a_command_is_a_question(demo, said, topic):
    command = meant(demo, said, ASKED)
    assert (type(command), command.topic) == (Ask, topic)


@pytest.mark.parametrize(
    "said",
    [
        "i don't want to buy it",
        "don't add it to my cart",
        "i'm not ready to buy it yet",
        "i already bought it",
        "i might buy it later",
        "no that's too heavy",
        "i'll have a couple of kettles",
        "buy that kettle",
        "buy anything but this",
        "order a cheaper one",
    ],
)
def test_nothing_is_bought_or_ended_unasked(demo, said):
    conversation = demo.chat()
    conversation.say("find the breeze stroller")
    assert "link" not in conversation.say(said).speech
    assert conversation.attributes is not None


@pytest.mark.parametrize(
    "between", ["not the second one", "i changed my mind", "what's the difference"]
)
def test_second_thoughts_drop_a_waiting_purchase(demo, between):
    conversation = demo.chat()
    speeches = [
        conversation.say(said).speech for said in ("find a kettle", "buy it", between, "the first")
    ]
    assert "link" not in " ".join(speeches)


@pytest.mark.parametrize(
    ("said", "product"),
    [
        ("how much is a double stroller", "duo"),
        ("what's the full name of the swift kettle", "swift"),
        ("is the gooseneck kettle in stock", "goose"),
        ("what does this stroller cost", "breeze"),
    ],
)
def test_a_command_may_name_its_product(demo, said, product):
    conversation = Conversation(demo.skill.handle, attributes={"product": "breeze"})
    assert "don't know" not in conversation.say(said).speech
    assert conversation.attributes["product"] == product


def test_the_cheapest_of_another_kind_is_a_new_search(demo):
    conversation = demo.chat()
    conversation.say("find a kettle")
    assert "First, Tottenby Umbrella" in conversation.say("find the cheapest stroller").speech


@pytest.mark.parametrize("said", ["bars without nuts", "nut free bars", "i need bars with no nuts"])
def test_what_is_ruled_out_is_not_found(shop_of, said):
    titles = {"nuts": "Fruit and Nut Bars", "figs": "Fig Bars, Nut Free"}
    conversation = shop_of([{"id": key, "title": title} for key, title in titles.items()]).chat()
    conversation.say(said)
    assert conversation.attributes["results"] == ["figs"]


def test_a_listed_product_is_picked_by_about_its_price(demo):
    conversation = Conversation(demo.skill.handle, attributes={"results": ["raid", "ghost"]})
    conversation.say("the seventy dollar one")
    assert conversation.attributes["product"] == "ghost"


def test_only_the_key_words_are_searched_for(demo):
    command = meant(demo, "our old one broke so we need a ceramic kettle")
    assert command.query.words == "ceramic kettle"


@pytest.mark.parametrize("title", ["Thank You Very Much Mister", "Tell Me a Joke", "Walk It Out"])
def test_a_title_that_sounds_like_a_command_is_still_found(shop_of, title):
    shop = shop_of([{"id": "book", "title": title}, {"id": "mug", "title": "Travel Mug"}])
    conversation = shop.chat()
    conversation.say(f"find {title}")
    assert conversation.attributes["product"] == "book"


@pytest.mark.parametrize(
    ("question", "product"),
    [
        ("is the seat padded", "pram"),
        ("is the cover waterproof", "pram"),
        ("is the gaming seat padded", "seat"),
        ("is the pram cover waterproof", "pram"),
    ],
)
def test_a_part_is_not_taken_for_another_categorys_product(shop_of, question, product):
    shop = shop_of(
        [
            {"id": "pram", "title": "Tottenby Pram", "category": "baby"},
            {"id": "seat", "title": "Vexmoor Gaming Seat", "category": "games"},
            {"id": "cover", "title": "Fennick Sofa Cover", "category": "home"},
        ]
    )
    conversation = Conversation(shop.skill.handle, attributes={"product": "pram"})
    conversation.say(question)
    assert conversation.attributes["product"] == product


def test_a_question_is_encoded_once(demo, monkeypatch):
    models, run = [], encoder.run
    monkeypatch.setattr(encoder, "run", lambda m, **inputs: models.append(m) or run(m, **inputs))
    Conversation(demo.skill.handle, attributes={"product": "breeze"}).say("does it fold flat")
    assert models.count("encoder") == 1


@pytest.mark.parametrize(
    ("product", "heard", "understood"),
    [
        ("swift", "how long is the chord", "how long is the cord"),
        ("breeze", "what is the wait limit", "what is the weight limit"),
        ("breeze", "is the cop holder removable", "is the cup holder removable"),
        ("breeze", "is there a chord", "is there a chord"),
        ("breeze", "do i have to wait long", "do i have to wait long"),
    ],
)
def test_a_misheard_word_is_respelt_only_as_a_word_of_the_product(demo, product, heard, understood):
    conversation = Conversation(demo.skill.handle, attributes={"product": product})
    conversation.say(heard)
    assert conversation.attributes["asked"]["question"] == understood


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("Does it work with iPod?", "does it work with ipad"),
        ("Can I play offline?", "can i play online"),
    ],
)
def test_a_word_that_means_something_near_is_never_respelt(shop_of, stored, asked):
    shop = shop_of([{"id": "dock"}], [("dock", stored, "Yes.")])
    conversation = Conversation(shop.skill.handle, attributes={"product": "dock"})
    conversation.say(asked)
    assert conversation.attributes["asked"]["question"] == asked


@pytest.mark.parametrize(
    ("heard", "offered"), [("granola boss", "Granola Bars"), ("lark will breeze", "Larkwheel")]
)
def test_a_search_with_one_misheard_word_still_offers_its_product(demo, heard, offered):
    speech = demo.chat().say(f"find {heard}").speech
    assert re.search(f"(?:First,|I found the) [^.]*{offered}", speech)


def test_dotted_letters_are_one_word(shop_of):
    cables = [{"id": name, "title": f"{name} Cable"} for name in ("HDMI", "USB")]
    conversation = shop_of(cables).chat()
    conversation.say("find an h. d. m. i. cable")
    assert conversation.attributes["product"] == "HDMI"


def test_a_one_shot_statement_is_a_question(demo):
    assert (
        "Yes, according to"
        in demo.chat().say("ask shelf talk the breeze stroller folds flat").speech
    )
