"""Products and purchases as plain data, for Python, MCP and the console."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from skill.answers.facts import choices_among
from skill.answers.findings import Choices
from skill.answers.ordering import MOST_AT_ONCE, order_of
from skill.answers.passages import attributes_of, description_of
from skill.catalog.kinds import kind_of
from skill.catalog.links import link_for
from skill.catalog.offers import offer_of
from skill.catalog.options import values_of
from skill.catalog.records import Availability, Variant
from skill.domain import Listing
from skill.errors import InputError
from skill.store.interface import Store
from skill.titles.spoken import spoken_title

_MOST_VARIANTS, _MOST_LINES = 250, 40


@dataclass(frozen=True)
class Terms:
    """Today's price and stock. Prices are decimal text, and null if the shop lists none."""

    price: str | None
    usual_price: str | None
    """Set during a sale."""
    price_varies: bool
    """Whether `price` is the lowest of several."""
    currency: str
    availability: Availability
    """Empty if the shop does not say."""


@dataclass(frozen=True)
class VariantDetails:
    """One size or colour."""

    options: dict[str, str]
    sku: str
    terms: Terms


@dataclass(frozen=True)
class Details:
    """What the catalogue says of a product."""

    id: str
    title: str
    spoken: str
    brand: str
    kind: str
    terms: Terms
    rating: float | None
    rating_count: int | None
    options: tuple[Choices, ...]
    variants: tuple[VariantDetails, ...]
    """The first 250."""
    attributes: dict[str, str]
    description: tuple[str, ...]
    """Its first 40 sentences."""


@dataclass(frozen=True)
class CartLink:
    """A link for one variant that can be bought, or why there is none."""

    status: Literal["cart", "page", "needs_options", "unavailable", "no_link"]
    """A `cart` link fills the cart, and a `page` link only opens the product's page."""
    link: str = ""
    quantity: int = 0
    """How many the link adds."""
    options: dict[str, str] | None = None
    choices: tuple[Choices, ...] = ()
    """What is still to be chosen, or can be had instead."""


def terms_of(store: Store, listing: Listing, variants: Sequence[Variant] = ()) -> Terms:
    """Give the terms of some variants, or of them all."""
    offer = offer_of(listing.product, store.settings.currency, variants)
    price, usual = (str(amount) if amount else None for amount in (offer.price, offer.usual_price))
    return Terms(price, usual, offer.varies, offer.currency, offer.availability)


def details_of(store: Store, listing: Listing) -> Details:
    """Look a product up."""
    product = listing.product
    rating, count = product.stars or (None, None)
    variants = product.variants[:_MOST_VARIANTS]
    return Details(
        product.id,
        product.title or product.short_title,
        spoken_title(listing),
        product.brand,
        kind_of(product),
        terms_of(store, listing),
        rating and round(rating, 2),
        count,
        choices_among(product, product.variants, values_of(product.variants)),
        tuple(VariantDetails(v.options, v.sku, terms_of(store, listing, [v])) for v in variants),
        attributes_of(listing),
        tuple(description_of(listing)[:_MOST_LINES]),
    )


def cart_link_of(store: Store, listing: Listing, options: Sequence[str], quantity: int) -> CartLink:
    """Make the link that a spoken purchase would send."""
    if not 1 <= quantity <= MOST_AT_ONCE:
        raise InputError(f"the quantity must be from 1 to {MOST_AT_ONCE}")
    product, settings = listing.product, store.settings
    order = order_of(product, settings.currency, options)
    if order.status == "open":
        return CartLink("needs_options", choices=order.missing)
    if order.status != "chosen":
        return CartLink("unavailable", choices=order.stock.choices if order.stock else ())
    link = link_for(settings.cart_link, settings.product_link, product, order.variant, quantity)
    status: Literal["cart", "page", "no_link"] = (
        "cart" if link.quantity else "page" if link.address else "no_link"
    )
    return CartLink(
        status, link.address, link.quantity, order.variant.options if order.variant else None
    )
