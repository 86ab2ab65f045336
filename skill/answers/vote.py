"""Step 3: similar products vote on a yes/no question."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from skill.answers.ballot import Nearby, crowd_nearby, gather, title_closeness
from skill.answers.consolidation import consolidate_evidence, reading_order
from skill.answers.cps import Count, belief, count
from skill.answers.findings import Evidence, Finding, Stance, Verdict, Voter
from skill.answers.stance import SENSITIVE, is_helpful, stance_of
from skill.inference.sessions import Floats
from skill.store.entries import Listing
from skill.store.interface import Category

SAME_KIND = 0.4
"""The least cosine of the titles of two products of one kind."""
_REAL_TWIN = 0.5
_REAL_OPPOSITE = 0.7  # no matcher confirms a voter, and a wrong flip says its answer backwards
_FEWEST_VOTERS = 2
_MOST_NAMED = 5  # the heaviest; the rest count in the belief, but are hardly similar
_PROBABLY = {"yes": 0.79, "no": 0.85}  # most answers are yes, and a belief in no errs more


@dataclass(frozen=True)
class Vote:
    """The soft evidence on a question. Each step is taken once, and only if it is needed."""

    category: Category
    crowd: Callable[[], Nearby]
    counted: Callable[[], Count]

    def p_yes(self) -> float:
        """Give the vote's belief."""
        return belief(self.counted(), self.category.tuning)


def call_vote(category: Category, product: int, text: str, question: Floats, own: Nearby) -> Vote:
    """Prepare to search the category, and to weigh what is found."""
    index = category.index
    crowd = cache(lambda: crowd_nearby(index, product, question))

    @cache
    def counted() -> Count:
        return count(gather(index, product, text, question, own, crowd()), category.tuning)

    return Vote(category, crowd, counted)


def _verdict(p_yes: float, voters: list[Voter]) -> Verdict:
    """Speak only if the belief is strong and most of the voters, whom the shopper hears, agree."""
    leaning: Stance = "yes" if p_yes >= 0.5 else "no"
    agreeing = sum(voter.stance == leaning for voter in voters)
    if (
        max(p_yes, 1 - p_yes) >= _PROBABLY[leaning]
        and agreeing >= _FEWEST_VOTERS
        and 2 * agreeing > len(voters)
    ):
        return "yes" if leaning == "yes" else "no"
    return "unknown"


def report_vote(listing: Listing, vote: Vote) -> Finding | None:
    """Say how the real twins voted, if there are enough of them."""
    category, others = vote.category, vote.crowd().leaders()
    _, same, opposite, leans = others.matches.T
    flips = opposite > same
    real = np.flatnonzero(
        np.where(flips, opposite >= _REAL_OPPOSITE, others.twinness >= _REAL_TWIN)
    )
    if not listing.product.category:  # then only titles tell what is a similar product
        closeness = title_closeness(category.index, listing.row, others.products[real])
        real = real[~(closeness < SAME_KIND)]
    if len(real) < _FEWEST_VOTERS:
        return None
    voters: list[Voter] = []
    found, counted = [], vote.counted()
    for place in real[np.argsort(-counted.weights[real], kind="stable")]:
        if len(voters) == _MOST_NAMED:
            break
        lean = leans[place]
        stored, flipped = category.question(others.rows[place]), bool(flips[place])
        stance: Stance = "yes" if (lean >= 0.5) != flipped else "no"
        agreeing = [
            a for a in stored.answers if is_helpful(a) and stance_of(a, flipped=flipped) == stance
        ]
        # A product whose owners are split has no vote to report.
        if not agreeing or abs(lean - 0.5) < 0.1 or stored.sensitive >= 4 * SENSITIVE:
            continue
        twin, cps, weight = (
            float(v[place]) for v in (others.twinness, counted.cps, counted.weights)
        )
        voters.append(Voter(stored.product, stored.text, twin, cps, weight, stance))
        answer = max(agreeing, key=lambda a: max(a.yes, a.no))
        said = (answer.text, answer.spoken, stored.text, stored.product)
        found.append((answer, Evidence(*said, stance, "similar", needs_question=flipped)))
    if len(voters) < _FEWEST_VOTERS:
        return None
    yes = sum(voter.stance == "yes" for voter in voters)
    evidence = reading_order(consolidate_evidence(found), "yes" if 2 * yes >= len(voters) else "no")
    verdict = _verdict(vote.p_yes(), voters)
    return Finding(verdict, "similar_products", False, evidence, tuple(voters), believe=vote.p_yes)
