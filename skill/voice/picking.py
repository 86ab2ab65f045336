"""Works out which of the listed products the shopper means."""

import re
from decimal import Decimal

from skill.answers.offer import offer_of
from skill.answers.passages import passages_of
from skill.inference.wording import normalise
from skill.titles.hearing import Reading, loose_readings, read_words, share_read
from skill.titles.search_words import plain_words, term, terms
from skill.voice.turn import MOST_RESULTS, PAGE, Turn

_LISTING = 1000  # characters


def content_words(turn: Turn, text: str) -> list[str]:
    """Drop the "a" of "a kettle" and the "one" of "the red one"."""
    words, grammar = text.split(), turn.locale.grammar
    while len(words) > 1 and words[0] in grammar["fillers"]:
        words.pop(0)
    while len(words) > 1 and words[-1] in grammar["closers"]:
        words.pop()
    return words


def _prices(turn: Turn) -> dict[str, Decimal]:
    offers = {key: offer_of(turn.store.listing(key).product) for key in turn.state.shown}
    return {key: offer.price for key, offer in offers.items() if offer.price}


def _priced_about(turn: Turn, amount: Decimal) -> list[str]:
    """Take "the 70 dollar one" for the one at 69.99."""
    gaps = {key: abs(price - amount) for key, price in _prices(turn).items()}
    return [key for key, gap in gaps.items() if gap == min(gaps.values()) and gap <= amount / 10]


def by_position(turn: Turn, text: str) -> list[str] | None:
    """Resolve "the second one" or "the cheaper one". Empty if there is no such choice."""
    state, grammar = turn.state, turn.locale.grammar
    phrase, shown = " ".join(content_words(turn, text)), state.shown
    number = "".join(plain_words(phrase))
    if not shown:
        return None
    if phrase in grammar["closers"] and turn.locale.has("demonstratives", text):  # "that one"
        return [state.product] if state.product else shown
    if number.isdecimal() and len(number) < 3 and 0 < int(number) <= MOST_RESULTS:
        return (shown if int(number) <= PAGE else state.results)[int(number) - 1 : int(number)]
    if phrase in grammar["cheapest"] + grammar["dearest"]:
        prices = _prices(turn)
        wanted = (min if phrase in grammar["cheapest"] else max)(prices.values(), default=0)
        return [key for key, price in prices.items() if price == wanted]
    priced = rf"(?=\$|.*(?:{turn.locale.units})$)\$?(\d+(?:\.\d+)?)(?:[ -][a-z]+)?"
    if amount := re.fullmatch(priced, normalise(phrase)):
        return _priced_about(turn, Decimal(amount[1]))
    places = {
        "top": shown[:1],
        "middle": shown[1:-1],
        "last": shown[-1:],
        "other": [key for key in shown if key != state.product],
    }
    return next((keys for kind, keys in places.items() if phrase in grammar[kind]), None)


def among_results(turn: Turn, text: str) -> list[str] | None:
    """Resolve words that pick from the results, by place or by name, those read out first."""
    if (placed := by_position(turn, text)) is not None:
        return placed
    words = plain_words(" ".join(content_words(turn, text)))
    readings = read_words(turn.store.products, words) if turn.state.results else []

    def is_named(key: str) -> bool:
        product = turn.store.listing(key).product
        own = set(terms(plain_words(f"{product.brand} {product.title} {product.short_title}")))
        return len({place for r in readings if r.term in own for place in r.places}) == len(words)

    groups = (turn.state.shown, turn.state.results) if readings else ()
    return next(filter(None, ([*filter(is_named, group)] for group in groups)), None)


def by_description(turn: Turn, text: str) -> tuple[list[str], float]:
    """Give the listed products whose listings best fit the words, and how well, from 0 to 1."""
    links = turn.locale.grammar["prepositions"] + turn.locale.grammar["fillers"]
    words = plain_words(" ".join(word for word in content_words(turn, text) if word not in links))
    exact = [Reading(range(n, n + 1), term(word), 1.0) for n, word in enumerate(words)]
    fits = {}
    for key in turn.state.shown if words else ():
        passages = passages_of(turn.store.listing(key).product)
        own = plain_words(" ".join(p.text for p in passages if p.kind != "review")[:_LISTING])
        readings = exact + loose_readings(words, " ".join(own))
        fits[key] = share_read(readings, [1.0] * len(words), {*terms(own)})
    best = max(fits.values(), default=0)
    return [key for key, fit in fits.items() if fit == best], best
