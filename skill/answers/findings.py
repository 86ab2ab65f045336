"""What answering finds, before it is put into words."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from skill.catalog.offers import Offer
from skill.domain import Stance

Verdict = Literal["yes", "no", "mixed", "quoted", "unknown"]
Source = Literal["own_answers", "listing", "reviews", "similar_products", "none"]
Speaker = Literal["shop", "owner", "listing", "title", "attribute", "piece", "review", "similar"]


@dataclass(frozen=True)
class Evidence:
    """One answer or passage, standing for all that say the same."""

    text: str
    """As written."""
    spoken: str
    """The part that is read out. Empty if none of it is fit to say."""
    question: str | None
    """The question that it answered, unless it is from a listing or review."""
    product: str
    stance: Stance
    """Towards the shopper's question."""
    speaker: Speaker
    count: int = 1
    needs_question: bool = False
    """Whether it would mislead unless its own question is read with it."""
    has_caveat: bool = False
    """Whether it has a warning, a condition or a correction, and so must be heard."""
    left_out: int = 0
    """How many items of a list are not read."""


@dataclass(frozen=True)
class Choices:
    """The values of one of a product's options."""

    name: str
    available: list[str]
    sold_out: list[str]


@dataclass(frozen=True)
class Fact:
    """What the catalogue says."""

    topic: Literal["price", "stock", "options", "rating"]
    offer: Offer
    options: tuple[str, ...] = ()
    """Those asked about, as the shop names them, or as the shopper did if they are not made."""
    is_made: bool = True
    choices: tuple[Choices, ...] = ()
    """Those asked for, or what there is instead."""
    stars: tuple[float, int | None] | None = None


@dataclass(frozen=True)
class Voter:
    """A similar product whose owners answered a twin question."""

    product: str
    question: str
    twin: float
    """The probability that its question is the same or the opposite."""
    cps: float
    weight: float
    stance: Stance


@dataclass(frozen=True)
class Finding:
    """The answer to a question about a product."""

    verdict: Verdict
    source: Source
    sensitive: bool = False
    evidence: tuple[Evidence, ...] = ()
    """In reading order."""
    voters: tuple[Voter, ...] = ()
    """Heaviest first, when the source is `similar_products`."""
    fact: Fact | None = None
    owners: tuple[int, int] = (0, 0)
    """How many said yes, and how many no, whether or not they are quoted."""
    alternative: str | None = None
    """After a no: a similar product on offer whose own answers say yes."""
    believe: Callable[[], float] | None = field(default=None, compare=False)
    """Works out `p_yes`, which most spoken replies never need."""

    @property
    def is_unanswered(self) -> bool:
        """Whether the merchant could help with an answer. A missing price needs the catalogue."""
        return self.verdict == "unknown" and not self.fact

    @property
    def p_yes(self) -> float | None:
        """The calibrated belief from all evidence. None for open and sensitive questions."""
        return self.believe() if self.believe else None
