"""The one resolver: turns "the second one", "the Rodan" or "a cheaper one" into products."""

from functools import cache, partial

from msgspec.structs import replace
from rapidfuzz import fuzz

from skill.answers.facts import is_own_name
from skill.catalog.options import select
from skill.search.finder import search
from skill.search.query import ORDERS, Query
from skill.search.ranking import Sought
from skill.search.tags import NAMED_IN, has_terms
from skill.text.words import content_words, sound_of, term
from skill.voice.commands import Reference
from skill.voice.dialogue.turn import Turn
from skill.voice.state import PAGE

_SOUNDS_ALIKE = 75
_DESCRIBED_IN = (*NAMED_IN, "tags", "options", "about")


def _by_place(turn: Turn, place: int | str) -> list[str]:
    state = turn.state
    if isinstance(place, int):
        return (state.shown if place <= PAGE else state.results)[place - 1 : place]
    others = [key for key in state.shown if key != state.product]
    return {"last": state.shown[-1:], "middle": state.shown[1:-1], "other": others}[place]


def _priced_about(turn: Turn, amount: float) -> list[str]:
    """Take "the 70 dollar one" for the one at 69.99."""
    prices = {key: turn.offer(turn.store.listing(key)).price for key in turn.state.shown}
    gaps = {key: abs(float(price) - amount) for key, price in prices.items() if price}
    return [key for key, gap in gaps.items() if gap == min(gaps.values()) and gap <= amount / 10]


def in_order(turn: Turn, products: list[str], query: Query) -> list[tuple[str, float]]:
    """Give the products that have the order's measure, with it, the first in order first."""
    if query.order is None:
        return []
    (measure, falling), entries = ORDERS[query.order], map(turn.store.products.entry, products)
    amounts = (
        (key, entry and entry.measure(measure))
        for key, entry in zip(products, entries, strict=True)
    )
    return sorted(((k, a) for k, a in amounts if a), key=lambda item: item[1], reverse=falling)


def _having(turn: Turn, products: list[str], sought: Sought, fields: tuple[str, ...]) -> list[str]:
    """Keep the products that have every one of the words."""
    entries = zip(products, map(turn.store.products.entry, products), strict=True)
    return [key for key, entry in entries if entry and has_terms(entry, sought.groups, fields)]


def without_own_words(turn: Turn, query: Query) -> Query:
    """Drop what only names the product at hand, or one of its options."""
    if not turn.state.product:
        return query
    product = turn.store.listing(turn.state.product).product
    words = {name: getattr(query, name) for name in ("name", "features", "kind")}
    others = {
        name: text for name, text in words.items() if text and select(product, [text]).unknown
    }
    if is_own_name(product, " ".join(others.values())):
        return Query(order=query.order, bounds=query.bounds)
    return replace(query, **dict.fromkeys(words, "") | others)


def _sounding_like(turn: Turn, name: str) -> list[str]:
    """Find the one listed product with a word that sounds like a misheard name."""
    heard, products = sound_of("".join(content_words(name))), turn.store.products
    if len(heard) < 2 or products.frequencies(map(term, content_words(name))):
        return []
    entries = ((key, products.entry(key)) for key in turn.state.shown)
    alike = [
        key
        for key, entry in entries
        if entry and any(fuzz.ratio(heard, sound_of(w)) >= _SOUNDS_ALIKE for w in entry.words)
    ]
    return alike if len(alike) == 1 else []


def _by_words(turn: Turn, query: Query, *, names_only: bool) -> list[str]:
    """Look among those read out, then those found, then in the whole shop."""
    state, products = turn.state, turn.store.products
    described = replace(
        query, features=" ".join([*query.options, query.features]).strip(), options=()
    )
    wordings = [q for q in dict.fromkeys([described, query]) if content_words(q.words)]
    read = cache(partial(Sought.of, products))  # each reading runs the encoder
    for fields in (NAMED_IN, _DESCRIBED_IN)[: 1 if names_only else 2]:
        for sought in map(read, wordings):
            if found := _having(turn, state.shown, sought, fields) or _having(
                turn, state.results, sought, fields
            ):
                return found
    if not (query.name or query.kind):
        return []
    if query.name and (misheard := _sounding_like(turn, query.name)):
        return misheard
    found = search(turn.store, replace(query, options=())).ids
    if query.name and not (found or state.product):  # the reply says which product it took
        loose = search(turn.store, replace(query, options=()), loosely=True).ids
        return loose if len(loose) == 1 else []
    if names_only and found and state.product:
        # "Is the seat padded" asks about this product's seat, though the shop may sell seats.
        sought = read(replace(query, features=""))
        return _having(turn, found, sought, NAMED_IN) if query.name or len(sought.words) > 1 else []
    return found


def resolve(turn: Turn, reference: Reference, *, names_only: bool = False) -> list[str]:
    """Give the products that the shopper may mean. With `names_only`, words must name them."""
    state, query = turn.state, without_own_words(turn, reference.query)
    if reference.id:
        return [reference.id] if turn.store.products.entry(reference.id) else []
    if reference.place is not None:
        return _by_place(turn, reference.place)
    if reference.about_price is not None:
        return _priced_about(turn, reference.about_price)
    if query.words or query.options:
        products = _by_words(turn, query, names_only=names_only)
    elif query.order or query.bounds or query.audience:
        wanted = (state.query or Query()).refined(query)
        is_wider = state.query and (reference.is_overall or not query.order)
        products = search(turn.store, wanted).ids if is_wider else state.shown
    else:
        return [state.product] if state.product else state.shown
    return [key for key, _ in in_order(turn, products, query)[:1]] or products
