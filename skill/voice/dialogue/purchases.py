"""Settles on a variant, and adds it to Amazon's cart by Shopping Actions, or the shop's by link."""

import re
from dataclasses import replace

from msgspec.structs import replace as changed

from skill.answers.facts import is_own_name
from skill.answers.findings import Choices
from skill.answers.ordering import MOST_AT_ONCE, order_of
from skill.catalog.links import link_for
from skill.catalog.options import Selection, select
from skill.catalog.records import Product, Variant
from skill.domain import Listing
from skill.voice.commands import Buy
from skill.voice.dialogue.lists import current_name
from skill.voice.dialogue.turn import Reply, Turn
from skill.voice.speech.products import (
    availability_note,
    fact_speech,
    joined,
    listed,
    option_name,
    option_said,
    options_said,
)

_ASIN = re.compile(r"[A-Z0-9]{10}")
# Amazon cannot sell it by voice, so the shop's own link is worth sending.
_INELIGIBLE = ("NoOffersFound", "ItemNotEligible", "InvalidTaskForMarketplace")


def _asin(turn: Turn, product: Product, variant: Variant | None) -> str:
    """Give this marketplace's ASIN. One that names no marketplace is its currency's."""
    market, is_only = turn.locale.hear["marketplace"], len(product.variants) < 2
    is_home = (product.currency or turn.store.settings.currency) in ("", market["currency"])
    plain = (variant.asin if variant else "") or (
        product.asin if is_only and not product.asins else ""
    )
    asin = (product.asins.get(market["country"], "") if is_only else "") or (
        plain if is_home else ""
    )
    return asin if _ASIN.fullmatch(asin) else ""


def _what(turn: Turn, listing: Listing, variant: Variant | None, quantity: int = 1) -> str:
    name = current_name(turn, listing)
    if variant and variant.options and len(listing.product.variants) > 1:
        name = turn.say(
            "name_in", name=name, options=options_said(turn.locale, [*variant.options.values()])
        )
    return turn.say("several_of", count=quantity, name=name) if quantity > 1 else name


def _send_link(turn: Turn, listing: Listing, variant: Variant | None, quantity: int) -> Reply:
    settings = turn.store.settings
    found = link_for(settings.cart_link, settings.product_link, listing.product, variant, quantity)
    link, count = found.address, found.quantity
    phrase = "cart_link_sent" if count else "page_link_sent" if link else "cart_impossible"
    speech = [
        turn.say("cart_only_one") if 0 < count < quantity else "",
        turn.say(phrase, name=_what(turn, listing, variant, count)),
        availability_note(turn.locale, turn.offer(listing, [variant] if variant else [])),
        turn.say("link_on_screen" if turn.has_screen else "link_in_app") if link else "",
    ]
    return replace(turn.go_on(joined(speech)), listing=listing, link=link, awaited="bought")


def _add(turn: Turn, listing: Listing, variant: Variant | None, quantity: int) -> Reply:
    """Start the hand-over, or send a link. Neither is yet a success, and neither is called one."""
    if not (asin := _asin(turn, listing.product, variant)):
        return _send_link(turn, listing, variant, quantity)
    place = listing.product.variants.index(variant) if variant else ""
    speech = turn.say("cart_only_one") if quantity > 1 else ""
    return Reply(speech, listing=listing, asin=asin, token=f"{listing.product.id}\n{place}")


def _ask_for_option(turn: Turn, listing: Listing, choices: Choices) -> Reply:
    values = [*map(option_said, choices.available)]
    if len(values) == 1:
        turn.state.options = [*turn.state.options, choices.available[0]]
        speech = turn.say("only_left", value=values[0])
        return Reply(speech, turn.say("ask_add"), listing=listing, awaited="confirmation")
    speech = turn.say("comes_in", values=listed(turn.locale, values))
    prompt = turn.say("ask_option", name=option_name(turn.locale, choices))
    return Reply(
        speech, prompt, listing=listing, awaited="option", options=tuple(choices.available)
    )


