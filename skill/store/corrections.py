"""The merchant's own titles and answers. They live beside the index and outlive every build."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from skill.catalog.records import Question
from skill.errors import StoreError

_SCHEMA = """
CREATE TABLE IF NOT EXISTS titles (product TEXT PRIMARY KEY, title TEXT, brand TEXT, name TEXT,
                                   detail TEXT);
CREATE TABLE IF NOT EXISTS answers (product TEXT, question TEXT, answer TEXT, folded TEXT,
                                    time INTEGER, PRIMARY KEY (product, folded));
"""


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


@contextmanager
def _transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a database that several processes write, and commit all of a change or none."""
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database:
            database.executescript(_SCHEMA)
            with database:
                yield database
    except sqlite3.Error as error:
        raise StoreError(f"cannot use {path}: {error}") from error


class Corrections:
    """A store's corrections."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "corrections.sqlite"

    def save(self, corrections: Iterable[Correction]) -> None:
        """Keep corrections, each replacing an earlier one of the same title or question."""
        with _transaction(self._path) as database:
            for correction in corrections:
                if isinstance(correction, TitleCorrection):
                    database.execute(
                        "REPLACE INTO titles VALUES (?, ?, ?, ?, ?)", astuple(correction)
                    )
                else:
                    folded = Question(correction.product, correction.question).key[1]
                    row = (*astuple(correction), folded, int(time.time()))
                    database.execute("REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", row)
            database.execute("DELETE FROM answers WHERE answer = ''")

    def _rows(self, statement: str) -> list[tuple[str, ...]]:
        if not self._path.exists():
            return []
        with _transaction(self._path) as database:
            return database.execute(statement).fetchall()

    def titles(self) -> list[TitleCorrection]:
        """List the corrected titles."""
        return [
            TitleCorrection(*row) for row in self._rows("SELECT * FROM titles ORDER BY product")
        ]

    def answers(self) -> list[ShopAnswer]:
        """List the shop's answers."""
        statement = "SELECT product, question, answer FROM answers ORDER BY product, folded"
        return [ShopAnswer(*row) for row in self._rows(statement)]

    def answer_times(self) -> dict[tuple[str, str], int]:
        """Give the time of the shop's answer to each product and question."""
        rows = self._rows("SELECT product, question, time FROM answers")
        return {(product, question): int(when) for product, question, when in rows}
