"""Reads training files and the labels kept in this repository."""

import csv
import gzip
import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

Row = dict[str, Any]
T = TypeVar("T")
EXAMPLES = Path(__file__).with_name("examples")
_LABELS = Path(__file__).with_name("labels")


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
    return read_rows(_LABELS / f"{name}.jsonl")


def labelled_text(texts: Mapping[str, T], key: str) -> T:
    """Find the text that a label was given to."""
    if key not in texts:
        raise SystemExit(f"the label {key} matches no text in the training data")
    return texts[key]


def read_labels(name: str, field: str, keys: Iterable[str]) -> dict[str, Any]:
    """Read a label on single texts, each of which must have one of these `text_key`s."""
    known = {key: key for key in keys}
    return {labelled_text(known, row["key"]): row[field] for row in read_labelled(name)}


def read_examples(name: str) -> list[Row]:
    """Read a table of model-written examples."""
    with (EXAMPLES / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_blocks(name: str) -> list[tuple[str, list[tuple[str, str]]]]:
    """Read model-written examples that are a heading, and then lines that open with a label."""
    blocks = ("\n" + (EXAMPLES / f"{name}.txt").read_text("utf-8")).split("\n# ")[1:]
    return [
        (heading, [line.partition(" ")[::2] for line in lines if line])
        for heading, *lines in map(str.splitlines, blocks)
    ]


def hold_out(
    rows: Iterable[T], text: Callable[[T], str], one_in: int = 32
) -> tuple[list[T], list[T]]:
    """Split off some rows, by text, so that every model holds out the same questions."""
    parts: tuple[list[T], list[T]] = ([], [])
    for row in rows:
        parts[int(text_key(text(row).lower()), 16) % one_in == 0].append(row)
    return parts
