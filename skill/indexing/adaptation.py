"""Adapts CPS and the vote's calibration to a category's own Q&A, without torch."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, compress, islice

import numpy as np
from numpy.typing import NDArray

from skill.answers.cps import Count, count, shipped_tuning, sigmoid
from skill.indexing.profiles import CategoryEvidence
from skill.indexing.trials import FOLDS, Trial, fold, trials
from skill.indexing.workers import on_every_core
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


def _losses(experts: _Array, mixture: Sequence[float], leans: _Array) -> _Array:
    chances = sigmoid(experts @ mixture).clip(1e-4, 1 - 1e-4)
    losses: _Array = -(leans * np.log(chances) + (1 - leans) * np.log(1 - chances))
    return losses


def _fit_cps(counts: Sequence[Count], leans: _Array, start: Sequence[float]) -> list[float]:
    """Fit CPS to whether twins' answers agree."""
    sizes = [len(counted.cps) for counted in counts]
    prior = np.repeat(sigmoid(np.array([c.experts[1:3].sum() for c in counts])), sizes)
    twinness, says, features = (
        np.concatenate([getattr(counted, name) for counted in counts]).astype(float)
        for name in ("twinness", "says_yes", "features")
    )
    # With probability CPS a twin's answer carries over; otherwise it tells us nothing.
    return _fit(features, np.repeat(leans, sizes), start, prior, prior + twinness * (says - prior))


def tune(cases: Sequence[Trial], held: NDArray[np.bool_], start: Tuning) -> Tuning:
    """Fit CPS and then the mixture, unless that does no clearly better on the held-out cases."""

    def count_all(tuning: Tuning) -> list[Count]:
        return on_every_core(lambda case: count(case.ballot, tuning), cases)

    leans, counts = np.array([case.lean for case in cases]), count_all(start)
    cps = _fit_cps([*compress(counts, ~held)], leans[~held], start.cps)
    before = np.array([counted.experts for counted in counts], float)
    after = np.array([counted.experts for counted in count_all(replace(start, cps=cps))], float)

    def mixture(rows: NDArray[np.bool_]) -> list[float]:
        return _fit(after[rows], leans[rows], start.mixture, np.zeros(1), np.ones(1))

    gains = (_losses(before, start.mixture, leans) - _losses(after, mixture(~held), leans))[held]
    is_better = gains.mean() > gains.std() / len(gains) ** 0.5
    return Tuning(cps, mixture(np.ones_like(held))) if is_better else start


def best_tuning(evidence: CategoryEvidence, start: Tuning) -> Tuning:
    """Tune on the category's own hidden questions, holding out a third of its products."""
    folds = (trials(evidence, fold(evidence, number), _MOST_TRIALS) for number in range(FOLDS))
    cases = list(islice(chain.from_iterable(folds), _MOST_TRIALS))
    held = evidence.index.voters[[case.product for case in cases]] % 3 == 0
    is_enough = min(held.sum(), (~held).sum()) >= _FEWEST_TRIALS // 4
    return tune(cases, held, start) if is_enough else start


def adapt(evidence: CategoryEvidence, earlier: Tuning | None) -> Tuning:
    """Choose a category's weights. Earlier ones stand until its evidence has drifted."""
    questions = int(np.count_nonzero(~np.isnan(evidence.index.leans)))
    if questions < _FEWEST_TRIALS:
        return shipped_tuning()
    if earlier and abs(questions - earlier.questions) <= DRIFT * earlier.questions:
        return earlier
    return replace(best_tuning(evidence, shipped_tuning()), questions=questions)
