"""Decides whether some options name one variant that can be bought."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from skill.answers.facts import choices_among, stock_of
from skill.answers.findings import Choices, Fact
from skill.catalog.offers import offer_of
from skill.catalog.options import select, values_of
from skill.catalog.records import Product, Variant

MOST_AT_ONCE = 99


@dataclass(frozen=True)
class Order:
    """How far a purchase has got."""

    status: Literal["chosen", "open", "unavailable", "unlisted"]
    """`unlisted` is an option of a sort that the record cannot confirm."""
    variant: Variant | None = None
    missing: tuple[Choices, ...] = ()
    """The options that are still open."""
    stock: Fact | None = None
    """Why it is unavailable, and what there is instead."""


def order_of(product: Product, currency: str, phrases: Sequence[str]) -> Order:
    """Read the phrases as options. Only a whole variant that is for sale is `chosen`."""
    if (stock := stock_of(product, currency, phrases)) is None:
        return Order("unlisted")
    if not (stock.is_made and stock.offer.can_be_bought):
        return Order("unavailable", stock=stock)
    variants = select(product, phrases).variants(product)
    if names := [name for name, values in values_of(variants).items() if len(values) > 1]:
        return Order("open", missing=choices_among(product, variants, names))
    for_sale = (v for v in variants if offer_of(product, currency, [v]).can_be_bought)
    return Order("chosen", next(for_sale, None))
