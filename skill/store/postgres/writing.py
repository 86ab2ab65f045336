"""Commits a build to PostgreSQL. The work grows with the change, not with the store."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby

from skill.batching import batched
from skill.catalog.records import Catalog
from skill.domain import category_key
from skill.errors import MissingStoreError
from skill.store.interface import Head, Written
from skill.store.postgres.category import fetch_pages
from skill.store.postgres.connections import Connection, Database, execute, transaction
from skill.store.postgres.schema import migrate
from skill.store.postgres.store import DatabaseStore
from skill.store.postgres.tables import Tables, question_digest
from skill.store.profiles import Background, CategoryEvidence
from skill.store.voters import voter_numbers

_BUILD_LOCK = 0x5E1F7A1C
_DRIFT = 0.1  # the share of a category that may change before it is profiled again as a whole
_AT_ONCE = 200  # products
_NEW_VOTER = "SELECT nextval(pg_get_serial_sequence('products', 'number'))"
_SHARERS = """
SELECT voter, array_agg(fingerprint) FROM questions JOIN profiles USING (product) WHERE product IN (
    SELECT product FROM questions WHERE fingerprint = ANY(?::bigint[])
    AND category = ? AND product <> ? LIMIT 500)
GROUP BY product, voter ORDER BY product
"""


def _profile_all(tables: Tables, category: int) -> None:
    rows = tables.query("SELECT number FROM products WHERE category = ? ORDER BY id", category)
    if not (products := [number for (number,) in rows]):
        tables.query("DELETE FROM categories WHERE number = ?", category)
        return
    pages = [page for batch in batched(products, _AT_ONCE) for page in fetch_pages(tables, batch)]
    evidence = CategoryEvidence.of(pages)
    background = evidence.background()
    index = evidence.profiled(background)
    tables.put_profiles(products, [products[first] for first in index.voters], index.profiles)
    tables.query(
        "UPDATE categories SET (background, size, changes) = (?, ?, 0) WHERE number = ?",
        *(background.to_bytes(), len(products) + len(index.yes_shares), category),
    )


def _profile_some(tables: Tables, category: int, products: list[int]) -> None:
    """Profile products against the category as it last was, and join them to their variants."""
    ((packed,),) = tables.query("SELECT background FROM categories WHERE number = ?", category)
    background = Background.from_bytes(packed)
    for product in products:
        (page,) = fetch_pages(tables, [product])
        fingerprints = [*map(question_digest, page.questions)]
        sharers = tables.query(_SHARERS, fingerprints, category, product)
        first = voter_numbers(
            [*(frozenset(theirs) for _, theirs in sharers), frozenset(fingerprints)]
        )[-1]
        # Its own number may be the one that its former variants still vote under.
        voter = (sharers[first : first + 1] or tables.query(_NEW_VOTER))[0][0]
        profiles = CategoryEvidence.of([page]).profiled(background).profiles
        tables.put_profiles([product], [voter], profiles)


class DatabaseWriter:
    """A database that one build holds."""

    def __init__(self, database: Database, connection: Connection) -> None:
        self._tables = Tables(connection)
        try:
            self.old: DatabaseStore | None = DatabaseStore(database)
        except MissingStoreError:
            self.old = None
        self.head = self.old.head if self.old else Head()

    def records(self) -> Catalog:
        """Give every stored record."""
        return self.old.records() if self.old else Catalog()

    def write(
        self, head: Head, changed: Iterable[Written], removed: Iterable[str], *, afresh: bool
    ) -> None:
        """Commit every change at once."""
        tables, put = self._tables, defaultdict[int, list[int]](list)
        with transaction(tables.connection):
            if afresh:
                tables.clear()
            for ids in batched(removed, _AT_ONCE):
                tables.remove(ids)
            for name, items in groupby(changed, lambda w: category_key(w.listing.product.category)):
                category = tables.category(name)
                for batch in batched(items, _AT_ONCE):
                    put[category] += tables.put(category, batch)
            for category, changes in tables.changes.items():
                ((has_drifted,),) = tables.query(
                    "UPDATE categories SET changes = changes + ? WHERE number = ?"
                    " RETURNING changes > size * ?",
                    *(changes, category, _DRIFT),
                )
                if has_drifted:
                    _profile_all(tables, category)
                else:
                    _profile_some(tables, category, put[category])
            tables.finish(head)


@contextmanager
def locked(database: Database) -> Iterator[Connection]:
    """Hold a database for one change at a time. Through a pooler, only a transaction can."""
    with database.session() as holder, transaction(holder), database.session() as connection:
        execute(holder, "SELECT pg_advisory_xact_lock(?)", _BUILD_LOCK)
        yield connection


@contextmanager
def writing(database: Database) -> Iterator[DatabaseWriter]:
    """Hold a database for a build, and bring its schema up to date."""
    with locked(database) as connection:
        migrate(connection, database)
        yield DatabaseWriter(database.patient(), connection)
        orphans = execute(
            connection,
            "SELECT indexname FROM pg_indexes WHERE schemaname = 'shelftalk'"
            " AND indexname ~ '^voting_[0-9]+$'"
            " EXCEPT SELECT 'voting_' || number FROM shelftalk.categories",
        )
        for (name,) in orphans:
            execute(connection, f"DROP INDEX CONCURRENTLY shelftalk.{name}")
