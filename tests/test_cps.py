from skill.answers.ballot import gather, own_nearby
from skill.answers.cps import count
from skill.inference.encoder import encode

QUESTIONS = ("Does it have bluetooth?", "Is it waterproof?")


def ballot_for(shop, product, question):
    store = shop.storage.get()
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
    (alike,), (unlike,) = (count(ballot_for(shop, "ours", q)).cps for q in QUESTIONS)
    assert alike > max(0.2, 3 * unlike)
