import pytest

import skill
from skill.titles.mentions import find_mention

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


@pytest.mark.parametrize(
    ("said", "wanted"), [("double stroller", "duo"), ("norvane vario", "vario")]
)
def test_two_neighbouring_title_words_name_their_product(demo, said, wanted):
    assert find_mention(demo.home.get().products, said.split()).products == [wanted]
