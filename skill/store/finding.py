"""The product search index, as far as both engines share it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
import numpy as np

from skill.catalog.offers import today
from skill.domain import Listing
from skill.inference.encoder import DIMENSIONS
from skill.inference.sessions import Floats
from skill.store.overlay import Overlay
from skill.store.packing import unpack_listing
from skill.store.sql import Reader

Measure = Literal["price", "rating", "weight", "length", "capacity"]
Column = Literal["kind", "brand"]
MEASURES = ("price", "sale_price", "rating", "weight", "length", "capacity")
COLUMNS = ("entry", "size", "kind", "brand", "sale_starts", "sale_ends", *MEASURES)
_LOOKED_AT = 1000  # matches; so that a common word costs the same in a shop of any size
_AT_ONCE = 2000
_ON_SALE = "(sale_price IS NOT NULL AND sale_starts <= '{day}' AND sale_ends >= '{day}')"


class SearchEntry(msgspec.Struct, frozen=True, array_like=True):
    """How an offered product can be found."""

    fields: dict[str, str]
    """The terms of its title, its kind and so on, each with a space on both sides."""
    facets: list[str]
    """Terms that only filters use."""
    words: list[str]
    """The words of its name, which speech recognition may mangle."""
    kind: str
    brand: str
    measures: dict[str, float]
    sale: tuple[str, str]
    packed_vectors: bytes
    """Of its name, and of what its listing says."""

    @property
    def vectors(self) -> Floats:
        """Unpack the two vectors."""
        return np.frombuffer(self.packed_vectors, "<f2").astype(np.float32).reshape(2, DIMENSIONS)

    @property
    def terms(self) -> list[str]:
        """All that it is filed under. The description's terms are marked as that."""
        named = (t for name, text in self.fields.items() if name != "about" for t in text.split())
        return sorted({*named, *map(described, self.fields["about"].split()), *self.facets})

    def measure(self, name: Measure) -> float | None:
        """Give a measure, and of prices today's."""
        is_on_sale = "sale_price" in self.measures and self.sale[0] <= today() <= self.sale[1]
        return self.measures.get("sale_price" if name == "price" and is_on_sale else name)

    def row(self) -> tuple[Any, ...]:
        """Give the values of `COLUMNS`."""
        about = (msgspec.msgpack.encode(self), len(self.fields["title"]), self.kind, self.brand)
        return *about, *self.sale, *map(self.measures.get, MEASURES)


def described(term: str) -> str:
    """Mark a term as one of a description."""
    return f"¶{term}"


def unpack_entry(packed: bytes) -> SearchEntry:
    """Read the first of `COLUMNS`."""
    return msgspec.msgpack.decode(packed, type=SearchEntry)


@dataclass(frozen=True)
class Filter:
    """What products must be. A product that lacks a measure is outside any range of it."""

    all_of: tuple[tuple[str, ...], ...] = ()
    """Groups of terms, of each of which it has one."""
    none_of: tuple[str, ...] = ()
    ranges: dict[Measure, tuple[float, float]] = field(default_factory=dict)
    on_sale: bool = False
    among: Sequence[int] | None = None
    kinds: Sequence[str] | None = None


def _expression(measure: Measure) -> str:
    on_sale = _ON_SALE.format(day=today())
    return f"CASE WHEN {on_sale} THEN sale_price ELSE price END" if measure == "price" else measure


