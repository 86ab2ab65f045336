"""Recognises a row's layout, and reads its columns as our fields."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skill.catalog.rows import column_key
from skill.catalog.shop_rules import RULES, Source
from skill.catalog.updating import NO_SALE, Fields
from skill.catalog.values import PARSERS, attributes, currency, day, is_private, text
from skill.errors import InputError

_ESSENTIAL = {"id", "title", "parent", "variant_id", "options", "published"}
_MARKETPLACE = re.compile("asin([a-z]{2})")
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
_PLATFORMS = {
    "shopify": "shopify",
    "woocommerce": "woocommerce",
    "woocommerce_plugin": "woocommerce",
}


@dataclass(frozen=True)
class Layout:
    """One entry of `layouts.toml`, with its column names folded."""

    name: str
    needs: list[list[str]]
    fields: dict[str, list[str]]
    gather: dict[str, list[str]]
    rows_in: str
    not_with: list[str]
    harmless: list[str]
    plain: bool
    month_first: bool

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
    not_with, harmless = folded(
        {key: entry.get(key, []) for key in ("not_with", "harmless")}
    ).values()
    plain, month_first = (entry.get(key, False) for key in ("plain", "month_first"))
    fields, rows_in = folded(entry["fields"]), entry.get("rows_in", "")
    return Layout(name, needs, fields, gather, rows_in, not_with, harmless, plain, month_first)


_LAYOUTS = [
    _load(*item)
    for item in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
]


class Columns:
    """Reads rows of any known layout, with the user's own `field=Column` choices on top."""

    def __init__(self, mapping: Mapping[str, str]) -> None:
        mapping = {"availability" if f == "available" else f: c for f, c in mapping.items()}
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
            and present.isdisjoint(layout.not_with)
        )
        given = mapped | {
            f for f, columns in layout.fields.items() if present.intersection(columns)
        }
        missing = "id" if "id" in layout.fields else "product"
        if layout.harmless and present <= layout.columns.union(
            layout.harmless, self._mapping.values()
        ):
            return layout
        if missing in given:
            if given != {"id"} or present <= layout.columns:
                return layout
            missing = "title"
        raise ValueError(
            f"no {missing} column among {', '.join(map(str, row))}; "
            f"name it with --map {missing}=COLUMN"
        )

    def others(self, row: Fields, layout: Layout) -> tuple[list[str], list[str]]:
        """List a plain table's columns that give no field: the attributes, and the unused."""
        used = layout.columns.union(self._mapping.values())
        names = [name for name in row if layout.plain and column_key(name) not in used]
        names = [name for name in names if not _MARKETPLACE.fullmatch(column_key(name))]
        extra = [name for name in names if "id" in layout.fields and not is_private(str(name))]
        return extra, [name for name in names if name not in extra]

    def read(
        self, row: Fields, layout: Layout, leader: Fields
    ) -> Iterator[tuple[Fields, list[str]]]:
        """Yield each record of a row, with its bad cells. Raises `ValueError` with the cause."""
        cells = {column_key(name): _tidy(value, layout) for name, value in row.items()}
        nested = cells[layout.rows_in] if layout.rows_in else [{}]
        if not isinstance(nested, list) or not all(isinstance(part, dict) for part in nested):
            raise ValueError(f"{layout.rows_in} should be a list of objects")
        for part in nested:
            inner = {column_key(name): value for name, value in part.items()}
            fields = self._pick(cells | inner, layout)
            if layout.name in RULES:
                RULES[layout.name](fields, Source(row, cells, leader))
            parsed, problems = _parsed(fields, layout)
            if layout.name in _PLATFORMS:
                parsed["platform"] = _PLATFORMS[layout.name]
            if layout.plain and "id" in layout.fields:
                extra = attributes({name: row[name] for name in self.others(row, layout)[0]})
                if given := parsed.get("attributes", {}) | extra:
                    parsed["attributes"] = given
            marketplaces = ((_MARKETPLACE.fullmatch(key), value) for key, value in cells.items())
            if asins := {
                m[1].upper().replace("UK", "GB"): text(v) for m, v in marketplaces if m and v
            }:
                parsed["asins"] = asins
            yield parsed, problems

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


def _tidy(cell: object, layout: Layout) -> object:
    """Undo what saving a shop's export again adds: spaces, and a point after whole numbers."""
    if not isinstance(cell, str):
        return cell
    return cell.strip() if layout.plain else _WHOLE_NUMBER.sub(r"\1", cell.strip())


def _parsed(fields: Fields, layout: Layout) -> tuple[Fields, list[str]]:
    """Parse each field. A listing outlives a bad optional cell, but a mere update does not."""
    parsed, problems = {}, []
    is_listing = any(map(fields.get, ("title", "options")))
    if "sale_price" in fields and not fields["sale_price"]:  # so its dates do not matter
        fields = fields | NO_SALE
    for field, value in fields.items():
        try:
            is_date = PARSERS.get(field) is day
            read = day(value, month_first=layout.month_first) if is_date else None
            parsed[field] = (
                read if is_date else PARSERS[field](value) if field in PARSERS else value
            )
        except ValueError as error:
            if field != "stars" and (field in _ESSENTIAL or not is_listing):
                raise ValueError(f"{field} {error}") from None
            problems.append(f"{field} {error}")
    if any(field in fields and field not in parsed for field in ("price", *NO_SALE)):
        parsed |= NO_SALE  # a sale is not offered on a guess
    beside_price = parsed.get("price") and not parsed.get("currency") and currency(fields["price"])
    return (parsed | {"currency": beside_price} if beside_price else parsed), problems
