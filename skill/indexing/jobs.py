"""The offline work of the models, in pieces that any thread or machine can do."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from skill.answers.stance import read_question
from skill.catalog.records import Product
from skill.inference.encoder import TOPICS, encode
from skill.store.entries import Halves, Listing, ReadAnswer, SearchEntry, TitleParts
from skill.titles.search_entries import search_entry
from skill.titles.spoken import ShortTitle, shorten
from skill.titles.tagger import tag_title


class QuestionReading(NamedTuple):
    """What the models make of a question and its answers."""

    vector: Halves
    yes_no: float
    sensitive: float
    answers: tuple[ReadAnswer, ...]


@dataclass(frozen=True)
class QuestionJob:
    """Reads a question and its answers."""

    text: str
    answers: tuple[str, ...]

    def __call__(self) -> QuestionReading:
        """Run the models."""
        encoding, answers = read_question(self.text, self.answers)
        sensitive = round(float(encoding.topics[TOPICS.index("sensitive")]), 4)
        vector = encoding.vector.astype(np.float16)
        return QuestionReading(vector, round(encoding.yes_no, 4), sensitive, tuple(answers))


@dataclass(frozen=True)
class PassageJob:
    """Encodes a passage."""

    text: str

    def __call__(self) -> Halves:
        """Run the encoder."""
        return encode(self.text).vector.astype(np.float16)


@dataclass(frozen=True)
class TitleJob:
    """Tags a title, unless the merchant has, and makes an offered product's search entry."""

    title: str
    short_title: str
    brand: str
    category: str
    published: bool
    corrected: TitleParts | None

    @classmethod
    def of(cls, product: Product, corrected: TitleParts | None) -> Self:
        """Take only what matters, so that a new price is no new job."""
        names = (product.title, product.short_title, product.brand, product.category)
        return cls(*names, product.published, corrected)

    def __call__(self) -> tuple[TitleParts | None, SearchEntry | None]:
        """Run the models."""
        product = Product("", self.title, self.short_title, self.brand, self.category)
        parts = self.corrected or (tag_title(self.title) if self.title else None)
        is_offered = replace(product, published=self.published).offered
        return parts, search_entry(Listing(product, parts, 0, 0)) if is_offered else None


@dataclass(frozen=True)
class ShorteningJob:
    """Shortens one title."""

    title: str

    def __call__(self) -> ShortTitle:
        """Run the tagger."""
        return shorten(self.title)


Job = QuestionJob | PassageJob | TitleJob
