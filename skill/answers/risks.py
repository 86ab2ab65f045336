"""Tells whether a wrong guess could hurt, and whether other products can speak for this one."""

from dataclasses import dataclass

from skill.inference.calibration import pooled, thresholds
from skill.inference.encoder import TOPICS, Encoding
from skill.inference.judge import risk_of


@dataclass(frozen=True)
class Risk:
    """Two opinions: the judge knows the product, and the encoder far more real wordings."""

    given_the_product: float
    by_the_wording: float
    particular: float

    @classmethod
    def of(cls, question: str, encoding: Encoding, name: str) -> "Risk":
        """Weigh a question about a named product."""
        judged, worded = risk_of(question, name), encoding.topics[TOPICS.index("sensitive")]
        return cls(judged["hazard"], float(worded), judged["particular"])

    def hazard(self, wordings_share: float) -> float:
        """Average the two opinions' log odds."""
        ours, theirs = self.given_the_product, self.by_the_wording
        return float(pooled((ours, 1 - ours), (theirs, 1 - theirs), wordings_share)[0])

    @property
    def is_sensitive(self) -> bool:
        """Whether it gets a warning, and no yes or no."""
        return self.hazard(thresholds().wordings_share) >= thresholds().hazard

    @property
    def is_clearly_harmless(self) -> bool:
        """Whether other products may be brought up at all."""
        return self.hazard(thresholds().wordings_share) < thresholds().doubtful

    @property
    def allows_a_vote(self) -> bool:
        """Whether other products' answers may stand for this one's."""
        return self.is_clearly_harmless and self.particular < thresholds().particular
