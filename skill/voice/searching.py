"""Searches for what the shopper said, minding any words about price."""

import re
from decimal import Decimal

from skill.answers.offer import Offer, offer_of
from skill.inference.wording import normalise
from skill.titles.search import search
from skill.titles.telling_apart import sound
from skill.voice.references import content_words
from skill.voice.turn import MOST_RESULTS, Turn


def _offers(turn: Turn, text: str, *, loosely: bool) -> dict[str, Offer]:
    links = turn.locale.grammar["linking"] + turn.locale.grammar["prepositions"]
    words = [word for word in content_words(turn, text) if word not in links]
    # The "one" of "xbox one" is part of a name.
    query = [*words, "one"] if words and text.endswith(f"{words[-1]} one") else words
    # Nobody can choose by ear between listings with one title and one price, so the best stands in.
    distinct: dict[tuple[object, Offer], str] = {}
    for match in search(turn.store.products, " ".join(query), loosely=loosely)[: 2 * MOST_RESULTS]:
        product = turn.store.listing(match.id).product
        heard = sound(f"{product.brand} {product.title} {product.short_title}")
        distinct.setdefault((heard, offer_of(product)), match.id)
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
