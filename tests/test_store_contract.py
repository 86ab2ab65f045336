"""What every store promises. Each test runs on a folder and on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner

import skill
from skill.cli import main
from skill.errors import InputError, StoreError
from skill.indexing import jobs
from skill.indexing.readings import Readings
from skill.inference.encoder import encode
from skill.store.journal import Note
from skill.store.voters import voter_numbers

MUG = {"id": "mug", "title": "Norvane Travel Mug", "category": "mugs"}
ASKED = ("mug", "Does it leak?", "No, never.")
JUG = [
    {"id": "jug", "title": "Milk Jug"},
    {"product": "jug", "question": "Is it big?", "answer": "Yes."},
]
QUESTIONS = (
    "does it fold with one hand",
    "is it dishwasher safe",
    "does it contain peanuts",
    "how long is the cord",
    "is it loud",
    "can i use it while it is charging",
    "how much is it",
)
SEARCHES = ("kettle", "breeze stroler", "wire less ear buds", "nor vain kettle", "lawn mower")


@pytest.fixture
def place(any_place):
    return any_place


@pytest.fixture
def questions_read(monkeypatch):
    read, real = [], jobs.read_question
    monkeypatch.setattr(jobs, "read_question", lambda q, a: read.append(q) or real(q, a))
    return read


def products(shop):
    return set(shop.storage.get().records().products)


def test_the_demo_shop_answers_alike(any_demo, demo):
    assert any_demo.storage.get().records() == demo.storage.get().records()
    for product in sorted(products(demo))[::3]:
        for question in QUESTIONS:
            got, wanted = (shop.ask(product, question) for shop in (any_demo, demo))
            assert (got.speech, got.evidence) == (wanted.speech, wanted.evidence)
            assert got.p_yes == pytest.approx(wanted.p_yes, abs=0.01)
    for words in SEARCHES:
        assert any_demo.search(words)[:3] == demo.search(words)[:3]
    said = [shop.chat().say("what do you sell").speech for shop in (any_demo, demo)]
    assert said[0] == said[1]
    assert any_demo.product("squall") == demo.product("squall")


def test_a_build_adds_and_an_open_shop_follows(shop_of, write, place):
    shop = shop_of([MUG], [ASKED])
    assert not shop.search("jug")
    summary = skill.build([write(JUG)], place)
    assert (summary.products, summary.questions, summary.answers) == (2, 2, 2)
    assert products(shop) == {"mug", "jug"}
    assert shop.search("jug")[0].id == "jug"
    assert shop.ask(*ASKED[:2]).verdict == "no"


def test_a_build_removes_only_with_replace(shop_of, write, place):
    shop = shop_of([MUG], [ASKED])
    with pytest.raises(InputError, match=r"line 2.*would lose its record"):
        skill.build([write('{"id": "jug"}\n{"id": "mug", "price": "x"}')], place, replace=True)
    assert products(shop) == {"mug"}
    assert skill.build([write(JUG)], place, replace=True).questions == 1
    assert products(shop) == {"jug"}
    assert shop.storage.get().category_names == [""]


def test_a_question_or_a_product_can_be_removed(shop_of, place, questions_read):
    shop = shop_of([MUG, *JUG], [ASKED, ("mug", "Is it tall?", "Yes.")])
    questions_read.clear()
    skill.remove(place, "mug", "does it LEAK?")
    assert [shop.ask("mug", q).verdict for q in (ASKED[1], "is it tall")] == ["unknown", "yes"]
    with pytest.raises(InputError, match="has no question"):
        skill.remove(place, "mug", "does it leak?")
    skill.remove(place, "mug")
    assert (products(shop), shop.search("travel mug"), questions_read) == ({"jug"}, [], [])
    assert skill.build([], place).questions == 1
    with pytest.raises(InputError, match="unknown product"):
        skill.remove(place, "mug")


def test_one_new_product_votes_and_its_variants_are_one_voter(any_demo, any_demo_place, write):
    question = "Does it play a tune?"
    for key in ("red", "blue"):
        rows = [
            {"id": key, "title": f"Norvane Chime Kettle, {key}", "category": "kettles"},
            {"product": key, "question": question, "answer": "Yes, a short one."},
        ]
        skill.build([write(rows)], any_demo_place)
    store, vector = any_demo.storage.get(), encode(question).vector
    index, (swift, red, blue) = (
        store.category("kettles").index,
        (store.listing(key).row for key in ("swift", "red", "blue")),
    )
    found = index.neighbours(swift, vector, 2)
    assert (set(found.products), len(set(found.voters))) == ({red, blue}, 1)
    assert blue not in index.neighbours(red, vector, 2).products
    profiles = index.profiles_of(np.array([red, blue, swift])).astype(float)
    assert profiles[0] @ profiles[1] > profiles[0] @ profiles[2] + 1
    skill.remove(any_demo_place, "red", question)
    store = any_demo.storage.get()
    red, blue = (store.listing(key).row for key in ("red", "blue"))
    assert blue in store.category("kettles").index.neighbours(red, vector, 2).products


def test_rows_find_a_stored_product_by_its_sku_and_can_move_it(shop_of, write, place):
    shop = shop_of([], [("B000000001", *ASKED[1:])])
    skill.build([write([MUG | {"asin": "B000000001"}])], place)
    skill.build([write([{"id": "mug", "category": "Cups"}])], place)
    skill.build(
        [write([{"product": "B000000001", "question": "Is it tall?", "answer": "Yes."}])], place
    )
    assert (products(shop), shop.storage.get().category_names) == ({"mug"}, ["cups"])
    assert [shop.ask("mug", q).verdict for q in (ASKED[1], "is it tall")] == ["no", "yes"]


def test_a_rebuild_reads_only_what_changed(shop_of, write, place, questions_read):
    shop_of([MUG], [ASKED])
    rows = [
        MUG | {"category": "cups"},
        {"product": "mug", "question": "Is it big?", "answer": "Yes."},
    ]
    skill.build([write(rows)], place)
    assert questions_read == [ASKED[1], "Is it big?"]


@pytest.mark.parametrize("failure", [KeyboardInterrupt, MemoryError])
def test_a_stopped_build_leaves_the_old_store_whole_and_resumes(
    shop_of, write, place, monkeypatch, questions_read, failure
):
    shop, update = shop_of([MUG], [ASKED]), write(JUG)

    def fail(*_):
        raise failure

    with monkeypatch.context() as patch:
        patch.setattr(Readings, "written", fail)
        with pytest.raises(failure):
            skill.build([update], place, replace=True)
    assert skill.Shop(place).ask(*ASKED[:2]).verdict == "no"
    skill.build([update], place, replace=True)
    assert products(shop) == {"jug"}
    assert questions_read == [ASKED[1], "Is it big?"]


def test_builds_at_once_lose_nothing(write, place):
    files = [write([{"id": f"p{n}"}]) for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda file: skill.build([file], place), files))
    assert products(skill.Shop(place)) == {"p0", "p1", "p2", "p3"}


def test_any_text_stays_text(shop_of):
    key, text = "a'; DROP TABLE products; -- %s ? \\ {é}", 'Is it "100%" {steel}?, \\ 🙂'
    shop = shop_of([{"id": key, "title": text, "category": text * 400}], [(key, text, "Yes.")])
    assert shop.ask(key, text).verdict == "yes"
    assert shop.search("steel")[0].id == key
    with pytest.raises(InputError, match="unknown product"):
        shop.ask("a\0\ud800", "is it big")


def test_the_journal_keeps_notes_until_they_expire(shop_of):
    journal = shop_of([MUG]).storage.journal
    fresh = Note("unanswered", "mug", "is it tall")
    for note in (fresh, Note("wrong", "mug", "is it old", time=1)):
        journal.add(note)
        journal.count("none")
    assert (journal.notes(), journal.counts()) == ([fresh], {"none": 2})


def test_an_empty_place_is_no_store(place):
    for use in (skill.Shop, lambda at: skill.build([], at), lambda at: skill.remove(at, "mug")):
        with pytest.raises(StoreError, match="no store at"):
            use(place)


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["ask", "--product", "breeze", "does it fold flat"], "Yes"),
        (["search", "kettle"], "swift"),
        (["chat"], "Welcome"),
        (["evaluate"], "Hid "),
        (["corrections"], ""),
        (["build"], "The store holds"),
        (["remove", "--product", "swift"], "Removed product swift"),
    ],
)
def test_each_command_takes_the_store(any_demo_place, arguments, printed):
    result = CliRunner().invoke(main, [*arguments, "--store", str(any_demo_place)])
    assert (result.exit_code, printed in result.stdout) == (0, True), result.output


def test_listings_with_the_same_questions_are_one_voter():
    pages = ["abc", "abc", "abcd", "axyz", "", ""]
    assert voter_numbers([frozenset(page) for page in pages]).tolist() == [0, 0, 0, 3, 4, 5]
