"""How often a spoken search has the right product in its first three.

Usage: python -m benchmarks.finding STORE [tuning]
STORE holds the Amazon video games and appliances. The searches are model-written; the 300 of the
test split are not for tuning.
"""

import sys
from collections import defaultdict
from pathlib import Path

import skill
from skill.voice.state import State
from training.data import Row, read_rows, text_key


def searches_of(shop: skill.Shop, split: str = "test") -> list[Row]:
    """Give each search's words, and the ids of the products that are right."""
    ids = defaultdict(list)
    for item in shop.storage.get().products.all():
        ids[text_key(item.product.title)].append(item.product.id)
    rows = read_rows(Path(__file__).with_name("searches.jsonl"))
    return [
        {"words": r["query"], "right": ids[r["title_key"]]} for r in rows if r["split"] == split
    ]


def main(store: str, split: str = "test") -> None:
    """Search through the whole skill, as a shopper would."""
    shop, right = skill.Shop(store), 0
    rows, listing = searches_of(shop, split), shop.storage.get().listing
    for row in rows:
        reply = shop.chat().say(f"find {row['words']}").response
        found = State.restore(reply.get("sessionAttributes")).shown
        right += (is_right := bool({*found} & {*row["right"]}))
        if split == "tuning" and not is_right:
            wanted, *got = (listing(key).product.title for key in (row["right"][0], *found))
            print(f"{row['words']!r} wanted {wanted!r}, found {got}")
    print(f"{right} of {len(rows)} ({right / len(rows):.1%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
