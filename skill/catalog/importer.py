"""Reads a merchant's files into records."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from skill.catalog.files import read_rows
from skill.catalog.layouts import Columns, Layout
from skill.catalog.merging import Merger
from skill.catalog.summary import SkippedRow, Summary
from skill.errors import InputError

_PLAIN_LAYOUTS = ("products", "questions", "reviews")
# Amazon-PQA and McAuley's sets give the category only in the file's name.
_CATEGORY_IN_NAME = re.compile(r"(?:amazon_pqa_|(?:^|_)qa_)([^.]+)\.json", re.IGNORECASE)


def _import_file(path: Path, columns: Columns, merger: Merger, summary: Summary) -> None:
    named = _CATEGORY_IN_NAME.search(path.name)
    category = named[1].replace("_", " ").lower() if named else ""
    layouts: dict[tuple[str, ...], Layout] = {}
    skipped: list[SkippedRow] = []
    count = 0
    for row in read_rows(path, columns.score):
        count += 1
        try:
            if row.problem:
                raise ValueError(row.problem)
            if (layout := layouts.get(tuple(row.fields))) is None:
                layout = layouts[tuple(row.fields)] = columns.layout(row.fields)
                if layout.name in _PLAIN_LAYOUTS and (unused := columns.unused(row.fields, layout)):
                    summary.unused_columns.setdefault(str(path), set()).update(map(str, unused))
            for fields in columns.read(row.fields, layout):
                merger.add(fields, category)
        except ValueError as error:
            skipped.append(SkippedRow(str(path), row.line, str(error), row.fields))
    if len(skipped) == count:
        raise InputError(str(skipped[0]) if skipped else f"{path}: holds no rows")
    summary.rows += count
    summary.skipped += skipped


def read_files(paths: Iterable[Path], mapping: Mapping[str, str]) -> tuple[Merger, Summary]:
    """Collect the files' records. Bad rows are skipped; a file with no good row is an error."""
    summary = Summary()
    columns, merger = Columns(mapping), Merger(summary.merged)
    for path in dict.fromkeys(paths):
        _import_file(path, columns, merger, summary)
    return merger, summary
