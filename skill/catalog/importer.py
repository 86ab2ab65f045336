"""Reads a merchant's files into records."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from skill.catalog.feedback import FEEDBACK_FIELDS, FeedbackRows
from skill.catalog.files import read_rows
from skill.catalog.layouts import Columns, Layout
from skill.catalog.merging import ProductRows
from skill.catalog.records import Catalog
from skill.catalog.rows import Row
from skill.catalog.summary import SkippedRow, Summary
from skill.catalog.updating import Fields, fold_placeholders, ids_by_alias
from skill.errors import InputError

# Amazon-PQA and McAuley's sets give the category only in the file's name.
_CATEGORY_IN_NAME = re.compile(r"(?:amazon_pqa_|(?:^|_)qa_)([^.]+)\.json", re.IGNORECASE)


class _File:
    """One file's rows, as they are read."""

    def __init__(self, path: Path, columns: Columns, summary: Summary) -> None:
        named = _CATEGORY_IN_NAME.search(path.name)
        category = named[1].replace("_", " ").lower() if named else ""
        self.products = ProductRows(summary.merged)
        self.feedback = FeedbackRows(path.name.casefold(), category, summary)
        self._path, self._columns, self._summary = path, columns, summary
        self._layouts: dict[tuple[str, ...], Layout] = {}
        self._leader: Fields = {}
        self._names_products: bool | None = None

    def _layout(self, row: Row) -> Layout:
        if (layout := self._layouts.get(tuple(row.fields))) is None:
            layout = self._layouts[tuple(row.fields)] = self._columns.layout(row.fields)
            extra, unused = self._columns.others(row.fields, layout)
            for noted, names in (
                (self._summary.extra_columns, extra),
                (self._summary.unused_columns, unused),
            ):
                if names:
                    noted.setdefault(str(self._path), set()).update(map(str, names))
        return layout

    def _add(self, fields: Fields) -> None:
        about = {key: fields.pop(key) for key in FEEDBACK_FIELDS if key in fields}
        if about:
            # One row that lacks its product must not become an answer for all products.
            if self._names_products is None:
                self._names_products = "product" in about
            if self._names_products != ("product" in about):
                raise ValueError("only some rows name a product; give the shop's answers a file")
            self.feedback.add(about)
        if fields.get("id"):
            self.products.add(fields, counted=not about)
        elif not about:
            raise ValueError("id is empty")

    def _take(self, row: Row) -> None:
        if row.problem:
            raise ValueError(row.problem)
        for fields, problems in self._columns.read(row.fields, self._layout(row), self._leader):
            self._add(fields)
            self._summary.bad_cells += (
                SkippedRow(str(self._path), row.line, cause, row.fields) for cause in problems
            )

    def read(self) -> None:
        """Read every row. Bad rows are skipped; a file with no good row is an error."""
        skipped, count = [], 0
        for row in read_rows(self._path, self._columns.score):
            count += 1
            try:
                self._take(row)
            except ValueError as error:
                skipped.append(SkippedRow(str(self._path), row.line, str(error), row.fields))
        if len(skipped) == count:
            raise InputError(str(skipped[0]) if skipped else f"{self._path}: holds no rows")
        self._summary.rows += count
        self._summary.skipped += skipped


@dataclass(frozen=True)
class Import:
    """The records of a build's files."""

    files: list[_File]

    def names(self) -> Iterator[str]:
        """Give every id or alias by which the records could touch a stored product."""
        for file in self.files:
            yield from file.products.names()
            yield from file.feedback.names()

    def apply(self, catalog: Catalog) -> None:
        """Update the catalogue file by file, but join Q&A and reviews once all products are in."""
        for file in self.files:
            file.products.apply(catalog)
        fold_placeholders(catalog)
        ids = ids_by_alias(catalog)
        for file in self.files:
            file.feedback.apply(catalog, ids)


def read_files(paths: Iterable[Path], mapping: Mapping[str, str]) -> tuple[Import, Summary]:
    """Collect the files' records."""
    summary, columns = Summary(), Columns(mapping)
    files = [_File(path, columns, summary) for path in dict.fromkeys(paths)]
    for file in files:
        file.read()
    return Import(files), summary
