import pytest

from skill.inference import judge
from skill.inference.encoder import encode, encode_answered

MUG = {"id": "mug", "title": "Norvane Travel Mug", "category": "mugs"}


def mugs(count):
    return [MUG] + [MUG | {"id": f"m{n}", "title": f"Brand{n} Travel Mug"} for n in range(count)]


def test_own_answers_are_tallied_and_non_answers_dropped(shop_of):
    answers = ["Yes, it never leaks.", "Yes it is, not a drop.", "Sorry, it was a gift."]
    answer = shop_of([MUG], [("mug", "Is it leak proof?", *answers)]).ask(
        "mug", "is this leakproof"
    )
    assert (answer.verdict, answer.source) == ("yes", "own_answers")
    assert sum(item.count for item in answer.evidence) == 2
    assert answer.p_yes > 0.9
    assert answer.speech.startswith("Yes, according to two owners.")


@pytest.mark.parametrize(
    ("stored", "said", "asked", "verdict"),
    [
        ("Does it need an internet connection?", "No.", "can i use it offline", "yes"),
        ("Is it loud?", "Yes.", "is it quiet", "no"),
        ("Does it work with Windows 10?", "Yes.", "does it work with windows ten", "yes"),
        ("Does it work with Windows 7?", "Yes.", "does it work with windows eight", "unknown"),
        ("does it drip", "No.", "does it keep water warm", "unknown"),
        ("Does the outside get hot", "Yes.", "can you choose the temperature", "unknown"),
        ("Is it dishwasher safe?", "Yes.", "is it microwave safe", "unknown"),
        (
            "Does it fit a cup holder?",
            "It's a bit too wide for mine.",
            "does it fit a cup holder",
            "no",
        ),
        ("Does it leak?", "Not a drop in two years.", "does it leak", "no"),
        ("How tall is it?", "About 8 inches.", "how tall is this", "quoted"),
    ],
)
def test_twins_and_stances(shop_of, stored, said, asked, verdict):
    assert shop_of([MUG], [("mug", stored, said)]).ask("mug", asked).verdict == verdict


def test_an_opposite_questions_answer_is_read_with_its_question(shop_of):
    answer = shop_of([MUG], [("mug", "Is it loud?", "No, not at all.")]).ask("mug", "is it quiet")
    assert answer.evidence[0].stance == "yes"
    assert "Is it loud" in answer.speech


def test_dissent_is_always_heard(demo):
    answer = demo.ask("duo", "does it fit through a regular doorway")
    assert [item.stance for item in answer.evidence[:2]] == ["yes", "no"]
    assert "bathroom door" in answer.speech


def test_a_listing_that_says_otherwise_makes_it_mixed(demo):
    answer = demo.ask("metro", "does it come with a rain cover")
    assert answer.verdict == "mixed"
    assert "Rain cover included" in answer.speech
    assert "listing and its owners disagree" in answer.speech


@pytest.mark.parametrize(
    ("product", "question", "source", "words"),
    [
        ("swift", "how long is the cord", "listing", "cord length: 30 inches"),
        ("hush", "how much do they weigh", "listing", "250 grams"),
        ("breeze", "how much does it weigh", "listing", "13 pounds"),
        ("breeze", "do the wheels rattle", "reviews", "A reviewer wrote"),
        ("breeze", "what does it cost", "listing", "on sale for 119 dollars and 99 cents"),
        ("retro", "how much does this one cost", "listing", "from 49 dollars"),
        ("sprint", "is it in stock", "listing", "out of stock"),
    ],
)
def test_the_listing_and_reviews_are_quoted(demo, product, question, source, words):
    answer = demo.ask(product, question)
    assert answer.source == source
    assert words.lower() in answer.speech.lower()


def test_a_price_never_comes_from_an_owner(shop_of):
    answer = shop_of([MUG], [("mug", "How much does it cost?", "I paid $5.")]).ask(
        "mug", "How much does it cost?"
    )
    assert (answer.verdict, answer.evidence) == ("unknown", ())


def test_similar_products_vote(demo):
    answer = demo.ask("breeze", "is the seat fabric machine washable")
    assert (answer.verdict, answer.source) == ("yes", "similar_products")
    assert answer.speech.startswith("Probably yes. I found no answer for the Larkwheel")
    assert all(item.product != "breeze" for item in answer.evidence)


def test_a_split_vote_says_so(shop_of):
    said = ["Yes, it does.", "No, it does not.", "Yes, mine has one.", "No, sadly not."]
    shop = shop_of(
        mugs(4), [(f"m{n}", "Does it have a handle?", text) for n, text in enumerate(said)]
    )
    answer = shop.ask("mug", "does it have a handle")
    assert (answer.verdict, answer.source) == ("unknown", "similar_products")
    assert "too close to call" in answer.speech


@pytest.mark.parametrize("copies", [1, 5])
def test_one_voter_never_speaks_however_many_variants_it_has(shop_of, copies):
    shop = shop_of(
        mugs(copies), [(f"m{n}", "Does it have a handle?", "Yes, it does.") for n in range(copies)]
    )
    answer = shop.ask("mug", "does it have a handle")
    assert (answer.verdict, answer.source) == ("unknown", "none")
    assert 0 < answer.p_yes < 0.9


@pytest.mark.parametrize("question", ["How tall is it?", "Is it free of lead?"])
def test_other_products_never_answer_open_or_sensitive_questions(shop_of, question):
    shop = shop_of(mugs(4), [(f"m{n}", question, f"Yes, all {n + 2} of mine.") for n in range(4)])
    answer = shop.ask("mug", question)
    assert (answer.source, answer.p_yes, answer.evidence) == ("none", None, ())


