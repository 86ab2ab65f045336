import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest

import skill
from skill.demo import FILES
from skill.errors import InputError
from skill.merchant.evaluation import Share, evaluate
from skill.merchant.gaps import gaps
from skill.merchant.inbox import inbox
from skill.merchant.teaching import export_corrections, read_corrections, teach
from skill.merchant.title_review import titles_to_check
from skill.store.corrections import ShopAnswer, TitleCorrection
from skill.store.journal import Note
from skill.web.local import local_app

ANSWER = ShopAnswer("swift", "Is it loud?", "No, the new model is quiet.")
TITLE = TitleCorrection("swift", "NORVANE Swift Electric Kettle", "NORVANE", "Swift Boiler", "")


def test_the_shops_answer_is_spoken_first_and_outlives_a_rebuild(any_demo, any_demo_place):
    teach(any_demo.home, [ANSWER, TITLE])
    skill.build(FILES, any_demo_place, replace=True)
    answer = any_demo.ask("swift", "is it loud")
    assert answer.speech.startswith("No. The shop says: No, the new model is quiet.")
    assert "yes" in [item.stance for item in answer.evidence]
    assert any_demo.search("swift boiler")[0].spoken == "Norvane Swift Boiler"
    teach(any_demo.home, [ShopAnswer("swift", "is it LOUD?", "")])
    assert "shop" not in any_demo.ask("swift", "is it loud").speech


def test_the_shops_answers_vote(any_demo):
    question = "Can it be engraved?"
    teach(
        any_demo.home,
        [
            ShopAnswer("vario", question, "Yes, on the lid."),
            ShopAnswer("retro", question, "Yes it can."),
        ],
    )
    assert any_demo.ask("swift", question).source == "similar_products"


def test_a_correction_saved_before_a_crash_is_applied_by_the_next_build(any_demo, any_demo_place):
    any_demo.home.corrections.save([ANSWER])
    skill.build([], any_demo_place)
    assert any_demo.ask("swift", "is it loud").verdict == "no"


def test_writers_at_once_lose_nothing(any_demo):
    answers = [ShopAnswer("swift", f"Is there a size {n}?", "Yes.") for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda answer: teach(any_demo.home, [answer]), answers))
    assert all(
        any_demo.ask("swift", a.question).evidence[0].question == a.question for a in answers
    )


def test_an_export_imports(any_demo, write):
    any_demo.home.corrections.save([ANSWER, TITLE])
    exported = "\n".join(export_corrections(any_demo.home))
    assert read_corrections(write(exported)) == [TITLE, ANSWER]
    with pytest.raises(InputError, match="line 3: name is empty"):
        read_corrections(write(exported + '\n{"product": "a"}'))


def test_the_inbox_merges_twins_ranks_by_count_and_empties(any_demo):
    asked = ["can it be engraved", "does it play music", "can it play music", "does it play music"]
    notes = [Note("unanswered", "breeze", text) for text in asked] + [
        Note("helped", "breeze", "is it red")
    ]
    first, second = inbox(any_demo.home.get(), notes, {})
    assert (first.wordings, first.unanswered) == (["does it play music", "can it play music"], 3)
    teach(any_demo.home, [ShopAnswer("breeze", first.wordings[0], "No, it has no speaker.")])
    assert [item.wordings for item in inbox(any_demo.home.get(), notes, {})] == [second.wordings]


def test_an_exported_question_is_never_a_formula(any_demo):
    any_demo.home.journal.add(Note("wrong", "breeze", '=HYPERLINK("x")'))
    table = local_app(any_demo).test_client().get("/console/inbox.csv").data.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(table)))[1][1] == '\'=HYPERLINK("x")'


def test_gaps_leave_out_what_the_product_can_answer(demo):
    store = demo.home.get()
    questions = " ".join(gap.question.lower() for gap in gaps(store, store.listing("breeze")))
    assert "one hand" in questions
    assert "rain cover" not in questions


def test_titles_that_sound_alike_come_first(demo):
    alike = [check.sounds_like_another for check in titles_to_check(demo.home.get())]
    assert alike[0]
    assert alike == sorted(alike, reverse=True)


def test_evaluation_hides_what_it_asks(shop_of):
    """No question has a twin, so any answer could only have come from the hidden row itself."""
    products = [{"id": f"p{n}", "category": f"c{n}"} for n in range(30)]
    shop = shop_of(products, [(p["id"], "Is it waterproof?", "Yes, completely.") for p in products])
    result = evaluate(shop.home.get())
    assert (result.answered, result.always_yes_overall) == (Share(0, 6), Share(6, 6))
    assert shop.ask("p0", "Is it waterproof?").verdict == "yes"


def test_a_share_has_its_wilson_interval():
    assert str(Share(8, 10)) == "8 of 10, or 80% (likely between 49% and 94%)"


def test_a_complaint_waits_until_the_shop_answers_after_it(any_demo):
    teach(any_demo.home, [ANSWER])
    store, times = any_demo.home.get(), any_demo.home.corrections.answer_times()
    (answered,) = times.values()
    assert not inbox(store, [Note("wrong", "swift", "is it loud", answered - 5)], times)
    assert inbox(store, [Note("wrong", "swift", "is it loud", answered + 5)], times)
