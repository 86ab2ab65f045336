"""The little that is asked of a database, whichever it is."""

from collections.abc import Iterable
from typing import Any, Protocol

Statement = tuple[Any, ...]
"""SQL that both engines understand, with `?` for each of the values that follow it."""


class Reader(Protocol):
    """Raises `StoreError` if the database fails."""

    def query(self, statement: str, *values: object) -> list[Any]:
        """Fetch all of a statement's rows."""


class Sql(Reader, Protocol):
    """A database that threads may share."""

    def change(self, statements: Iterable[Statement]) -> None:
        """Commit all of the statements, or none."""
