"""Searches, reads out lists of products, and introduces one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from msgspec.structs import replace as changed

from skill.answers.passages import description_of
from skill.catalog.options import select
from skill.domain import Listing
from skill.search.entries import facet
from skill.search.filters import requiring
from skill.search.finder import nearest, search
from skill.search.query import Bound, Query
from skill.store.finding import Column, Filter
from skill.text.sentences import word_count
from skill.text.speakable import speakable
from skill.text.words import content_words, term
from skill.titles.telling_apart import as_sought, tell_apart
from skill.voice.commands import Browse
from skill.voice.dialogue.turn import Reply, Turn
from skill.voice.speech.products import (
    availability_note,
    distinct_names,
    joined,
    listed,
    name_of,
    price_of,
)
from skill.voice.state import MOST_RESULTS, PAGE

_FULL_NAME_WORDS = 60
_DESCRIPTION_WORDS = 45
_ECHOED_WORDS = 8
_MAIN_KINDS = 6


def named(
    turn: Turn, products: Sequence[str], *, with_prices: bool = True
) -> list[tuple[Listing, str]]:
    """Name products as the list does, so that no two sound alike."""
    keys = list(dict.fromkeys([*turn.state.results, *products]))
    listings = [turn.store.listing(key) for key in keys]
    currency = turn.store.settings.currency
    names = distinct_names(turn.locale, listings, currency) if with_prices else tell_apart(listings)
    return [(listings[keys.index(key)], names[keys.index(key)]) for key in products]


def current_name(turn: Turn, listing: Listing) -> str:
    """Refer to a product as the list did, but without a price that told it apart."""
    if listing.product.id not in turn.state.results:
        return name_of(turn.locale, listing)
    return name_of(turn.locale, listing, named(turn, [listing.product.id], with_prices=False)[0][1])


def read_page(turn: Turn, lead: str = "", closing: str = "") -> Reply:
    """Read out the current three results."""
    state = turn.state
    state.turn_to("")
    state.asked = None
    choices = tuple(named(turn, state.shown))
    is_priced = state.query and (state.query.order in ("cheap", "dear") or state.query.bounds)
    lines = []
    for ordinal, (listing, plain) in zip(turn.locale.words["ordinals"], choices, strict=False):
        offer, name = turn.offer(listing), plain
        if (
            is_priced
            and offer.price
            and (price := turn.locale.money(offer.price, offer.currency)) not in name
        ):
            name = turn.say("listed_with_price", name=name, price=price)
        lines.append(
            turn.say(
                "listed" if offer.can_be_bought else "listed_sold_out", ordinal=ordinal, name=name
            )
        )
    has_more = len(state.results) > (state.page + 1) * PAGE
    prompt = (
        "ask_which_meant" if state.pending else "ask_which_or_next" if has_more else "ask_which"
    )
    return Reply(joined([lead, *lines, closing]), turn.say(prompt), choices)


def read_results(turn: Turn, products: Sequence[str], lead: str = "", closing: str = "") -> Reply:
    """Start a new list."""
    turn.state.results, turn.state.page = list(products[:MOST_RESULTS]), 0
    return read_page(turn, lead or turn.say("found", count=len(products)), closing)


def turn_page(turn: Turn, step: int) -> Reply:
    """Go to the next or the previous results. From a product, "back" is the list it came from."""
    state = turn.state
    if not state.results:
        return turn.go_on(turn.say("no_more_results") if state.product else "")
    page = state.page if step < 0 and state.product else max(0, state.page + step)
    if page * PAGE >= len(state.results):
        is_cut = len(state.results) == MOST_RESULTS
        return turn.go_on(turn.say("narrow_it" if is_cut else "no_more_results"))
    state.page = page
    return read_page(turn)


def introduce(turn: Turn, listing: Listing, lead: str = "", about: Sequence[str] = ()) -> Reply:
    """Name a product, with its price and whether it is sold out."""
    product, turn.state.asked = listing.product, None
    offer = turn.offer(listing, select(product, turn.state.options).variants(product))
    name = lead or turn.say("picked", name=current_name(turn, listing))
    speech = joined(
        [name, *about, price_of(turn.locale, offer), availability_note(turn.locale, offer)]
    )
    return Reply(speech, turn.say("ask_question"), listing=listing)


def _full_name(turn: Turn, listing: Listing) -> str:
    title = speakable(listing.product.title or listing.product.short_title, attributive=True)
    return turn.say("full_name", title=" ".join(title.split()[:_FULL_NAME_WORDS]).rstrip("."))


def tell_of(turn: Turn, listing: Listing, what: str) -> Reply:
    """Read the whole title, or introduce a product with the first things that its listing says."""
    if what == "full_name":
        return replace(turn.go_on(_full_name(turn, listing)), listing=listing)
    said = [speakable(text) for text in description_of(listing)[:2]]
    about = said if word_count(*said) <= _DESCRIPTION_WORDS else said[:1]
    return introduce(turn, listing, about=about or [_full_name(turn, listing)])


def not_found(turn: Turn, query: Query, words: str) -> Reply:
    """Say what could not be met, and offer the nearest as that."""
    echoed = speakable(" ".join(words.split()[:_ECHOED_WORDS])) or turn.say("that")
    if query.avoid:
        things = listed(turn.locale, [*map(speakable, query.avoid)])
        return Reply(turn.say("none_free_of", things=things), turn.say("ask_other_product"))
    failed, near = nearest(turn.store, query)
    turn.state.pending = None
    if not near.entries:
        return Reply(turn.say("not_found", query=echoed), turn.say("ask_other_product"))
    wanted = {
        "bounds": [b.words for b in query.bounds],
        "options": query.options,
        "features": [query.features],
    }
    unmet = speakable(" ".join(wanted.get(failed, ())))
    lead = turn.say(f"none_{failed}" if failed else "not_exactly", query=echoed, unmet=unmet)
    turn.state.query = changed(query, **{failed: getattr(Query(), failed)}) if failed else None
    if failed == "bounds" and turn.state.query and query.bounds[0].measure == "price":
        turn.state.query = changed(
            turn.state.query, order="cheap" if query.bounds[0].is_upper else "dear"
        )
    return read_results(turn, near.ids, lead)


def show(turn: Turn, query: Query, products: list[str], *, is_all: bool) -> Reply:
    """Read out what a search found."""
    turn.state.query = query
    warning = turn.say("check_label") if query.avoid else ""
    if len(products) > 1:
        lead = (
            turn.say(f"in_order_{query.order}")
            if query.order
            else ""
            if is_all
            else turn.say("found_many")
        )
        return read_results(turn, products, lead, warning)
    listing = turn.store.listing(products[0])
    turn.state.results, turn.state.page = products, 0
    turn.settle_on(listing, query.options)
    name = name_of(turn.locale, listing, as_sought(listing, query.words))
    return introduce(turn, listing, joined([turn.say("found", name=name, count=1), warning]))


def _like_this(turn: Turn) -> Query:
    """Give the search for products of the kind at hand."""
    state = turn.state
    if state.query and state.query.kind and not (state.query.name and state.product):
        return state.query
    entry = turn.store.products.entry(state.product or next(iter(state.shown), ""))
    if entry is None:
        return state.query or Query()
    audiences = [a for a in ("men", "women", "kids") if facet("for", a) in entry.facets]
    kind = entry.kind or " ".join(entry.words[-1:])
    return Query(kind=kind.lower(), audience=audiences[0] if len(audiences) == 1 else "")  # type: ignore[arg-type]


def others(turn: Turn) -> Reply:
    """List the results without the current product, or else more of its kind."""
    state = turn.state
    if not state.product:
        return turn_page(turn, 1)
    if not (rest := [key for key in state.results if key != state.product]):
        state.query = _like_this(turn)
        rest = [key for key in search(turn.store, state.query).ids if key != state.product]
    return read_results(turn, rest, turn.say("fine")) if rest else turn.go_on(turn.say("no_others"))


def cheaper(turn: Turn) -> Reply:
    """Search the whole shop for the same kind, at less than the product at hand."""
    query = changed(_like_this(turn), order="cheap")
    if turn.state.product and (price := turn.offer(turn.store.listing(turn.state.product)).price):
        query = query.refined(Query(bounds=(Bound("price", True, float(price) - 0.005),)))
    if not (query.words and (found := search(turn.store, query).ids)):
        return turn.go_on(turn.say("nothing_cheaper"))
    turn.state.query = query
    return read_results(turn, found, turn.say("in_order_cheap"))


def _counted(turn: Turn, column: Column, query: Query) -> list[str]:
    """Give the kinds or the brands of what a query finds, the commonest first."""
    products = turn.store.products
    wanted = Filter(((facet("for", query.audience),),) if query.audience else ())
    if not query.words:
        return [name for name, _ in products.commonest(column, wanted)]
    entries = search(turn.store, query).entries.values()
    if column == "kind":  # "tops" may be a department, which a search would narrow to tees
        named = requiring(wanted, *((term(word),) for word in content_words(query.words)))
        if len(found := products.commonest(column, named)) > 1:
            return [name for name, _ in found]
    kinds = tuple({entry.kind for entry in entries})
    # A search stops at its best matches, but a kind's brands are all of them.
    if column == "brand" and all(kinds) and not query.name:
        return [name for name, _ in products.commonest(column, replace(wanted, kinds=kinds))]
    return [name for name, _ in Counter(getattr(e, column) for e in entries).most_common() if name]


def browse(turn: Turn, command: Browse) -> Reply:
    """Name the shop's main kinds, or the kinds or the brands of what is sought."""
    products, state, is_brands = turn.store.products, turn.state, command.column == "brand"
    query = command.query if command.query.words or not is_brands else state.query or Query()
    if not products.offered:
        return Reply(turn.say("nothing_offered"))
    names = [
        speakable(n if is_brands else n.lower()) for n in _counted(turn, command.column, query)
    ]
    if query.words and len(names) < 2 - is_brands:
        if not (found := search(turn.store, query)).entries:
            return not_found(turn, query, query.words)
        return (
            turn.go_on(turn.say("no_brands"))
            if is_brands
            else show(turn, query, found.ids, is_all=found.is_all)
        )
    state.query, state.pending = query if query.words else state.query, None
    if not names and is_brands:
        return turn.go_on(turn.say("no_brands"))
    if not names:
        some = [*products.entries(products.matching(Filter(), MOST_RESULTS))]
        return read_results(turn, some, turn.say("some_products", count=products.offered))
    count, most = len(names), _MAIN_KINDS * (1 + is_brands)
    names[most:] = (
        [turn.say("list_more", count=count - most)] if names[most + 1 :] else names[most:]
    )
    speech = turn.say(f"main_{command.column}", names=listed(turn.locale, names), count=count)
    return Reply(speech, turn.say("ask_product"))
