"""What kind of thing a product is, and whom it is for, as its record says."""

import re

from skill.catalog.records import Product
from skill.text.words import WORDS, plain_words

_AUDIENCES = {word: audience for audience, words in WORDS["audiences"].items() for word in words}
_OPENING = 300  # characters of a description, which say what the product is
_FOR_KIDS = re.compile(
    r"(?<!not )(?<!suitable )(?<!intended )\b(?:for (?:kids|children)|youth)\b", re.I
)


def audiences_of(product: Product) -> set[str]:
    """Give those of men, women and kids that the record names."""
    texts = (
        product.audience,
        product.title,
        product.category,
        *product.category_path,
        *product.tags,
    )
    named = {_AUDIENCES[word] for word in plain_words(" ".join(texts)) if word in _AUDIENCES}
    if _FOR_KIDS.search(product.description[:_OPENING]):
        named.add("kids")
    # A shop with bare titles may say it only in the handle.
    return named or {_AUDIENCES[w] for w in re.findall(r"[a-z]+", product.id) if w in _AUDIENCES}


def kind_of(product: Product) -> str:
    """Give the category, or the first tag where that is only an audience, such as "Womens"."""
    for name in (product.category, *product.tags[:1]):
        words = plain_words(name)
        if not words or words[-1].isdigit():
            break
        if not all(word in _AUDIENCES for word in words):
            return name
    return ""


def head_words(name: str) -> list[str]:
    """Give the nouns that a name or a kind ends in: "Bags & Cases for Skis" has two."""
    heads = []
    for part in re.split(r"[,&/|(+]| [-–] | and ", name):
        words = plain_words(part)
        ends = [
            place for place, word in enumerate(words) if word in WORDS["prepositions"] and place
        ]
        nouns = [w for w in words[: min(ends, default=len(words))] if w.isalpha() and len(w) > 2]
        heads += [noun for noun in nouns if noun not in _AUDIENCES][-1:]
        if ends:
            break
    return heads
