"""Merges the rows of a build into a catalogue."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter
from typing import Any

from skill.catalog.records import Catalog, Product, Question, Variant
from skill.catalog.shelf import Shelf
from skill.catalog.updating import (
    add_question,
    distinct,
    fold_placeholders,
    ids_by_alias,
    update_product,
)

_Fields = dict[str, Any]
_ABOUT_A_PRODUCT = ("product", "question", "answer", "answers", "review")
_OFFER = ("price", "sale_price", "available", "sale_starts", "sale_ends")
_EMPTY: tuple[object, ...] = ("", None, (), {})


def _variant(fields: _Fields, title: str, variant_id: str) -> Variant:
    return Variant(title, variant_id, **{name: fields[name] for name in _OFFER if name in fields})


class Merger:
    """Collects records, then applies them all, so that the order of files does not matter."""

    def __init__(self, merged: Counter[str]) -> None:
        self._merged = merged
        self._places = (f"{number:012}" for number in itertools.count())
        self._products: Shelf[str, _Fields] = Shelf()
        self._children: Shelf[str, _Fields] = Shelf()
        self._about_products: Shelf[tuple[str, str], _Fields] = Shelf()

    def add(self, fields: _Fields, default_category: str) -> None:
        """Take one record: a product, a variant, a review, a question, or several at once."""
        about = {key: fields.pop(key) for key in _ABOUT_A_PRODUCT if key in fields}
        if about and not about.get("product"):
            raise ValueError("product is empty")
        if about and not (about.get("question") or about.get("review")):
            raise ValueError(f"{'review' if 'review' in about else 'question'} is empty")
        if not about and not fields.get("id"):
            raise ValueError("id is empty")
        if about:
            place = (about["product"], next(self._places))
            self._about_products[place] = about | {"category": default_category}
        if fields.get("parent"):
            self._children[next(self._places)] = fields
        elif fields.get("id"):
            self._add_product(fields, counted=not about)

    def _add_product(self, fields: _Fields, counted: bool) -> None:
        fields.pop("parent", None)
        option, variant_id = fields.pop("option", ""), fields.pop("variant_id", "")
        if option or variant_id:
            fields["variants"] = (_variant(fields, option, variant_id),)
            fields |= {name: getattr(Variant, name) for name in _OFFER}
        known = self._products.setdefault(fields["id"], fields)
        if known is fields:
            return
        if counted:
            self._merged["variants" if option else "further rows of a product"] += 1
        # A row with no title only continues the one above, as Shopify's do.
        restated = bool(fields.get("title"))
        for name, value in fields.items():
            if isinstance(value, tuple):
                known[name] = distinct(known.get(name, ()), value)
            elif value not in _EMPTY and (restated or known.get(name) in _EMPTY):
                known[name] = value
        self._products[fields["id"]] = known

    def names(self) -> Iterator[str]:
        """Give every id or alias by which the records could touch a stored product."""
        for fields in itertools.chain(self._products.values(), self._children.values()):
            yield from filter(None, map(fields.get, ("id", "parent", "asin")))
            yield from fields.get("aliases", ())
            yield from (variant.id for variant in fields.get("variants", ()) if variant.id)
        yield from (name for name, _ in itertools.groupby(n for n, _ in self._about_products))

    def _adopt_variants(self, catalog: Catalog) -> None:
        if not self._children:
            return
        ids = ids_by_alias(catalog)
        ids.update((a, p["id"]) for p in self._products.values() for a in p.get("aliases", ()))
        ids.update((key, key) for key in self._products)
        for child in self._children.values():
            key = ids.get(child["parent"]) or str(child["parent"])
            own = {
                k: v
                for k, v in child.items()
                if k not in (*_OFFER, "parent", "option", "variant_id", "aliases")
            }
            # A feed has no row for the parent: its first variant stands in.
            stand_in: _Fields = (
                {"id": key} if key in catalog.products and "published" in own else own | {"id": key}
            )
            parent = self._products.get(key, stand_in)
            parent["aliases"] = distinct(
                parent.get("aliases", ()), (child["id"],), child.get("aliases", ())
            )
            if child.get("published", True):
                variant = _variant(child, child.get("option", ""), child["id"])
                parent["variants"] = (*parent.get("variants", ()), variant)
            self._products[key] = parent
            self._merged["variants"] += 1

    def _adopt_listed_variants(self) -> None:
        """Fold in the hidden rows that a Magento product lists as its variants."""
        for parent in self._products.values():
            listed = parent.get("variants", ())
            rows = {v.id: self._products[v.id] for v in listed if v.id in self._products}
            rows = {key: row for key, row in rows.items() if not row.get("published", True)}
            if rows:
                parent["aliases"] = distinct(parent.get("aliases", ()), tuple(rows))
                parent["variants"] = tuple(
                    _variant(rows[v.id], v.title, v.id) if v.id in rows else v for v in listed
                )
                self._products[parent["id"]] = parent
                for key in rows:
                    del self._products[key]
                self._merged["variants"] += len(rows)

    def _apply_about(self, catalog: Catalog, key: str, rows: list[_Fields]) -> None:
        """Add one product's reviews and questions."""
        product = catalog.products.setdefault(key, Product(key))
        if not product.category and rows[0]["category"]:
            catalog.products[key] = replace(product, category=rows[0]["category"])
        if reviews := tuple(row["review"] for row in rows if row.get("review")):
            update_product(catalog, key, {"reviews": reviews})
        asked: dict[tuple[str, str], Question] = {}
        for row in (row for row in rows if not row.get("review")):
            answers = (*row.get("answers", ()), *filter(None, [row.get("answer")]))
            question = Question(key, row["question"], answers)
            if earlier := asked.get(question.key):
                question = replace(earlier, answers=earlier.answers + answers)
                self._merged["further answers to a question"] += 1
            asked[question.key] = question
        for question in asked.values():
            add_question(catalog, question)

    def apply(self, catalog: Catalog) -> None:
        """Update the catalogue. Fields, reviews and answers that the rows do not mention stay."""
        self._adopt_variants(catalog)
        self._adopt_listed_variants()
        ids = ids_by_alias(catalog)
        for key, fields in self._products.items():
            # A row with no title, such as a price list's, may name its product by SKU.
            update_product(catalog, key if fields.get("title") else ids.get(key, key), fields)
        fold_placeholders(catalog)
        ids = ids_by_alias(catalog)
        for name, rows in itertools.groupby(self._about_products.values(), itemgetter("product")):
            self._apply_about(catalog, ids.get(name, name), list(rows))
