import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skill
from skill.catalog.records import Product
from skill.domain import Listing
from skill.text.speakable import speakable
from skill.titles.spoken import spoken_title, title_words


def test_tagger_finds_brand_name_and_detail():
    short = skill.shorten("Luna Whole Nutrition Bar, Chocolate Peppermint, 8g Protein, 6 ct")
    assert (short.brand, short.detail) == ("Luna", "Chocolate Peppermint")
    assert short.name.endswith("Nutrition Bar")
    assert short.spoken == f"Luna {short.name}"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Salt &amp; Pepper <b>Set</b>™", "Salt and Pepper Set"),
        ("12oz Mug 1.7L", "12 ounce Mug 1.7 liter"),
        ('16" Pan w/ Lid', "16 inch Pan with Lid"),
        ("NORVANE KETTLE LED USB HDMI", "Norvane Kettle LED USB HDMI"),
        ("Filter NK-1700B (5231JA2006B) 240337103", "Filter"),
        ("NBA 2K14 PS4 1080p 4G", "NBA 2K14 PS4 1080p 4G"),
        ("10000mAh 100% Cotton", "10000 milliamp hour 100 percent Cotton"),
        ("Final Fantasy XIII", "Final Fantasy 13"),
    ],
)
def test_title_words_are_speakable(written, said):
    assert " ".join(title_words(written)) == said


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("It holds 2 lbs!!! :)", "It holds 2 pounds!"),
        ('about 12" x 8"', "about 12 inches by 8 inches"),
        ("ages 3-5, 1/2 cup, $5", "ages 3 to 5, 1/2 cup, 5 dollars"),
        ("XXL, 0-3m, 32W", "XXL, 0 to 3m, 32W"),
        ("2⅜ wide, $5k", "2 and 3/8 wide, 5 thousand dollars"),
        ("down to -10°F", "down to -10 degrees Fahrenheit"),
        ("a 2 in 1 with a .5 mm tip", "a 2 in 1 with a 0.5 millimeters tip"),
    ],
)
def test_sentences_are_speakable(written, said):
    assert speakable(written) == said


@settings(max_examples=150)
@given(
    st.text()
    | st.lists(st.sampled_from([*'&<>"/-()😀', "ACME", "12oz", "X9-4410B", "bar", "<br>"])).map(
        " ".join
    )
)
def test_any_title_gives_one_to_seven_plain_words(title):
    short = skill.shorten(title)
    assert short.name.strip()
    assert 1 <= len(short.spoken.split()) <= 7
    assert not re.search(r'[&<>"()|*#%@™😀]', short.spoken)


def test_a_listing_with_no_stored_tags_is_tagged_on_the_spot():
    product = Product("a", "Norvane Electric Kettle, 1.7 L, Black (NK-1700B)")
    assert spoken_title(Listing(product, None, 0, 0)) == "Norvane Electric Kettle"


def test_the_merchants_short_title_wins(shop_of):
    shop = shop_of(
        [{"id": "a", "title": "Norvane Electric Kettle 1.7 L", "short_title": "Big & Bold"}]
    )
    assert [found.spoken for found in shop.search("kettle")] == ["Big and Bold"]


def test_listed_products_never_sound_alike(shop_of):
    endings = ["16GB, Black", "32GB, Black", "32GB, Red"]
    shop = shop_of([{"id": e, "title": f"Norvane Media Tablet, {e}"} for e in endings])
    names = [found.spoken for found in shop.search("tablet")]
    assert len(set(names)) == 3
    assert all(len(name.split()) <= 7 for name in names)


@pytest.mark.parametrize("compound", ["Noise Cancelling", "Noise-Cancelling"])
def test_a_name_does_not_start_inside_a_compound(compound):
    assert (
        compound
        in skill.shorten(f"Auralark Hush 700 Hybrid Active {compound} Headphones, Black").name
    )


NUMBERS = st.from_regex(r"[1-9][0-9]{0,3}(\.[0-9]{1,2})?", fullmatch=True)
AROUND = st.sampled_from(
    ["", "$", "£", "#", "(", "x", " oz", "kg", "%", '"', "W", "m", "-", "/", "°C", "+"]
)


@settings(max_examples=300)
@given(st.lists(st.tuples(AROUND, NUMBERS, AROUND), max_size=5))
def test_no_number_is_lost_or_altered(parts):
    said = speakable(" and ".join(map("".join, parts)))
    assert re.findall(r"\d+(?:\.\d+)?", said) == [number for _, number, _ in parts]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"title": "Silver Fox Pendant", "category": "Pendants"}, "Silver Fox Pendant"),
        (
            {"title": "Juniper", "brand": "Tornby", "category": "Ski Boots"},
            "Tornby Juniper ski boots",
        ),
        ({"title": "Enamel Mug", "brand": "Tornby", "category": "Outdoor"}, "Enamel Mug"),
        (
            {"title": "Aspirin 75 mg Tablets", "category": "Medicine"},
            "Aspirin 75 milligram Tablets",
        ),
    ],
)
def test_a_short_title_stays_and_a_bare_one_says_what_it_is(shop_of, fields, said):
    assert shop_of([{"id": "a", **fields}]).product("a").spoken == said
