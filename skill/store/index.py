"""A category's vectors, and exact search over them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from skill.inference.sessions import Floats

Rows = NDArray[np.intp]


def top(scores: Floats, count: int) -> Rows:
    """Find the places of the highest scores, best first."""
    best = (
        np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    )
    return best[np.lexsort((best, -scores[best]))]


@dataclass(frozen=True)
class CategoryIndex:
    """Questions and passages lie product by product, in the order of the products' rows."""

    questions: NDArray[np.float16]
    leans: Floats
    """For each question, how far its answers say yes, from 0 to 1. NaN if it cannot vote."""
    voting: Floats
    """The questions that can vote, again, in the form that is quickest to scan."""
    question_starts: Rows
    passages: NDArray[np.float16]
    passage_starts: Rows
    profiles: NDArray[np.float16]
    """For each product, the description that CPS compares."""
    voters: Rows
    """For each product, a number that it shares with listings of the same Q&A."""

    @cached_property
    def owners(self) -> Rows:
        """The product of each question."""
        return np.repeat(np.arange(len(self.voters)), np.diff(self.question_starts))

    @cached_property
    def _voting_rows(self) -> Rows:
        return np.flatnonzero(~np.isnan(self.leans))

    @cached_property
    def _voting_voters(self) -> Rows:
        return self.voters[self.owners[self._voting_rows]]

    def own_questions(self, product: int) -> slice:
        """Give the rows of a product's questions."""
        return slice(int(self.question_starts[product]), int(self.question_starts[product + 1]))

    def own_passages(self, product: int) -> slice:
        """Give the rows of a product's passages."""
        return slice(int(self.passage_starts[product]), int(self.passage_starts[product + 1]))

    def title_closeness(self, product: int, others: Rows) -> Floats:
        """Compare a product's first passage, its title, with others'. NaN where there is none."""
        products = np.array([product, *others])
        starts = self.passage_starts[products]
        described = self.passage_starts[products + 1] > starts
        titles = np.full((len(products), self.passages.shape[1]), np.nan, np.float32)
        titles[described] = self.passages[starts[described]]
        closeness: Floats = titles[1:] @ titles[0]
        return closeness

    def neighbours(self, product: int, vector: Floats, count: int) -> Rows:
        """Find the nearest questions that can vote, among other voters' products."""
        scores = self.voting @ vector
        scores[self._voting_voters == self.voters[product]] = -np.inf
        best = top(scores, count)
        rows: Rows = self._voting_rows[best[np.isfinite(scores[best])]]
        return rows
