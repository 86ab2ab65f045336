"""Opens a store in a database."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Self

from skill.errors import MissingStoreError, StaleStoreError
from skill.store.digests import current_models
from skill.store.interface import Writer
from skill.store.journal import Journal, SqlJournal
from skill.store.overlay import Overlay
from skill.store.postgres.address import parse_address, public_name
from skill.store.postgres.connections import Database, transaction
from skill.store.postgres.store import DatabaseStore, revision_of
from skill.store.postgres.tables import Tables
from skill.store.postgres.writing import locked, writing


class DatabaseStorage:
    """A store in PostgreSQL."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.is_shared = True
        self.journal: Journal = SqlJournal(database, tally="tally")
        self._store: DatabaseStore | None = None

    @classmethod
    def at(cls, address: str) -> Self:
        """Open the storage at `postgresql://...`."""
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
        store = self._store
        if store is None or store.revision != revision_of(self.database):
            store = self._store = DatabaseStore(self.database)
        if store.models != current_models():
            raise StaleStoreError(self)
        return store

    @property
    def identity(self) -> str:
        """The same name for it from any working folder."""
        return str(self)

    def writing(self, *, replace: bool = False) -> AbstractContextManager[Writer]:  # noqa: ARG002
        """Hold the store for one build."""
        return writing(self.database)

    def amend(self, change: Callable[[Overlay], Overlay]) -> None:
        """Change the overlay alone, which rewrites only the store's own row."""
        with locked(self.database) as connection, transaction(connection):
            Tables(connection).put_overlay(change(self.get().head.overlay))
