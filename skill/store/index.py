"""A category's vectors, and exact search over them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skill.domain import Halves, Questions, Rows
from skill.inference.sessions import Floats

_WIDE = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)


def widened(halves: Halves) -> Floats:
    """Convert to single precision, by a table that is twice as fast as `astype`."""
    return _WIDE.take(halves.view(np.uint16), mode="wrap")


def top(scores: Floats, count: int) -> Rows:
    """Find the places of the highest scores, best first."""
    best = (
        np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    )
    return best[np.lexsort((best, -scores[best]))]


def padded(vectors: Halves, counts: Rows) -> Floats:
    """Lay vectors that lie end to end in rows of the given lengths, padded with zeros."""
    present = np.arange(max(1, counts.max())) < counts[:, None]
    rows = np.zeros((*present.shape, vectors.shape[1]), np.float32)
    rows[present] = widened(vectors)
    return rows


@dataclass(frozen=True)
class CategoryIndex:
    """Questions and passages lie product by product, in the order of the products' rows."""

    questions: Halves
    yes_shares: Floats
    """For each question, how far its answers say yes, from 0 to 1. NaN if it cannot vote."""
    voting: Floats
    """The questions that can vote, again, in the form that is quickest to scan."""
    question_starts: Rows
    passages: Halves
    passage_starts: Rows
    profiles: Halves
    """For each product, the description that CPS compares."""
    voters: Rows
    """For each product, a number that it shares with listings of the same Q&A."""

    @cached_property
    def owners(self) -> Rows:
        """The product of each question."""
        return np.repeat(np.arange(len(self.voters)), np.diff(self.question_starts))

    @cached_property
    def _voting_rows(self) -> Rows:
        return np.flatnonzero(~np.isnan(self.yes_shares))

    @cached_property
    def _voting_voters(self) -> Rows:
        return self.voters[self.owners[self._voting_rows]]

    def _found(self, rows: Rows) -> Questions:
        products, vectors = self.owners[rows], widened(self.questions[rows])
        return Questions(rows, vectors, self.yes_shares[rows], products, self.voters[products])

    def own_questions(self, product: int, vector: Floats, count: int) -> Questions:
        """Find a product's nearest questions."""
        start, end = self.question_starts[product : product + 2]
        return self._found(start + top(widened(self.questions[start:end]) @ vector, count))

    def neighbours(self, product: int, vector: Floats, count: int) -> Questions:
        """Find the nearest questions that can vote, among other voters' products."""
        scores = self.voting @ vector
        scores[self._voting_voters == self.voters[product]] = -np.inf
        best = top(scores, count)
        return self._found(self._voting_rows[best[np.isfinite(scores[best])]])

    def profiles_of(self, products: Rows) -> Floats:
        """Give the descriptions that CPS compares."""
        return widened(self.profiles[products])

    def passages_of(self, products: Rows, limit: int) -> Floats:
        """Give each product's first passages, the title foremost, padded with zeros."""
        starts = self.passage_starts[products]
        counts = np.minimum(self.passage_starts[products + 1] - starts, limit)
        places = np.arange(counts.max())
        rows = (starts[:, None] + places)[places < counts[:, None]]
        return padded(self.passages[rows], counts)

    def sample(self, count: int) -> Questions:
        """Draw questions, the same each time."""
        return self._found(
            np.sort(np.random.default_rng(0).permutation(len(self.yes_shares))[:count])
        )
