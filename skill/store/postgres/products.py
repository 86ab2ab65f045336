"""Lists products, and finds them by word or meaning, in the database."""

from collections.abc import Iterable, Sequence

from skill.domain import Listing
from skill.inference.sessions import Floats
from skill.store.finding import Filter, Products
from skill.store.postgres.vectors import as_text

_SPELLINGS = 50


class DatabaseProducts(Products):
    """Every product of a store."""

    def _with_terms(self, wanted: Filter) -> tuple[str, list[object]]:
        conditions = ["terms && ?::text[]"] * len(wanted.all_of) + ["NOT terms && ?::text[]"]
        groups: list[object] = [list(group) for group in (*wanted.all_of, wanted.none_of)]
        return f"search WHERE {' AND '.join(conditions)}", groups

    def _any_of(self, column: str, items: Sequence[str] | Sequence[int]) -> tuple[str, object]:
        return f"{column} = ANY(?::{'bigint' if column == 'product' else 'text'}[])", list(items)

    def named(self, names: Sequence[str]) -> list[Listing]:
        """Fetch the products that have any of these ids or aliases."""
        return self._listings("WHERE names && ?::text[]", list(names))

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """Count the products that have each term. Unknown terms are left out."""
        statement = "SELECT term, products FROM terms WHERE term = ANY(?::text[]) AND products > 0"
        return dict(self._database.query(statement, wanted)) if (wanted := [*terms]) else {}

    def spellings(self, word: str, sound: str) -> tuple[list[str], list[str]]:
        """Give the words of names nearest this one in spelling, and those with its sound."""
        rows = self._database.query(
            "(SELECT word, false FROM spellings WHERE word % ? ORDER BY word <-> ?, word LIMIT ?)"
            " UNION ALL SELECT word, true FROM spellings WHERE sound = ? ORDER BY 1",
            *(word, word, _SPELLINGS, sound),
        )
        return [w for w, by_sound in rows if not by_sound], [w for w, by_sound in rows if by_sound]

    def nearest(self, vector: Floats, count: int) -> list[int]:
        """Give the numbers of the products whose names are nearest in meaning."""
        statement = f"SELECT product FROM search ORDER BY vector <#> ?::halfvec LIMIT {count:d}"
        return [number for (number,) in self._database.query(statement, as_text(vector))]
