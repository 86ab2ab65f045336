"""Reads JSON, JSON Lines, and the Python literals that McAuley's files hold."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from skill.catalog.rows import LINE_LIMIT, Row, open_bytes
from skill.errors import InputError

_DECIMAL = re.compile(r"\d{1,12}\.\d+")


def _parse_line(line: bytes) -> object:
    if not line.startswith(b"{'"):
        return json.loads(line)
    with warnings.catch_warnings(action="ignore"):  # old escapes, such as \/
        return ast.literal_eval(line.decode())  # builds plain values; runs nothing


def _row(line: int, value: object) -> Row:
    if not isinstance(value, dict):
        return Row(line, {}, "not a JSON object")
    # Programs write JSON, so unlike in a spreadsheet the point in "1.299" is a decimal point.
    prices = {key: value[key] for key in ("price", "sale_price") if isinstance(value.get(key), str)}
    return Row(line, value | {k: float(v) for k, v in prices.items() if _DECIMAL.fullmatch(v)})


def read_json_lines(path: Path) -> Iterator[Row]:
    """Yield one row a line."""
    with open_bytes(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(LINE_LIMIT + 1), b""), 1):
            if len(line) > LINE_LIMIT:
                raise InputError(f"{path}, line {number}: longer than {LINE_LIMIT >> 20} MB")
            if not line.strip():
                continue
            try:
                yield _row(number, _parse_line(line))
            except (RecursionError, MemoryError):
                yield Row(number, {}, "nested too deeply")
            except UnicodeDecodeError:
                yield Row(number, {}, "not UTF-8 text")
            except (ValueError, SyntaxError, TypeError) as error:
                yield Row(number, {}, f"not valid JSON ({getattr(error, 'msg', 'not a literal')})")


def read_json(path: Path) -> Iterator[Row]:
    """Yield a document's records, numbered from 1. A .json file may also hold JSON Lines."""
    with open_bytes(path) as file:
        first = file.readline(LINE_LIMIT).strip()
        if first.endswith(b"}") and file.read(LINE_LIMIT).strip():
            yield from read_json_lines(path)
            return
    with open_bytes(path) as file:
        try:
            document = _parse_line(file.read())
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}, line {error.lineno}: not valid JSON ({error.msg})"
            ) from error
    if isinstance(document, dict):
        wrapped = len(document) == 1 and isinstance(inner := next(iter(document.values())), list)
        document = inner if wrapped else [document]
    for number, value in enumerate(document if isinstance(document, list) else [document], 1):
        yield _row(number, value)
