"""Reads the model-written shops and their searches, which teach the ranker and the judge."""

from dataclasses import dataclass
from typing import Any

from training.data import hold_out, read_blocks

_HELD_OUT = 5
_FIELDS = ("title", "brand", "category", "tags", "variants", "description")


@dataclass(frozen=True)
class Search:
    """Some words, with the ids of the products that are right, and of those partly so."""

    words: str
    right: set[str]
    partly: set[str]


@dataclass(frozen=True)
class WrittenShop:
    """A block of `searches.txt`. Its products are rows of the native format."""

    name: str
    products: list[dict[str, Any]]
    searches: list[Search]


def _shop(name: str, lines: list[tuple[str, str]]) -> WrittenShop:
    shop = WrittenShop(name, [], [])
    for label, text in lines:
        if label == "s":
            *ids, words = text.split(" ", 2)
            shop.searches.append(Search(words, *({*some.split(",")} - {"-"} for some in ids)))
        else:
            fields = dict(zip(_FIELDS, map(str.strip, text.split("|")), strict=False))
            variants = [name.strip() for name in fields.get("variants", "").split(",") if name]
            shop.products.append(fields | {"id": label[1:], "variants": variants})
    return shop


def written_shops() -> tuple[list[WrittenShop], list[WrittenShop]]:
    """Give the shops to train on, and those that are held out."""
    blocks = enumerate(read_blocks("searches"))
    shops = [_shop(f"{number} {name}", lines) for number, (name, lines) in blocks]
    return hold_out(shops, lambda shop: shop.name, _HELD_OUT)
