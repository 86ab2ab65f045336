"""Reads weights, lengths and capacities as quantities that can be compared."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from skill.catalog.records import Product

_AMOUNT = re.compile(r"(?<![\d.,/])(\d+(?:,\d{3})*(?:\.\d+)?)[ -]?(fl\.? ?oz|[a-zA-Z]+|\")")
_BASES = {"weight": "gram", "length": "millimeter", "capacity": "milliliter"}
_WRITTEN = {'"': "inch", "lbs": "lb", "kilo": "kg", "kilos": "kg", "kgs": "kg", "floz": "floz"}
# The attribute that gives the product's own measure, as against "weight limit" or "cord length".
_OWN = re.compile(r"(?:(?:item|product|net|total) )?(weight|length|width|height|capacity|volume)")
_DIMENSIONS = {"width": "length", "height": "length", "volume": "capacity"}


@dataclass(frozen=True)
class Quantity:
    """An amount of one of `_BASES`, in that base's unit."""

    dimension: str
    amount: float
    written: str


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()


@lru_cache(maxsize=256)
def _unit(name: str) -> tuple[str, float] | None:
    if name not in _registry():
        return None
    one = _registry().Quantity(1, name)
    fitting = ((kind, base) for kind, base in _BASES.items() if one.is_compatible_with(base))
    return next(((kind, float(one.m_as(base))) for kind, base in fitting), None)


def quantity(text: str) -> Quantity | None:
    """Read the first amount in a text, if it has a unit. "2 lb 4 oz" is one amount."""
    total: Quantity | None = None
    for found in [*_AMOUNT.finditer(text[:100])][:2]:
        name = re.sub(r"[. ]", "", found[2].lower())
        unit = _unit(_WRITTEN.get(name, name))
        goes_on = total and text[: found.start()].strip().endswith(total.written)
        if unit is None or (total and not (goes_on and total.dimension == unit[0])):
            break
        amount = float(found[1].replace(",", "")) * unit[1] + (total.amount if total else 0)
        total = Quantity(unit[0], amount, f"{total.written} {found[0]}" if total else found[0])
    return total


def measures_of(product: Product) -> dict[str, Quantity]:
    """Give a product's own weight, length and capacity, as far as its record has them."""
    named = (
        (_OWN.fullmatch(n.lower().replace("_", " ")), v) for n, v in product.attributes.items()
    )
    written = [(_DIMENSIONS.get(own[1], own[1]), value) for own, value in named if own]
    measures: dict[str, Quantity] = {}
    for dimension, value in [*written, ("weight", product.shipping_weight)]:
        if (found := quantity(value)) and found.dimension == dimension and found.amount:
            measures.setdefault(dimension, found)
    return measures
