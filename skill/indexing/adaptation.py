"""Adapts CPS and the vote's calibration to a category's own Q&A, without torch."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from skill.answers.cps import count, shipped_tuning, sigmoid
from skill.indexing.profiles import CategoryEvidence
from skill.indexing.trials import FOLDS, Trial, fold, trials
from skill.store.entries import Tuning

_Array = NDArray[np.float64]

DRIFT = 0.1
"""The share of a category that may change before what was fitted to it is fitted again."""
_FEWEST_TRIALS = 300
_MOST_TRIALS = 2400
_TRUST_IN_SHIPPED = 25.0  # the precision of a normal prior around the shipped weights


def _fit(
    features: _Array, wanted: _Array, start: Sequence[float], low: _Array, high: _Array
) -> list[float]:
    """Fit P(yes) = low + (high - low) * sigmoid(features @ weights), by Fisher scoring."""
    weights = np.array(start)
    for _ in range(8):
        share = sigmoid(features @ weights)
        chance = (low + (high - low) * share).clip(1e-3, 1 - 1e-3)
        slopes = features * ((high - low) * share * (1 - share))[:, None]
        scaled = slopes / (chance * (1 - chance))[:, None]
        gradient = scaled.T @ (wanted - chance) - _TRUST_IN_SHIPPED * (weights - start)
        curvature = scaled.T @ slopes + _TRUST_IN_SHIPPED * np.eye(len(weights))
        weights += np.linalg.solve(curvature, gradient)
    return [round(float(weight), 4) for weight in weights]


def _experts(cases: Sequence[Trial], tuning: Tuning) -> _Array:
    return np.array([count(case.ballot, tuning).experts for case in cases], float)


def tune(cases: Sequence[Trial], start: Tuning) -> Tuning:
    """Fit CPS to whether twins' answers agree, then the mixture to the true answers."""
    counts = [count(case.ballot, start) for case in cases]
    leans = np.array([case.lean for case in cases])
    sizes = [len(counted.cps) for counted in counts]
    prior = np.repeat(sigmoid(np.array([c.experts[1:3].sum() for c in counts])), sizes)
    twinness, says, features = (
        np.concatenate([getattr(counted, name) for counted in counts]).astype(float)
        for name in ("twinness", "says_yes", "features")
    )
    # With probability CPS a twin's answer carries over; otherwise it tells us nothing.
    carried = prior + twinness * (says - prior)
    cps = _fit(features, np.repeat(leans, sizes), start.cps, prior, carried)
    experts = _experts(cases, Tuning(cps, start.mixture))
    return Tuning(cps, _fit(experts, leans, start.mixture, np.zeros(1), np.ones(1)))


def _losses(cases: Sequence[Trial], tuning: Tuning) -> _Array:
    chances = sigmoid(_experts(cases, tuning) @ tuning.mixture).clip(1e-4, 1 - 1e-4)
    leans = np.array([case.lean for case in cases])
    losses: _Array = -(leans * np.log(chances) + (1 - leans) * np.log(1 - chances))
    return losses


def _best_tuning(evidence: CategoryEvidence) -> Tuning:
    """Keep the shipped weights, unless adapted ones do clearly better on unseen products."""
    shipped = shipped_tuning()
    folds = (trials(evidence, fold(evidence, number), _MOST_TRIALS) for number in range(FOLDS))
    cases = list(islice(chain.from_iterable(folds), _MOST_TRIALS))
    voters = evidence.index.voters
    held = [case for case in cases if voters[case.product] % 3 == 0]
    rest = [case for case in cases if voters[case.product] % 3]
    if min(len(held), len(rest)) < _FEWEST_TRIALS // 4:
        return shipped
    gains = _losses(held, shipped) - _losses(held, tune(rest, shipped))
    return tune(cases, shipped) if gains.mean() > gains.std() / len(gains) ** 0.5 else shipped


def adapt(evidence: CategoryEvidence, earlier: Tuning | None) -> Tuning:
    """Choose a category's weights. Earlier ones stand until its evidence has drifted."""
    questions = int(np.count_nonzero(~np.isnan(evidence.index.leans)))
    if questions < _FEWEST_TRIALS:
        return shipped_tuning()
    if earlier and abs(questions - earlier.questions) <= DRIFT * earlier.questions:
        return earlier
    return replace(_best_tuning(evidence), questions=questions)
