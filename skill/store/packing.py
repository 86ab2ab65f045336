"""How both engines lay out a question and a listing in a row."""

import json
from dataclasses import astuple

import numpy as np

from skill.catalog.records import Product
from skill.store.entries import Listing, ReadAnswer, ReadQuestion, TitleParts

QuestionRow = tuple[str, str, float, float, bool, str, bytes]
"""Product, text, yes_no, sensitive, by_shop, answers and their vectors."""
ListingRow = tuple[str, str | None, int, int]
"""Record, title parts, row and the number of questions."""


def pack_question(question: ReadQuestion) -> QuestionRow:
    """Make a question's row."""
    answers = [(a.text, a.spoken, a.yes, a.no, a.helpful) for a in question.answers]
    vectors = np.array([answer.vector for answer in question.answers], "<f2").tobytes()
    about = (question.product, question.text, question.yes_no, question.sensitive, question.by_shop)
    return (*about, json.dumps(answers), vectors)


def unpack_question(row: QuestionRow) -> ReadQuestion:
    """Undo `pack_question`."""
    product, text, yes_no, sensitive, by_shop, packed, blob = row
    answers = json.loads(packed)
    vectors = np.frombuffer(blob, "<f2").astype(np.float32).reshape(max(1, len(answers)), -1)
    read = (
        ReadAnswer(written, spoken, yes, no, helpful, vector)
        for (written, spoken, yes, no, helpful), vector in zip(answers, vectors, strict=False)
    )
    return ReadQuestion(product, text, yes_no, sensitive, tuple(read), bool(by_shop))


def pack_listing(listing: Listing) -> ListingRow:
    """Make a listing's row."""
    parts = json.dumps(astuple(listing.parts)) if listing.parts else None
    return listing.product.to_json(), parts, listing.row, listing.asked


def unpack_listing(row: ListingRow) -> Listing:
    """Undo `pack_listing`."""
    record, parts, *place = row
    return Listing(
        Product.from_json(record), TitleParts(*json.loads(parts)) if parts else None, *place
    )
