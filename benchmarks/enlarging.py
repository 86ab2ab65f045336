"""Builds a store with ten times a shop's products, each with a listing ten times as long.

Usage: python -m benchmarks.enlarging STORE NEW_STORE
A product borrows nine others' descriptions. Each of the first copies also gets 500 reviews,
made of two of the shop's each.
"""

import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import skill
from skill.catalog.records import Product

_TIMES, _REVIEWS = 10, 500


def _rows(products: list[Product]) -> Iterator[dict[str, object]]:
    pick = random.Random(0)
    reviews = [review for product in products for review in product.reviews if review.text]
    for copy in range(_TIMES):
        for product in products:
            count = _REVIEWS * bool(reviews and not copy)
            others = (other.description for other in pick.sample(products, _TIMES - 1))
            yield {
                "id": f"{product.id}-{copy}",
                **{
                    name: getattr(product, name) for name in ("title", "brand", "category", "price")
                },
                "description": "\n".join([product.description, *others]),
                "variants": [{"options": variant.options} for variant in product.variants],
                "reviews": [
                    {"text": f"{first.text} {second.text}", "stars": first.stars}
                    for first, second in (pick.sample(reviews, 2) for _ in range(count))
                ],
            }


def main(source: str, target: str) -> None:
    """Write the rows, and build from them."""
    products = [item.product for item in skill.Shop(source).storage.get().products.all()]
    with tempfile.TemporaryDirectory() as scratch:
        with (path := Path(scratch, "enlarged.jsonl")).open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in _rows(products))
        skill.build([path], target, currency="USD", progress=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