def _kept(product: Product, phrases: list[str], selection: Selection) -> list[str]:
    """Keep the phrases that still stand: the last for each option."""
    last = {name: phrase for phrase in phrases for name in select(product, [phrase]).chosen}
    narrowing = [
        p
        for p in phrases
        if (own := select(product, [p]).chosen)
        and all({*selection.chosen[n]} <= {*v} for n, v in own.items())
    ]
    return list(dict.fromkeys([*narrowing, *last.values()]))


def _without_its_name(product: Product, command: Buy) -> Buy:
    """Make "medium black" of "medium black hero", in which the tag ran on into the name."""

    def bare(phrase: str) -> str:
        if not select(product, [phrase]).unknown:
            return phrase
        return " ".join(w for w in phrase.split() if not is_own_name(product, w)) or phrase

    phrases, options = (tuple(map(bare, some)) for some in (command.phrases, command.options))
    return changed(command, phrases=phrases, options=options)


def _missed(product: Product, command: Buy) -> list[str]:
    """Give the untagged words that name an option on which the tagged ones are silent."""
    settled = select(product, command.phrases).chosen.keys()
    named = ((word, select(product, [word]).chosen) for word in command.untagged)
    return [word for word, chosen in named if chosen and settled.isdisjoint(chosen)]


def buy(turn: Turn, listing: Listing, command: Buy) -> Reply:
    """Ask for what is missing. Only one variant, fully chosen and for sale, is ever added."""
    state, product = turn.state, listing.product
    command = _without_its_name(product, command)
    quantity = (
        command.quantity
        or (state.pending.quantity if isinstance(state.pending, Buy) else None)
        or 1
    )
    state.pending = state.asked = None
    if not turn.offer(listing).can_be_bought:
        return turn.go_on(turn.say("cart_out_of_stock", name=current_name(turn, listing)))
    if quantity > MOST_AT_ONCE or command.quantity == 0:
        return turn.go_on(turn.say("cart_too_many", most=MOST_AT_ONCE))
    state.pending = Buy(quantity=quantity)
    unknown = select(product, command.phrases).unknown
    phrases = [
        *state.options,
        *(missed := _missed(product, command)),
        *(p for p in command.phrases if p not in unknown or p in command.options),
    ]
    selection = select(product, phrases)
    order = order_of(product, turn.store.settings.currency, phrases)
    state.options, variant = _kept(product, phrases, selection), order.variant
    if order.status == "unlisted":
        speech = turn.say("option_unlisted", options=options_said(turn.locale, selection.unknown))
        return Reply(speech, turn.say("ask_add_anyway"), listing=listing, awaited="confirmation")
    if stock := order.stock:
        failed = select(product, [v for c in stock.choices for v in c.available[:1]]).chosen.keys()
        standing = (values for name, values in selection.chosen.items() if name not in failed)
        state.options = [values[0] for values in standing if len(values) == 1]
        speech = fact_speech(turn.locale, stock)
        return Reply(speech, turn.say("ask_instead"), listing=listing, awaited="option")
    if order.missing:
        return _ask_for_option(turn, listing, order.missing[0])
    if missed or not command.is_sure:
        prompt = turn.say("ask_add_it", name=_what(turn, listing, variant, quantity))
        return Reply("", prompt, listing=listing, awaited="confirmation")
    return _add(turn, listing, variant, quantity)


def resume(turn: Turn, token: str, result: object) -> Reply:
    """Go on after the hand-over. Alexa has said how it ended, so that is not said again."""
    key, _, place = token.rpartition("\n")
    if (listing := turn.store.products.get(key or token)) is None:
        return turn.go_on("")
    turn.state.turn_to(listing.product.id)
    variants = listing.product.variants
    variant = variants[int(place)] if place.isdecimal() and int(place) < len(variants) else None
    code = str(result.get("code") if isinstance(result, dict) else "")
    is_chosen = (variant or not variants) and turn.offer(
        listing, [variant] if variant else []
    ).can_be_bought
    if code.removeprefix("AlexaShopping.") in _INELIGIBLE and is_chosen:
        reply = _send_link(turn, listing, variant, 1)
        return reply if reply.link else turn.go_on("")
    return turn.go_on("")
