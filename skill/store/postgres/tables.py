"""Changes the database's tables, a few products at a time."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from typing import Any

import msgspec
from psycopg.types.json import Jsonb

from skill.domain import Halves, ReadQuestion
from skill.store.digests import current_models, digest
from skill.store.finding import COLUMNS, MEASURES
from skill.store.interface import Head, Written
from skill.store.overlay import Overlay
from skill.store.packing import pack_listing, pack_question
from skill.store.postgres.connections import Connection, execute
from skill.store.postgres.vectors import as_binary
from skill.text.words import sound_of

FEWEST_FOR_HNSW = 2000
"""With fewer vectors than this, an exact scan is as quick."""
_QUESTION_COLUMNS = {
    "product": "int8",
    "category": "int8",
    "fingerprint": "int8",
    "yes_share": "float4",
    "vector": "bytea",
    "product_id": "text",
    "text": "text",
    "yes_no": "float8",
    "sensitive": "float8",
    "answers": "text",
    "vectors": "bytea",
}
_SEARCH_COLUMNS = (
    {"product": "int8", "terms": "text[]", "vector": "bytea"}
    | dict.fromkeys(COLUMNS, "text")
    | {"entry": "bytea", "size": "int4"}
    | dict.fromkeys(MEASURES, "float8")
)
_PUT_PRODUCT = """
INSERT INTO products (id, names, category, fingerprint, record, parts, asked)
VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET (names, category, fingerprint, record, parts, asked) = (
    excluded.names, excluded.category, excluded.fingerprint, excluded.record, excluded.parts,
    excluded.asked)
