"""Reads the records of folder format 1 and PostgreSQL schema 1, whose rows were alike."""

import json
from typing import Any

import msgspec

from skill.catalog.records import UNNAMED_OPTION, Answer, Product, Question


def _with_availability(fields: dict[str, Any]) -> dict[str, Any]:
    states = {True: "in_stock", False: "sold_out", None: ""}
    return fields | {"availability": states[fields.get("available")]}


def product_from(record: str) -> Product:
    """Read a product. A variant was one string, and its SKU was only an alias."""
    fields = _with_availability(json.loads(record))
    fields["reviews"] = [{"text": text} for text in fields.get("reviews", ())]
    fields["variants"] = [
        _with_availability(variant)
        | {"options": {UNNAMED_OPTION: variant["title"]} if variant.get("title") else {}}
        for variant in fields.get("variants", ())
    ]
    if len(fields["variants"]) < 2:  # the first alias filled a cart link's {sku}
        fields["sku"] = next(iter(fields.get("aliases", ())), "")
    return msgspec.convert(fields, Product)


def question_from(product: str, text: str, answers: str) -> Question:
    """Read a question. Which file gave an answer was not kept."""
    return Question(product, text, tuple(Answer(written) for written, *_ in json.loads(answers)))
