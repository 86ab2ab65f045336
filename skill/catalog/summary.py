"""What an import read, merged and skipped."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class SkippedRow:
    """A row that could not be used."""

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
    unused_columns: dict[str, set[str]] = field(default_factory=dict)
    """By file. Known shop exports are left out: most of their columns are of no use here."""
    products: int = 0
    """In the store, like the counts below."""
    unpublished: int = 0
    untitled: int = 0
    questions: int = 0
    answers: int = 0