RETURNING number
"""
_COUNT_TERMS = """
INSERT INTO terms SELECT * FROM unnest(?::text[], ?::int[])
ON CONFLICT (term) DO UPDATE SET products = terms.products + excluded.products
"""


def question_digest(question: ReadQuestion) -> int:
    """Name a question and its answers, whichever product they belong to."""
    return int(digest(question.text, question.record.texts)[:15], 16)


class Tables:
    """The tables, as the one connection that may change them sees them."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.changes: Counter[int] = Counter()
        """For each category, the products and questions that came or went."""

    def query(self, statement: str, *values: object) -> list[Any]:
        """Run a statement, seeing this build's changes."""
        return execute(self.connection, statement, *values)

    def copy(self, table: str, columns: dict[str, str], rows: Iterable[Sequence[object]]) -> None:
        """Add rows in bulk. `columns` gives the type that each is sent as."""
        statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT BINARY)"
        with self.connection.cursor() as cursor, cursor.copy(statement.encode()) as copy:
            copy.set_types(list(columns.values()))
            for row in rows:
                copy.write_row(row)

    def category(self, name: str) -> int:
        """Give a category's number, adding it if need be."""
        rows = self.query("SELECT number FROM categories WHERE name = ?", name)
        rows = rows or self.query("INSERT INTO categories (name) VALUES (?) RETURNING number", name)
        return int(rows[0][0])

    def clear(self) -> None:
        """Remove all that models made. Unlike TRUNCATE, this keeps no shopper waiting."""
        for table in ("questions", "products", "terms", "spellings", "categories"):
            self.query(f"DELETE FROM {table}")

    def _refile(self, products: list[int], items: Sequence[tuple[int, Written]]) -> None:
        """Take products out of the search index and put some back, but for those that match."""
        rows: dict[int, tuple[Any, ...]] = {}
        sounds: dict[str, str] = {}
        for number, item in items:
            if entry := item.entry:
                rows[number] = (number, entry.terms, as_binary(entry.vectors[0]), *entry.row())
                sounds |= {word: sound_of(word) for word in entry.words}
        counts: Counter[str] = Counter()
        outdated = []
        for filed in self.query("SELECT * FROM search WHERE product = ANY(?::bigint[])", products):
            if rows.get(filed[0]) == filed:
                del rows[filed[0]]
            else:
                outdated.append(filed[0])
                counts.subtract(filed[1])
        counts.update(term for row in rows.values() for term in row[1])
        self.query("DELETE FROM search WHERE product = ANY(?::bigint[])", outdated)
        self.copy("search", _SEARCH_COLUMNS, rows.values())
        self.query(_COUNT_TERMS, [*counts], [*counts.values()])
        statement = (
            "INSERT INTO spellings SELECT * FROM unnest(?::text[], ?::text[])"
            " ON CONFLICT DO NOTHING"
        )
        self.query(statement, [*sounds], [*sounds.values()])

    def _put_questions(self, category: int, items: Sequence[tuple[int, Written]]) -> None:
        """Write only the questions that differ, so that the others stay in the HNSW graph."""
        statement = (
            "SELECT product, category, fingerprint, answers, row FROM questions"
            " WHERE product = ANY(?::bigint[])"
        )
        stored = {r[:4]: r[4] for r in self.query(statement, [number for number, _ in items])}
        rows = []
        for number, item in items:
            page = item.page
            for read, vector in zip(page.questions, page.question_vectors, strict=True):
                key, packed = (number, category, question_digest(read)), pack_question(read)
                if stored.pop((*key, packed[4]), None) is None:
                    vote = None if math.isnan(read.yes_share) else read.yes_share
                    rows.append((*key, vote, as_binary(vector), *packed))
        self.query("DELETE FROM questions WHERE row = ANY(?::bigint[])", [*stored.values()])
        self.copy("questions", _QUESTION_COLUMNS, rows)
        self.changes.update(place for _, place, *_ in stored)
        self.changes[category] += len(rows)

    def _numbers(self, ids: list[str]) -> dict[int, int]:
        """Give the number and the category of each product that is stored."""
        return dict(
            self.query("SELECT number, category FROM products WHERE id = ANY(?::text[])", ids)
        )

    def put(self, category: int, written: Sequence[Written]) -> list[int]:
        """Add or replace products, and return their numbers."""
        replaced = self._numbers([item.listing.product.id for item in written])
        items = []
        for item in written:
            product, (record, parts, _, asked) = item.listing.product, pack_listing(item.listing)
            about = (
                product.id,
                list(product.names),
                category,
                item.fingerprint,
                record,
                parts,
                asked,
            )
            items.append((self.query(_PUT_PRODUCT, *about)[0][0], item))
        self.changes.update(was for was in replaced.values() if was != category)
        self.changes[category] += sum(replaced.get(number) != category for number, _ in items)
        self.query("DELETE FROM passages WHERE product = ANY(?::bigint[])", [*replaced])
        passages = [
            (
                number,
                [*map(astuple, w.page.passages)],
                w.page.passage_vectors.astype("<f2").tobytes(),
            )
            for number, w in items
        ]
        self.copy("passages", {"product": "int8", "texts": "jsonb", "vectors": "bytea"}, passages)
        self._put_questions(category, items)
        self._refile([*replaced], items)
        return [number for number, _ in items]

    def remove(self, ids: list[str]) -> None:
        """Remove products."""
        stored = self._numbers(ids)
        self.changes.update(stored.values())
        numbers = [*stored]
        self._refile(numbers, [])
        statement = "DELETE FROM questions WHERE product = ANY(?::bigint[]) RETURNING category"
        self.changes.update(category for (category,) in self.query(statement, numbers))
        self.query("DELETE FROM products WHERE number = ANY(?::bigint[])", numbers)

    def put_profiles(self, products: list[int], voters: list[int], profiles: Halves) -> None:
        """Add or replace products' profiles."""
        self.query("DELETE FROM profiles WHERE product = ANY(?::bigint[])", products)
        packed = (profile.astype("<f2").tobytes() for profile in profiles)
        columns = {"product": "int8", "voter": "int8", "profile": "bytea"}
        self.copy("profiles", columns, zip(products, voters, packed, strict=True))

    def _add_hnsw(self, name: str, table: str, rows: str) -> None:
        ((exists,),) = self.query("SELECT to_regclass(?) IS NOT NULL", name)
        enough = f"SELECT 1 FROM {table} WHERE {rows} OFFSET {FEWEST_FOR_HNSW} LIMIT 1"
        if not exists and self.query(enough):
            self.query(
                f"CREATE INDEX {name} ON {table} USING hnsw (vector halfvec_ip_ops) WHERE {rows}"
            )

    def finish(self, head: Head) -> None:
        """Index what has grown large, and mark the new version."""
        self.query("SET LOCAL maintenance_work_mem = '256MB'")
        for category in self.changes:
            voting = f"category = {category} AND yes_share IS NOT NULL"
            self._add_hnsw(f"voting_{category}", "questions", voting)
        self._add_hnsw("names", "search", "true")
        if 10 * self.changes.total() > sum(
            head.totals.get(n, 0) for n in ("products", "questions")
        ):
            self.query("ANALYZE products, passages, profiles, questions, search, terms, spellings")
        self.query(
            "UPDATE store SET (models, settings, totals) = (?, ?, ?)",
            *map(Jsonb, (current_models(), vars(head.settings), head.totals)),
        )
        self.put_overlay(head.overlay)

    def put_overlay(self, overlay: Overlay) -> None:
        """Save the overlay, as a new version of the store."""
        statement = "UPDATE store SET (revision, overlay) = (txid_current(), ?)"
        self.query(statement, msgspec.json.encode(overlay).decode())
