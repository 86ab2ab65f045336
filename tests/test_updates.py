"""Updates change what they name and nothing else, in a folder and in PostgreSQL."""

import pytest

import skill

TEE = {
    "id": "tee",
    "title": "Tee",
    "variants": [
        {"title": size, "sku": f"T-{size}", "price": 10, "available": True} for size in "SML"
    ],
}
QA = "product,question,answer\ntee,Is it soft?,{}\n"


@pytest.fixture
def place(any_place):
    return any_place


def test_a_row_that_names_a_variant_changes_only_that(shop_of, write, place):
    shop = shop_of([TEE])
    skill.build(
        [write("sku,price\nT-L,14\n", "prices.csv"), write("sku,stock\nT-S,0\n", "stock.csv")],
        place,
    )
    assert [(v.terms.price, v.terms.availability) for v in shop.product("tee").variants] == [
        ("10.00", "sold_out"),
        ("10.00", "in_stock"),
        ("14.00", "in_stock"),
    ]


def test_a_file_of_the_same_name_restates_and_another_adds(shop_of, write, place):
    shop = shop_of([TEE])
    skill.build([write(QA.format("Yes it is."), "qa.csv")], place)
    assert skill.build([write(QA.format("No it is not."), "qa.csv")], place).restated == {
        "qa.csv": 1
    }
    assert shop.ask("tee", "is it soft").verdict == "no"
    assert skill.build([write(QA.format("Yes it is."), "more.csv")], place).added_to == {
        "more.csv": 1
    }
    assert shop.ask("tee", "is it soft").verdict == "mixed"


def test_the_later_of_two_files_wins_and_a_cleared_sale_stays_cleared(write, place):
    table = "id,title,price,sale_price\nmug,Mug,9,{}\n"
    skill.build([write(table.format(7), "b.csv"), write(table.format(""), "a.csv")], place)
    assert skill.Shop(place).terms("mug").price == "9.00"


def test_a_review_that_is_later_rejected_goes(shop_of, write, place):
    shop, table = shop_of([TEE]), "sku,review,rating,status\nT-M,Shrank badly.,1,{}\n"
    for status, rating in (("approved", 1), ("rejected", None)):
        skill.build([write(table.format(status), "reviews.csv")], place)
        assert shop.product("tee").rating == rating


def test_replace_keeps_the_settings(shop_of):
    shop_of([TEE], currency="GBP", cart_link="https://shop.example/{sku}")
    shop = shop_of([TEE], replace=True)
    assert (shop.terms("tee").currency, shop.cart_link("tee", ["m"]).link) == (
        "GBP",
        "https://shop.example/T-M",
    )


def test_a_column_can_mark_an_answer_as_the_shops(shop_of, write, place):
    shop = shop_of([TEE])
    skill.build(
        [write("product,question,answer,by_shop\ntee,Is it soft?,Yes it is.,yes\n", "qa.csv")],
        place,
    )
    assert shop.ask("tee", "is it soft").speech == "Yes. The shop says: Yes it is."
