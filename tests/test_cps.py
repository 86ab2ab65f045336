import numpy as np

from skill.answers.ballot import Ballot, gather, own_nearby
from skill.answers.cps import count, shipped_tuning
from skill.indexing.adaptation import tune
from skill.indexing.trials import Trial
from skill.inference.encoder import encode

QUESTIONS = ("Does it have bluetooth?", "Is it waterproof?")


def ballot_for(shop, product, question):
    store = shop.home.get()
    listing = store.listing(product)
    index, vector = store.category(listing.product.category).index, encode(question).vector
    return gather(index, listing.row, question, vector, own_nearby(index, listing.row, vector))


def speaker(key, connection, water):
    return {
        "id": key,
        "title": "Portable Speaker",
        "attributes": {"Connectivity": connection, "Water resistance": water},
    }


def test_one_pair_of_products_is_alike_for_one_question_and_not_for_another(shop_of):
    products = [
        speaker("ours", "Bluetooth wireless", "waterproof, IPX7"),
        speaker("theirs", "Bluetooth wireless", "none, indoor use only"),
        *({"id": name, "title": name} for name in ("Desk Lamp", "Garden Hose", "Tea Towel")),
    ]
    shop = shop_of(products, [("theirs", QUESTIONS[0], "Yes."), ("theirs", QUESTIONS[1], "No.")])
    (alike,), (unlike,) = (
        count(ballot_for(shop, "ours", q), shipped_tuning()).cps for q in QUESTIONS
    )
    assert alike > max(0.2, 3 * unlike)


def test_a_small_shop_keeps_the_shipped_weights(demo):
    store = demo.home.get()
    assert all(
        category.tuning == shipped_tuning()
        for category in map(store.category, store.category_names)
    )


def test_tuning_learns_whether_twins_agree(demo):
    ballot: Ballot = ballot_for(demo, "breeze", "is the seat fabric machine washable")
    shipped = shipped_tuning()
    agreeing, disagreeing = (
        tune([Trial(ballot, 0, lean)] * 90, np.arange(90) < 30, shipped) for lean in (1.0, 0.0)
    )
    assert np.mean(count(ballot, agreeing).cps) > np.mean(count(ballot, disagreeing).cps)
    assert agreeing.mixture[0] > shipped.mixture[0] > disagreeing.mixture[0]
