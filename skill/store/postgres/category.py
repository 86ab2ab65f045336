"""One category's evidence in the database.

A request's statements do not share a snapshot, so a row that one found may be gone by the next.
It then reads as empty.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from skill.domain import (
    PROFILE_PARTS,
    Page,
    Passage,
    Questions,
    ReadQuestion,
    Rows,
)
from skill.inference.encoder import DIMENSIONS
from skill.inference.sessions import Floats
from skill.store.index import padded, widened
from skill.store.packing import unpack_question
from skill.store.postgres.vectors import as_text, from_binary
from skill.store.sql import Reader

_READ = "product_id, text, yes_no, sensitive, answers, vectors"
_AT_ONCE = 2000
_REMOVED = ReadQuestion("", "", 0, 0, ())


def _halves(packed: bytes | None) -> Any:
    return np.frombuffer(packed or b"", "<f2").reshape(-1, DIMENSIONS)


def fetch_pages(database: Reader, products: Sequence[int]) -> list[Page]:
    """Fetch all the evidence on some products."""
    asked: dict[int, list[tuple[ReadQuestion, bytes]]] = {product: [] for product in products}
    statement = f"SELECT product, vector, {_READ} FROM questions WHERE product = ANY(?::bigint[])"
    for row in database.query(statement, list(products)):
        asked[row[0]].append((unpack_question(row[2:]), row[1]))
    statement = "SELECT product, texts, vectors FROM passages WHERE product = ANY(?::bigint[])"
    listed = {product: rest for product, *rest in database.query(statement, list(products))}
    pages = []
    for product in products:
        ordered = sorted(asked[product], key=lambda item: item[0].record.key)
        texts, vectors = listed.get(product, ([], None))
        pages.append(
            Page(
                [question for question, _ in ordered],
                from_binary(vector for _, vector in ordered),
                [Passage(*text) for text in texts],
                _halves(vectors),
            )
        )
    return pages


class DatabaseCategory:
    """A category and its index."""

    def __init__(self, database: Reader, number: int) -> None:
        self._database, self._number = database, int(number)

    @property
    def index(self) -> "DatabaseCategory":
        """The database does the searching."""
        return self

    def _found(self, clauses: str, *values: object) -> Questions:
        rows = self._database.query(
            "SELECT row, vector, yes_share, product, voter FROM"
            f" (SELECT row, vector, yes_share, product FROM questions WHERE {clauses}) AS found"
            " JOIN profiles USING (product) ORDER BY row",
            *values,
        )
        numbers, vectors, yes_shares, products, voters = (
            zip(*rows, strict=True) if rows else [()] * 5
        )
        return Questions(
            np.array(numbers, np.intp),
            from_binary(vectors).astype(np.float32),
            np.array(yes_shares, np.float32),
            np.array(products, np.intp),
            np.array(voters, np.intp),
        )

    def own_questions(self, product: int, vector: Floats, count: int) -> Questions:
        """Find a product's nearest questions."""
        clauses = f"product = ? ORDER BY vector <#> ?::halfvec LIMIT {count:d}"
        return self._found(clauses, product, as_text(vector))

    def neighbours(self, product: int, vector: Floats, count: int) -> Questions:
        """Find the nearest questions that can vote, among other voters' products."""
        # The category is a literal, or the planner could not choose its partial index.
        clauses = (
            f"category = {self._number} AND yes_share IS NOT NULL AND product <> ALL(ARRAY("
            "SELECT product FROM profiles WHERE voter = (SELECT voter FROM profiles"
            f" WHERE product = ?))) ORDER BY vector <#> ?::halfvec LIMIT {count:d}"
        )
        return self._found(clauses, product, as_text(vector))

    def sample(self, count: int) -> Questions:
        """Draw questions, the same each time."""
        return self._found("category = ? ORDER BY fingerprint, row LIMIT ?", self._number, count)

    def _of_each(self, products: Rows, column: str, table: str) -> list[bytes | None]:
        statement = (
            f"SELECT {column} FROM unnest(?::bigint[]) WITH ORDINALITY AS wanted (product, place)"
            f" LEFT JOIN {table} USING (product) ORDER BY place"
        )
        return [value for (value,) in self._database.query(statement, products.tolist())]

    def profiles_of(self, products: Rows) -> Floats:
        """Give the descriptions that CPS compares."""
        blank = bytes(2 * sum(PROFILE_PARTS))
        packed = (profile or blank for profile in self._of_each(products, "profile", "profiles"))
        return widened(np.frombuffer(b"".join(packed), "<f2")).reshape(len(products), -1)

    def passages_of(self, products: Rows, limit: int) -> Floats:
        """Give each product's first passages, the title foremost, padded with zeros."""
        first = f"substring(vectors FOR {2 * DIMENSIONS * limit:d})"
        vectors = [*map(_halves, self._of_each(products, first, "passages"))]
        return padded(np.concatenate(vectors), np.array([*map(len, vectors)]))

    def question(self, row: int) -> ReadQuestion:
        """Fetch one question with its answers."""
        rows = self._database.query(f"SELECT {_READ} FROM questions WHERE row = ?", int(row))
        return unpack_question(rows[0]) if rows else _REMOVED

    def passages(self, product: int, places: Sequence[int]) -> list[Passage]:
        """Fetch some of a product's passages."""
        statement = (
            "SELECT texts -> place FROM unnest(?::int[]) WITH ORDINALITY AS wanted (place, turn)"
            " LEFT JOIN passages ON product = ? ORDER BY turn"
        )
        rows = self._database.query(statement, [*map(int, places)], product)
        return [Passage(*(found or ("listing", ""))) for (found,) in rows]

    def page(self, product: int) -> Page:
        """Fetch all the evidence on a product."""
        return fetch_pages(self._database, [product])[0]

    def all_questions(self) -> Iterator[ReadQuestion]:
        """Fetch every question, in row order."""
        statement = (
            f"SELECT row, {_READ} FROM questions WHERE category = ? AND row > ?"
            " ORDER BY row LIMIT ?"
        )
        last = 0
        while rows := self._database.query(statement, self._number, last, _AT_ONCE):
            yield from (unpack_question(row[1:]) for row in rows)
            last = rows[-1][0]
