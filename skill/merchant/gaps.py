"""Questions often asked in a category that a product cannot answer yet."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from skill.answers.answerer import answer, understand
from skill.merchant.themes import themes
from skill.store.category import Category
from skill.store.entries import Listing
from skill.store.store import Store

_SAMPLE = 4000  # questions; a common theme is common in a sample too
_THEMES = 60
_SHOWN = 12


@dataclass(frozen=True)
class Gap:
    """A question, and how many products it has been asked about."""

    question: str
    products: int


@lru_cache(maxsize=8)
def _common_questions(category: Category) -> list[Gap]:
    index = category.index
    rows = np.sort(np.random.default_rng(0).permutation(len(index.questions))[:_SAMPLE])
    gaps = []
    for group in themes(index.questions[rows].astype(np.float32))[: 2 * _THEMES]:
        members = rows[group]
        vectors = index.questions[members].astype(np.float32)
        typical = members[(vectors @ vectors.mean(0)).argmax()]
        gaps.append(
            Gap(category.question(typical).text, len(set(index.voters[index.owners[members]])))
        )
    return sorted((gap for gap in gaps if gap.products > 1), key=lambda gap: -gap.products)[
        :_THEMES
    ]


def gaps(store: Store, listing: Listing) -> list[Gap]:
    """List the common questions on which the product has no evidence of its own."""
    found = [
        gap
        for gap in _common_questions(store.category(listing.product.category))
        if any(map(str.isalnum, gap.question[:500]))
        and answer(store, listing, gap.question, understand(gap.question[:500])).source
        in ("none", "similar_products")
    ]
    return found[:_SHOWN]
