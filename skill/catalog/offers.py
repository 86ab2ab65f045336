"""Price and stock, which come only from the catalogue."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from skill.catalog.records import Availability, Product, Variant

_BEST_FIRST: tuple[Availability, ...] = ("in_stock", "", "backorder", "preorder", "sold_out")


@dataclass(frozen=True)
class Offer:
    """What a product, or some of its variants, cost today, and whether they can be had."""

    price: Decimal | None
    """The lowest, among those that can be bought if any can."""
    usual_price: Decimal | None
    """Set during a sale."""
    varies: bool
    currency: str
    availability: Availability

    @property
    def can_be_bought(self) -> bool:
        """Whether the shop takes an order for it."""
        return self.availability != "sold_out"


def today() -> str:
    """Give the date by which sales start and end."""
    return datetime.datetime.now(datetime.UTC).date().isoformat()


def completed(product: Product, variant: Variant) -> Variant:
    """Fill in what a variant leaves to its product."""
    priced = variant if variant.price or variant.sale_price else product
    return replace(
        variant,
        price=priced.price or product.price,
        sale_price=priced.sale_price,
        sale_starts=priced.sale_starts or product.sale_starts,
        sale_ends=priced.sale_ends or product.sale_ends,
        availability=variant.availability or product.availability,
    )


def on_offer(product: Product, variants: Sequence[Variant] = ()) -> list[Variant]:
    """Complete some variants, or all, and leave out the sold-out ones unless all are."""
    every = [completed(product, v) for v in variants or product.variants or [Variant()]]
    return [variant for variant in every if variant.availability != "sold_out"] or every


def _prices(variant: Variant, day: str) -> tuple[Decimal | None, Decimal | None]:
    usual = Decimal(variant.price) if variant.price else None
    sale_is_on = variant.sale_starts <= day <= (variant.sale_ends or day)
    sale = Decimal(variant.sale_price) if variant.sale_price and sale_is_on else None
    return (sale, usual) if sale and (usual is None or sale < usual) else (usual, None)


def offer_of(product: Product, shop_currency: str = "", variants: Sequence[Variant] = ()) -> Offer:
    """Work out the offer of some of a product's variants, or of them all."""
    offered, day = on_offer(product, variants), today()
    prices = [(now, usual) for now, usual in (_prices(v, day) for v in offered) if now]
    price, usual_price = min(prices, key=lambda pair: pair[0]) if prices else (None, None)
    return Offer(
        price,
        usual_price,
        len({now for now, _ in prices}) > 1,
        product.currency or shop_currency,
        min((variant.availability for variant in offered), key=_BEST_FIRST.index),
    )
