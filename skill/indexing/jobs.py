"""The offline work of the models, in pieces that any thread or machine can do."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from skill.answers.stance import read_question
from skill.catalog.records import Product, Question
from skill.domain import Halves, Listing, ReadAnswer, ReadQuestion, TitleParts
from skill.inference.encoder import TOPICS, encode
from skill.titles.naming import name_parts
from skill.titles.spoken import ShortTitle, shorten, spoken_title


class QuestionReading(NamedTuple):
    """What the models make of a question and its answers."""

    vector: Halves
    yes_no: float
    sensitive: float
    answers: tuple[ReadAnswer, ...]

    def of(self, question: Question) -> ReadQuestion:
        """Join the reading to the record that it was made of."""
        answers = (
            replace(read, file=given.file, by_shop=given.by_shop)
            for read, given in zip(self.answers, question.answers, strict=True)
        )
        return ReadQuestion(
            question.product, question.text, self.yes_no, self.sensitive, (*answers,)
        )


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


def read_now(question: Question) -> tuple[ReadQuestion, Halves]:
    """Read one question on this thread."""
    reading = QuestionJob(question.text, question.texts)()
    return reading.of(question), reading.vector


@dataclass(frozen=True)
class PassageJob:
    """Encodes a passage."""

    text: str

    def __call__(self) -> Halves:
        """Run the encoder."""
        return encode(self.text).vector.astype(np.float16)


@dataclass(frozen=True)
class TitleJob:
    """Tags a title, and encodes the name that it is found by."""

    product: Product

    @classmethod
    def of(cls, product: Product) -> Self:
        """Take only what matters, so that a new price is no new job."""
        names = (product.title, product.short_title, product.brand, product.category)
        return cls(Product("", *names, tags=product.tags[:1]))

    def __hash__(self) -> int:
        return hash(self.product.title)

    def __call__(self) -> tuple[TitleParts | None, Halves | None]:
        """Run the models."""
        if not self.product.offered:
            return None, None
        parts = name_parts(self.product) if self.product.title else None
        return parts, PassageJob(spoken_title(Listing(self.product, parts, 0, 0)))()


@dataclass(frozen=True)
class ShorteningJob:
    """Shortens one title."""

    title: str

    def __call__(self) -> ShortTitle:
        """Run the tagger."""
        return shorten(self.title)


Job = QuestionJob | PassageJob | TitleJob
