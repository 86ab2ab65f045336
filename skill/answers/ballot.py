"""Gathers what the vote needs for one question. Serving, adapting and training share it."""

import re
import zlib
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skill.inference.encoder import relate
from skill.inference.sessions import Floats
from skill.inference.wording import normalise
from skill.store.index import CategoryIndex, Rows, top

NEIGHBOURS = 96
VOTERS = 20
OWN_QUESTIONS = 12
WORDING_BUCKETS = 1 << 15
"""Bucket 0 is kept for padding."""
_WORDS = 40
_PASSAGES = 24  # attributes and bullets come first
_ATTENTION = 12.0


@dataclass(frozen=True)
class Nearby:
    """Stored questions near the one asked."""

    rows: Rows
    matches: Floats
    """For each: cosine, p(same), p(opposite) and lean."""

    @property
    def twinness(self) -> Floats:
        """The probability that each is the same question or its opposite."""
        chances: Floats = self.matches[:, 1] + self.matches[:, 2]
        return chances

    @property
    def cosines(self) -> Floats:
        """How near each is. The twin head was trained on near pairs, and errs on far ones."""
        return self.matches[:, 0]

    def take(self, places: Rows) -> "Nearby":
        """Keep some, in the order given."""
        return Nearby(self.rows[places], self.matches[places])


@dataclass(frozen=True)
class Ballot:
    """A question, with the evidence that can vote on it."""

    question: Floats
    wording: NDArray[np.int64]
    """Its words and pairs of words, hashed."""
    own: Nearby
    others: Nearby
    """The closest twin of each of the likeliest voters."""
    products: Floats
    """Our product and then each voter's: its profile, and its listing as the question sees it."""

    def inputs(self) -> dict[str, NDArray[Any]]:
        """Make the vote model's inputs. A blank first row keeps each from being empty."""
        blank = np.zeros((1, 4), np.float32)
        own = self.own.matches[~np.isnan(self.own.matches[:, 3])]
        return {
            "question": self.question,
            "wording": self.wording,
            "own": np.concatenate([blank, own]),
            "others": np.concatenate([blank, self.others.matches]),
            "products": self.products,
        }


def _nearby(index: CategoryIndex, rows: Rows, question: Floats) -> Nearby:
    vectors = index.questions[rows].astype(np.float32)
    relations = relate(question, vectors)[:, :2] if len(rows) else np.zeros((0, 2), np.float32)
    nearby = Nearby(rows, np.column_stack([vectors @ question, relations, index.leans[rows]]))
    return nearby.take(np.argsort(-nearby.twinness, kind="stable"))


def own_nearby(index: CategoryIndex, product: int, question: Floats) -> Nearby:
    """Find a product's own questions that are likeliest to be twins."""
    own = index.own_questions(product)
    return _nearby(index, own.start + top(index.questions[own] @ question, OWN_QUESTIONS), question)


def _listings_in_context(index: CategoryIndex, products: Rows, question: Floats) -> Floats:
    """Describe each product by its passages, attending to those that the question is about."""
    starts = index.passage_starts[products]
    counts = np.minimum(index.passage_starts[products + 1] - starts, _PASSAGES)
    present = np.arange(counts.max()) < counts[:, None]
    passages = np.zeros((*present.shape, len(question)), np.float32)
    passages[present] = index.passages[(starts[:, None] + np.arange(counts.max()))[present]]
    weights = np.exp(_ATTENTION * (passages @ question)) * present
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


def gather(index: CategoryIndex, product: int, text: str, question: Floats, own: Nearby) -> Ballot:
    """Search the category, keep the twins, and describe their products."""
    others = _nearby(index, index.neighbours(product, question, NEIGHBOURS), question)
    _, first_of_each = np.unique(index.voters[index.owners[others.rows]], return_index=True)
    others = others.take(np.sort(first_of_each)[:VOTERS])
    products = np.concatenate([[product], index.owners[others.rows]])
    described = [index.profiles[products], _listings_in_context(index, products, question)]
    return Ballot(
        question, _wording(text), own, others, np.concatenate(described, axis=1, dtype=np.float32)
    )
