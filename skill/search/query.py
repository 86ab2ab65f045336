"""What a shopper is looking for. Voice, the command and Python all search with this."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from skill.store.finding import Measure

Order = Literal["cheap", "dear", "rated", "light", "heavy"]
ORDERS: dict[Order, tuple[Measure, bool]] = {
    "cheap": ("price", False),
    "dear": ("price", True),
    "rated": ("rating", True),
    "light": ("weight", False),
    "heavy": ("weight", True),
}
"""The measure of each order, and whether the most comes first."""
MOST_PHRASES = 6


class Bound(msgspec.Struct, frozen=True, array_like=True):
    """A limit on a price or a measure."""

    measure: Measure
    is_upper: bool
    amount: float
    words: str = ""
    """As the shopper put it."""


class Query(msgspec.Struct, frozen=True, omit_defaults=True):
    """Words that rank, and constraints that filter."""

    kind: str = ""
    name: str = ""
    """A brand, a model or a code."""
    features: str = ""
    audience: Literal["", "men", "women", "kids"] = ""
    options: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    bounds: tuple[Bound, ...] = ()
    on_sale: bool = False
    order: Order | None = None

    @property
    def words(self) -> str:
        """All that ranks."""
        return " ".join(filter(None, (self.name, self.features, self.kind)))

    def refined(self, change: "Query") -> "Query":
        """Keep what the change does not replace."""
        limited = {(bound.measure, bound.is_upper) for bound in change.bounds}
        given = {name: value for name, value in msgspec.structs.asdict(change).items() if value}
        return replace(
            replace(self, **given),
            features=" ".join(f"{self.features} {change.features}".split()[-2 * MOST_PHRASES :]),
            avoid=(*self.avoid, *change.avoid)[-MOST_PHRASES:],
            bounds=(
                *(b for b in self.bounds if (b.measure, b.is_upper) not in limited),
                *change.bounds,
            ),
        )
