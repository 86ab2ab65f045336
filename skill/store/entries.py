"""What a store holds besides the merchant's records: the models' reading of them."""

from dataclasses import dataclass
from typing import Literal

from skill.catalog.records import Product
from skill.inference.sessions import Floats

PassageKind = Literal["title", "attribute", "listing", "review"]


@dataclass(frozen=True)
class TitleParts:
    """A title's words, by tag."""

    brand: str
    name: str
    detail: str
    confidence: float = 1.0
    corrected: bool = False
    """Whether the merchant chose these words."""


@dataclass(frozen=True)
class Listing:
    """A product, and where its evidence lies."""

    product: Product
    parts: TitleParts | None
    row: int
    """Its place in its category's index."""
    asked: int
    """How many questions it has: the only measure of popularity that we have."""


@dataclass(frozen=True)
class ReadAnswer:
    """An answer, and what the reader made of it."""

    text: str
    spoken: str
    yes: float
    no: float
    helpful: float
    vector: Floats


@dataclass(frozen=True)
class ReadQuestion:
    """A stored question, and what the models made of it."""

    product: str
    text: str
    yes_no: float
    sensitive: float
    answers: tuple[ReadAnswer, ...]
    by_shop: bool = False
    """Whether the merchant gave the answer."""


@dataclass(frozen=True)
class Passage:
    """A title, an attribute, or a sentence of a listing or review."""

    kind: PassageKind
    text: str


@dataclass(frozen=True)
class Tuning:
    """The part of the vote that a build adapts to a category."""

    cps: list[float]
    """The last layer of CPS."""
    mixture: list[float]
    """The weight of each expert."""
