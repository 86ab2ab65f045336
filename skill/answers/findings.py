"""What answering finds, before it is put into words."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from skill.answers.offer import Offer

Stance = Literal["yes", "no", "unsettled"]
Verdict = Literal["yes", "no", "mixed", "quoted", "unknown"]
Source = Literal["own_answers", "listing", "reviews", "similar_products", "none"]
Speaker = Literal["shop", "owner", "listing", "title", "attribute", "review", "similar"]


@dataclass(frozen=True)
class Evidence:
    """One answer or passage, standing for all that say the same."""

    text: str
    """As written."""
    spoken: str
    """The part that is read out."""
    question: str | None
    """The question that it answered, unless it is from a listing or review."""
    product: str
    stance: Stance
    """Towards the shopper's question."""
    speaker: Speaker
    count: int = 1
    needs_question: bool = False
    """Whether it would mislead unless its own question is read with it."""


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
    offer: Offer | None = None
    """Set when the question was about price or stock."""
    about_stock: bool = False
    alternative: str | None = None
    """After a no: a similar product on offer whose own answers say yes."""
    believe: Callable[[], float] | None = field(default=None, compare=False)
    """Works out `p_yes`, which most spoken replies never need."""

    @property
    def p_yes(self) -> float | None:
        """The calibrated belief from all evidence. None for open and sensitive questions."""
        return self.believe() if self.believe else None
