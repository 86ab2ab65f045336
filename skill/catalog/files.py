"""Chooses the reader for a file."""

import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from skill.catalog.json_file import read_json, read_json_lines
from skill.catalog.rows import Row
from skill.catalog.table_file import HeaderScore, read_delimited, read_parquet, read_workbook
from skill.catalog.xml_file import read_feed
from skill.errors import InputError


def read_rows(path: Path, score: HeaderScore) -> Iterator[Row]:
    """Yield a file's rows. Raises `InputError` if the file as a whole cannot be read."""
    readers: dict[str, Callable[[Path], Iterator[Row]]] = {
        **dict.fromkeys((".csv", ".tsv", ".txt"), partial(read_delimited, score=score)),
        **dict.fromkeys((".jsonl", ".ndjson"), read_json_lines),
        ".json": read_json,
        ".xlsx": partial(read_workbook, score=score),
        ".parquet": read_parquet,
        ".xml": read_feed,
    }
    kind = Path(path.name.lower().removesuffix(".gz")).suffix
    if kind not in readers:
        raise InputError(f"{path}: unknown kind of file; use one of {', '.join(readers)}")
    try:
        yield from readers[kind](path)
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply") from error
    except (OSError, EOFError, ValueError, SyntaxError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({cause})") from error
