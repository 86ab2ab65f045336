import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest

import skill
from skill.demo import FILES
from skill.errors import InputError
from skill.indexing.editing import correct
from skill.merchant.evaluation import Share, evaluate
from skill.merchant.gaps import coverage, gaps
from skill.merchant.inbox import inbox
from skill.merchant.teaching import export_corrections, read_corrections
from skill.merchant.title_review import titles_to_check
from skill.store.corrections import Hiding, ShopAnswer, TitleCorrection
from skill.store.journal import Note
from skill.web.local import local_app

ANSWER = ShopAnswer("swift", "Is it loud?", "No, the new model is quiet.")
TITLE = TitleCorrection("swift", "", "NORVANE", "Swift Boiler", "")


def test_the_shops_answer_is_spoken_first_and_outlives_a_rebuild(any_demo, any_demo_place):
    correct(any_demo.storage, [ANSWER, TITLE])
    skill.build(FILES, any_demo_place, replace=True)
    answer = any_demo.ask("swift", "is it loud")
    assert answer.speech.startswith("No. The shop says: No, the new model is quiet.")
    assert "yes" not in [item.stance for item in answer.evidence]
    assert any_demo.search("swift kettle")[0].spoken == "Norvane Swift Boiler"
    correct(any_demo.storage, [ShopAnswer("swift", "is it LOUD?", "")])
    assert "shop" not in any_demo.ask("swift", "is it loud").speech


def test_the_shops_answers_vote(any_demo):
    question = "Can it be engraved?"
    correct(
        any_demo.storage,
        [
            ShopAnswer("vario", question, "Yes, on the lid."),
            ShopAnswer("retro", question, "Yes it can."),
        ],
    )
    assert any_demo.ask("swift", question).source == "similar_products"


def test_writers_at_once_lose_nothing(any_demo):
    answers = [ShopAnswer("swift", f"Is there a size {n}?", "Yes.") for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda answer: correct(any_demo.storage, [answer]), answers))
    assert all(
        any_demo.ask("swift", a.question).evidence[0].question == a.question for a in answers
    )


def test_an_export_imports(any_demo, write):
    given = [
        TITLE,
        ShopAnswer("", "Is it boxed?", "Yes.", category="kettles"),
        ANSWER,
        Hiding("swift", "It is."),
    ]
    correct(any_demo.storage, given)
    exported = "\n".join(export_corrections(any_demo.storage.get().head.overlay))
    assert read_corrections(write(exported)) == given
    with pytest.raises(InputError, match="line 5: name is empty"):
        read_corrections(write(exported + '\n{"product": "a"}'))


def test_the_inbox_merges_twins_ranks_by_count_and_empties(any_demo):
    asked = ["can it be engraved", "does it play music", "can it play music", "does it play music"]
    notes = [Note("unanswered", "breeze", text) for text in asked] + [
        Note("helped", "breeze", "is it red")
    ]
    first, second = inbox(any_demo.storage.get(), notes)
    assert (first.wordings, first.unanswered) == (["does it play music", "can it play music"], 3)
    correct(any_demo.storage, [ShopAnswer("breeze", first.wordings[0], "No, it has no speaker.")])
    assert [item.wordings for item in inbox(any_demo.storage.get(), notes)] == [second.wordings]


def test_an_exported_question_is_never_a_formula(any_demo):
    any_demo.storage.journal.add(Note("wrong", "breeze", '=HYPERLINK("x")'))
    table = local_app(any_demo).test_client().get("/console/inbox.csv").data.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(table)))[1][1] == '\'=HYPERLINK("x")'


def test_gaps_leave_out_what_the_product_can_answer(demo):
    store = demo.storage.get()
    questions = " ".join(gap.question.lower() for gap in gaps(store, store.listing("breeze")))
    assert "one hand" in questions
    assert "rain cover" not in questions


def test_titles_that_sound_alike_come_first(demo):
    alike = [check.flag == "alike" for check in titles_to_check(demo.storage.get())]
    assert alike[0]
    assert alike == sorted(alike, reverse=True)


def test_evaluation_hides_what_it_asks(shop_of):
    """No question has a twin, so any answer could only have come from the hidden row itself."""
    products = [{"id": f"p{n}", "category": f"c{n}"} for n in range(30)]
    shop = shop_of(products, [(p["id"], "Is it waterproof?", "Yes, completely.") for p in products])
    result = evaluate(shop.storage.get())
    assert (result.answered, result.always_yes_overall) == (Share(0, 6), Share(6, 6))
    assert shop.ask("p0", "Is it waterproof?").verdict == "yes"


def test_a_share_has_its_wilson_interval():
    assert str(Share(8, 10)) == "8 of 10, or 80% (likely between 49% and 94%)"


