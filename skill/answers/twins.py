"""Step 1's search: which of a product's own questions ask what the shopper asked."""

from dataclasses import dataclass

from skill.answers.ballot import Nearby
from skill.answers.stance import SENSITIVE
from skill.inference.matcher import Allowance
from skill.inference.wording import normalise
from skill.store.entries import ReadQuestion
from skill.store.interface import Category

_WORTH_CONFIRMING = 0.1
_IDENTICAL = 0.95  # int8 arithmetic moves a question that was read beside its answer
_NEARLY, _NEARLY_OPPOSITE = 0.3, 0.7
_NEARLY_SENSITIVE = 0.5  # an answer about another allergen is easily taken for this one's
_CONFIRMED = 0.87
_CONFIRMED_OPPOSITE = 0.92  # a wrong flip says the answer backwards
_MATCHER_SHARE = 0.85  # the twin head errs differently, so it keeps a say


@dataclass(frozen=True)
class Twin:
    """A stored question that is probably the shopper's, or its opposite."""

    question: ReadQuestion
    flipped: bool
    chance: float

    @property
    def confirmed(self) -> bool:
        """Whether its answers may be stated as fact. If not, they are only quoted."""
        return self.chance >= (_CONFIRMED_OPPOSITE if self.flipped else _CONFIRMED)


def confirm_twins(category: Category, asked: str, own: Nearby, allowance: Allowance) -> list[Twin]:
    """Cross-encode the likeliest twins, as far as the allowance goes."""
    wording = normalise(asked)
    candidates = [
        (category.question(row), match)
        for row, match, twinness in zip(own.rows, own.matches, own.twinness, strict=True)
        if twinness >= _WORTH_CONFIRMING or match[0] > _IDENTICAL
    ]
    twins = []
    for stored, match in sorted(candidates, key=lambda item: not item[0].by_shop):
        if normalise(stored.text) == wording:
            twins.append(Twin(stored, False, 1.0))
        elif stored.answers and (said := allowance.confirm_twin(asked, stored.text)) is not None:
            same, opposite = _MATCHER_SHARE * said[:2] + (1 - _MATCHER_SHARE) * match[1:3]
            nearly = _NEARLY_SENSITIVE if stored.sensitive >= SENSITIVE else _NEARLY
            if same >= nearly or opposite >= _NEARLY_OPPOSITE:
                twins.append(Twin(stored, bool(opposite > same), float(max(same, opposite))))
    return twins
