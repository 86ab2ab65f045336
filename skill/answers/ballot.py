"""Gathers what the vote needs for one question. Serving and training share it."""

import re
import zlib
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skill.domain import PROFILE_PARTS, Questions, Rows
from skill.inference.encoder import relate
from skill.inference.sessions import Floats
from skill.inference.wording import normalise
from skill.store.interface import Index

Relation = tuple[float, float, float]
"""The chances that two questions are the same, opposite and different."""
NEIGHBOURS = 96
VOTERS = 20
OWN_QUESTIONS = 12
WORDING_BUCKETS = 1 << 15
"""Bucket 0 is kept for padding."""
_WORDS = 40
_PASSAGES = 24  # attributes and bullets come first
_ATTENTION = 12.0
_PART_STARTS = np.cumsum(PROFILE_PARTS)[:-1]


@dataclass(frozen=True)
class Nearby:
    """Stored questions near the one asked."""

    rows: Rows
    products: Rows
    voters: Rows
    matches: Floats
    """For each: cosine, p(same), p(opposite) and yes_share."""

    @property
    def twinness(self) -> Floats:
        """The probability that each is the same question or its opposite."""
        chances: Floats = self.matches[:, 1] + self.matches[:, 2]
        return chances

    @property
    def cosines(self) -> Floats:
        """How near each is."""
        return self.matches[:, 0]

    def relation(self, place: int) -> Relation:
        """Give the twin head's view of one."""
        same, opposite = map(float, self.matches[place, 1:3])
        return same, opposite, max(0, 1 - same - opposite)

    def leaders(self) -> "Nearby":
        """Keep the first, who vote."""
        return self.take(np.arange(min(VOTERS, len(self.rows))))

    def take(self, places: Rows) -> "Nearby":
        """Keep some, in the order given."""
        return Nearby(*(column[places] for column in vars(self).values()))


@dataclass(frozen=True)
class Ballot:
    """A question, with the evidence that can vote on it."""

    question: Floats
    wording: NDArray[np.int64]
    """Its words and pairs of words, hashed."""
    own: Nearby
    others: Nearby
    """The closest twin of each of the likeliest voters."""
    products: NDArray[np.floating]
    """Our product and then each voter's: its profile, and its listing as the question sees it."""
    crowd: NDArray[np.floating]
    """The voters' matches, then looser ones: each with four likenesses of its product to ours."""

    def inputs(self) -> dict[str, NDArray[Any]]:
        """Make the vote model's inputs. A blank first row keeps each from being empty."""
        own = self.own.matches[~np.isnan(self.own.matches[:, 3])]
        return {
            "question": self.question,
            "wording": self.wording,
            "own": _after_blank(own),
            "crowd": _after_blank(self.crowd),
            "products": self.products.astype(np.float32, copy=False),
        }


def _after_blank(rows: NDArray[np.floating]) -> Floats:
    return np.concatenate([np.zeros((1, rows.shape[1])), rows], dtype=np.float32)


def nearby(found: Questions, question: Floats) -> Nearby:
    """Order some questions by how likely each is to be a twin."""
    vectors = found.vectors
    relations = relate(question, vectors)[:, :2] if len(vectors) else np.zeros((0, 2), np.float32)
    matches = np.column_stack([vectors @ question, relations, found.yes_shares])
    every = Nearby(found.rows, found.products, found.voters, matches)
    return every.take(np.argsort(-every.twinness, kind="stable"))


def own_nearby(index: Index, product: int, question: Floats) -> Nearby:
    """Find a product's own questions that are likeliest to be twins."""
    return nearby(index.own_questions(product, question, OWN_QUESTIONS), question)


def title_closeness(index: Index, product: int, others: Rows) -> Floats:
    """Compare a product's first passage, its title, with others'. NaN where there is none."""
    titles = index.passages_of(np.array([product, *others]), 1)[:, 0]
    titles[~titles.any(1)] = np.nan
    closeness: Floats = titles[1:] @ titles[0]
    return closeness


def _listings_in_context(passages: Floats, question: Floats) -> Floats:
    """Describe each product by its passages, attending to those that the question is about."""
    weights = np.exp(_ATTENTION * (cosines := passages @ question)) * (cosines != 0)
    seen: Floats = np.einsum(
        "pn,pnd->pd", weights / (weights.sum(1, keepdims=True) + 1e-9), passages
    )
    return seen


def _wording(text: str) -> NDArray[np.int64]:
    words = ["", *re.findall(r"\w+", normalise(text))[:_WORDS]]
    grams = dict.fromkeys([*words, *map(" ".join, pairwise(words))])
    return np.array(
        [1 + zlib.crc32(gram.encode()) % (WORDING_BUCKETS - 1) for gram in grams], np.int64
    )


def crowd_nearby(
    index: Index, product: int, question: Floats, more: Questions | None = None
) -> Nearby:
    """Search the category for each other voter's likeliest twin, the likeliest first."""
    near = index.neighbours(product, question, NEIGHBOURS)
    if more:
        near = Questions(
            *map(np.concatenate, zip(vars(near).values(), vars(more).values(), strict=True))
        )
    found = nearby(near, question)
    return found.take(np.sort(np.unique(found.voters, return_index=True)[1]))


def gather(
    index: Index,
    product: int,
    text: str,
    question: Floats,
    own: Nearby,
    crowd: Nearby | None = None,
) -> Ballot:
    """Describe the products of the crowd, which is searched for unless it is given."""
    crowd = crowd or crowd_nearby(index, product, question)
    products = np.concatenate([[product], crowd.products])
    *compared, counts = np.split(index.profiles_of(products), _PART_STARTS, 1)
    likenesses = [part[1:] @ part[0] for part in compared]
    seen = _listings_in_context(index.passages_of(products[: VOTERS + 1], _PASSAGES), question)
    described = np.hstack([*(part[: VOTERS + 1] for part in (*compared[:3], counts)), seen])
    return Ballot(
        question,
        _wording(text),
        own,
        crowd.leaders(),
        described,
        np.column_stack([crowd.matches, *likenesses]),
    )
