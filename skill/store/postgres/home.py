"""Opens a store in a database."""

import re
from collections import Counter
from functools import cached_property
from typing import Self

from skill.errors import MissingStoreError, StaleStoreError, UnknownProductError
from skill.store.corrections import Corrections
from skill.store.entries import Settings, Tuning, category_key
from skill.store.interface import Store
from skill.store.journal import Journal, SqlJournal
from skill.store.marks import current_models
from skill.store.postgres.address import parse_address, public_name
from skill.store.postgres.category import DatabaseCategory
from skill.store.postgres.connections import Database
from skill.store.postgres.products import DatabaseProducts
from skill.store.postgres.schema import check_version


class DatabaseStore(Store):
    """The store as of one build, whichever models indexed it."""

    def __init__(self, database: Database) -> None:
        ((row,),) = database.query("SELECT to_jsonb(store) FROM shelftalk.store")
        check_version(row["version"], database)
        if row["models"] is None:
            raise MissingStoreError(database)
        self._database = database
        self.revision: int = row["revision"]
        self.models, self.settings = row["models"], Settings(**row["settings"])
        self.totals: Counter[str] = Counter(row["totals"])
        self._categories: dict[str, DatabaseCategory] = {}

    @cached_property
    def products(self) -> DatabaseProducts:
        """Its products."""
        hidden = self.totals["unpublished"] + self.totals["untitled"]
        return DatabaseProducts(self._database, self.totals["products"] - hidden)

    @property
    def category_names(self) -> list[str]:
        """The `category_key` of each category."""
        return sorted(name for (name,) in self._database.query("SELECT name FROM categories"))

    def category(self, name: str) -> DatabaseCategory:
        """Open a category."""
        if (key := category_key(name)) not in self._categories:
            rows = self._database.query("SELECT number, tuning FROM categories WHERE name = ?", key)
            if not rows:  # its last product was removed during this request
                raise UnknownProductError(name)
            self._categories[key] = DatabaseCategory(
                self._database, rows[0][0], Tuning(**rows[0][1])
            )
        return self._categories[key]


class DatabaseHome:
    """A store in PostgreSQL."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.corrections = Corrections(database)
        self.journal: Journal = SqlJournal(database, tally="tally")
        self._store: DatabaseStore | None = None

    @classmethod
    def at(cls, address: str) -> Self:
        """Make the home at `postgresql://...`."""
        parameters = parse_address(re.sub(r"^\w+://?", "postgresql://", address))
        return cls(Database(lambda: parameters, public_name(parameters)))

    def __str__(self) -> str:
        return str(self.database)

    def exists(self) -> bool:
        """Tell whether a store has been built here, whatever its state."""
        try:
            return bool(self.database.query("SELECT 1 FROM shelftalk.store WHERE revision > 0"))
        except MissingStoreError:
            return False

    def get(self) -> DatabaseStore:
        """Give the latest version."""
        latest = DatabaseStore(self.database)
        if latest.models != current_models():
            raise StaleStoreError(self)
        if self._store is None or self._store.revision != latest.revision:
            self._store = latest
        return self._store
