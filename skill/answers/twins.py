"""Step 1's search: which of a product's own questions ask what the shopper asked."""

from dataclasses import dataclass

from skill.answers.ballot import Nearby
from skill.inference.matcher import confirm_twin
from skill.inference.wording import normalise
from skill.store.entries import ReadQuestion
from skill.store.interface import Category

_WORTH_CONFIRMING = 0.15
_NEAR = 0.45  # the cosine
_NEARLY = 0.5
_CONFIRMED = 0.78
_MATCHER_SHARE = 0.7  # the twin head errs differently, so it keeps a say


@dataclass(frozen=True)
class Twin:
    """A stored question that is probably the shopper's, or its opposite."""

    question: ReadQuestion
    flipped: bool
    chance: float

    @property
    def confirmed(self) -> bool:
        """Whether its answers may be stated as fact. If not, they are only quoted."""
        return self.chance >= _CONFIRMED


def confirm_twins(
    category: Category, asked: str, own: Nearby, pairs: int
) -> tuple[list[Twin], int]:
    """Cross-encode at most `pairs` of the likeliest twins. Returns them and the pairs used."""
    wording = normalise(asked)
    candidates = [
        (category.question(row), match)
        for row, match, twinness in zip(own.rows, own.matches, own.twinness, strict=True)
        if (twinness >= _WORTH_CONFIRMING and match[0] >= _NEAR) or match[0] > 0.99
    ]
    twins, used = [], 0
    for stored, match in sorted(candidates, key=lambda item: not item[0].by_shop):
        if normalise(stored.text) == wording:
            twins.append(Twin(stored, False, 1.0))
        elif stored.answers and used < pairs:
            used += 1
            confirmed = confirm_twin(asked, stored.text)[:2]
            same, opposite = _MATCHER_SHARE * confirmed + (1 - _MATCHER_SHARE) * match[1:3]
            if max(same, opposite) >= _NEARLY:
                twins.append(Twin(stored, bool(opposite > same), float(max(same, opposite))))
    return twins, used
