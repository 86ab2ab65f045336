"""The part of a store that lists products and finds them by word or meaning."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np

from skill.domain import Listing, category_key
from skill.inference.encoder import DIMENSIONS
from skill.inference.sessions import Floats
from skill.store.embedded.parts import Part, write_array, writing_part
from skill.store.finding import COLUMNS, Filter, Products, unpack_entry
from skill.store.index import top
from skill.store.interface import Head, Written, offered_count
from skill.store.packing import pack_listing
from skill.text.words import sound_of

_SCHEMA = f"""
CREATE TABLE products (number INTEGER PRIMARY KEY, id TEXT UNIQUE, category TEXT, fingerprint TEXT,
                       row INTEGER, asked INTEGER, parts TEXT, record TEXT);
CREATE INDEX by_category ON products (category, id, fingerprint, row);
CREATE TABLE names (name TEXT, product INTEGER, PRIMARY KEY (name, product)) WITHOUT ROWID;
CREATE INDEX names_by_product ON names (product);
CREATE TABLE search (product INTEGER PRIMARY KEY, {", ".join(reversed(COLUMNS))});
CREATE VIRTUAL TABLE filed USING fts5(terms, detail = none, tokenize = "ascii tokenchars './'");
CREATE TABLE terms (term TEXT PRIMARY KEY, products INTEGER) WITHOUT ROWID;
CREATE TABLE spellings (word TEXT PRIMARY KEY, sound TEXT) WITHOUT ROWID;
CREATE INDEX by_sound ON spellings (sound);
"""
_COUNT_TERMS = """
CREATE VIRTUAL TABLE temp.counted USING fts5vocab(main, filed, row);
DELETE FROM terms;
INSERT INTO terms SELECT term, doc FROM counted;
"""


class ProductsWriter:
    """A copy of the products part that a build changes."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute

    def remove(self, product_id: str) -> str | None:
        """Take a product out, and give the category that it was in."""
        statement = "DELETE FROM products WHERE id = ? RETURNING number, category"
        for number, category in self._run(statement, (product_id,)).fetchall():
            for table, column in (("names", "product"), ("search", "product"), ("filed", "rowid")):
                self._run(f"DELETE FROM {table} WHERE {column} = ?", (number,))
            return str(category)
        return None

    def add(self, item: Written) -> None:
        """Put a product in. Its row is set with its category's."""
        product, (record, parts, _, asked) = item.listing.product, pack_listing(item.listing)
        row = (product.id, category_key(product.category), item.fingerprint, asked, parts, record)
        number = self._run(
            "INSERT INTO products VALUES (NULL, ?, ?, ?, NULL, ?, ?, ?)", row
        ).lastrowid
        for name in product.names:
            self._run("INSERT INTO names VALUES (?, ?)", (name, number))
        if entry := item.entry:
            blanks = ", ?" * len(COLUMNS)
            self._run(f"INSERT INTO search VALUES (?{blanks})", (number, *reversed(entry.row())))
            self._run(
                "INSERT INTO filed (rowid, terms) VALUES (?, ?)", (number, " ".join(entry.terms))
            )
            for word in entry.words:
                self._run("INSERT OR IGNORE INTO spellings VALUES (?, ?)", (word, sound_of(word)))

    def renumber(self, category: str) -> list[tuple[str, str, int | None]]:
        """Give a category's products new rows. Return each one's id, digest and old row, if any."""
        statement = "SELECT id, fingerprint, row FROM products WHERE category = ? ORDER BY id"
        members = self._run(statement, (category,)).fetchall()
        for row, (key, _, was) in enumerate(members):
            if row != was:
                self._run("UPDATE products SET row = ? WHERE id = ?", (row, key))
        return members


@contextmanager
def writing_products(folder: Path, part: str, old_part: str | None) -> Iterator[ProductsWriter]:
    """Write a new products part, starting from an old one if there is one."""
    with writing_part(folder, part, "" if old_part else _SCHEMA, old_part) as database:
        yield ProductsWriter(database)
        database.executescript(_COUNT_TERMS)
        (last,) = database.execute("SELECT coalesce(max(product), 0) FROM search").fetchone()
        names = np.zeros((last + 1, DIMENSIONS), np.float32)
        for number, entry in database.execute("SELECT product, entry FROM search"):
            names[number] = unpack_entry(entry).vectors[0]
        write_array(folder, part, "names", names)


def _phrase(group: Iterable[str]) -> str:
    return "(" + " OR ".join(f'"{term}"' for term in group) + ")"


class ProductsPart(Products):
    """Every product of a store."""

    def __init__(self, folder: Path, part: str, head: Head) -> None:
        opened = Part(folder, part, ["names"])
        super().__init__(opened, offered_count(head), head.overlay)
        self._names: Floats = opened.arrays["names"]

    def _with_terms(self, wanted: Filter) -> tuple[str, list[object]]:
        if not wanted.all_of:
            without = "product NOT IN (SELECT rowid FROM filed WHERE filed MATCH ?)"
            return (
                (f"search WHERE {without}", [_phrase(wanted.none_of)])
                if wanted.none_of
                else ("search WHERE true", [])
            )
        match = " AND ".join(map(_phrase, wanted.all_of))
        match = f"({match}) NOT {_phrase(wanted.none_of)}" if wanted.none_of else match
        return "filed CROSS JOIN search ON product = filed.rowid WHERE filed MATCH ?", [match]

    def _any_of(self, column: str, items: Sequence[str] | Sequence[int]) -> tuple[str, object]:
        return f"{column} IN (SELECT value FROM json_each(?))", json.dumps(items)

    def named(self, names: Sequence[str]) -> list[Listing]:
        """Fetch the products that have any of these ids or aliases."""
        condition, value = self._any_of("name", names)
        return self._listings(
            f"WHERE number IN (SELECT product FROM names WHERE {condition})", value
        )

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """Count the products that have each term. Unknown terms are left out."""
        condition, value = self._any_of("term", [*terms])
        return dict(self._database.query(f"SELECT * FROM terms WHERE {condition}", value))

    @cached_property
    def _words(self) -> list[str]:
        return [word for (word,) in self._database.query("SELECT word FROM spellings")]

    def spellings(self, word: str, sound: str) -> tuple[list[str], list[str]]:  # noqa: ARG002
        """Give every word of the names, and those with the sound."""
        rows = self._database.query("SELECT word FROM spellings WHERE sound = ?", sound)
        return self._words, [sounding for (sounding,) in rows]

    def nearest(self, vector: Floats, count: int) -> list[int]:
        """Give the numbers of the products whose names are nearest in meaning."""
        numbers: list[int] = top(self._names @ vector, count).tolist()
        return numbers
