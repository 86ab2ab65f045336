"""Reads out lists of products, and introduces one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from skill.answers.excerpts import passage_excerpt
from skill.answers.offer import Offer, offer_of
from skill.answers.passages import passages_of
from skill.store.entries import Listing
from skill.titles.speakable import speakable
from skill.titles.telling_apart import as_sought, sound, tell_apart
from skill.voice.phrasing import joined, name_of, price_of
from skill.voice.turn import MOST_RESULTS, PAGE, Reply, Turn

_FULL_NAME_WORDS = 60


def offer(turn: Turn, listing: Listing) -> Offer:
    """Give a product's offer in this shop."""
    return offer_of(listing.product, turn.store.settings.currency)


def _told_apart(turn: Turn) -> list[tuple[Listing, str]]:
    listings = [turn.store.listing(key) for key in turn.state.results]
    return list(zip(listings, tell_apart(listings), strict=True))


def named_results(turn: Turn) -> dict[str, tuple[Listing, str]]:
    """Name every result so that no two sound alike, by price if their words do not differ."""
    results = _told_apart(turn)
    uses, seen, named = Counter(sound(name) for _, name in results), set(), {}
    for listing, plain in results:
        name, on_offer = plain, offer(turn, listing)
        if uses[sound(name)] > 1 and on_offer.price:
            price = turn.locale.money(on_offer.price, on_offer.currency)
            name = turn.say("listed_with_price", name=name, price=price)
        named[listing.product.id] = (
            listing,
            turn.say("listed_again", name=name) if sound(name) in seen else name,
        )
        seen.add(sound(name))
    return named


def read_page(turn: Turn, lead: str = "") -> Reply:
    """Read out the current three results."""
    state, named = turn.state, named_results(turn)
    state.product = state.question = ""
    choices = tuple(named[key] for key in state.shown)
    lines = [
        turn.say("listed", ordinal=ordinal, name=name)
        for ordinal, (_, name) in zip(turn.locale.words["ordinals"], choices, strict=False)
    ]
    has_more = len(state.results) > (state.page + 1) * PAGE
    prompt = (
        "ask_which_meant" if state.pending else "ask_which_or_next" if has_more else "ask_which"
    )
    return Reply(joined([lead, *lines]), turn.say(prompt), choices)


def read_results(turn: Turn, products: Sequence[str], lead: str = "") -> Reply:
    """Start a new list."""
    turn.state.results, turn.state.page = list(products[:MOST_RESULTS]), 0
    many = len(products) > MOST_RESULTS
    return read_page(turn, lead or turn.say("found_many" if many else "found", count=len(products)))


def turn_page(turn: Turn, step: int) -> Reply:
    """Go to the next or the previous results. From a product, "back" is the list it came from."""
    state = turn.state
    if not state.results:
        return turn.go_on(turn.say("no_more_results") if state.product else "")
    page = state.page if step < 0 and state.product else max(0, state.page + step)
    if page * PAGE >= len(state.results):
        return turn.go_on(turn.say("no_more_results"))
    state.page = page
    return read_page(turn)


def current_name(turn: Turn, listing: Listing) -> str:
    """Refer to a product as the list did, if it was listed."""
    results = turn.state.results
    if listing.product.id not in results or len(results) < 2:
        return name_of(turn.locale, listing)
    return name_of(turn.locale, listing, _told_apart(turn)[results.index(listing.product.id)][1])


def introduce(turn: Turn, listing: Listing, search: str = "", about: Sequence[str] = ()) -> Reply:
    """Name a product, which a `search` may have found, with its price and if it is out of stock."""
    on_offer = offer(turn, listing)
    if search:
        sought = name_of(turn.locale, listing, as_sought(listing, search))
        name = turn.say("found", name=sought, count=1)
    else:
        name = turn.say("picked", name=current_name(turn, listing))
    stock = turn.say("out_of_stock") if on_offer.available is False else ""
    speech = joined([name, *about, price_of(turn.locale, on_offer), stock])
    return Reply(speech, turn.say("ask_question"), listing=listing)


def describe(turn: Turn, listing: Listing) -> Reply:
    """Introduce a product with the first two things that its listing says."""
    said = [p.text for p in passages_of(listing.product) if p.kind == "listing"][:2]
    about = [passage_excerpt(text, "") for text in said] or [_full_name(turn, listing)]
    return introduce(turn, listing, about=about)


def reviews(turn: Turn, listing: Listing) -> Reply:
    """Read the start of the first reviews, as the shop ordered them."""
    excerpts = (passage_excerpt(review, "") for review in listing.product.reviews)
    quotes = [turn.say("quote_review", quote=text) for text in islice(filter(None, excerpts), 2)]
    return replace(turn.go_on(joined(quotes) or turn.say("no_reviews")), listing=listing)


def _full_name(turn: Turn, listing: Listing) -> str:
    title = speakable(listing.product.title or listing.product.short_title, attributive=True)
    return turn.say("full_name", title=" ".join(title.split()[:_FULL_NAME_WORDS]).rstrip("."))


def full_name(turn: Turn, listing: Listing) -> Reply:
    """Read the whole title."""
    return replace(turn.go_on(_full_name(turn, listing)), listing=listing)
