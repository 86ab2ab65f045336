"""The merchant's own titles and answers. They live beside the index and outlive every build."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass

from skill.catalog.records import Question
from skill.store.sql import Sql, Statement


@dataclass(frozen=True)
class TitleCorrection:
    """The words of a title that the merchant wants spoken."""

    product: str
    title: str
    brand: str
    name: str
    detail: str


@dataclass(frozen=True)
class ShopAnswer:
    """The merchant's answer to a question. An empty answer withdraws it."""

    product: str
    question: str
    answer: str


Correction = TitleCorrection | ShopAnswer


def _saving(correction: Correction) -> Iterator[Statement]:
    if isinstance(correction, TitleCorrection):
        yield "DELETE FROM titles WHERE product = ?", correction.product
        yield "INSERT INTO titles VALUES (?, ?, ?, ?, ?)", *astuple(correction)
    else:
        key = Question(correction.product, correction.question).key
        yield "DELETE FROM answers WHERE product = ? AND folded = ?", *key
        row = (*astuple(correction), key[1], int(time.time()))
        if correction.answer:
            yield "INSERT INTO answers VALUES (?, ?, ?, ?, ?)", *row


class Corrections:
    """A store's corrections."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def save(self, corrections: Iterable[Correction]) -> None:
        """Keep corrections, each replacing an earlier one of the same title or question."""
        self._sql.change(step for correction in corrections for step in _saving(correction))

    def titles(self) -> list[TitleCorrection]:
        """List the corrected titles."""
        rows = self._sql.query("SELECT * FROM titles ORDER BY product")
        return [TitleCorrection(*row) for row in rows]

    def answers(self) -> list[ShopAnswer]:
        """List the shop's answers."""
        rows = self._sql.query(
            "SELECT product, question, answer FROM answers ORDER BY product, folded"
        )
        return [ShopAnswer(*row) for row in rows]

    def answer_times(self) -> dict[tuple[str, str], int]:
        """Give the time of the shop's answer to each product and question."""
        rows = self._sql.query("SELECT product, question, time FROM answers")
        return {(product, question): int(when) for product, question, when in rows}
