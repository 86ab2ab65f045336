"""Reads training files and the labels kept in this repository."""

import csv
import gzip
import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

Row = dict[str, Any]
T = TypeVar("T")
_HERE = Path(__file__).parent


def read_rows(*paths: Path) -> list[Row]:
    """Read JSON Lines files, gzipped or not."""
    rows: list[Row] = []
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            rows += map(json.loads, file)
    return rows


def text_key(*texts: str) -> str:
    """Hash texts, so that labels on public data are kept without the data."""
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]


def read_labelled(name: str) -> list[Row]:
    """Read the rows of one kind of label from `labels/`."""
    return read_rows(*sorted((_HERE / "labels").glob(f"{name}*.jsonl")))


def read_labels(name: str, field: str) -> dict[str, Any]:
    """Read a label on single texts, by `text_key`."""
    return {row["key"]: row[field] for row in read_labelled(name)}


def read_examples(name: str) -> list[Row]:
    """Read one kind of model-written example from `examples/`."""
    rows: list[Row] = []
    for path in sorted((_HERE / "examples").glob(f"{name}*.tsv")):
        with path.open(encoding="utf-8") as file:
            rows += csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return rows


def hold_out(rows: Iterable[T], text: Callable[[T], str]) -> tuple[list[T], list[T]]:
    """Split off one row in 32, by text, so that every model holds out the same questions."""
    parts: tuple[list[T], list[T]] = ([], [])
    for row in rows:
        parts[int(text_key(text(row).lower()), 16) % 32 == 0].append(row)
    return parts
