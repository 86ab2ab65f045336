"""Price and stock, which come only from the catalogue."""

import datetime
from dataclasses import dataclass
from decimal import Decimal

from skill.catalog.records import Product, Variant


@dataclass(frozen=True)
class Offer:
    """What a product costs today, and whether it can be had."""

    price: Decimal | None
    """The lowest, among the variants in stock if there are any."""
    usual_price: Decimal | None
    """Set during a sale."""
    varies: bool
    currency: str
    available: bool | None


def offer_of(product: Product, shop_currency: str = "") -> Offer:
    """Work out a product's offer."""
    today = datetime.datetime.now(datetime.UTC).date().isoformat()
    variants = product.variants or (Variant(),)
    stock = {product.available if v.available is None else v.available for v in variants}
    prices = []
    for variant in [v for v in variants if v.available is not False] or variants:
        priced = variant if variant.price or variant.sale_price else product
        usual = Decimal(priced.price) if priced.price else None
        starts, ends = (
            priced.sale_starts or product.sale_starts,
            priced.sale_ends or product.sale_ends,
        )
        sale_is_on = starts <= today <= (ends or today)
        sale = Decimal(priced.sale_price) if priced.sale_price and sale_is_on else None
        if sale and (usual is None or sale < usual):
            prices.append((sale, usual))
        elif usual:
            prices.append((usual, None))
    price, usual_price = min(prices, key=lambda pair: pair[0], default=(None, None))
    return Offer(
        price,
        usual_price,
        len({now for now, _ in prices}) > 1,
        product.currency or shop_currency,
        True if True in stock else None if None in stock else False,
    )
