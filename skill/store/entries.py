"""What a store holds besides the merchant's records: the models' reading of them."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from skill.catalog.records import Product, Question
from skill.inference.encoder import DIMENSIONS
from skill.inference.sessions import Floats

PassageKind = Literal["title", "attribute", "listing", "review"]
Rows = NDArray[np.intp]
Halves = NDArray[np.float16]
WORD_BUCKETS = 512
PROFILE_PARTS = (DIMENSIONS, DIMENSIONS, DIMENSIONS, WORD_BUCKETS, 2)
"""Widths of: the listing, what is asked, what is answered yes, the words used, and two counts."""


def category_key(name: str) -> str:
    """Fold a category's name, so that "Strollers" and "strollers" are one."""
    return " ".join(name.casefold().split())


@dataclass(frozen=True)
class Settings:
    """What a merchant has said about the whole shop."""

    currency: str = ""
    """For products that name none."""
    cart_link: str = ""
    """A link that fills the cart, with `{id}`, `{variant}` or `{sku}` in it."""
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


@dataclass(frozen=True)
class Listing:
    """A product, and where its evidence lies."""

    product: Product
    parts: TitleParts | None
    row: int
    """Its number in its category's index."""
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

    @property
    def record(self) -> Question:
        """The question as it was imported."""
        return Question(self.product, self.text, tuple(answer.text for answer in self.answers))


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
    leans: Floats
    """How far each one's answers say yes, from 0 to 1. NaN if it cannot vote."""
    products: Rows
    voters: Rows
    """A number that its product shares with listings of the same Q&A."""


@dataclass(frozen=True)
class SearchEntry:
    """How an offered product can be found."""

    words: dict[str, str]
    """Its search words, spaced, for each of: title, name, detail, brand, category."""
    vector: Floats
    """Of its short title."""


@dataclass(frozen=True)
class Findable:
    """A search entry, with the keys under which a store files it."""

    entry: SearchEntry
    terms: list[str]
    sounds: dict[str, str]
    """A key for each word that speech recognition may mangle."""


@dataclass(frozen=True)
class Candidate:
    """A product that a search may have meant."""

    id: str
    words: dict[str, str]
    asked: int
    closeness: float
    """The cosine of the search and the product's short title."""


@dataclass(frozen=True)
class Tuning:
    """The part of the vote that a build adapts to a category."""

    cps: list[float]
    """The last layer of CPS."""
    mixture: list[float]
    """The weight of each expert."""
    questions: int = field(default=0, compare=False)
    """How many could vote when the weights were chosen."""
