"""Lays a build's records over those that a store already has."""

import itertools
from collections import Counter
from dataclasses import replace
from typing import Any

from skill.catalog.records import Catalog, Product, Question
from skill.catalog.shelf import Shelf
from skill.errors import InputError, UnknownProductError


def distinct(*groups: tuple[Any, ...]) -> tuple[Any, ...]:
    """Join tuples, keeping the first of each item."""
    return tuple(dict.fromkeys(item for group in groups for item in group))


def ids_by_alias(catalog: Catalog) -> Shelf[str, str]:
    """Map every SKU, handle, ASIN and id to a product. A titled product has first claim."""
    ids: Shelf[str, str] = Shelf()
    for titled, own_id in itertools.product((False, True), repeat=2):
        for product in catalog.products.values():
            if bool(product.title) == titled:
                ids.update(dict.fromkeys([product.id] if own_id else product.names, product.id))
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
    for key, product in catalog.products.items():
        if not product.title and (owner := ids[key]) != key:
            update_product(catalog, owner, {"reviews": catalog.products.pop(key).reviews})
            for question in catalog.questions.under(key):
                del catalog.questions[question.key]
                add_question(catalog, replace(question, product=owner))


def remove(catalog: Catalog, name: str, question: str | None) -> None:
    """Drop one question of a product, or else the product with all of its questions."""
    if (key := ids_by_alias(catalog).get(name)) is None:
        raise UnknownProductError(name)
    if question is None:
        del catalog.products[key]
        for stored in catalog.questions.under(key):
            del catalog.questions[stored.key]
    elif catalog.questions.pop(Question(key, question).key, None) is None:
        raise InputError(f"product {key!r} has no question {question[:80]!r}")