def test_a_sensitive_question_is_quoted_shop_first_with_a_warning(demo):
    answer = demo.ask("seed", "do they contain sesame")
    assert (answer.verdict, answer.sensitive, answer.p_yes) == ("quoted", True, None)
    assert answer.speech.startswith("The listing says: May contain sesame.")
    assert "Do they contain sesame" in answer.speech
    assert answer.speech.endswith("check the label to be sure.")


def test_the_judges_work_is_bounded_however_much_there_is_to_read(shop_of, monkeypatch):
    product = MUG | {
        "bullets": [f"Feature {n} keeps the lid shut in a bag." for n in range(300)],
        "reviews": [f"Day {n} and the lid has not leaked." for n in range(300)],
    }
    asked = [("mug", f"Does the lid lock on trip {n}?", "Yes it does.") for n in range(40)]
    shop, tokens, run = shop_of([product], asked), [], judge.run
    monkeypatch.setattr(judge, "run", lambda m, **x: tokens.append(len(x["words"])) or run(m, **x))
    shop.ask("mug", "does the lid lock")
    assert 0 < sum(tokens) < 450


def test_all_of_a_questions_answers_count(shop_of):
    said = ["Yes it does."] * 210 + ["No, it does not."] * 190
    answer = shop_of([MUG], [("mug", "Does it leak?", *said)]).ask("mug", "does it leak")
    assert answer.verdict == "mixed"
    assert "210 said yes and 190 said no" in answer.speech


def test_what_one_model_fits_is_never_borrowed(shop_of):
    cases = [
        {"id": f"c{n}", "title": f"Brand{n} Phone Case", "category": "cases"} for n in range(5)
    ]
    question = "Does it fit the Pixel 7?"
    shop = shop_of(cases, [(f"c{n}", question, f"Yes, my {n + 1} phones fit.") for n in range(4)])
    assert shop.ask("c4", question).source == "none"


def test_a_vote_is_never_spoken_on_what_is_a_hazard_for_this_product(shop_of):
    def answer(kind, question):
        products = [
            {"id": f"{kind}{n}", "title": f"Brand{n} {kind}", "category": kind} for n in range(5)
        ]
        asked = [
            (p["id"], question, f"Yes, in all {n + 2} rooms.") for n, p in enumerate(products[1:])
        ]
        return shop_of(products, asked).ask(f"{kind}0", question)

    heater, doormat = (answer(k, "Can I use it indoors?") for k in ("Propane Heater", "Doormat"))
    assert (heater.sensitive, heater.source) == (True, "none")
    assert not doormat.sensitive
    assert answer("Propane Heater", "Is it quiet?").source == "similar_products"


def test_the_shops_answers_are_found_from_any_product_or_none(demo):
    for product in ("", "swift", "squall"):
        answer = demo.ask(product, "how many days until my order gets here")
        assert answer.speech.endswith("Orders arrive in three to five working days.")
        assert "shop says" in answer.speech


def test_reviews_are_summed_up_as_praise_and_complaint(shop_of):
    said = {
        "Keeps my coffee hot for hours.": 5,
        "Coffee stays hot all morning.": 5,
        "The lid cracked.": 1,
    }
    reviews = [{"product": "mug", "review": text, "stars": n} for text, n in said.items()]
    speech = shop_of([MUG, *reviews]).ask("mug", "what do the reviews say").speech
    assert speech.startswith("It's rated 3.7 out of 5 stars, from three ratings. Two reviewers")
    assert speech.endswith("One complained: The lid cracked.")


def test_disagreement_on_a_sensitive_question_is_said_first(shop_of):
    answers = [
        "Yes, my daughter is allergic and eats these.",
        "Yes, they are safe.",
        "No, my son reacted.",
    ]
    question = "Are these safe for a peanut allergy?"
    speech = shop_of([MUG], [("mug", question, *answers)]).ask("mug", question).speech
    assert speech.startswith("The answers disagree.")
    assert "my son reacted" in speech


def test_with_no_categories_only_products_of_the_kind_are_voters(shop_of):
    titles = [
        "Travel Mug",
        "Steel Travel Mug",
        "Insulated Coffee Mug",
        "Jogging Stroller",
        "Gaming Headset",
    ]
    questions = [
        (title, "Is it easy to clean?", f"Yes, I have washed mine {n} times.")
        for n, title in enumerate(titles[1:], 2)
    ]
    shop = shop_of([{"id": title, "title": title} for title in titles], questions)
    evidence = shop.ask("Travel Mug", "is it easy to clean").evidence
    assert sum(item.count for item in evidence) == 2
    assert all("Mug" in item.product for item in evidence)


def test_a_title_never_turns_an_answer_round(shop_of):
    pram = {"id": "pram", "title": "Tottenby Pram with Rain Cover and Cup Holder"}
    shop = shop_of([pram], [("pram", "Is a rain cover included?", "No.")])
    assert shop.ask("pram", "is a rain cover included").evidence[0].stance == "no"


def test_a_title_can_settle_a_question(shop_of):
    answer = shop_of([{"id": "pad", "title": "Microsoft Xbox 360 Wireless Controller"}]).ask(
        "pad", "is it wireless"
    )
    assert (answer.verdict, answer.source) == ("yes", "listing")


@pytest.mark.parametrize("question", ["what is the shelf life", "how many calories are in one"])
def test_shelf_life_and_calories_are_not_sensitive(demo, question):
    assert not demo.ask("breeze", question).sensitive


def test_a_question_reads_alike_alone_and_beside_its_answer():
    question = "Does it fold flat?"
    beside = encode_answered(question, "No, it is a rigid frame and will not collapse at all.")[0]
    assert beside.vector @ encode(question).vector > 0.98
