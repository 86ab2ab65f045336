"""Writes CSV that a spreadsheet opens as text."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from typing import IO

_FORMULA_STARTS = ("=", "+", "-", "@")


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def write_csv(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table, with the byte-order mark by which Excel knows UTF-8."""
    text = codecs.getwriter("utf-8-sig")(file, "replace")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows(map(_as_text, row) for row in rows)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Encode a table."""
    write_csv(file := io.BytesIO(), header, rows)
    return file.getvalue()
