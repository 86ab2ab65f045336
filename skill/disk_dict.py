"""A dictionary on disk, so that a build's memory does not grow with the catalogue."""

import pickle
import sqlite3
import weakref
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any, TypeVar

Key = TypeVar("Key", str, tuple[str, str])
Value = TypeVar("Value")

_SET_UP = """
PRAGMA cache_size = -8000;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS items (key BLOB PRIMARY KEY, item BLOB);
"""
_AT_ONCE = 256


def _encoded(key: str | tuple[str, ...]) -> bytes:
    return (key if isinstance(key, str) else "\0".join(key)).encode(errors="surrogatepass")


def _unpickled(item: bytes) -> Any:
    return pickle.loads(item)  # noqa: S301


class DiskDict(MutableMapping[Key, Value]):
    """Keeps its keys sorted, and may be changed while it is read. Values come back as copies."""

    def __init__(self, path: str = "") -> None:
        """With no path, SQLite spills to a temporary file once its cache is full."""
        self._database = sqlite3.connect(path, check_same_thread=False)
        self.close: Callable[[], object] = weakref.finalize(self, self._database.close)
        self._database.executescript(_SET_UP)

    def __getitem__(self, key: Key) -> Value:
        for (item,) in self._run("SELECT item FROM items WHERE key = ?", _encoded(key)):
            value: Value = _unpickled(item)[1]
            return value
        raise KeyError(key)

    def __contains__(self, key: Any) -> bool:
        return bool(self._run("SELECT 1 FROM items WHERE key = ?", _encoded(key)))

    def __setitem__(self, key: Key, value: Value) -> None:
        self._run("REPLACE INTO items VALUES (?, ?)", _encoded(key), pickle.dumps((key, value)))

    def __delitem__(self, key: Key) -> None:
        if not self._run("DELETE FROM items WHERE key = ? RETURNING 1", _encoded(key)):
            raise KeyError(key)

    def __iter__(self) -> Iterator[Key]:
        return (key for key, _ in self.items())

    def __len__(self) -> int:
        return int(self._run("SELECT count(*) FROM items")[0][0])

    def _run(self, statement: str, *values: object) -> list[Any]:
        return self._database.execute(statement, values).fetchall()

    def _between(self, first: bytes, end: bytes) -> Iterator[tuple[Key, Value]]:
        statement = "SELECT key, item FROM items WHERE key >= ? AND key < ? ORDER BY key LIMIT ?"
        while True:
            rows = self._run(statement, first, end, _AT_ONCE)
            yield from (_unpickled(item) for _, item in rows)
            if len(rows) < _AT_ONCE:
                return
            first = rows[-1][0] + b"\0"

    def items(self) -> Iterator[tuple[Key, Value]]:  # type: ignore[override]
        """Give each key and value, a few at a time."""
        return self._between(b"", b"\xff")

    def values(self) -> Iterator[Value]:  # type: ignore[override]
        """Give each value, a few at a time."""
        return (value for _, value in self.items())

    def under(self, first: str) -> list[Value]:
        """Give the values of the pairs of keys that start with `first`."""
        return [v for _, v in self._between(_encoded((first, "")), _encoded(first) + b"\1")]

    def save(self) -> None:
        """Make the changes so far outlast the process."""
        self._database.commit()
