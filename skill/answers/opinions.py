"""Sums up a product's reviews: the rating, then distinct praise and complaint."""

from skill.answers.consolidation import group_answers
from skill.answers.findings import Evidence, Fact, Finding
from skill.answers.quotations import quote_customer
from skill.answers.stance import read_question
from skill.catalog.offers import offer_of
from skill.catalog.records import Review
from skill.domain import Listing, Stance

_QUESTION = "Is it good?"  # what the models take each review to answer
_REVIEWS = 24  # of each side
_MOST_QUOTED = 2  # of each side
_MOST_JUDGED = 5


def _by_stars(review: Review) -> Stance:
    stars = review.stars or 3
    return "yes" if stars >= 4 else "no" if stars <= 2 else "unsettled"


def opinions(listing: Listing) -> Finding:
    """Quote the commonest things said for and against. `yes` is praise, and `no` complaint."""
    product = listing.product
    written = [review for review in listing.reviews if review.text]
    some = [
        r
        for side in ("yes", "no", "unsettled")
        for r in [r for r in written if _by_stars(r) == side][:_REVIEWS]
    ]
    answers = read_question(_QUESTION, [review.text for review in some])[1] if some else []
    sides = [
        a.stance if _by_stars(r) == "unsettled" else _by_stars(r)
        for r, a in zip(some, answers, strict=True)
    ]
    groups = group_answers(_QUESTION, answers, sides)
    by_side = [
        [g for g in groups if sides[g[0]] == side][:_MOST_QUOTED]
        for side in ("yes", "no", "unsettled")
    ]
    in_turn = [side[turn] for turn in range(_MOST_QUOTED) for side in by_side if turn < len(side)]
    evidence = []
    for group in in_turn[:_MOST_JUDGED]:
        text = some[group[0]].text
        if spoken := quote_customer(_QUESTION, text).spoken:
            evidence.append(
                Evidence(text, spoken, None, product.id, sides[group[0]], "review", len(group))
            )
    fact = Fact("rating", offer_of(product), stars=product.stars)
    if not (evidence or fact.stars):
        return Finding("unknown", "none", fact=fact)
    return Finding("quoted", "reviews", evidence=tuple(evidence), fact=fact)
