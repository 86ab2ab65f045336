"""Runs the vote model: contextual product similarity, and the experts built on it."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skill.answers.ballot import Ballot
from skill.inference.files import MODELS
from skill.inference.sessions import Floats, run
from skill.store.entries import Tuning


@dataclass(frozen=True)
class Count:
    """The vote model's outputs. Arrays follow the ballot's other products."""

    experts: Floats
    """The log-odds of yes that each adds: 1, question, product, its Q&A, crowd and voters."""
    cps: Floats
    weights: Floats
    says_yes: Floats
    """How far each voter says yes to the question asked, from 0 to 1."""
    twinness: Floats
    features: Floats
    """What the last layer of CPS sees."""


def sigmoid(logits: NDArray[Any]) -> NDArray[np.float64]:
    """Turn log-odds into probabilities."""
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float64)


@cache
def shipped_tuning() -> Tuning:
    """Read the weights that a category has until a build adapts them."""
    return Tuning(**json.loads((MODELS / "vote.json").read_bytes()))


def count(ballot: Ballot, tuning: Tuning) -> Count:
    """Score each voter's product against ours, in the context of the question."""
    experts, *voters = run("cps", **ballot.inputs(), last_layer=np.array(tuning.cps, np.float32))
    return Count(experts, *(values[1:] for values in voters))


def belief(counted: Count, tuning: Tuning) -> float:
    """Mix the experts into the probability of yes."""
    return float(sigmoid(counted.experts @ tuning.mixture))
