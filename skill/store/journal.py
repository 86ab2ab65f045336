"""What shoppers asked in vain, and what they thought of the answers."""

import sqlite3
import threading
import time
import weakref
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from skill.errors import StoreError

KEPT_DAYS = 90
NoteKind = Literal["unanswered", "wrong", "helped"]

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS notes (kind TEXT, product TEXT, question TEXT, time INTEGER);
CREATE TABLE IF NOT EXISTS answers (source TEXT PRIMARY KEY, count INTEGER);
"""


@dataclass(frozen=True)
class Note:
    """A question for the merchant's attention. It holds nothing that identifies the shopper."""

    kind: NoteKind
    product: str
    question: str
    time: int = field(default_factory=lambda: int(time.time()))


def oldest_kept() -> int:
    """Give the time before which notes have expired."""
    return int(time.time()) - KEPT_DAYS * 86_400


class Journal(Protocol):
    """Where notes are kept. Every method raises `StoreError` if it cannot do its job."""

    def add(self, note: Note) -> None:
        """Keep a note."""

    def count(self, source: str) -> None:
        """Count an answer by its source."""

    def notes(self) -> list[Note]:
        """List the notes that have not expired."""

    def counts(self) -> dict[str, int]:
        """Give the number of answers from each source, as far as they are kept here."""


class LocalJournal:
    """A journal in a store's folder."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "inbox.sqlite"
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def _run(self, statement: str, *values: object) -> list[sqlite3.Row]:
        try:
            with self._lock:
                if self._database is None:
                    database = sqlite3.connect(
                        self._path, 2, isolation_level=None, check_same_thread=False
                    )
                    weakref.finalize(self, database.close)
                    database.executescript(_SCHEMA)
                    database.execute("DELETE FROM notes WHERE time < ?", [oldest_kept()])
                    self._database = database
                return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"cannot use {self._path}: {error}") from error

    def add(self, note: Note) -> None:
        """Keep a note."""
        self._run("INSERT INTO notes VALUES (?, ?, ?, ?)", *vars(note).values())

    def count(self, source: str) -> None:
        """Count an answer by its source."""
        self._run(
            "INSERT INTO answers VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1", source
        )

    def notes(self) -> list[Note]:
        """List the notes that have not expired."""
        return [
            Note(*row) for row in self._run("SELECT * FROM notes WHERE time >= ?", oldest_kept())
        ]

    def counts(self) -> dict[str, int]:
        """Give the number of answers from each source."""
        return {source: count for source, count in self._run("SELECT * FROM answers")}  # noqa: C416
