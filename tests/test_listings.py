"""What the judge makes of a listing, and floors under the shipped models' held-out scores."""

import json

import pytest

import skill
from skill.inference.files import MODELS

PRODUCTS = {
    "coat": (
        "Harrowfell Moor Coat",
        ["Faux suede collar.", "Hand wash cold, dry flat.", "Two inside pockets.", "Not lined."],
    ),
    "drill": (
        "Tornby 18V Cordless Drill",
        ["Battery and charger sold separately.", "Optional side handle.", "Weighs 1.4 kg."],
    ),
    "tent": (
        "Fennick Ridge Tent",
        ["Sleeps 3.", "In the bag:", "Flysheet", "Inner tent", "12 pegs", "Repair kit"],
    ),
    "heater": ("Emberline Propane Patio Heater", ["Runs for 10 hours on one tank."]),
    "pills": ("Aspirin 75 mg Tablets", ["Each pack holds 28 tablets."]),
}
FLOORS = {
    "listing recall": 0.75,
    "hazard F1": 0.85,
    "twin F1": 0.8,
    "stance F1": 0.78,
    "unfit F1": 0.85,
    "pair F1": 0.77,
    "meaning accuracy": 0.94,
    "first right": 0.85,
    "name F1": 0.85,
    "vote accuracy": 0.67,
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("listings")
    rows = [
        {"id": key, "title": title, "bullets": lines} for key, (title, lines) in PRODUCTS.items()
    ]
    (folder / "products.json").write_text(json.dumps(rows))
    skill.build([folder / "products.json"], folder / "store")
    return skill.Shop(folder / "store")


@pytest.mark.parametrize(
    ("product", "question", "verdict"),
    [
        ("coat", "is the collar real suede", "no"),
        ("coat", "does it have a lining", "no"),
        ("coat", "are there pockets on the inside", "yes"),
        ("coat", "is it waterproof", "unknown"),
        ("drill", "does it come with a battery", "no"),
        ("drill", "is it cordless", "yes"),
        ("drill", "does it have a light", "unknown"),
        ("drill", "what is the top speed", "unknown"),
        ("tent", "how heavy is it", "unknown"),
    ],
)
def test_a_listing_is_never_read_backwards_or_stretched(shop, product, question, verdict):
    assert shop.ask(product, question).verdict == verdict


@pytest.mark.parametrize(
    ("product", "question", "line"),
    [
        ("coat", "can it go in the washing machine", "Hand wash"),
        ("tent", "is there room for five people", "Sleeps 3"),
    ],
)
def test_a_line_that_rules_something_out_is_heard_and_is_no_yes(shop, product, question, line):
    answer = shop.ask(product, question)
    assert answer.verdict in ("no", "quoted")
    assert line in answer.speech


def test_an_answer_that_spans_lines_is_read_as_a_list(shop):
    speech = shop.ask("tent", "what comes in the bag").speech
    assert "Flysheet, Inner tent, 12 pegs, Repair kit" in speech


def test_a_list_that_is_cut_says_so(shop_of):
    parts = [f"One steel bracket of size {n}" for n in range(15)]
    shop = shop_of([{"id": "kit", "title": "Shelf Kit", "bullets": ["What's in the box:", *parts]}])
    assert shop.ask("kit", "what is in the box").speech.endswith("more on that list.")


@pytest.mark.parametrize(
    ("product", "question", "is_sensitive"),
    [
        ("heater", "can i run it in the garage", True),
        ("heater", "how long does a tank last", False),
        pytest.param(
            *("coat", "can i wear it in the garage", False),
            marks=pytest.mark.xfail(strict=True, reason="the judge takes a garage for a risk"),
        ),
        ("pills", "can i take them with warfarin", True),
        ("pills", "how many tablets are in a pack", False),
    ],
)
def test_a_hazard_depends_on_the_product(shop, product, question, is_sensitive):
    assert shop.ask(product, question).sensitive == is_sensitive


def test_no_held_out_score_is_under_its_floor():
    scores = json.loads((MODELS / "scores.json").read_text())
    assert {name: scores[name] for name, floor in FLOORS.items() if scores[name] < floor} == {}
