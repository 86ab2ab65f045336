"""A store's folder, with the corrections and the journal that lie beside its parts."""

import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from skill.errors import StoreError
from skill.store.corrections import Corrections
from skill.store.embedded.manifest import MANIFEST
from skill.store.embedded.sources import Folder
from skill.store.embedded.store import LatestStore
from skill.store.journal import Journal, SqlJournal
from skill.store.sql import Statement

_CORRECTIONS = """
CREATE TABLE IF NOT EXISTS titles (product TEXT PRIMARY KEY, title TEXT, brand TEXT, name TEXT,
                                   detail TEXT);
CREATE TABLE IF NOT EXISTS answers (product TEXT, question TEXT, answer TEXT, folded TEXT,
                                    time INTEGER, PRIMARY KEY (product, folded));
"""
_JOURNAL = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS notes (kind TEXT, product TEXT, question TEXT, time INTEGER);
CREATE INDEX IF NOT EXISTS notes_by_time ON notes (time);
CREATE TABLE IF NOT EXISTS answers (source TEXT PRIMARY KEY, count INTEGER);
"""


class _SqliteFile:
    """A database that several processes write. The first change makes it."""

    def __init__(self, path: Path, schema: str, patience: float) -> None:
        self._path, self._schema, self._patience = path, schema, patience
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                if self._database is None:
                    database = sqlite3.connect(self._path, self._patience, check_same_thread=False)
                    weakref.finalize(self, database.close)
                    database.executescript(self._schema)
                    self._database = database
                with self._database:
                    yield self._database
        except sqlite3.Error as error:
            raise StoreError(f"cannot use {self._path}: {error}") from error

    def query(self, statement: str, *values: object) -> list[Any]:
        if not self._path.exists():
            return []
        with self._transaction() as database:
            return database.execute(statement, values).fetchall()

    def change(self, statements: Iterable[Statement]) -> None:
        with self._transaction() as database:
            for statement, *values in statements:
                database.execute(statement, values)


class FolderHome(LatestStore):
    """A store on local disk."""

    def __init__(self, folder: Path, name: str = "") -> None:
        super().__init__(Folder(folder))
        self.folder, self._name = folder, name or str(folder)
        self.corrections = Corrections(_SqliteFile(folder / "corrections.sqlite", _CORRECTIONS, 30))
        inbox = _SqliteFile(folder / "inbox.sqlite", _JOURNAL, 2)
        self.journal: Journal = SqlJournal(inbox, tally="answers")

    def __str__(self) -> str:
        return self._name

    def exists(self) -> bool:
        """Tell whether a store has been built here, whatever its state."""
        return (self.folder / MANIFEST).exists()
