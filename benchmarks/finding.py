"""How often a spoken search has the right product in its first three.

Usage: python -m benchmarks.finding STORE [tuning]
STORE holds the Amazon video games and appliances. The searches are model-written; the 300 of the
test split are not for tuning.
"""

import sys
from pathlib import Path

import skill
from training.data import read_rows, text_key


def main(store: str, split: str = "test") -> None:
    """Search through the whole skill, as a shopper would."""
    shop = skill.Shop(store)
    titles = {item.product.id: item.product.title for item in shop.home.get().products.all()}
    keys = {product: text_key(title) for product, title in titles.items()}
    rows = [
        row
        for row in read_rows(Path(__file__).with_name("searches.jsonl"))
        if row["split"] == split
    ]
    right = 0
    for row in rows:
        found = (
            shop.chat()
            .say(f"find {row['query']}")
            .response["sessionAttributes"]
            .get("results", [])[:3]
        )
        right += (is_right := row["title_key"] in map(keys.get, found))
        if split == "tuning" and not is_right:
            wanted = next(
                titles[product] for product, key in keys.items() if key == row["title_key"]
            )
            print(f"{row['query']!r} wanted {wanted!r}, found {[*map(titles.get, found)]}")
    print(f"{right} of {len(rows)} ({right / len(rows):.1%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
