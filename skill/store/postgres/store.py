"""One version of a store in a database."""

from collections.abc import Sequence
from functools import cached_property

import msgspec

from skill.domain import Listing, Page, Settings, category_key
from skill.errors import MissingStoreError, UnknownProductError
from skill.store.interface import Head, Store, offered_count
from skill.store.overlay import Overlay
from skill.store.postgres.category import DatabaseCategory, fetch_pages
from skill.store.postgres.connections import Database
from skill.store.postgres.products import DatabaseProducts
from skill.store.postgres.schema import check_version


def revision_of(database: Database) -> int:
    """Give the number that rises with every change, if this release can read the store."""
    ((version, revision),) = database.query("SELECT version, revision FROM shelftalk.store")
    check_version(version, database)
    if not revision:
        raise MissingStoreError(database)
    return int(revision)


class DatabaseStore(Store):
    """The store as of one change, whichever models indexed it."""

    def __init__(self, database: Database) -> None:
        self._database, self.revision = database, revision_of(database)
        statement = "SELECT models, settings, overlay, totals FROM store"
        ((self.models, settings, overlay, totals),) = database.query(statement)
        self.head = Head(Settings(**settings), msgspec.json.decode(overlay, type=Overlay), totals)
        self._categories: dict[str, DatabaseCategory] = {}

    @cached_property
    def products(self) -> DatabaseProducts:
        """Its products."""
        return DatabaseProducts(self._database, offered_count(self.head), self.head.overlay)

    @property
    def category_names(self) -> list[str]:
        """The `category_key` of each category."""
        return sorted(name for (name,) in self._database.query("SELECT name FROM categories"))

    def category(self, name: str) -> DatabaseCategory:
        """Open a category."""
        if (key := category_key(name)) not in self._categories:
            rows = self._database.query("SELECT number FROM categories WHERE name = ?", key)
            if not rows:  # its last product was removed during this request
                raise UnknownProductError(name)
            self._categories[key] = DatabaseCategory(self._database, rows[0][0])
        return self._categories[key]

    def pages(self, listings: Sequence[Listing]) -> list[Page]:
        """Fetch all the evidence on some products, in two round trips."""
        return fetch_pages(self._database, [listing.row for listing in listings])
