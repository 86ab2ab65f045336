"""Splits a product's listing and reviews into the lines that may answer a question."""

from collections.abc import Iterator
from itertools import takewhile

from skill.answers.quotations import LINE_WORDS
from skill.catalog.records import Product, Review
from skill.domain import Listing, Passage
from skill.text.sentences import pieces, sentences, word_count
from skill.text.unfit import fit_sentences

PASSAGE_LIMIT = 2000
"""For one product. Its listing comes before its reviews."""
ITEM_SEPARATOR = "; "
_HEADING_WORDS, _ITEM_WORDS = 6, 10


def _is_heading(line: str) -> bool:
    return line.endswith((":", "?")) and word_count(line) <= _HEADING_WORDS


def _listing(text: str) -> Iterator[Passage]:
    """Give each sentence. A heading says nothing alone, so it goes with what is under it."""
    lines = text.splitlines()
    for place, line in enumerate(lines):
        following = lines[place + 1 : place + 40]
        if _is_heading(line) and following and not _is_heading(following[0]):
            items = takewhile(
                lambda item: word_count(item) <= _ITEM_WORDS and not _is_heading(item), following
            )
            listed = ITEM_SEPARATOR.join(item.strip(" .;•*-") for item in items)
            first = pieces(next(iter(sentences(following[0])), ""), LINE_WORDS)
            if listed or len(first) == 1:
                yield Passage(
                    "list" if listed else "listing", f"{line.rstrip(':?')}: {listed or first[0]}"
                )
            continue
        for sentence in sentences(line):
            parts = pieces(sentence, LINE_WORDS)
            yield from (Passage("listing" if len(parts) == 1 else "piece", part) for part in parts)


def _review(review: Review) -> Iterator[Passage]:
    fit = fit_sentences(review.text)
    return (Passage("review", part) for sentence in fit for part in pieces(sentence, LINE_WORDS))


def passages_of(product: Product) -> list[Passage]:
    """Give the title, then the attributes, the listing's sentences and the reviews'."""
    passages = [Passage("title", product.title)] if product.title else []
    brand = {"Brand": product.brand} if product.brand and "brand" not in product.attributes else {}
    for name, value in (product.attributes | brand).items():
        line = f"{name.replace('_', ' ')}: {value}"
        passages += (
            [Passage("attribute", line)] if word_count(line) <= LINE_WORDS else _listing(line)
        )
    passages += _listing("\n".join([*product.bullets, product.description]))
    passages += (line for review in product.reviews[:PASSAGE_LIMIT] for line in _review(review))
    return [p for p in dict.fromkeys(passages) if any(map(str.isalpha, p.text))][:PASSAGE_LIMIT]


def is_shown(listing: Listing, passage: Passage) -> bool:
    """Tell whether the merchant has hidden neither a passage, nor a review or an item with it."""
    if not listing.hidden:
        return True
    if passage.kind == "review":
        hidden = {*listing.product.reviews} - {*listing.reviews}
        return passage not in (line for review in hidden for line in _review(review))
    items = passage.text.partition(": ")[2].split(ITEM_SEPARATOR) if passage.kind == "list" else ()
    return all(map(listing.shows, (passage.text, *items)))


def description_of(listing: Listing) -> list[str]:
    """Give the listing's whole sentences, but for those that much of the shop repeats."""
    product = listing.product
    passages = _listing("\n".join([*product.bullets, product.description]))
    texts = (p.text for p in passages if p.kind == "listing" and p.text not in product.boilerplate)
    return [*filter(listing.shows, dict.fromkeys(texts))]


def attributes_of(listing: Listing) -> dict[str, str]:
    """Give the attributes that are not hidden."""
    every = ((name.replace("_", " "), value) for name, value in listing.product.attributes.items())
    return {name: value for name, value in every if listing.shows(f"{name}: {value}")}
