"""Whatever arrives, the response is one that Alexa accepts."""

import json
import logging
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skill
from skill.errors import InputError
from skill.voice.alexa.conversation import SIMULATOR_SKILL_ID, Conversation
from skill.voice.alexa.package import write_package
from skill.voice.alexa.skill import ForeignSkillError, Skill
from skill.voice.locale import LOCALES, locale
from skill.voice.understanding.samples import Heard, match, samples
from tests.alexa_rules import assert_valid

PACKAGE = Path(__file__).parents[1] / "interaction_model"
INTENTS = sorted(samples(locale()))
NASTY = "M&M's <3 \"best\" <break time='9s'/> </speak> ${1+1} 😀 \x07\u202e"
SORRY = locale().say("sorry")


def intent(name, value=None):
    slot = {"name": "query"} | ({} if value is None else {"value": value})
    return {"type": "IntentRequest", "intent": {"name": name, "slots": {"query": slot}}}


PHRASES = [
    "kettles",
    "second one",
    "cheaper one",
    "it loud",
    "the breeze stroller fold flat",
    "one",
    "99",
    "the",
    NASTY,
]


@settings(max_examples=120)
@given(
    st.lists(
        st.tuples(st.sampled_from(INTENTS), st.none() | st.sampled_from(PHRASES) | st.text()),
        max_size=8,
    ),
    st.sampled_from(["", "strollers", "breeze stroller"]),
)
def test_any_intents_with_any_text_give_valid_responses(demo, turns, opening):
    conversation = Conversation(demo.skill.handle, has_screen=True)
    conversation.send(intent("FindIntent", opening))
    for name, value in turns:
        assert SORRY not in assert_valid(conversation.send(intent(name, value)).response)


@pytest.mark.parametrize("name", INTENTS)
def test_every_intent_copes_with_an_empty_slot_and_no_session(demo, name):
    request = Conversation(demo.skill.handle).send(intent(name)).request
    del request["session"]
    speech = assert_valid(demo.skill.handle(request))
    assert speech
    assert SORRY not in speech


@pytest.mark.parametrize(
    "filler",
    [NASTY, "😀" * 4000, "語" * 4000, "word " * 4000],
    ids=["markup", "emoji", "unspaced", "long"],
)
def test_merchant_and_customer_text_stays_text(shop_of, filler):
    products = [
        {
            "id": f"{n}{filler[:49]}".strip(),
            "title": f"Mug {filler}",
            "bullets": [filler],
            "url": f"https://shop.example/{filler}",
        }
        for n in range(14)
    ]
    shop = shop_of(products, [(p["id"], "Is it big?", f"Yes, {filler}") for p in products[:1]])
    conversation = Conversation(shop.skill.handle, has_screen=True)
    for words in [
        "find mugs",
        "the first one",
        "is it big",
        "why",
        "full name",
        "details",
        "buy it",
        "repeat",
    ]:
        response = conversation.say(words).response
        assert SORRY not in assert_valid(response)
        shown = [
            d["datasources"]
            for d in response["response"].get("directives", [])
            if "datasources" in d
        ]
        assert "<" not in json.dumps(shown)
        assert "${" not in json.dumps(shown)


@pytest.mark.parametrize("name", ["PhraseIntent", "FindIntent", "AskIsIntent", "PickIntent"])
@pytest.mark.parametrize("word", ["Stop", "cancel", "exit"])
def test_stop_in_a_free_slot_stops(demo, name, word):
    assert Conversation(demo.skill.handle).send(intent(name, word)).speech == "Goodbye."


def test_a_session_end_is_silent_and_its_error_is_logged(demo, caplog):
    error = {"type": "INVALID_RESPONSE", "message": "Bad SSML"}
    exchange = demo.chat().send({"type": "SessionEndedRequest", "reason": "ERROR", "error": error})
    assert exchange.response["response"] == {}
    assert "INVALID_RESPONSE: Bad SSML" in caplog.text


def test_requests_newer_than_the_sdk(demo):
    assert demo.chat().send({"type": "Alexa.Invented.Later"}).response["response"] == {}
    request = demo.chat().open().request
    request["context"]["Viewports"] = [{"type": "HOLOGRAM"}]
    request["request"]["invented"] = {"later": True}
    assert "Welcome" in assert_valid(demo.skill.handle(request))


