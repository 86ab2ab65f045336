"""How both engines lay out a question and a listing in a row."""

import json
from dataclasses import astuple

import msgspec
import numpy as np

from skill.catalog.records import Product
from skill.domain import Listing, ReadAnswer, ReadQuestion, TitleParts

QuestionRow = tuple[str, str, float, float, str, bytes]
"""Product, text, yes_no, sensitive, answers and their vectors."""
ListingRow = tuple[str, str | None, int, int]
"""Record, title parts, row and the number of questions."""


def pack_question(question: ReadQuestion) -> QuestionRow:
    """Make a question's row."""
    answers = [(a.text, a.yes, a.no, a.helpful, a.file, a.by_shop) for a in question.answers]
    vectors = np.array([answer.vector for answer in question.answers], "<f2").tobytes()
    about = (question.product, question.text, question.yes_no, question.sensitive)
    return (*about, json.dumps(answers), vectors)


def unpack_question(row: QuestionRow) -> ReadQuestion:
    """Undo `pack_question`."""
    product, text, yes_no, sensitive, packed, blob = row
    answers = json.loads(packed)
    vectors = np.frombuffer(blob, "<f2").astype(np.float32).reshape(max(1, len(answers)), -1)
    read = (
        ReadAnswer(written, yes, no, helpful, vector, file, by_shop)
        for (written, yes, no, helpful, file, by_shop), vector in zip(
            answers, vectors, strict=False
        )
    )
    return ReadQuestion(product, text, yes_no, sensitive, tuple(read))


def pack_product(product: Product) -> str:
    """Serialise the fields that are set."""

    def given(record: object) -> dict[str, object]:
        return {
            key: value for key, value in vars(record).items() if value not in ("", None, (), {})
        }

    return json.dumps(product, default=given)


def pack_listing(listing: Listing) -> ListingRow:
    """Make a listing's row."""
    parts = json.dumps(astuple(listing.parts)) if listing.parts else None
    return pack_product(listing.product), parts, listing.row, listing.asked


def unpack_listing(row: ListingRow) -> Listing:
    """Undo `pack_listing`."""
    record, parts, place, asked = row
    product = msgspec.json.decode(record, type=Product)
    return Listing(product, TitleParts(*json.loads(parts)) if parts else None, place, asked)
