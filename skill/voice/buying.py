"""Adds a product to a cart: Amazon's by Shopping Actions, or the merchant's by a link."""

import re
from dataclasses import replace
from urllib.parse import quote

from skill.catalog.records import Product
from skill.store.entries import Listing
from skill.voice.listing import current_name, offer
from skill.voice.phrasing import joined
from skill.voice.turn import Reply, Turn

_ASIN = re.compile(r"[A-Z0-9]{10}")
_FAILURES = {
    "AlexaShopping.NoOffersFound": "cart_unavailable",
    "AlexaShopping.ItemNotEligible": "cart_unavailable",
    "AlexaShopping.InvalidTaskForMarketplace": "cart_unavailable",
    "AlexaShopping.RetryLaterError": "cart_later",
}


def _filled(template: str, product: Product) -> str:
    """Fill in a link template, unless it needs a value that the product lacks."""
    # Without variants, a numeric id is the cart's own. A handle never is.
    own_variant = product.id if product.id.isdecimal() else ""
    values = {
        "id": product.id,
        "variant": product.variants[0].id if product.variants else own_variant,
        "sku": next(iter(product.aliases), product.id),
    }
    if not all(value for name, value in values.items() if f"{{{name}}}" in template):
        return ""
    return template.format(**{name: quote(value, safe="") for name, value in values.items()})


def buy(turn: Turn, listing: Listing) -> Reply:
    """Start the hand-over, or send a link. Neither is yet a success, and neither is called one."""
    product, name = listing.product, current_name(turn, listing)
    if offer(turn, listing).available is False:
        return turn.go_on(turn.say("cart_out_of_stock", name=name))
    if _ASIN.fullmatch(product.asin):
        return Reply("", listing=listing, asin=product.asin)
    settings = turn.store.settings
    # Among several variants the shopper must choose, on the product's page.
    cart = _filled(settings.cart_link, product) if len(product.variants) < 2 else ""
    has_url = product.url.startswith(("https://", "http://"))
    link = cart or (product.url if has_url else _filled(settings.product_link, product))
    phrase = "cart_link_sent" if cart else "page_link_sent" if link else "cart_impossible"
    return replace(turn.go_on(turn.say(phrase, name=name)), listing=listing, link=link)


def buy_several(turn: Turn, listing: Listing) -> Reply:
    """Add one, and say so: neither the hand-over nor a link template takes a quantity."""
    reply = buy(turn, listing)
    caveat = turn.say("cart_only_one") if reply.asin or reply.link else ""
    return replace(reply, speech=joined([caveat, reply.speech]))


def resume(turn: Turn, product: str, status: str, result: object) -> Reply:
    """Report how the hand-over ended, and go on with the same product."""
    turn.state.product = product if turn.store.products.get(product) else ""
    code = result.get("code") if isinstance(result, dict) else result
    if result:
        phrase = _FAILURES.get(str(code), "cart_failed")
    else:
        phrase = {"200": "cart_added", "204": "cart_declined"}.get(status, "cart_failed")
    return turn.go_on(turn.say(phrase))
