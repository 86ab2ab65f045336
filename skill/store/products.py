"""The part of a store that lists products and finds them by word or meaning."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from skill.catalog.records import Product
from skill.inference.encoder import DIMENSIONS
from skill.inference.sessions import Floats
from skill.store.entries import Listing, TitleParts
from skill.store.index import top
from skill.store.parts import Part, write_part

_SCHEMA = """
CREATE TABLE products (number INTEGER PRIMARY KEY, id TEXT UNIQUE, record TEXT, parts TEXT,
                       row INTEGER, asked INTEGER, words TEXT);
CREATE VIRTUAL TABLE search USING fts5(terms, content = '', tokenize = 'ascii');
CREATE VIRTUAL TABLE terms USING fts5vocab(search, row);
CREATE TABLE spellings (word TEXT, sound TEXT);
"""
_LISTINGS = "SELECT record, parts, row, asked FROM products"


@dataclass(frozen=True)
class SearchEntry:
    """How an offered product can be found."""

    words: dict[str, str]
    """Its search words, spaced, for each of: title, name, detail, brand, category."""
    terms: str
    vector: Floats


@dataclass(frozen=True)
class Candidate:
    """A product that a search may have meant."""

    id: str
    words: dict[str, str]
    asked: int
    closeness: float
    """The cosine of the search and the product's short title."""


def _listing(row: tuple[str, str | None, int, int]) -> Listing:
    record, parts, *place = row
    return Listing(
        Product.from_json(record), TitleParts(*json.loads(parts)) if parts else None, *place
    )


def write_products(
    folder: Path,
    part: str,
    listings: Iterable[Listing],
    entries: dict[str, SearchEntry],
    spellings: Iterable[tuple[str, str]],
) -> None:
    """Write the listings, and a search index of those that have an entry."""
    # Offered products come first, so that their numbers are rows of the vector array.
    ordered = sorted(listings, key=lambda item: (item.product.id not in entries, item.product.id))
    offered = [entries[item.product.id] for item in ordered[: len(entries)]]
    tables: dict[str, Iterable[Sequence[object]]] = {
        "INSERT INTO products VALUES (?, ?, ?, ?, ?, ?, ?)": (
            (
                number,
                item.product.id,
                item.product.to_json(),
                item.parts and json.dumps(astuple(item.parts)),
                item.row,
                item.asked,
                json.dumps(offered[number].words) if number < len(offered) else None,
            )
            for number, item in enumerate(ordered)
        ),
        "INSERT INTO search (rowid, terms) VALUES (?, ?)": enumerate(e.terms for e in offered),
        "INSERT INTO spellings VALUES (?, ?)": spellings,
    }
    names = np.array([entry.vector for entry in offered], np.float32).reshape(-1, DIMENSIONS)
    write_part(folder, part, _SCHEMA, tables, {"names": names})


class Products:
    """Every product of a store."""

    def __init__(self, folder: Path, part: str) -> None:
        self._part = Part(folder, part, ["names"])
        self._names: Floats = self._part.arrays["names"]

    @property
    def offered(self) -> int:
        """How many products shoppers can find."""
        return len(self._names)

    def get(self, product_id: str) -> Listing | None:
        """Fetch a product by id."""
        storable = product_id.encode(errors="replace").decode()
        return next(map(_listing, self._part.query(f"{_LISTINGS} WHERE id = ?", storable)), None)

    def all(self) -> Iterator[Listing]:
        """Fetch every product: the offered ones first, in the order of `name_vectors`."""
        return map(_listing, self._part.query(f"{_LISTINGS} ORDER BY number"))

    @property
    def name_vectors(self) -> Floats:
        """The vector of each offered product's short title."""
        return self._names

    @cached_property
    def spellings(self) -> tuple[list[str], dict[str, list[str]]]:
        """Every word of the titles, and those words by their sound."""
        rows = self._part.query("SELECT word, sound FROM spellings")
        by_sound: dict[str, list[str]] = {}
        for word, sound in rows:
            by_sound.setdefault(sound, []).append(word)
        return [word for word, _ in rows], by_sound

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """Count the products that have each term. Unknown terms are left out."""
        statement = "SELECT term, doc FROM json_each(?) CROSS JOIN terms ON term = value"
        return dict(self._part.query(statement, json.dumps([*terms])))

    def candidates(
        self, terms: Sequence[str], vector: Floats | None, count: int
    ) -> list[Candidate]:
        """Fetch the products that best match any of the terms, and the nearest in meaning."""
        closeness = np.zeros(self.offered, "f4") if vector is None else self._names @ vector
        numbers = [] if vector is None else top(closeness, count // 4).tolist()
        if terms:
            statement = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rank LIMIT ?"
            match = " OR ".join(f'"{term}"' for term in terms)
            numbers += [number for (number,) in self._part.query(statement, match, count)]
        rows = self._part.query(
            "SELECT number, id, words, asked FROM products"
            " WHERE number IN (SELECT value FROM json_each(?))",
            json.dumps(numbers),
        )
        return [
            Candidate(key, json.loads(w), asked, float(closeness[n])) for n, key, w, asked in rows
        ]

    def popular(self, count: int) -> list[Listing]:
        """Fetch the offered products with the most questions."""
        statement = f"{_LISTINGS} WHERE number < ? ORDER BY asked DESC, number LIMIT ?"
        return [*map(_listing, self._part.query(statement, self.offered, count))]
