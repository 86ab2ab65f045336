"""What every file reader yields, and the limits they share."""

import gzip
import io
import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from skill.errors import InputError

FIELD_LIMIT = 200_000
"""Characters in one value."""
LINE_LIMIT = 8 << 20
"""Bytes in one JSON line."""
NESTING_LIMIT = 12
_ALWAYS_UNPACKED = 64 << 20
_UNPACK_RATIO = 100


@dataclass(frozen=True)
class Row:
    """One row of a file, or the reason it cannot be read."""

    line: int
    fields: dict[str, Any]
    problem: str = ""


@lru_cache(maxsize=1024)
def column_key(name: Hashable) -> str:
    """Fold a column's name, so that "Sale Price", "sale_price" and "salePrice" are one."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


def check_unpacked_size(path: Path, size: int) -> None:
    """Refuse a compressed file that unpacks to far more than real data does."""
    if size > max(_ALWAYS_UNPACKED, _UNPACK_RATIO * path.stat().st_size):
        raise InputError(f"{path}: unpacks to over {_UNPACK_RATIO} times its size")


class _BoundedGzip(io.RawIOBase):
    def __init__(self, path: Path) -> None:
        self._path, self._file = path, gzip.GzipFile(path)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        check_unpacked_size(self._path, self._file.tell())
        return self._file.readinto(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()


def open_bytes(path: Path) -> IO[bytes]:
    """Open a file, gzipped or not."""
    if path.suffix.lower() == ".gz":
        return io.BufferedReader(_BoundedGzip(path), 1 << 20)
    return path.open("rb")
