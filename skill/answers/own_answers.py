"""Step 1: what a product's own owners, and the shop, have answered."""

from collections.abc import Sequence
from dataclasses import dataclass

from skill.answers.consolidation import consolidate_evidence
from skill.answers.excerpts import passage_excerpt
from skill.answers.findings import Evidence, Verdict
from skill.answers.stance import is_helpful, stance_of
from skill.answers.twins import Twin

_CLEAR_MAJORITY = 3  # to one


@dataclass(frozen=True)
class OwnAnswers:
    """The consolidated answers to a question's twins."""

    evidence: list[Evidence]
    yes: float
    no: float
    """The weight of answers on each side, allowing for doubt about twins and stances."""


def own_answers(twins: Sequence[Twin], *, yes_no: bool, sensitive: bool) -> OwnAnswers:
    """Turn the twins' helpful answers into evidence on the shopper's question."""
    found, weights = [], {"yes": 0.0, "no": 0.0, "unsettled": 0.0}
    for twin in [twin for twin in twins if twin.confirmed] or twins:
        stored = twin.question
        for answer in stored.answers:
            # The merchant wrote all of it to be heard.
            spoken = passage_excerpt(answer.text, "") if stored.by_shop else answer.spoken
            if not (spoken and (stored.by_shop or is_helpful(answer))):
                continue
            stance = (
                stance_of(answer, flipped=twin.flipped)
                if yes_no and twin.confirmed
                else "unsettled"
            )
            weights[stance] += twin.chance * max(answer.yes, answer.no)
            evidence = Evidence(
                answer.text,
                spoken,
                stored.text,
                stored.product,
                stance,
                "shop" if stored.by_shop else "owner",
                needs_question=twin.flipped or sensitive or not twin.confirmed,
            )
            found.append((answer, evidence))
    return OwnAnswers(consolidate_evidence(found), weights["yes"], weights["no"])


def tally(evidence: Sequence[Evidence]) -> tuple[int, int]:
    """Count the answers that say yes, and those that say no."""
    yes, no = (sum(e.count for e in evidence if e.stance == side) for side in ("yes", "no"))
    return yes, no


def verdict_of(evidence: Sequence[Evidence]) -> Verdict:
    """Decide from the answers. The shop's word settles it; owners need a clear majority."""
    shop = [item for item in evidence if item.speaker == "shop"]
    yes, no = tally(shop or evidence)
    if not (yes or no):
        return "quoted"
    return (
        "yes" if yes >= _CLEAR_MAJORITY * no else "no" if no >= _CLEAR_MAJORITY * yes else "mixed"
    )
