"""Hides some of a category's answered questions, and puts them to the vote."""

import zlib
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from skill.answers.ballot import Ballot, gather, own_nearby
from skill.store.index import CategoryIndex
from skill.store.profiles import CategoryEvidence

FOLDS = 8


@dataclass(frozen=True)
class Trial:
    """A question whose true answer the ballot has not seen."""

    ballot: Ballot
    product: int
    yes_share: float


def _trial(evidence: CategoryEvidence, index: CategoryIndex, row: int) -> Trial:
    whole = evidence.index
    product, vector = int(whole.owners[row]), whole.questions[row].astype(np.float32)
    own = own_nearby(index, product, vector)
    ballot = gather(index, product, evidence.questions[row].text, vector, own)
    halves = {name: getattr(ballot, name).astype(np.float16) for name in ("products", "crowd")}
    return Trial(replace(ballot, **halves), product, float(whole.yes_shares[row]))


def trials(
    evidence: CategoryEvidence, hidden: NDArray[np.bool_], limit: int, one_in: int = 1
) -> list[Trial]:
    """Put up to `limit` of the hidden questions to the rest, from one product in `one_in`."""
    yes_shares, index = evidence.index.yes_shares, evidence.without(hidden).profiled()
    rows = np.flatnonzero(hidden & (np.abs(np.nan_to_num(yes_shares, nan=0.5) - 0.5) > 0.2))
    rows = rows[evidence.index.owners[rows] % one_in == 0]
    chosen = np.sort(np.random.default_rng(0).permutation(rows)[:limit])
    return [_trial(evidence, index, row) for row in chosen]


def fold(evidence: CategoryEvidence, number: int) -> NDArray[np.bool_]:
    """Mark one question in `FOLDS`. Copies of a question on variant listings hide together."""
    hashes = np.array([zlib.crc32(question.text.encode()) for question in evidence.questions])
    voters = evidence.index.voters[evidence.index.owners]
    hidden: NDArray[np.bool_] = (hashes + voters) % FOLDS == number
    return hidden
