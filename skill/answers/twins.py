"""Finds the stored questions that ask what the shopper asked, or its opposite."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from skill.answers.ballot import OWN_QUESTIONS, Nearby, Relation, nearby
from skill.answers.questions import Asked
from skill.catalog.records import Product
from skill.domain import Questions, ReadQuestion
from skill.inference.calibration import pooled, thresholds
from skill.inference.judge import relation_of
from skill.inference.wording import normalise
from skill.store.index import top
from skill.store.interface import Category
from skill.store.overlay import Overlay

_MOST_JUDGED = 3
_FETCHED = 6
_FOR_PRODUCT, _IMPORTED, _FOR_CATEGORY, _FOR_SHOP, _IMPORTED_FOR_SHOP = range(5)


@dataclass(frozen=True)
class Near:
    """A stored question near the shopper's."""

    question: ReadQuestion
    cosine: float
    relation: Relation
    precedence: tuple[int, int] = (_IMPORTED, 0)
    """Of the shop's answers to one question, only the lowest stands."""

    @property
    def twinness(self) -> float:
        """The twin head's chance that it is the same question or its opposite."""
        return 1 - self.relation[-1]

    @property
    def is_correction(self) -> bool:
        """Whether the merchant gave this answer in the console."""
        return self.precedence[0] not in (_IMPORTED, _IMPORTED_FOR_SHOP)


@dataclass(frozen=True)
class Twin:
    """A stored question that the judge takes for the shopper's, or for its opposite."""

    question: ReadQuestion
    is_opposite: bool
    is_correction: bool = False


def near_in_category(overlay: Overlay, category: Category, own: Nearby) -> list[Near]:
    """Fetch a product's likeliest twins, and its nearest other questions."""
    places = dict.fromkeys([*range(min(_FETCHED, len(own.rows))), *top(own.cosines, 3)])
    stored = {n: overlay.without_hidden(category.question(own.rows[n])) for n in places}
    return [Near(question, own.cosines[n], own.relation(n)) for n, question in stored.items()]


def near_in_overlay(overlay: Overlay, product: Product | None, asked: Asked) -> list[Near]:
    """Fetch the shop's nearest answers, for this product, its category or the whole shop."""
    places = np.array(overlay.places_of(product), np.intp)
    rows = places[top(overlay.vectors[places] @ asked.encoding.vector, OWN_QUESTIONS)]
    blank, near = np.zeros(len(rows), np.float32), []
    found = nearby(Questions(rows, overlay.vectors[rows], blank, rows, rows), asked.encoding.vector)
    for place, row in enumerate(found.rows):
        stored = overlay.questions[row]
        if row >= len(overlay.answers):
            stored, precedence = overlay.without_hidden(stored), (_IMPORTED_FOR_SHOP, 0)
        else:
            given = overlay.answers[row]
            scope = (
                _FOR_CATEGORY if given.category else _FOR_PRODUCT if given.product else _FOR_SHOP
            )
            precedence = scope, -given.time
            stored = replace(stored, product=product.id) if product and given.category else stored
        near.append(Near(stored, found.cosines[place], found.relation(place), precedence))
    return near


def confirm(asked: str, stored: ReadQuestion, light: Relation | None = None) -> Twin | None:
    """Ask the judge whether a stored question is a twin, unless it has the very same words."""
    if normalise(stored.text) == normalise(asked):
        return Twin(stored, is_opposite=False)
    judged, limits = [*relation_of(asked, stored.text).values()], thresholds()
    same, opposite, _ = pooled(judged, light or judged, limits.twin_heads_share)
    is_opposite = bool(opposite >= limits.opposite)
    return Twin(stored, is_opposite) if is_opposite or same >= limits.same else None


def _has_shops_answer(item: Near) -> bool:
    return any(answer.by_shop for answer in item.question.answers)


def _owners_only(twin: Twin) -> Twin:
    answers = tuple(answer for answer in twin.question.answers if not answer.by_shop)
    return replace(twin, question=replace(twin.question, answers=answers), is_correction=False)


def confirm_twins(asked: str, near: Sequence[Near]) -> list[Twin]:
    """Confirm the likeliest twins, the shop's own first."""
    answered, wording = [item for item in near if item.question.answers], normalise(asked)
    same = [item for item in answered if normalise(item.question.text) == wording]
    likely = [
        item
        for item in answered
        if item.twinness >= thresholds().worth_confirming
        and normalise(item.question.text) != wording
    ]
    likely.sort(key=lambda item: (not _has_shops_answer(item), -item.twinness))
    confirmed = [
        (item, replace(twin, is_correction=item.is_correction))
        for item in same + likely[:_MOST_JUDGED]
        if (twin := confirm(asked, item.question, item.relation))
    ]
    first = min((item.precedence for item, _ in confirmed if _has_shops_answer(item)), default=None)
    return [twin if item.precedence == first else _owners_only(twin) for item, twin in confirmed]
