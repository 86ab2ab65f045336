"""Lays a build's records over those that a store already has."""

from collections import Counter
from dataclasses import replace
from typing import Any

from skill.catalog.records import Catalog, Product, Question


def distinct(*groups: tuple[Any, ...]) -> tuple[Any, ...]:
    """Join tuples, keeping the first of each item."""
    return tuple(dict.fromkeys(item for group in groups for item in group))


def ids_by_alias(catalog: Catalog) -> dict[str, str]:
    """Map every SKU, handle, ASIN and id to a product. A titled product has first claim."""
    ids: dict[str, str] = {}
    for titled in (False, True):
        products = [p for p in catalog.products.values() if bool(p.title) == titled]
        ids |= {alias: p.id for p in products for alias in (*p.aliases, p.asin) if alias}
        ids |= {p.id: p.id for p in products}
    return ids


def update_product(catalog: Catalog, key: str, fields: dict[str, Any]) -> None:
    """Change the fields given. A price restates the whole offer, so no old sale lingers."""
    known = catalog.products.get(key, Product(key))
    if "price" in fields:
        unpriced = (replace(v, price=None, sale_price=None) for v in known.variants)
        variants = () if fields.get("title") else tuple(unpriced)
        known = replace(known, sale_price=None, sale_starts="", sale_ends="", variants=variants)
    kept = {
        name: distinct(getattr(known, name), fields.get(name, ()))
        for name in ("reviews", "aliases")
    }
    changes: dict[str, Any] = fields | kept | {"id": key}
    catalog.products[key] = replace(known, **changes)


def add_question(catalog: Catalog, question: Question) -> None:
    """Add the answers that are new. Two owners may both say "Yes", but a file adds only once."""
    stored = catalog.questions.get(question.key, replace(question, answers=()))
    new = Counter(question.answers) - Counter(stored.answers)
    catalog.questions[question.key] = replace(stored, answers=(*stored.answers, *new.elements()))


def fold_placeholders(catalog: Catalog) -> None:
    """Give Q&A and reviews that came before their product to the product that now has their SKU."""
    ids = ids_by_alias(catalog)
    moved = {
        key: ids[key] for key, p in catalog.products.items() if not p.title and ids[key] != key
    }
    for key, owner in moved.items():
        update_product(catalog, owner, {"reviews": catalog.products.pop(key).reviews})
    for question in [q for q in catalog.questions.values() if q.product in moved]:
        del catalog.questions[question.key]
        add_question(catalog, replace(question, product=moved[question.product]))