def test_a_complaint_waits_until_the_shop_answers_after_it(any_demo):
    correct(any_demo.storage, [ANSWER])
    store = any_demo.storage.get()
    answered = store.head.overlay.answers[0].time
    assert not inbox(store, [Note("wrong", "swift", "is it loud", answered - 5)])
    assert inbox(store, [Note("wrong", "swift", "is it loud", answered + 5)])


def save(shop, **answer):
    return local_app(shop).test_client().post("/console/answers", json=answer).json


def test_a_new_answer_replaces_the_old_one_for_the_same_meaning(any_demo):
    save(any_demo, product="dash", question="is a rain cover included", answer="Yes.")
    saved = save(any_demo, product="dash", question="do i get a rain cover with it", answer="No.")
    assert [old["answer"] for old in saved["replaced"]] == ["Yes."]
    answer = any_demo.ask("dash", "is a rain cover included")
    assert (answer.verdict, "owner" in answer.speech) == ("no", False)


def test_a_products_answer_stands_before_its_categorys_and_the_shops(any_demo):
    question = "Can it be engraved?"
    save(any_demo, question=question, answer="No, we do not engrave.")
    save(any_demo, category="Kettles", question=question, answer="Yes, on the lid.")
    save(any_demo, product="swift", question=question, answer="No, it is plastic.")
    said = [
        [e.text for e in any_demo.ask(key, question).evidence]
        for key in ("breeze", "vario", "swift")
    ]
    assert said == [["No, we do not engrave."], ["Yes, on the lid."], ["No, it is plastic."]]


@pytest.mark.parametrize(
    "answer", ["   ", "Yes <b>it</b> is", "See https://shop.example/help", "👍 ok"]
)
def test_an_answer_that_would_be_lost_is_refused_and_changes_nothing(own_demo, answer):
    correct(own_demo.storage, [ANSWER])
    assert "error" in save(own_demo, product="swift", question=ANSWER.question, answer=answer)
    assert own_demo.storage.get().head.overlay.answers == (ANSWER,)


def test_the_shops_news_leads_a_sensitive_answer_and_shows_what_it_contradicts(shop_of):
    bar = {"id": "bar", "title": "Oat Bar", "bullets": ["Free from tree nuts.", "Baked in Devon."]}
    shop = shop_of([bar])
    assert shop.search("a nut free bar")
    saved = save(
        shop,
        product="bar",
        question="Does it contain almonds?",
        answer="Yes, the recipe now has almonds.",
    )
    assert [found["text"] for found in saved["contradictions"]] == ["Free from tree nuts."]
    assert "now has almonds" in shop.ask("bar", "is it safe for a nut allergy").evidence[0].text
    assert not shop.search("a nut free bar")


def test_what_is_hidden_is_never_said_and_is_still_stored(write, any_place):
    mug = {
        "id": "mug",
        "title": "Travel Mug",
        "bullets": ["Dishwasher safe."],
        "reviews": ["Lovely. The lid leaks badly."],
    }
    skill.build(
        [write([mug, {"product": "mug", "question": "Is it tall?", "answer": "Yes, very."}])],
        any_place,
    )
    shop, asked = (
        skill.Shop(any_place),
        ("is it dishwasher safe", "does the lid leak", "is it tall", "what do the reviews say"),
    )
    records = shop.storage.get().records()
    for hidden in (True, False):
        texts = ("Dishwasher safe.", "The lid leaks badly.", "Yes, very.")
        correct(shop.storage, [Hiding("mug", text, hidden) for text in texts])
        skill.build([write([{"id": "mug", "title": "Travel Mug"}])], any_place)
        assert {shop.ask("mug", question).verdict == "unknown" for question in asked} == {hidden}
        assert bool(shop.product("mug").description) != hidden
    assert shop.storage.get().records() == records


def test_a_corrected_title_is_flagged_and_not_spoken_once_the_product_is_renamed(shop_of):
    shop = shop_of([{"id": "a", "title": "Norvane Travel Mug"}])
    correct(shop.storage, [TitleCorrection("a", "Norvane Travel Mug", "", "Mug", "")])
    assert shop.product("a").spoken == "Mug"
    shop_of([{"id": "a", "title": "Norvane Flask"}])
    (check,) = titles_to_check(shop.storage.get())
    assert (check.spoken, check.flag) == ("Norvane Flask", "renamed")


def test_a_shop_with_no_questions_has_gaps_and_a_share_that_it_can_answer(shop_of):
    jacket = {
        "id": "a",
        "title": "Tarn",
        "category": "Rain Jackets",
        "bullets": ["Fully waterproof."],
    }
    store = shop_of([jacket]).storage.get()
    questions = [gap.question for gap in gaps(store, store.listing("a"))]
    assert "Does it have a hood?" in questions
    assert "Is it waterproof?" not in questions
    assert coverage(store).answered == coverage(store).asked - len(questions) > 0
