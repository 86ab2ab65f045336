"""What shoppers asked in vain, and what they thought of the answers."""

import time
from dataclasses import dataclass, field
from typing import Literal, Protocol

import msgspec

from skill.store.sql import Sql

KEPT_DAYS = 90
NoteKind = Literal["unanswered", "wrong", "helped"]


@dataclass(frozen=True)
class Note:
    """A question for the merchant's attention. It holds nothing that identifies the shopper."""

    kind: NoteKind
    product: str
    question: str
    time: int = field(default_factory=lambda: int(time.time()))
    reply: str = ""
    """What the skill said, if the shopper called it wrong."""
    evidence: str = ""
    """What that rested on: `Grounds`, as JSON."""


class Grounds(msgspec.Struct, frozen=True):
    """What a reply rested on."""

    source: str = ""
    """An answer's, or `catalogue` for a price, stock or option."""
    evidence: tuple[tuple[str, str, str], ...] = ()
    """The speaker, the product and the opening of each piece."""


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


class SqlJournal:
    """A journal in the store's own database. `tally` names the table of counts."""

    def __init__(self, sql: Sql, tally: str) -> None:
        self._sql, self._tally = sql, tally

    def add(self, note: Note) -> None:
        """Keep a note, and drop those that have expired."""
        expire = ("DELETE FROM notes WHERE time < ?", oldest_kept())
        self._sql.change(
            [("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?)", *vars(note).values()), expire]
        )

    def count(self, source: str) -> None:
        """Count an answer by its source."""
        statement = (
            f"INSERT INTO {self._tally} AS t VALUES (?, 1)"
            " ON CONFLICT (source) DO UPDATE SET count = t.count + 1"
        )
        self._sql.change([(statement, source)])

    def notes(self) -> list[Note]:
        """List the notes that have not expired."""
        self._sql.change([("DELETE FROM notes WHERE time < ?", oldest_kept())])
        return [Note(*row) for row in self._sql.query("SELECT * FROM notes ORDER BY time")]

    def counts(self) -> dict[str, int]:
        """Give the number of answers from each source."""
        return dict(self._sql.query(f"SELECT source, count FROM {self._tally}"))