@pytest.mark.parametrize(
    "attributes", [{"results": "x", "page": "2"}, {"heard": [{}], "product": 7}, {"page": -9}]
)
def test_unusable_attributes_are_forgotten(demo, attributes):
    conversation = Conversation(demo.skill.handle, attributes=attributes | {"answers": 3})
    assert conversation.say("next").speech == "What are you shopping for?"
    assert "answers" not in conversation.attributes


def test_a_product_removed_in_mid_session(shop_of, write):
    shop = shop_of([{"id": "mug", "title": "Travel Mug"}])
    conversation = shop.chat()
    conversation.say("find a mug")
    skill.build([write([{"id": "jug", "title": "Milk Jug"}])], shop.storage.folder, replace=True)
    assert "no longer in the shop" in conversation.say("is it big").speech
    assert "Milk Jug" in conversation.say("find a jug").speech


def test_only_our_skill_id_is_served(demo):
    request = demo.chat().open().request
    assert "Welcome" in assert_valid(
        Skill(demo.storage, skill_id=SIMULATOR_SKILL_ID).handle(request)
    )
    with pytest.raises(ForeignSkillError):
        Skill(demo.storage, skill_id="amzn1.ask.skill.other").handle(request)
    with pytest.raises(InputError):
        demo.skill.handle({"hello": 1})


@pytest.mark.apologises
def test_an_internal_error_is_an_apology_logged_without_the_shoppers_words(
    demo, monkeypatch, caplog
):
    def fail(turn, command):
        raise ValueError(command.words)

    monkeypatch.setattr("skill.voice.alexa.skill.act", fail)
    with caplog.at_level(logging.INFO):
        assert SORRY in assert_valid(demo.chat().say("find private things").response)
    assert "ValueError" in caplog.text
    assert "private" not in caplog.text


@pytest.mark.parametrize("code", LOCALES)
def test_the_shipped_model_is_the_matchers(demo, tmp_path, code):
    language, name = locale(code), f"interactionModels/custom/{code}.json"
    write_package(demo.storage.get(), tmp_path, None, "")
    assert (PACKAGE / name).read_text() == (tmp_path / name).read_text()
    for name, group in samples(language).items():
        for sample in group:
            assert set(sample) <= set("abcdefghijklmnopqrstuvwxyz '{}")
            assert match(language, sample.format(query="zzz", phrase="zzz")).intent == name


@pytest.mark.parametrize("code", LOCALES)
def test_the_manifests_example_phrases_work(demo, code):
    listed = json.loads((PACKAGE / "skill.json").read_text())["manifest"]["publishingInformation"]
    for phrase in listed["locales"][code]["examplePhrases"]:
        exchange = demo.chat(code).say(phrase)
        assert exchange.speech.startswith(("Welcome", "This shop sells", "I found"))


def test_the_opening_word_reaches_the_answerer():
    assert match(locale(), "Okay, DOES it float?") == Heard("AskDoesIntent", "query", "it float")


@pytest.mark.apologises
def test_stop_works_with_no_store(own_demo):
    (own_demo.storage.folder / "store.json").unlink()
    assert SORRY in own_demo.chat().say("find kettles").speech
    assert own_demo.chat().say("stop").speech == "Goodbye."


def test_the_package_is_written_for_this_shop(shop_of, tmp_path):
    store = shop_of(
        [{"id": "a", "title": "Otter", "brand": "Tornby", "category": "Kayaks"}]
    ).storage.get()
    write_package(store, tmp_path / "out", "river shop", "https://shop.example/privacy")
    manifest = json.loads((tmp_path / "out" / "skill.json").read_text())["manifest"]
    phrases = manifest["publishingInformation"]["locales"]["en-US"]["examplePhrases"]
    assert phrases[-1] == "Alexa, ask river shop to find kayaks"
    assert manifest["privacyAndCompliance"]["allowsPurchases"] is False
    assert (
        "tornby otter kayak" in (tmp_path / "out/interactionModels/custom/en-US.json").read_text()
    )
    with pytest.raises(InputError, match="wake word"):
        write_package(store, tmp_path / "out", "alexa shop", "")


def test_listed_names_go_out_as_dynamic_entities(demo):
    (directive,) = demo.chat().say("find rain jackets").response["response"]["directives"]
    names = {value["name"]["value"] for value in directive["types"][0]["values"]}
    assert "Harrowfell Squall rain jacket" in names
