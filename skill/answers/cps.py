"""Runs the vote model: contextual product similarity, and the experts built on it."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from skill.answers.ballot import Ballot
from skill.inference.files import MODELS
from skill.inference.sessions import Floats, run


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

    @property
    def p_yes(self) -> float:
        """Mix the experts into the probability of yes."""
        return float(0.5 + 0.5 * np.tanh(self.experts @ _weights()["mixture"] / 2))


@cache
def _weights() -> dict[str, Floats]:
    """Read the last layer of CPS, and the weight of each expert."""
    fitted = json.loads((MODELS / "vote.json").read_bytes())
    return {name: np.array(values, np.float32) for name, values in fitted.items()}


def count(ballot: Ballot) -> Count:
    """Score each voter's product against ours, in the context of the question."""
    experts, *voters = run("cps", **ballot.inputs(), last_layer=_weights()["cps"])
    return Count(experts, *(values[1:] for values in voters[:4]))
