"""Recognises a row's layout, and reads its columns as our fields."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skill.catalog.rows import column_key
from skill.catalog.shop_rules import RULES
from skill.catalog.values import PARSERS, currency
from skill.errors import InputError

Fields = dict[str, Any]


@dataclass(frozen=True)
class Layout:
    """One entry of `layouts.toml`, with its column names folded."""

    name: str
    needs: list[list[str]]
    fields: dict[str, list[str]]
    gather: dict[str, list[str]]
    rows_in: str

    @property
    def columns(self) -> set[str]:
        """Every column that it names."""
        groups = [*self.needs, *self.fields.values(), *self.gather.values()]
        return {column for group in groups for column in group}


def _load(name: str, entry: dict[str, Any]) -> Layout:
    def folded(table: dict[str, list[str]]) -> dict[str, list[str]]:
        return {field: [*map(column_key, columns)] for field, columns in table.items()}

    needs = [[*map(column_key, group)] for group in entry["needs"]]
    gather = folded(entry.get("gather", {}))
    return Layout(name, needs, folded(entry["fields"]), gather, entry.get("rows_in", ""))


_LAYOUTS = [
    _load(*item)
    for item in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
]


class Columns:
    """Reads rows of any known layout, with the user's own `field=Column` choices on top."""

    def __init__(self, mapping: Mapping[str, str]) -> None:
        if unknown := sorted(set(mapping) - set(PARSERS)):
            raise InputError(
                f"cannot map {unknown[0]!r}; the fields are {', '.join(sorted(PARSERS))}"
            )
        self._mapping = {field: column_key(column) for field, column in mapping.items()}
        self._known = set(self._mapping.values()).union(*(layout.columns for layout in _LAYOUTS))

    def score(self, cells: Sequence[object]) -> int:
        """Count the cells that are known column names."""
        return len(self._known.intersection(map(column_key, cells)))

    def layout(self, row: Fields) -> Layout:
        """Find the layout of a row. Raises `ValueError` if its columns make no record."""
        present = {*map(column_key, row)}
        mapped = {field for field, column in self._mapping.items() if column in present}
        layout = next(
            layout
            for layout in _LAYOUTS
            if all((present | mapped).intersection(group) for group in layout.needs)
        )
        given = mapped | {
            f for f, columns in layout.fields.items() if present.intersection(columns)
        }
        missing = "id" if "id" in layout.fields else "product"
        if missing in given:
            if given != {"id"} or present <= layout.columns:
                return layout
            missing = "title"
        raise ValueError(
            f"no {missing} column among {', '.join(map(str, row))}; "
            f"name it with --map {missing}=COLUMN"
        )

    def unused(self, row: Fields, layout: Layout) -> list[str]:
        """List the columns that give no field."""
        used = layout.columns.union(self._mapping.values())
        return [name for name in row if column_key(name) not in used]

    def read(self, row: Fields, layout: Layout) -> Iterator[Fields]:
        """Yield the typed fields of each record in a row. Raises `ValueError` with the cause."""
        cells = {column_key(name): value for name, value in row.items()}
        nested = cells[layout.rows_in] if layout.rows_in else [{}]
        if not isinstance(nested, list) or not all(isinstance(part, dict) for part in nested):
            raise ValueError(f"{layout.rows_in} should be a list of objects")
        for part in nested:
            inner = {column_key(name): value for name, value in part.items()}
            fields = self._pick(cells | inner, layout)
            if layout.name in RULES:
                RULES[layout.name](fields, cells, row)
            yield _parsed(fields)

    def _pick(self, cells: Fields, layout: Layout) -> Fields:
        fields: Fields = {}
        for field, columns in layout.fields.items():
            if values := [cells[column] for column in columns if column in cells]:
                fields[field] = next((value for value in values if value not in ("", None)), None)
        for field, columns in layout.gather.items():
            if values := [cells[column] for column in columns if column in cells]:
                fields[field] = values
        # One mapping serves a build's product files and its Q&A files, whose fields differ.
        about_product = "id" in layout.fields
        for field, column in self._mapping.items():
            if column in cells and (
                field in layout.fields or (about_product and field != "product")
            ):
                fields[field] = cells[column]
        return fields


def _parsed(fields: Fields) -> Fields:
    parsed = {}
    if "sale_price" in fields and not fields["sale_price"]:  # so its dates do not matter
        fields = fields | {"sale_starts": "", "sale_ends": ""}
    for field, value in fields.items():
        try:
            parsed[field] = PARSERS[field](value)
        except ValueError as error:
            raise ValueError(f"{field} {error}") from None
    beside_price = parsed.get("price") and not parsed.get("currency") and currency(fields["price"])
    return parsed | {"currency": beside_price} if beside_price else parsed
