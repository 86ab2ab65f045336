"""A store's folder, with the journal that lies beside its parts."""

import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace as replaced
from pathlib import Path
from typing import Any

from skill.errors import StoreError
from skill.store.embedded.manifest import MANIFEST
from skill.store.embedded.sources import Folder
from skill.store.embedded.store import LatestStore
from skill.store.embedded.writing import FolderWriter, has_parts, locked, save_manifest
from skill.store.interface import Writer
from skill.store.journal import Journal, SqlJournal
from skill.store.overlay import Overlay
from skill.store.sql import Statement

_JOURNAL = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS notes (kind TEXT, product TEXT, question TEXT, time INTEGER);
CREATE INDEX IF NOT EXISTS notes_by_time ON notes (time);
CREATE TABLE IF NOT EXISTS answers (source TEXT PRIMARY KEY, count INTEGER);
"""
_NOTE_COLUMNS = ("reply", "evidence")  # which an inbox of format 1 lacks


def _open_inbox(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=2, check_same_thread=False)
    database.executescript(_JOURNAL)
    with database:
        database.execute("BEGIN IMMEDIATE")
        present = {row[1] for row in database.execute("PRAGMA table_info(notes)")}
        for column in (column for column in _NOTE_COLUMNS if column not in present):
            database.execute(f"ALTER TABLE notes ADD {column} TEXT DEFAULT ''")
    return database


class _Inbox:
    """A database that several processes write. The first change makes it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                if self._database is None:
                    self._database = _open_inbox(self._path)
                    weakref.finalize(self, self._database.close)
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


class FolderStorage(LatestStore):
    """A store on local disk."""

    def __init__(self, folder: Path, name: str = "") -> None:
        super().__init__(Folder(folder))
        self.folder, self._name = folder, name or str(folder)
        self.is_shared = False
        inbox = _Inbox(folder / "inbox.sqlite")
        self.journal: Journal = SqlJournal(inbox, tally="answers")

    def __str__(self) -> str:
        return self._name

    def exists(self) -> bool:
        """Tell whether a store has been built here, whatever its state."""
        return (self.folder / MANIFEST).exists() or has_parts(self.folder)

    @property
    def identity(self) -> str:
        """The same name for it from any working folder."""
        return str(self.folder.resolve())

    @contextmanager
    def writing(self, *, replace: bool = False) -> Iterator[Writer]:
        """Hold the store for one build. Only `replace` may write over damaged parts."""
        with locked(self.folder):
            yield FolderWriter(self.folder, replace=replace)

    def amend(self, change: Callable[[Overlay], Overlay]) -> None:
        """Change the overlay alone, which rewrites only the manifest."""
        with locked(self.folder):
            manifest = self.get().manifest
            save_manifest(self.folder, replaced(manifest, overlay=change(manifest.overlay)))
