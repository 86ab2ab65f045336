"""Pairs from our own examples of one question in everyday words. Each call draws afresh."""

import random
from collections.abc import Iterator
from itertools import groupby

from training.data import Row, read_examples
from training.judge_lessons import vector_of
from training.pairs import Pair


def reworded_products() -> list[list[Row]]:
    """Read the examples, product by product. A product's rows ask different things."""
    return [[*rows] for _, rows in groupby(read_examples("rewordings"), lambda r: r["product"])]


def _with_neighbour(products: list[list[Row]]) -> Iterator[tuple[Row, Row]]:
    """Give each row, and one of the two on its product that the encoder would take for it."""
    for rows in products:
        for row in rows if len(rows) > 1 else ():
            others = [other for other in rows if other is not row]
            others.sort(key=lambda other: -vector_of(other["typed"]) @ vector_of(row["loose"]))
            yield row, random.choice(others[:2])


def _spoken(row: Row) -> str:
    return str(row[random.choice(("close", "loose"))])


def twin_rewordings(products: list[list[Row]]) -> list[Pair]:
    """Pair each wording with the typed question, and with a neighbouring question."""
    pairs = []
    for row, neighbour in _with_neighbour(products):
        stored = row[random.choice(("typed", "typed", "close"))]
        any_wording = row["opposite"] if row["opposite"] and random.random() < 0.3 else _spoken(row)
        pairs += [
            Pair(row["close"] if random.random() < 0.7 else "", row["typed"], "same"),
            Pair(row["loose"], stored, "same"),
            Pair(row["opposite"], stored, "opposite"),
            Pair(row["different"], stored, "different"),
            Pair(any_wording, neighbour["typed"], "different"),
        ]
    return [pair for pair in pairs if pair.question]
