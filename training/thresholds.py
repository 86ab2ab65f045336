"""Chooses a threshold on scores, given which of them ought to pass it."""

from collections.abc import Sequence

import numpy as np


def _curve(scores: Sequence[float], wanted: Sequence[bool]) -> tuple[np.ndarray, ...]:
    """Give each score from the highest down, with the precision and the recall at it."""
    order = np.argsort(-np.array(scores), kind="stable")
    hits = np.cumsum(np.array(wanted, float)[order])
    return np.array(scores)[order], hits / np.arange(1, len(order) + 1), hits / max(1, hits[-1])


def for_precision(scores: Sequence[float], wanted: Sequence[bool], least: float) -> float:
    """Give the lowest threshold at which this share of what passes is right, or else the best."""
    ordered, precisions, _ = _curve(scores, wanted)
    precisions[: len(precisions) // 20] = 0  # too few to tell
    return float(ordered[np.flatnonzero(precisions >= min(least, precisions.max()))[-1]])


def for_recall(scores: Sequence[float], wanted: Sequence[bool], least: float) -> float:
    """Give the highest threshold that lets this share of the wanted ones pass."""
    ordered, _, recalls = _curve(scores, wanted)
    return float(ordered[np.argmax(recalls >= least)])


def for_f_score(scores: Sequence[float], wanted: Sequence[bool], beta: float = 1) -> float:
    """Give the threshold with the best F-score, in which recall counts `beta` times as much."""
    ordered, precisions, recalls = _curve(scores, wanted)
    best = int(np.argmax(precisions * recalls / (beta**2 * precisions + recalls + 1e-9)))
    return float(ordered[best : best + 2].mean())


def f_score(scores: Sequence[float], wanted: Sequence[bool], threshold: float) -> float:
    """Give F1 at a threshold."""
    passed, truth = np.array(scores) >= threshold, np.array(wanted)
    return float(2 * (passed & truth).sum() / (passed.sum() + truth.sum()))
