"""Writes and opens a part: one SQLite file and some arrays, which never change once written."""

import os
import shutil
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skill.errors import DamagedStoreError, StoreError


def move_into_place(draft: Path, path: Path) -> None:
    """Rename a finished file, once it would survive a power cut."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(path)


def write_array(folder: Path, part: str, name: str, array: NDArray[Any]) -> None:
    """Write one of a part's arrays."""
    draft = folder / f"{part}.draft.npy"
    np.save(draft, array)
    move_into_place(draft, folder / f"{part}.{name}.npy")


@contextmanager
def writing_part(
    folder: Path, part: str, schema: str, old_part: str | None = None
) -> Iterator[sqlite3.Connection]:
    """Give a part's database to fill. Write its arrays before the block ends."""
    draft = folder / f"{part}.draft"
    draft.unlink(missing_ok=True)
    if old_part:
        shutil.copyfile(folder / f"{old_part}.sqlite", draft)
    with closing(sqlite3.connect(draft)) as database:
        database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {schema}")
        yield database
        database.commit()
    move_into_place(draft, folder / f"{part}.sqlite")


class Part:
    """An open part. Threads may share it."""

    def __init__(self, folder: Path, part: str, arrays: Iterable[str]) -> None:
        self._path = folder / f"{part}.sqlite"
        self._lock = threading.Lock()
        try:
            address = f"{self._path.resolve().as_uri()}?mode=ro&immutable=1"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            weakref.finalize(self, self._database.close)
            self.arrays = {
                name: np.asarray(np.load(folder / f"{part}.{name}.npy", mmap_mode="r"))
                for name in arrays
            }
        except (sqlite3.Error, OSError, ValueError, EOFError) as error:
            raise self._damaged(error) from error

    def _damaged(self, error: Exception) -> StoreError:
        return DamagedStoreError(self._path.parent, error)

    def query(self, statement: str, *values: object) -> list[Any]:
        """Fetch all of a statement's rows."""
        try:
            with self._lock:
                return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise self._damaged(error) from error
