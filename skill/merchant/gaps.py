"""Questions that shoppers are likely to ask, and that a product cannot answer yet."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from skill.answers.answerer import answer
from skill.answers.questions import understand
from skill.catalog.kinds import kind_of
from skill.domain import Listing
from skill.inference.encoder import encode
from skill.inference.sessions import Floats
from skill.merchant.themes import themes
from skill.store.digests import digest
from skill.store.interface import Category, Store
from skill.titles.spoken import parts_of

_SAMPLE = 4000  # questions; a common theme is common in a sample too
_THEMES = 30
_SHOWN = 12
_SURVEYED = 20  # products


@dataclass(frozen=True)
class Gap:
    """A question, and how many products it has been asked about: none, if it is only typical."""

    question: str
    products: int = 0


@dataclass(frozen=True)
class Coverage:
    """How many typical questions a sample of the products can answer."""

    products: int
    asked: int
    answered: int
    missed: list[tuple[str, str, int]]
    """A category, a question, and how many of the sample lack its answer. The most first."""


@lru_cache(maxsize=8)
def _common_questions(category: Category) -> list[Gap]:
    sample, found = category.index.sample(_SAMPLE), []
    for group in themes(sample.vectors)[: 2 * _THEMES]:
        vectors = sample.vectors[group]
        typical = sample.rows[group][(vectors @ vectors.mean(0)).argmax()]
        found.append(Gap(category.question(typical).text[:500], len(set(sample.voters[group]))))
    common = (gap for gap in found if gap.products > 1 and any(map(str.isalnum, gap.question)))
    return sorted(common, key=lambda gap: -gap.products)[:_THEMES]


@cache
def _typical() -> tuple[Floats, list[list[str]]]:
    """Give a vector for each name of a kind, and that kind's model-written questions."""
    lines = Path(__file__).with_name("typical_questions.txt").read_text("utf-8").splitlines()
    rows = (line.split(" | ") for line in lines)
    kinds = [(name, questions) for names, *questions in rows for name in names.split(", ")]
    return np.stack([encode(name).vector for name, _ in kinds]), [asked for _, asked in kinds]


def typical_questions(listing: Listing) -> list[str]:
    """Give what is usually asked of the kind that is nearest to this product's."""
    vectors, questions = _typical()
    name = parts_of(listing).name
    names = (kind_of(listing.product) or name, name)
    sought = np.sum([encode(name).vector for name in names], 0)
    return questions[int((vectors @ sought).argmax())]


def _is_unanswered(store: Store, listing: Listing, question: str) -> bool:
    return answer(store, listing, understand(question)).source in ("none", "similar_products")


def _likely(store: Store, listing: Listing) -> Iterator[Gap]:
    every = [*_common_questions(store.category(listing.product.category))]
    every += map(Gap, typical_questions(listing))
    groups = themes(np.stack([encode(gap.question).vector for gap in every]))
    return (every[first] for first in sorted(group[0] for group in groups))


def gaps(store: Store, listing: Listing) -> list[Gap]:
    """List the likely questions on which the product has no evidence of its own."""
    found = (g for g in _likely(store, listing) if _is_unanswered(store, listing, g.question))
    return list(islice(found, _SHOWN))


def coverage(store: Store) -> Coverage:
    """Put their typical questions to a fixed sample of the products."""
    offered = (item.product.id for item in store.products.all() if item.product.offered)
    sample = [*map(store.listing, sorted(offered, key=digest)[:_SURVEYED])]
    asked, missed = 0, defaultdict[str, Counter[str]](Counter)
    for listing in sample:
        questions = typical_questions(listing)
        asked += len(questions)
        missed[listing.product.category].update(
            question for question in questions if _is_unanswered(store, listing, question)
        )
    ranked = [(name, q, count) for name, own in missed.items() for q, count in own.items()]
    ranked.sort(key=lambda item: -item[2])
    return Coverage(len(sample), asked, asked - sum(n for *_, n in ranked), ranked[:_SHOWN])
