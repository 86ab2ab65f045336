"""Every threshold on a model's output. `training/calibration.py` fits them, and says to what."""

from functools import cache

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from skill.inference.files import MODELS
from skill.inference.sessions import Floats

CALIBRATION = MODELS / "calibration.json"


class Thresholds(msgspec.Struct, frozen=True):
    """The least probability, or cosine, at which each thing is so."""

    wordings_share: float
    """The weight of the encoder's opinion of a hazard, beside the judge's."""
    hazard: float
    """A question gets a warning, and no yes or no."""
    doubtful: float
    """A question is not clearly harmless, so no vote is spoken."""
    particular: float
    worth_confirming: float
    """The twin head's, for the judge to be asked."""
    twin_heads_share: float
    """Its weight, beside the judge's."""
    same: float
    """By the judge and the twin head together."""
    opposite: float
    answers: float
    """Some lines of a listing are quoted."""
    remark: float
    """The same for a review, or for an owner's answer to another question."""
    settles: float
    """They are spoken as a yes or a no."""
    line: float
    """A further line is read with the best one."""
    stance: float
    """A customer's answer counts as a yes or a no."""
    aside: float
    """A sentence of an answer may be left out."""
    caveat: float
    unfit: float
    equivalent: float
    unsure_pair: float
    """How near `equivalent` a pair of answers goes to the judge."""
    probably_yes: float
    probably_no: float
    same_kind: float
    """Of two titles."""
    says_its_kind: float
    """Of a title and its product's kind."""
    fact: float
    """A question is taken to be on price, stock, options or rating."""
    command: float
    """Words are acted on as a command that is hard to undo."""
    sure_match: float
    """The ranker's best product needs no second opinion."""
    judges_share: float
    """The weight of that opinion."""
    found: float
    """A search has found anything."""
    listed: float
    """A further product is listed, as a share of the best one's chance."""


@cache
def thresholds() -> Thresholds:
    """Read the shipped thresholds."""
    return msgspec.json.decode(CALIBRATION.read_bytes(), type=Thresholds)


def pooled(first: ArrayLike, second: ArrayLike, share: float) -> Floats:
    """Average two models' log probabilities along the last axis. The second has this share."""
    ours, theirs = (np.asarray(chances, np.float32) + 1e-6 for chances in (first, second))
    both = ours ** (1 - share) * theirs**share
    mixed: Floats = both / both.sum(-1, keepdims=True)
    return mixed
