import pytest

import skill

TITLES = {
    "ps4": "Sony PlayStation 4 Console 500GB",
    "ps3": "Sony PlayStation 3 Console 250GB",
    "stand": "Vertical Stand for PlayStation 4",
    "xbox": "Microsoft Xbox 360 Wireless Controller - Black",
    "drill": "DEWALT 20V MAX Cordless Drill Kit DCD771C2",
    "fantasy": "Final Fantasy XIII",
    "pokemon": "Pokémon Black Version",
    "batteries": "Voltwick AA Alkaline Batteries, 24 Count",
    "fridge": "Coldmere 3.2 cu ft Compact Refrigerator, Silver",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    rows = "".join(f'{key},"{title}",true\n' for key, title in TITLES.items())
    (folder / "p.csv").write_text(
        f"id,title,published\n{rows}draft,Secret Drill,false\nbare,,true\n"
    )
    skill.build([folder / "p.csv"], folder / "store")
    return skill.Shop(folder / "store")


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("play station four", "ps4"),
        ("ps4 console", "ps4"),
        ("PLAYSTATION 3", "ps3"),
        ("dee walt", "drill"),
        ("drills", "drill"),
        ("x box three sixty controller", "xbox"),
        ("final fantasy thirteen", "fantasy"),
        ("pokemon", "pokemon"),
        ("battery", "batteries"),
        ("mini fridge", "fridge"),
    ],
)
def test_finds_products_as_speech_names_them(shop, words, wanted):
    assert shop.search(words)[0].id == wanted


@pytest.mark.parametrize(
    "words", ["lawn mower", "wireless dog fence", "black beans", '" OR * NEAR(', "😀"]
)
def test_offers_nothing_unrelated(shop, words):
    assert shop.search(words) == []


@pytest.mark.parametrize(
    "words", ["electric toothbrush", "travel duffle", "mini muffins", "beef franks", "lcd monitor"]
)
def test_sharing_a_word_with_another_kind_of_product_is_no_match(demo, words):
    assert demo.search(words) == []


@pytest.mark.parametrize(
    ("words", "wanted"),
    [("jogging strollers", "sprint"), ("stove kettle", "whistle"), ("totla snacks", "tots")],
)
def test_finds_another_form_of_a_word_or_a_garbled_one(demo, words, wanted):
    assert wanted in [found.id for found in demo.search(words)][:3]


def test_drafts_are_not_offered(shop):
    assert "draft" not in [found.id for found in shop.search("secret drill")]


def item(key, title, category, price, **more):
    return {"id": key, "title": title, "category": category, "price": price, **more}


RANGE = [
    item("his", "Tarn", "Fleeces", 60, tags=["mens"], variants=["S", "M"], brand="Harrowfell"),
    item("hers", "Brae", "Fleeces", 80, tags=["womens"], variants=["M", "L"], brand="Tornby"),
    item("gone", "Scree", "Fleeces", 20, tags=["womens"], available=False, brand="Tornby"),
    item(
        "kayak",
        "Otter",
        "Kayaks",
        700,
        attributes={"Weight": "44 lb"},
        description="Takes a roof rack.",
    ),
    item("light", "Grebe", "Kayaks", 900, attributes={"Weight": "12 kg"}, sale_price=850),
    item("paddle", "Kayak Paddle", "Paddles", 50),
    item("sofa", "Alder Three Seater Sofa", "Furniture", 500),
    item("knife", "Bread Knife", "Kitchen", 15),
    item("peanut", "Peanut Crunch Bar", "Snack Bars", 2),
    item("plain", "Oat Bar", "Snack Bars", 2),
    item("safe", "Apple Bar", "Snack Bars", 2, description="Free from peanuts and gluten."),
    item("half", "1/2 in. Drill Bit", "Tools", 4),
    item("quarter", "1/4 in. Drill Bit", "Tools", 4),
    item("pills", "Ibuprofen Tablets", "Medicine", 4, description="Relieves headache and fever."),
]
FOUND = {
    "women's fleeces": ["hers", "gone"],
    "a fleece in small": ["his"],
    "harrowfell fleece": ["his"],
    "cheapest kayak": ["kayak", "light"],
    "lightest kayak": ["light", "kayak"],
    "a kayak under thirty pounds": ["light"],
    "kayaks between 600 and 800 dollars": ["kayak"],
    "kayaks on sale": ["light"],
    "a kayak under a hundred dollars": [],
    "a kayak rack": [],
    "a fleece for my toddler": [],
    "tornby kayaks": [],
    "a couch": ["sofa"],
    "knives": ["knife"],
    "a bar for someone with a peanut allergy": ["safe"],
    "half inch drill bit": ["half"],
    "something for a headache": ["pills"],
}


def test_constraints_filter_alike_in_both_engines_and_by_voice(write, any_place):
    skill.build([write(RANGE)], any_place, currency="USD")
    shop = skill.Shop(any_place)
    assert {words: [found.id for found in shop.search(words)] for words in FOUND} == FOUND
    for words, wanted in FOUND.items():
        conversation = shop.chat()
        speech = conversation.say(f"find {words}").speech
        if wanted:
            assert conversation.attributes["results"] == wanted
        else:
            assert speech.startswith(("I couldn't find", "I found none"))


def test_a_good_word_is_not_misheard_as_another_kind_of_product(shop_of):
    assert shop_of([RANGE[6], RANGE[7]]).search("sweater") == []


def test_a_limit_is_applied_before_the_results_are_cut(shop_of):
    mugs = [
        item(f"m{n}", "Mug" if n else "Tall Speckled Stoneware Mug", "Mugs", 5 + 20 * bool(n))
        for n in range(120)
    ]
    assert [found.id for found in shop_of(mugs).search("mugs under ten dollars")] == ["m0"]


def test_a_failed_constraint_is_named_and_the_nearest_offered(demo):
    speech = demo.chat().say("find a rain jacket under twenty dollars").speech
    assert speech.startswith(
        "I found none under 20 dollars. These are the nearest. First, Harrowfell Drizzle"
    )


def test_typed_filters_join_the_words(demo):
    query = demo.query("rain jacket", audience="women", max_price=100, options=["black"])
    assert [found.id for found in demo.search(query)] == ["drizzle"]
    with pytest.raises(skill.ShelftalkError, match="filter cannot be used"):
        demo.query("jacket", order="nicest")
