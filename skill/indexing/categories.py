"""Indexes one category: runs the models over its questions, answers and passages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from skill.answers.passages import passages_of
from skill.answers.stance import lean_of, read_answer
from skill.catalog.records import Product, Question
from skill.indexing.adaptation import adapt
from skill.indexing.profiles import CategoryEvidence
from skill.indexing.reuse import QuestionReading, Reusable
from skill.indexing.voters import voter_numbers
from skill.indexing.workers import Workers
from skill.inference.encoder import DIMENSIONS, TOPICS, encode
from skill.store.category import write_category
from skill.store.entries import ReadQuestion
from skill.store.index import CategoryIndex, Rows


@dataclass
class CategoryRecords:
    """A category's products, in row order, and each one's questions."""

    products: list[Product] = field(default_factory=list)
    questions: dict[str, list[Question]] = field(default_factory=lambda: defaultdict(list))
    shop_answers: dict[str, list[Question]] = field(default_factory=lambda: defaultdict(list))


def _read_question(text: str) -> QuestionReading:
    encoding = encode(text)
    sensitive = float(encoding.topics[TOPICS.index("sensitive")])
    return encoding.vector.astype(np.float16), round(encoding.yes_no, 4), round(sensitive, 4)


def _passage_vector(text: str) -> NDArray[np.float16]:
    return encode(text).vector.astype(np.float16)


def _starts(sizes: Sequence[int]) -> Rows:
    return np.cumsum([0, *sizes])


def index_category(
    place: tuple[Path, str], name: str, records: CategoryRecords, known: Reusable, workers: Workers
) -> None:
    """Write a category as the given part of the given folder."""
    pages = [
        [(q, True) for q in records.shop_answers.get(p.id, ())]
        + [(q, False) for q in records.questions.get(p.id, ())]
        for p in records.products
    ]
    asked = [item for page in pages for item in page]
    listings = [passages_of(product) for product in records.products]
    passages = [passage for listing in listings for passage in listing]

    label = name or "no category"
    read = workers.complete(
        f"{label}: questions", _read_question, (q.text for q, _ in asked), known.questions
    )
    texts = (passage.text for passage in passages)
    vectors = workers.complete(f"{label}: listings", _passage_vector, texts, known.passages)
    pairs = ((q.text, answer) for q, _ in asked for answer in q.answers)
    answers = workers.complete(
        f"{label}: answers", lambda pair: read_answer(*pair), pairs, known.answers
    )

    questions = [
        ReadQuestion(
            q.product,
            q.text,
            *read[q.text][1:],
            tuple(answers[q.text, a] for a in q.answers),
            by_shop,
        )
        for q, by_shop in asked
    ]
    index = CategoryIndex(
        questions=np.array([read[q.text][0] for q in questions], np.float16).reshape(
            -1, DIMENSIONS
        ),
        leans=np.array([lean_of(question) for question in questions], np.float32),
        question_starts=_starts([len(page) for page in pages]),
        passages=np.array([vectors[p.text] for p in passages], np.float16).reshape(-1, DIMENSIONS),
        passage_starts=_starts([len(listing) for listing in listings]),
        voting=np.empty(0, np.float32),
        profiles=np.empty(0, np.float16),
        voters=voter_numbers([frozenset((q.text, q.answers) for q, _ in page) for page in pages]),
    )
    evidence = CategoryEvidence(index, questions, passages)
    write_category(*place, evidence.profiled(), (questions, passages), adapt(evidence))
