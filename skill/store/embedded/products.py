"""The part of a store that lists products and finds them by word or meaning."""

import itertools
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from skill.inference.encoder import DIMENSIONS
from skill.inference.sessions import Floats
from skill.store.embedded.parts import Part, write_array, writing_part
from skill.store.entries import Candidate, Findable, Listing, SearchEntry
from skill.store.index import top
from skill.store.packing import pack_listing, unpack_listing

_SCHEMA = """
CREATE TABLE products (number INTEGER PRIMARY KEY, id TEXT UNIQUE, record TEXT, parts TEXT,
                       row INTEGER, asked INTEGER, words TEXT);
CREATE VIRTUAL TABLE search USING fts5(terms, content = '', tokenize = 'ascii');
CREATE VIRTUAL TABLE terms USING fts5vocab(search, row);
CREATE TABLE spellings (word TEXT PRIMARY KEY, sound TEXT) WITHOUT ROWID;
"""
_LISTINGS = "SELECT record, parts, row, asked FROM products"
_AT_ONCE = 2000


def write_products(
    folder: Path, part: str, listings: Iterable[tuple[Listing, Findable | None]]
) -> None:
    """Write the listings. Offered ones must come first: their numbers are rows of the vectors."""
    with writing_part(folder, part, _SCHEMA) as database, tempfile.TemporaryFile() as vectors:
        for number, (listing, found) in enumerate(listings):
            words = found and json.dumps(found.entry.words)
            row = (number, listing.product.id, *pack_listing(listing), words)
            database.execute("INSERT INTO products VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            if found:
                terms = (number, " ".join(found.terms))
                database.execute("INSERT INTO search (rowid, terms) VALUES (?, ?)", terms)
                sounds = found.sounds.items()
                database.executemany("INSERT OR IGNORE INTO spellings VALUES (?, ?)", sounds)
                vectors.write(found.entry.vector.astype(np.float32).tobytes())
        vectors.flush()
        names = np.memmap(vectors, np.float32, "r") if vectors.tell() else np.empty(0, np.float32)
        write_array(folder, part, "names", names.reshape(-1, DIMENSIONS))


class ProductsPart:
    """Every product of a store."""

    def __init__(self, folder: Path, part: str) -> None:
        self._part = Part(folder, part, ["names"])
        self._names: Floats = self._part.arrays["names"]
        self.offered = len(self._names)

    def _listings(self, clauses: str, *values: object) -> list[Listing]:
        return [*map(unpack_listing, self._part.query(f"{_LISTINGS} {clauses}", *values))]

    def get(self, product_id: str) -> Listing | None:
        """Fetch a product by id."""
        storable = product_id.encode(errors="replace").decode()
        return next(iter(self._listings("WHERE id = ?", storable)), None)

    def all(self) -> Iterator[Listing]:
        """Fetch every product."""
        clauses = "WHERE number >= ? ORDER BY number LIMIT ?"
        batches = (self._listings(clauses, n, _AT_ONCE) for n in itertools.count(0, _AT_ONCE))
        return itertools.chain.from_iterable(itertools.takewhile(bool, batches))

    def popular(self, count: int) -> list[Listing]:
        """Fetch the offered products with the most questions."""
        clauses = "WHERE number < ? ORDER BY asked DESC, id LIMIT ?"
        return self._listings(clauses, self.offered, count)

    def entry(self, product_id: str) -> SearchEntry | None:
        """Fetch what an offered product is found by."""
        statement = "SELECT words, number FROM products WHERE id = ? AND words IS NOT NULL"
        rows = self._part.query(statement, product_id)
        return next((SearchEntry(json.loads(words), self._names[n]) for words, n in rows), None)

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """Count the products that have each term. Unknown terms are left out."""
        statement = "SELECT term, doc FROM json_each(?) CROSS JOIN terms ON term = value"
        return dict(self._part.query(statement, json.dumps([*terms])))

    @cached_property
    def _spellings(self) -> tuple[list[str], dict[str, list[str]]]:
        rows = self._part.query("SELECT word, sound FROM spellings")
        by_sound: dict[str, list[str]] = {}
        for word, sound in rows:
            by_sound.setdefault(sound, []).append(word)
        return [word for word, _ in rows], by_sound

    def spellings(self, word: str, sound: str) -> tuple[list[str], list[str]]:  # noqa: ARG002
        """Give every word of the titles, and those with the sound."""
        words, by_sound = self._spellings
        return words, by_sound.get(sound, [])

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