class Products(ABC):
    """Every product of a store. An engine supplies how terms, spellings and vectors are matched."""

    def __init__(self, database: Reader, offered: int, overlay: Overlay) -> None:
        self._database, self._overlay = database, overlay
        self.offered = offered
        """How many products shoppers can find."""

    @abstractmethod
    def _with_terms(self, wanted: Filter) -> tuple[str, list[object]]:
        """Give the tables to select from and a first condition, with its values."""

    @abstractmethod
    def _any_of(self, column: str, items: Sequence[str] | Sequence[int]) -> tuple[str, object]:
        """Give the condition that a column has one of the items, with its value."""

    @abstractmethod
    def named(self, names: Sequence[str]) -> list[Listing]:
        """Fetch the products that have any of these ids or aliases."""

    @abstractmethod
    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """Count the products that have each term. Unknown terms are left out."""

    @abstractmethod
    def spellings(self, word: str, sound: str) -> tuple[list[str], list[str]]:
        """Give words of names that include any spelt like this one, and those with its sound."""

    @abstractmethod
    def nearest(self, vector: Floats, count: int) -> list[int]:
        """Give the numbers of the products whose names are nearest in meaning."""

    def _listings(self, clauses: str, *values: object) -> list[Listing]:
        statement = f"SELECT record, parts, row, asked FROM products {clauses}"
        rows = self._database.query(statement, *values)
        return [self._overlay.over(unpack_listing(row)) for row in rows]

    def get(self, product_id: str) -> Listing | None:
        """Fetch a product by id."""
        storable = product_id.encode(errors="replace").decode()
        return next(iter(self._listings("WHERE id = ?", storable)), None)

    def all(self) -> Iterator[Listing]:
        """Fetch every product."""
        last = ""
        while listings := self._listings("WHERE id > ? ORDER BY id LIMIT ?", last, _AT_ONCE):
            yield from listings
            last = listings[-1].product.id

    def fingerprints(self, ids: Sequence[str]) -> dict[str, str]:
        """Give the digest that each of these products was indexed under."""
        condition, value = self._any_of("id", ids)
        return dict(
            self._database.query(f"SELECT id, fingerprint FROM products WHERE {condition}", value)
        )

    def _where(self, wanted: Filter) -> tuple[str, list[object]]:
        source, values = self._with_terms(wanted)
        for column, items in (("product", wanted.among), ("kind", wanted.kinds)):
            if items is not None:
                condition, value = self._any_of(column, items)
                source, values = f"{source} AND {condition}", [*values, value]
        for measure, limits in wanted.ranges.items():
            source += f" AND {_expression(measure)} BETWEEN ? AND ?"
            values += limits
        return source + f" AND {_ON_SALE.format(day=today())}" * wanted.on_sale, values

    def matching(
        self, wanted: Filter, count: int, order: Measure | None = None, *, falling: bool = False
    ) -> list[int]:
        """Give the numbers of products that pass: in order, or else those with short titles."""
        source, values = self._where(wanted)
        if order:
            key = _expression(order)
            clauses = f"{source} AND {key} IS NOT NULL ORDER BY {key} {'DESC' * falling}"
        else:
            clauses = (
                f"(SELECT product, size FROM {source} LIMIT {_LOOKED_AT}) AS few ORDER BY size"
            )
        rows = self._database.query(
            f"SELECT product FROM {clauses}, product LIMIT ?", *values, count
        )
        return [number for (number,) in rows]

    def entries(self, numbers: Sequence[int]) -> dict[str, SearchEntry]:
        """Fetch offered products' entries, by id."""
        condition, value = self._any_of("product", numbers)
        statement = (
            f"SELECT id, entry FROM search JOIN products ON product = number WHERE {condition}"
        )
        return {
            key: unpack_entry(entry)
            for key, entry in sorted(self._database.query(statement, value))
        }

    def entry(self, product_id: str) -> SearchEntry | None:
        """Fetch what an offered product is found by."""
        statement = "SELECT entry FROM search JOIN products ON product = number WHERE id = ?"
        return next((unpack_entry(e) for (e,) in self._database.query(statement, product_id)), None)

    def commonest(self, column: Column, wanted: Filter) -> list[tuple[str, int]]:
        """Count the products that pass by their kind or brand, the commonest first."""
        source, values = self._where(wanted)
        statement = f"SELECT {column}, count(*) FROM {source} AND {column} <> '' GROUP BY {column}"
        return sorted(self._database.query(statement, *values), key=lambda row: (-row[1], row[0]))
