"""Questions often asked in a category that a product cannot answer yet."""

from dataclasses import dataclass
from functools import lru_cache

from skill.answers.answerer import answer, understand
from skill.merchant.themes import themes
from skill.store.entries import Listing
from skill.store.interface import Category, Store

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
    sample, gaps = category.index.sample(_SAMPLE), []
    for group in themes(sample.vectors)[: 2 * _THEMES]:
        vectors = sample.vectors[group]
        typical = sample.rows[group][(vectors @ vectors.mean(0)).argmax()]
        gaps.append(Gap(category.question(typical).text, len(set(sample.voters[group]))))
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
