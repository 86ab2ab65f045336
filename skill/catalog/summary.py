"""What an import read, merged and skipped."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class SkippedRow:
    """A row, or one of its cells, that could not be used."""

    file: str
    line: int
    cause: str
    fields: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}"


@dataclass
class Summary:
    """The outcome of a build."""

    rows: int = 0
    merged: Counter[str] = field(default_factory=Counter)
    """Rows that joined another record, by reason."""
    skipped: list[SkippedRow] = field(default_factory=list)
    bad_cells: list[SkippedRow] = field(default_factory=list)
    """Optional cells that were left out of a row that was kept."""
    unapproved: int = 0
    """Reviews and answers that are rejected, spam or not published."""
    restated: Counter[str] = field(default_factory=Counter)
    """By file: the questions whose earlier answers it replaced."""
    added_to: Counter[str] = field(default_factory=Counter)
    """By file: the stored questions whose earlier answers it kept."""
    extra_columns: dict[str, set[str]] = field(default_factory=dict)
    """By file: the columns of a plain table that became attributes."""
    unused_columns: dict[str, set[str]] = field(default_factory=dict)
    """By file. Known shop exports are left out: most of their columns are of no use here."""
    products: int = 0
    """In the store, like the counts below."""
    unpublished: int = 0
    untitled: int = 0
    questions: int = 0
    answers: int = 0
