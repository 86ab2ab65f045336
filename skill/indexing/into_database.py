"""Writes a draft into PostgreSQL. The work grows with the change, not with the store."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TypeVar

from psycopg.types.json import Jsonb

from skill.answers.stance import lean_of
from skill.batching import batched
from skill.catalog.records import Catalog
from skill.catalog.shelf import Shelf
from skill.errors import MissingStoreError
from skill.indexing.adaptation import DRIFT, adapt
from skill.indexing.draft import Draft
from skill.indexing.profiles import Background, CategoryEvidence
from skill.indexing.voters import voter_numbers
from skill.store.entries import Settings
from skill.store.marks import current_models
from skill.store.postgres.category import fetch_pages
from skill.store.postgres.connections import Database
from skill.store.postgres.home import DatabaseStore
from skill.store.postgres.writing import Writer, Written, question_mark, writing

T = TypeVar("T")
_Marks = list[tuple[str, str]]  # products, each with its digest
_AT_ONCE = 200  # products
_NEW_VOTER = "SELECT nextval(pg_get_serial_sequence('products', 'number'))"
_SHARERS = """
SELECT voter, array_agg(mark) FROM questions JOIN profiles USING (product) WHERE product IN (
    SELECT product FROM questions WHERE mark = ANY(?::bigint[]) AND category = ? AND product <> ?
    LIMIT 500)
GROUP BY product, voter ORDER BY product
"""


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    return batched(items, _AT_ONCE)


def _profile_all(writer: Writer, category: int) -> None:
    """Do for a category what an embedded build does."""
    rows = writer.query("SELECT number FROM products WHERE category = ? ORDER BY id", category)
    if not (products := [number for (number,) in rows]):
        writer.query("DELETE FROM categories WHERE number = ?", category)
        return
    evidence = CategoryEvidence.of([p for b in _batches(products) for p in fetch_pages(writer, b)])
    background = evidence.background()
    index = evidence.profiled(background)
    writer.put_profiles(products, [products[first] for first in index.voters], index.profiles)
    writer.query(
        "UPDATE categories SET (tuning, background, size, changes) = (?, ?, ?, 0) WHERE number = ?",
        Jsonb(vars(adapt(evidence, None))),
        background.to_bytes(),
        len(products) + len(index.leans),
        category,
    )


def _profile_some(writer: Writer, category: int, products: list[int]) -> None:
    """Profile products against the category as it last was, and join them to their variants."""
    ((packed,),) = writer.query("SELECT background FROM categories WHERE number = ?", category)
    background = Background.from_bytes(packed)
    for product in products:
        (page,) = fetch_pages(writer, [product])
        marks = [*map(question_mark, page.questions)]
        sharers = writer.query(_SHARERS, marks, category, product)
        first = voter_numbers([*(frozenset(theirs) for _, theirs in sharers), frozenset(marks)])[-1]
        # Its own number may be the one that its former variants still vote under.
        voter = (sharers[first : first + 1] or writer.query(_NEW_VOTER))[0][0]
        profiles = CategoryEvidence.of([page]).profiled(background).profiles
        writer.put_profiles([product], [voter], profiles)


class DatabaseTarget:
    """A database that one build holds."""

    def __init__(self, database: Database, writer: Writer, *, replace: bool) -> None:
        self._database, self._writer, self._replace = database, writer, replace
        try:
            self.old: DatabaseStore | None = DatabaseStore(database)
        except MissingStoreError:
            self.old = None
        self._is_stale = self.old is not None and self.old.models != current_models()
        self._taken: Shelf[str, bool] = Shelf()
        self._untouched: Counter[str] = Counter()
        self._corrected = dict(writer.query("SELECT number, product FROM corrected"))

    def records(self, names: Iterable[str]) -> Catalog:
        """Give the records of the named products, and of those with a new correction."""
        catalog, old = Catalog(), self.old
        if old is None:
            return catalog
        if self._replace or self._is_stale:
            self._taken.update((item.product.id, True) for item in old.products.all())
            return catalog if self._replace else old.records()
        for batch in _batches(chain(names, self._corrected.values())):
            found = [
                item for item in old.products.named(batch) if item.product.id not in self._taken
            ]
            pages = fetch_pages(self._database, [item.row for item in found])
            for item, page in zip(found, pages, strict=True):
                catalog.add(item.product, (q.record for q in page.questions if not q.by_shop))
                self._taken[item.product.id] = True
        self._untouched = old.totals - catalog.totals()
        return catalog

    def _changed(self, draft: Draft) -> Iterator[tuple[str, _Marks]]:
        statement = "SELECT id, mark FROM products WHERE id = ANY(?::text[])"
        for name, marks in draft.categories():
            stored = dict(r for b in _batches(marks) for r in self._writer.query(statement, b))
            if keys := [key for key, mark in marks.items() if stored.get(key) != mark]:
                yield name, [(key, marks[key]) for key in keys]

    def _put(self, draft: Draft, changes: Shelf[str, _Marks]) -> Shelf[str, list[int]]:
        """Write the products that differ, and give their numbers by category."""
        numbers: Shelf[str, list[int]] = Shelf()
        for name, changed in changes.items():
            category, put = self._writer.category(name), []
            for batch in _batches(changed):
                written = []
                for key, mark in batch:
                    page = draft.page(key)
                    leans = [*map(lean_of, page.questions)]
                    written.append(Written(*draft.listing(key, 0), page, leans, mark))
                put += self._writer.put(category, written)
            numbers[str(category)] = put
        return numbers

    def write(self, catalog: Catalog, draft: Draft, settings: Settings) -> Counter[str]:
        """Run the models, then commit every change at once."""
        writer, totals = self._writer, self._untouched + catalog.totals()
        changed: Shelf[str, _Marks] = Shelf()
        changed.update(self._changed(draft))

        def keys() -> Iterator[str]:
            return (key for marks in changed.values() for key, _ in marks)

        draft.read(keys(), keys())
        with writer.connection.transaction():
            if self._is_stale:
                writer.clear()
            for batch in _batches(key for key in self._taken if key not in catalog.products):
                writer.remove(batch)
            put = self._put(draft, changed)
            for category, changes in writer.changes.items():
                ((has_drifted,),) = writer.query(
                    "UPDATE categories SET changes = changes + ? WHERE number = ?"
                    " RETURNING changes > size * ?",
                    *(changes, category, DRIFT),
                )
                if has_drifted:
                    _profile_all(writer, category)
                else:
                    _profile_some(writer, category, put.get(str(category), []))
            writer.query(
                "DELETE FROM corrected WHERE number = ANY(?::bigint[])", [*self._corrected]
            )
            writer.finish(settings, totals)
        return totals


@contextmanager
def database_target(database: Database, *, replace: bool) -> Iterator[DatabaseTarget]:
    """Hold a database for a build."""
    with writing(database) as writer:
        yield DatabaseTarget(database.patient(), writer, replace=replace)
