"""The types that every layer shares: the merchant's records, as the models have read them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from skill.catalog.records import Answer, Product, Question, Review
from skill.inference.encoder import DIMENSIONS
from skill.inference.sessions import Floats

PassageKind = Literal["title", "attribute", "listing", "list", "piece", "review"]
"""A list is a heading with its items, and a piece is part of a sentence too long to be read."""
Stance = Literal["yes", "no", "unsettled"]
Rows = NDArray[np.intp]
Halves = NDArray[np.float16]
LIKELY = 0.5
"""Where a yes/no question, or an answer at all, is more likely than not."""
WORD_BUCKETS = 512
PROFILE_PARTS = (DIMENSIONS, DIMENSIONS, DIMENSIONS, WORD_BUCKETS, 2)
"""Widths of: the listing, what is asked, what is answered yes, the words used, and two counts."""


def category_key(name: str) -> str:
    """Fold a category's name, so that "Strollers" and "strollers" are one."""
    return " ".join(name.casefold().split())


def opening_of(text: str) -> str:
    """Give enough of a text to know it again."""
    return " ".join(text.split())[:300].rstrip()


@dataclass(frozen=True)
class Settings:
    """What a merchant has said about the whole shop."""

    currency: str = ""
    """For products that name none."""
    cart_link: str = ""
    """A link that fills the cart, with `{id}`, `{variant}` or `{sku}`, and perhaps `{quantity}`."""
    product_link: str = ""
    """The same for a product's page, where it has no `url`."""


@dataclass(frozen=True)
class TitleParts:
    """A title's words, by tag."""

    brand: str
    name: str
    detail: str
    confidence: float = 1.0
    corrected: bool = False
    """Whether the merchant chose these words."""
    kind: str = ""
    """What the product is, if its title does not say."""


@dataclass(frozen=True)
class Listing:
    """A product, and where its evidence lies."""

    product: Product
    parts: TitleParts | None
    row: int
    """Its number in its category's index."""
    asked: int
    """How many questions it has."""
    hidden: tuple[str, ...] = ()
    """How each answer, review or line starts that the merchant has hidden."""

    def shows(self, text: str) -> bool:
        """Tell whether an answer or a line may be used."""
        return not self.hidden or opening_of(text) not in self.hidden

    @property
    def reviews(self) -> list[Review]:
        """Those of which nothing is hidden."""
        every = ((review, " ".join(review.text.split())) for review in self.product.reviews)
        return [review for review, text in every if not any(h in text for h in self.hidden)]


@dataclass(frozen=True)
class ReadAnswer:
    """An answer, and what the encoder made of it."""

    text: str
    yes: float
    no: float
    helpful: float
    vector: Floats
    file: str = ""
    by_shop: bool = False

    @property
    def stance(self) -> Stance:
        """What it more likely than not says."""
        return "yes" if self.yes > LIKELY else "no" if self.no > LIKELY else "unsettled"

    @property
    def is_helpful(self) -> bool:
        """Whether it is an answer, and no "sorry, it was a gift"."""
        return self.by_shop or self.helpful >= LIKELY


@dataclass(frozen=True)
class ReadQuestion:
    """A stored question, and what the models made of it."""

    product: str
    text: str
    yes_no: float
    sensitive: float
    answers: tuple[ReadAnswer, ...]

    @property
    def record(self) -> Question:
        """The question as it was imported."""
        answers = (Answer(answer.text, answer.file, answer.by_shop) for answer in self.answers)
        return Question(self.product, self.text, tuple(answers))

    @property
    def yes_share(self) -> float:
        """How far its answers say yes, from 0 to 1, or NaN if it may not vote."""
        settled = [a for a in self.answers if a.is_helpful and a.stance != "unsettled"]
        if not settled or self.yes_no < LIKELY or self.sensitive >= LIKELY:
            return float("nan")
        return sum(answer.yes / (answer.yes + answer.no) for answer in settled) / len(settled)


@dataclass(frozen=True)
class Passage:
    """A title, an attribute, or a sentence of a listing or review."""

    kind: PassageKind
    text: str


@dataclass(frozen=True)
class Page:
    """All the evidence on one product, with a vector for each question and passage."""

    questions: list[ReadQuestion]
    question_vectors: Halves
    passages: list[Passage]
    passage_vectors: Halves


@dataclass(frozen=True)
class Questions:
    """Some of a category's questions, as a search finds them."""

    rows: Rows
    vectors: Floats
    yes_shares: Floats
    """How far each one's answers say yes, from 0 to 1. NaN if it cannot vote."""
    products: Rows
    voters: Rows
    """A number that its product shares with listings of the same Q&A."""
