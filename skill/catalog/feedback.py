"""Gathers one file's questions, answers and reviews, and joins them to their products."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from skill.catalog.records import WHOLE_SHOP, Answer, Catalog, Product, Question, Review
from skill.catalog.summary import Summary
from skill.catalog.updating import Fields, distinct, restate, with_reviews
from skill.disk_dict import DiskDict

FEEDBACK_FIELDS = (
    *("product", "other_names", "question", "answer", "answers", "review", "stars", "by_shop"),
    "approved",
)
SHOP_ANSWER_LIMIT = 2000
"""Characters. The shop's words are never cut, so they must fit in one reply."""


class FeedbackRows:
    """The Q&A and reviews of one file, on disk."""

    def __init__(self, file: str, category: str, summary: Summary) -> None:
        """`category` is for the products that only this file knows of."""
        self._file, self._category, self._summary = file, category, summary
        self._places = (f"{number:012}" for number in itertools.count())
        self._rows: DiskDict[tuple[str, str], Fields] = DiskDict()

    def add(self, row: Fields) -> None:
        """Take a row. Raises `ValueError` with the cause."""
        if "product" in row and not row["product"]:
            raise ValueError("product is empty")
        if not (row.get("question") or row.get("review") or row.get("stars")):
            raise ValueError(f"{'review' if 'review' in row else 'question'} is empty")
        row["by_shop"] = row.get("by_shop") or "product" not in row
        row["answers"] = (*row.get("answers", ()), *filter(None, [row.get("answer")]))
        if row["by_shop"] and any(len(text) > SHOP_ANSWER_LIMIT for text in row["answers"]):
            raise ValueError(f"the shop's answer is longer than {SHOP_ANSWER_LIMIT:,} characters")
        if not row.setdefault("approved", True):
            self._summary.unapproved += 1
        self._rows[row.get("product", WHOLE_SHOP), next(self._places)] = row

    def names(self) -> Iterator[str]:
        """Give every id or alias by which the rows could touch a stored product."""
        for _, rows in self._by_product():
            yield from self._names(rows)

    def _by_product(self) -> Iterator[tuple[str, list[Fields]]]:
        for name, items in itertools.groupby(self._rows.items(), lambda item: item[0][0]):
            yield name, [row for _, row in items]

    @staticmethod
    def _names(rows: list[Fields]) -> tuple[str, ...]:
        named = ((row["product"], *row.get("other_names", ())) for row in rows if "product" in row)
        return distinct(*named)

    def _apply_reviews(self, product: Product, rows: list[Fields]) -> Product:
        given, rejected = (
            [
                Review(r["review"], r.get("stars"))
                for r in rows
                if "review" in r and r["approved"] == ok
            ]
            for ok in (True, False)
        )
        reviews = with_reviews(product.reviews, given, rejected)
        return replace(product, category=product.category or self._category, reviews=reviews)

    def _apply_questions(self, catalog: Catalog, key: str, rows: list[Fields]) -> None:
        asked: dict[tuple[str, str], list[Fields]] = {}
        for row in (row for row in rows if row.get("question")):
            asked.setdefault(Question(key, row["question"]).key, []).append(row)
        for same in asked.values():
            self._summary.merged["further answers to a question"] += len(same) - 1
            answers = [(row, text) for row in same for text in row["answers"]]
            given = (Answer(t, self._file, row["by_shop"]) for row, t in answers if row["approved"])
            rejected = [text for row, text in answers if not row["approved"]]
            question = Question(key, same[0]["question"], tuple(given))
            if any(row["approved"] for row in same) or question.key in catalog.questions:
                was_asked = question.key in catalog.questions
                if restate(catalog, question, self._file, rejected):
                    self._summary.restated[self._file] += 1
                elif was_asked:
                    self._summary.added_to[self._file] += 1

    def apply(self, catalog: Catalog, ids: DiskDict[str, str]) -> None:
        """Update the catalogue. An unknown product is kept untitled, until a file brings it."""
        joined: DiskDict[tuple[str, str], list[Fields]] = DiskDict()
        for name, rows in self._by_product():
            joined[next((ids[n] for n in self._names(rows) if n in ids), name), name] = rows
        for key, items in itertools.groupby(joined.items(), lambda item: item[0][0]):
            rows = [row for _, some in items for row in some]
            if key != WHOLE_SHOP:
                product = catalog.products.get(key) or Product(key, aliases=self._names(rows)[1:])
                catalog.products[key] = self._apply_reviews(product, rows)
            self._apply_questions(catalog, key, rows)
