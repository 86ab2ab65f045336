"""Similar products vote on a yes/no question."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skill.answers.ballot import VOTERS, Nearby, crowd_nearby, gather, title_closeness
from skill.answers.cps import Count, count
from skill.answers.findings import Finding, Verdict, Voter
from skill.answers.own_answers import Given, quoted_groups
from skill.answers.questions import Asked
from skill.answers.twins import confirm
from skill.domain import LIKELY, Listing, Questions, ReadQuestion, category_key
from skill.inference.calibration import thresholds
from skill.store.index import top
from skill.store.interface import Store

FEWEST_VOTERS = 2
MOST_VOTERS = 5
"""The heaviest; the rest count in the belief, but are hardly similar."""
_CLEARLY = 0.1  # a product whose owners are split more evenly has no vote to report


@dataclass(frozen=True)
class Vote:
    """The soft evidence on a question. Each step is taken once, and only if it is needed."""

    store: Store
    listing: Listing
    asked: Asked
    own: Nearby

    def _shops_answers(self) -> Questions | None:
        """Give the merchant's answers on other products of the category, under rows below zero."""
        overlay, ours = self.store.head.overlay, self.listing.product
        found = []
        for place in top(overlay.vectors @ self.asked.encoding.vector, VOTERS):
            stored = overlay.questions[place]
            other = None if np.isnan(stored.yes_share) else self.store.products.get(stored.product)
            is_alike = other and category_key(other.product.category) == category_key(ours.category)
            if other and is_alike and other.product.id != ours.id:
                found.append(
                    (
                        -1 - place,
                        overlay.vectors[place],
                        np.float32(stored.yes_share),
                        other.row,
                        -1 - other.row,
                    )
                )
        return Questions(*map(np.array, zip(*found, strict=True))) if found else None

    @cached_property
    def crowd(self) -> Nearby:
        """Each other voter's likeliest twin."""
        index = self.store.category(self.listing.product.category).index
        return crowd_nearby(
            index, self.listing.row, self.asked.encoding.vector, self._shops_answers()
        )

    @cached_property
    def counted(self) -> Count:
        """The vote model's outputs."""
        index, vector = (
            self.store.category(self.listing.product.category).index,
            self.asked.encoding.vector,
        )
        return count(gather(index, self.listing.row, self.asked.text, vector, self.own, self.crowd))

    def question(self, place: int) -> ReadQuestion:
        """Fetch the question of one of the crowd."""
        if (row := int(self.crowd.rows[place])) < 0:
            return self.store.head.overlay.questions[-1 - row]
        stored = self.store.category(self.listing.product.category).question(row)
        return self.store.head.overlay.without_hidden(stored)

    def candidates(self) -> list[int]:
        """Give the places of the likely twins on the same kind of product."""
        others, index = (
            self.crowd.leaders(),
            self.store.category(self.listing.product.category).index,
        )
        places = np.flatnonzero(likely_voters(others))
        closeness = title_closeness(index, self.listing.row, others.products[places])
        return [int(place) for place in places[~(closeness < thresholds().same_kind)]]

    def confirmed(self, place: int) -> Given | None:
        """Give a voter's firmest answer, if the judge takes its question for the shopper's."""
        stored = self.question(place)
        side = "yes" if stored.yes_share >= LIKELY else "no"
        agreeing = [a for a in stored.answers if a.is_helpful and a.stance == side]
        twin = confirm(self.asked.text, stored, self.crowd.relation(place)) if agreeing else None
        return Given(twin, max(agreeing, key=lambda a: max(a.yes, a.no)), True) if twin else None


def likely_voters(others: Nearby) -> np.ndarray:
    """Mark the questions that the twin head takes for twins, and whose answers lean one way."""
    is_likely: np.ndarray = (others.twinness >= LIKELY) & (
        np.abs(others.matches[:, 3] - 0.5) >= _CLEARLY
    )
    return is_likely


def _verdict(p_yes: float, voters: list[Voter]) -> Verdict:
    """Speak only if the belief is strong and most of the voters, whom the shopper hears, agree."""
    agreeing = sum(voter.stance == ("yes" if p_yes >= LIKELY else "no") for voter in voters)
    if agreeing < FEWEST_VOTERS or 2 * agreeing <= len(voters):
        return "unknown"
    limits = thresholds()
    return (
        "yes"
        if p_yes >= limits.probably_yes
        else "no"
        if 1 - p_yes >= limits.probably_no
        else "unknown"
    )


def _heaviest(vote: Vote, places: list[int]) -> Iterator[tuple[int, Given]]:
    products = set()
    for place in sorted(places, key=lambda place: -vote.counted.weights[place])[:MOST_VOTERS]:
        if (given := vote.confirmed(place)) and given.twin.question.product not in products:
            products.add(given.twin.question.product)
            yield place, given


def report_vote(vote: Vote) -> Finding | None:
    """Say how the confirmed twins voted, if there are enough of them."""
    if len(places := vote.candidates()) < FEWEST_VOTERS:
        return None
    if len(confirmed := [*_heaviest(vote, places)]) < FEWEST_VOTERS:
        return None
    groups = quoted_groups(vote.asked.text, [given for _, given in confirmed])
    counted, voters = vote.counted, []
    for place, given in (item for item in confirmed if item[1].stance != "unsettled"):
        twin, cps, weight = (
            float(v[place]) for v in (vote.crowd.twinness, counted.cps, counted.weights)
        )
        stored = given.twin.question
        voters.append(Voter(stored.product, stored.text, twin, cps, weight, given.stance))
    if len(voters) < FEWEST_VOTERS:
        return None
    evidence = (
        g[0].evidence("similar", len(g), needs_question=False)
        for g in groups
        if g[0].stance != "unsettled"
    )
    return Finding(
        _verdict(counted.p_yes, voters),
        "similar_products",
        False,
        (*evidence,),
        (*voters,),
        believe=lambda: counted.p_yes,
    )
