"""Searches for what the shopper said, minding any words about price."""

import re
from decimal import Decimal
from itertools import pairwise

from skill.answers.offer import Offer, offer_of
from skill.inference.wording import normalise
from skill.titles.search import search
from skill.titles.search_words import plain_words, term
from skill.titles.telling_apart import sound
from skill.voice.picking import content_words
from skill.voice.turn import MOST_RESULTS, Turn

_WHOLLY = 0.85  # allows for one word that sounds like the title's


def is_in_a_title(turn: Turn, text: str) -> bool:
    """Tell whether one title has all the words, as in "play station eye camera"."""
    matches = search(turn.store.products, " ".join(content_words(turn, text)))
    return any(match.coverage >= _WHOLLY for match in matches)


def narrowed(turn: Turn, text: str) -> str:
    """After a search, take "for xbox" or "under 50 dollars" as more of it. Else give nothing."""
    state, grammar = turn.state, turn.locale.grammar
    leads = tuple(f"{lead} " for lead in grammar["prepositions"] + grammar["below"])
    asks = any(turn.locale.has(kind, text) for kind in ("auxiliaries", "pronouns"))
    is_more = state.search and not (state.question or asks) and text.startswith(leads)
    whole = f"{state.search} {text}" if is_more else ""
    # With a product at hand, "in stock" is a question.
    return whole if whole and (not state.product or is_in_a_title(turn, whole)) else ""


def _denied(turn: Turn, text: str) -> set[str]:
    """Give the terms that some words rule out: "nut" in "without nuts" and in "nut free"."""
    pairs = [*pairwise(plain_words(text))]
    after = {term(word) for before, word in pairs if turn.locale.has("negations", before)}
    return after | {
        term(word) for word, following in pairs if following in turn.locale.grammar["lacking"]
    }


def _offers(turn: Turn, text: str, *, loosely: bool) -> dict[str, Offer]:
    grammar, denied = turn.locale.grammar, _denied(turn, text)
    unsought = grammar["linking"] + grammar["prepositions"] + grammar["negations"]
    words = [word for word in content_words(turn, text) if word not in unsought]
    # The "one" of "xbox one" is part of a name.
    query = [*words, "one"] if words and text.endswith(f"{words[-1]} one") else words
    # Nobody can choose by ear between listings with one title and one price, so the best stands in.
    distinct: dict[tuple[object, Offer], str] = {}
    for match in search(turn.store.products, " ".join(query), loosely=loosely)[: 2 * MOST_RESULTS]:
        product = turn.store.listing(match.id).product
        name = f"{product.brand} {product.title} {product.short_title}"
        if not denied or denied <= _denied(turn, name):
            distinct.setdefault((sound(name), offer_of(product)), match.id)
    return {key: offer for (_, offer), key in distinct.items()}


def searched(turn: Turn, text: str, *, loosely: bool = False) -> list[str]:
    """Find products, keeping to "under 30 dollars", and with "cheap" the cheapest first."""
    grammar, units = turn.locale.grammar, turn.locale.units
    limit = re.search(
        rf" (?:for )?(?:{'|'.join(grammar['below'])}) (?:a )?\$?(\d+(?:\.\d+)?)(?: (?:{units}))?$",
        normalise(text),
    )
    wanted = limit.string[: limit.start()] if limit else text
    wanted, cheap = re.subn(rf"\b(?:{'|'.join(grammar['cheapest'])}) ", "", wanted)
    offers = _offers(turn, wanted, loosely=loosely)
    prices = {key: offer.price or Decimal("inf") for key, offer in offers.items()}
    found = [key for key in prices if not limit or prices[key] <= Decimal(limit[1])]
    return sorted(found, key=prices.__getitem__) if cheap else found
