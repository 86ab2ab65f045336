"""Merges the rows of a build into a catalogue."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from skill.catalog.records import Catalog, Product, Question, Variant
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
        self._products: dict[str, _Fields] = {}
        self._children: list[_Fields] = []
        self._about_products: list[_Fields] = []
        self._default_categories: dict[str, str] = {}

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
            self._about_products.append(about)
            self._default_categories.setdefault(about["product"], default_category)
        if fields.get("parent"):
            self._children.append(fields)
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

    def _adopt_variants(self, catalog: Catalog) -> None:
        ids = {a: p["id"] for p in self._products.values() for a in p.get("aliases", ())}
        ids = ids_by_alias(catalog) | ids | {key: key for key in self._products}
        for child in self._children:
            key = ids.get(child["parent"]) or str(child["parent"])
            own = {
                k: v
                for k, v in child.items()
                if k not in (*_OFFER, "parent", "option", "variant_id", "aliases")
            }
            # A feed has no row for the parent: its first variant stands in.
            stand_in = (
                {"id": key} if key in catalog.products and "published" in own else own | {"id": key}
            )
            parent = self._products.setdefault(key, stand_in)
            parent["aliases"] = distinct(
                parent.get("aliases", ()), (child["id"],), child.get("aliases", ())
            )
            if child.get("published", True):
                variant = _variant(child, child.get("option", ""), child["id"])
                parent["variants"] = (*parent.get("variants", ()), variant)
            self._merged["variants"] += 1

    def _adopt_listed_variants(self) -> None:
        """Fold in the hidden rows that a Magento product lists as its variants."""
        for parent in list(self._products.values()):
            listed = parent.get("variants", ())
            rows = {v.id: self._products[v.id] for v in listed if v.id in self._products}
            rows = {key: row for key, row in rows.items() if not row.get("published", True)}
            if rows:
                parent["aliases"] = distinct(parent.get("aliases", ()), tuple(rows))
                parent["variants"] = tuple(
                    _variant(rows[v.id], v.title, v.id) if v.id in rows else v for v in listed
                )
                for key in rows:
                    del self._products[key]
                self._merged["variants"] += len(rows)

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
        reviews: dict[str, list[str]] = defaultdict(list)
        asked: dict[tuple[str, str], Question] = {}
        for about in self._about_products:
            key = ids.get(about["product"]) or str(about["product"])
            product = catalog.products.setdefault(key, Product(key))
            if not product.category and (category := self._default_categories[about["product"]]):
                catalog.products[key] = replace(product, category=category)
            if about.get("review"):
                reviews[key].append(about["review"])
                continue
            answers = (*about.get("answers", ()), *filter(None, [about.get("answer")]))
            question = Question(key, about["question"], answers)
            if earlier := asked.get(question.key):
                question = replace(earlier, answers=earlier.answers + answers)
                self._merged["further answers to a question"] += 1
            asked[question.key] = question
        for key, texts in reviews.items():
            update_product(catalog, key, {"reviews": tuple(texts)})
        for question in asked.values():
            add_question(catalog, question)
