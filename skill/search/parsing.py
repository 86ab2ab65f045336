"""Turns interpreted words into a query."""

import re

import msgspec
from msgspec.structs import replace

from skill.catalog.measures import quantity
from skill.inference.interpreter import Interpretation, interpret
from skill.search.query import MOST_PHRASES, ORDERS, Bound, Query
from skill.search.tags import corrected, kinds_sold
from skill.store.interface import Store
from skill.text.words import WORDS, plain_words, term

_TERSE = 7  # words
_NUMBER = re.compile(r"\d{1,9}(\.\d+)?")
# A missed allergy could hurt, so these forms count whatever the interpreter makes of them.
_AVOIDED = re.compile(
    r"(\w+)[ -](?:allerg(?:y|ies)|intoleran(?:ce|t)|free(?! (?:from|of)))\b"
    r"|(?:allergic to|intolerant to|free (?:from|of)) (\w+)"
)


def _currency(store: Store) -> str:
    products = (listing.product for listing in store.products.all())
    return store.settings.currency or next((product.currency for product in products), "")


def _bound(store: Store, amount: float, unit: str, text: str, *, is_upper: bool) -> Bound:
    if unit.startswith("star"):
        return Bound("rating", is_upper, amount, text)
    is_sterling = unit == "lb" and "lb" not in text and _currency(store) == "GBP"
    is_money = is_sterling or unit in WORDS["money"] or not unit.isalpha()
    if not is_money and (found := quantity(f"{amount} {unit}")):
        return Bound(found.dimension, is_upper, found.amount, text)  # type: ignore[arg-type]
    return Bound("price", is_upper, amount * (1000 if unit in ("grand", "k") else 1), text)


def _bounds(store: Store, meant: Interpretation) -> list[Bound]:
    """Read the limits. In "between 20 and 40 pounds", the unit serves both."""
    limits = [span for span in meant.spans if span.tag in ("min", "max")][:MOST_PHRASES]
    read = []
    for span in limits:
        before = plain_words(
            " ".join(meant.words[max(0, span.places.start - 2) : span.places.start])
        )
        words = plain_words(span.text.replace("a grand", "1 grand"))
        places = [place for place, word in enumerate(words) if _NUMBER.fullmatch(word)][:2]
        for place in places:
            leading = re.split(r"\d", " ".join([*before, *words[:place]][-3:]))[-1]
            is_lower = (
                span.tag == "min" or place < places[-1] or bool(re.search(WORDS["above"], leading))
            )
            unit = "".join(words[place + 1 : place + 2])
            read.append(
                (
                    float(words[place]),
                    "" if unit in WORDS["joining"] else unit,
                    span.text,
                    not is_lower,
                )
            )
    return [
        _bound(store, n, unit or read[-1][1], text, is_upper=upper) for n, unit, text, upper in read
    ]


def key_words(meant: Interpretation) -> str:
    """Give the words from the first tagged one to the last, or else all but the verb."""
    places = [place for span in meant.spans if span.tag for place in span.places]
    return " ".join(meant.words[places[0] : places[-1] + 1] if places else meant.words[1:])


def _passed_over(store: Store, meant: Interpretation, query: Query) -> list[str]:
    """Give the shop's own words that a terse search has, but that were left untagged."""
    if len(meant.words) > _TERSE or query.bounds or query.avoid or query.on_sale or query.order:
        return []
    untagged = " ".join(meant.tagged("", "place", "this", "count", "aspect")).split()
    said = plain_words(" ".join(word for word in untagged if word not in WORDS["asking"]))
    words = [word for word in said if word not in WORDS["asking"] + WORDS["joining"]]
    known = store.products.frequencies(map(term, words))
    return [word for word in words if term(word) in known or query == Query()]


def _can_be_an_option(phrase: str) -> bool:
    is_a_bare_unit = len(phrase) > 2 and phrase.isalpha() and quantity(f"1 {phrase}")
    return not (phrase in WORDS["joining"] or is_a_bare_unit)


def query_in(store: Store, meant: Interpretation) -> Query:
    """Make a query of the interpreter's tags, as the shop's own words correct them."""
    text = " ".join(" ".join(span.text for span in meant.spans).split())
    avoided = [first or second for first, second in _AVOIDED.findall(text)]
    avoided = [word for word in avoided if word not in WORDS["joining"] + WORDS["without_needing"]]
    unsought = {
        *avoided,
        *(
            word
            for found in _AVOIDED.finditer(text)
            if avoided
            for word in re.split("[ -]", found[0])
        ),
    }

    def words_of(tag: str) -> list[str]:
        phrases = (
            [w for w in text.split() if not unsought.issuperset(w.split("-"))]
            for text in meant.tagged(tag)
        )
        return [" ".join(words) for words in phrases if words]

    audiences = [span.tag for span in meant.spans if span.tag in ("men", "women", "kids")]
    fields = {
        "kind": " ".join(words_of("kind")),
        "name": " ".join(words_of("name")),
        "features": " ".join(words_of("feature")),
        "audience": "kids" if "kids" in audiences else "".join(audiences[-1:]),
        "options": [*filter(_can_be_an_option, words_of("option"))][:MOST_PHRASES],
        "avoid": [*words_of("avoid"), *avoided][:MOST_PHRASES],
        "on_sale": bool(meant.tagged("sale")),
        "order": next((span.tag for span in meant.spans if span.tag in ORDERS), None),
    }
    query = replace(msgspec.convert(fields, Query), bounds=tuple(_bounds(store, meant)))
    query = replace(
        query, features=" ".join([*_passed_over(store, meant, query), query.features]).strip()
    )
    if query == Query():
        return query
    if not query.words:  # "cheap kettles", with only its first word tagged
        sold = kinds_sold(store.products, " ".join(meant.tagged("")).split())
        query = replace(query, kind="".join([*sold.values()][-1:]))
    return corrected(store.products, query, key_words(meant))


def query_for(store: Store, words: str) -> Query:
    """Read typed words as a spoken "find ..." would be."""
    return query_in(store, interpret(f"find {words}", "start"))
