"""Lists products, and finds them by word or meaning, in the database."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np

from skill.inference.sessions import Floats
from skill.store.entries import Candidate, Listing, SearchEntry
from skill.store.packing import unpack_listing
from skill.store.postgres.vectors import as_text, from_binary
from skill.store.sql import Reader

_LISTINGS = "SELECT record, parts, number, products.asked FROM products"
_AT_ONCE = 2000
_SCORED = 2000  # products; those with a rare term, or both of the two rarest, are ranked by all
_SPELLINGS = 50
_BY_TERMS = """
SELECT product FROM ((SELECT product, terms FROM search WHERE terms && ?::text[] LIMIT ?)
               UNION (SELECT product, terms FROM search WHERE terms @> ?::text[] LIMIT ?)) AS pool
ORDER BY (SELECT sum(weight) FROM unnest(?::text[], ?::float8[]) AS wanted (term, weight)
          WHERE term = ANY(terms)) / (40 + cardinality(terms)) DESC, product
LIMIT ?
"""


class DatabaseProducts:
    """Every product of a store."""

    def __init__(self, database: Reader, offered: int) -> None:
        self._database, self.offered = database, offered

    def _listings(self, clauses: str, *values: object) -> list[Listing]:
        return [*map(unpack_listing, self._database.query(f"{_LISTINGS} {clauses}", *values))]

    def get(self, product_id: str) -> Listing | None:
        """Fetch a product by id."""
        return next(iter(self._listings("WHERE id = ?", product_id)), None)

    def named(self, names: Sequence[str]) -> list[Listing]:
        """Fetch the products that have any of these ids or aliases."""
        return self._listings("WHERE names && ?::text[]", list(names))

    def all(self) -> Iterator[Listing]:
        """Fetch every product."""
        last = ""
        while listings := self._listings("WHERE id > ? ORDER BY id LIMIT ?", last, _AT_ONCE):
            yield from listings
            last = listings[-1].product.id

    def popular(self, count: int) -> list[Listing]:
        """Fetch the offered products with the most questions."""
        clauses = "JOIN search ON product = number ORDER BY search.asked DESC, id LIMIT ?"
        return self._listings(clauses, count)

    def entry(self, product_id: str) -> SearchEntry | None:
        """Fetch what an offered product is found by."""
        statement = (
            "SELECT words, vector FROM search JOIN products ON product = number WHERE id = ?"
        )
        for words, vector in self._database.query(statement, product_id):
            return SearchEntry(json.loads(words), from_binary([vector])[0].astype(np.float32))
        return None

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """Count the products that have each term. Unknown terms are left out."""
        statement = "SELECT term, products FROM terms WHERE term = ANY(?::text[]) AND products > 0"
        return dict(self._database.query(statement, wanted)) if (wanted := [*terms]) else {}

    def spellings(self, word: str, sound: str) -> tuple[list[str], list[str]]:
        """Give the title words nearest this one in spelling, and those with its sound."""
        rows = self._database.query(
            "(SELECT word, false FROM spellings WHERE word % ? ORDER BY word <-> ?, word LIMIT ?)"
            " UNION ALL SELECT word, true FROM spellings WHERE sound = ? ORDER BY 1",
            *(word, word, _SPELLINGS, sound),
        )
        return [w for w, by_sound in rows if not by_sound], [w for w, by_sound in rows if by_sound]

    def _by_terms(self, terms: Sequence[str], count: int) -> list[int]:
        counts = dict(sorted(self.frequencies(terms).items(), key=lambda item: item[::-1]))
        rare = [*counts][: max(1, sum(n <= _SCORED for n in accumulate(counts.values())))]
        weights = [math.log(1 + self.offered / n) for n in counts.values()]
        pools = (rare, _SCORED, [*counts][:2], _SCORED * (len(counts) > 1))
        rows = self._database.query(_BY_TERMS, *pools, [*counts], weights, count)
        return [number for (number,) in rows]

    def candidates(
        self, terms: Sequence[str], vector: Floats | None, count: int
    ) -> list[Candidate]:
        """Fetch the products that best match any of the terms, and the nearest in meaning."""
        numbers = self._by_terms(terms, count)
        if vector is not None:
            statement = (
                f"SELECT product FROM search ORDER BY vector <#> ?::halfvec LIMIT {count // 4}"
            )
            numbers += [number for (number,) in self._database.query(statement, as_text(vector))]
        rows = self._database.query(
            "SELECT id, words, search.asked, vector FROM search JOIN products ON product = number"
            " WHERE product = ANY(?::bigint[]) ORDER BY id",
            numbers,
        )
        names = from_binary(row[3] for row in rows)
        closeness = np.zeros(len(rows)) if vector is None else names.astype(np.float32) @ vector
        return [
            Candidate(key, json.loads(words), asked, float(cosine))
            for (key, words, asked, _), cosine in zip(rows, closeness, strict=True)
        ]
