"""After a no, finds a similar product whose own answers say yes."""

from skill.answers.own_answers import own_answers
from skill.answers.twins import confirm
from skill.answers.vote import Vote
from skill.catalog.offers import offer_of
from skill.domain import LIKELY


def alternative(vote: Vote) -> str | None:
    """Confirm the likeliest product, as its own answer would be."""
    for place in vote.candidates():
        _, same, opposite, yes_share = vote.crowd.matches[place]
        if (yes_share >= LIKELY) != (same > opposite):
            continue
        other = vote.store.products.get((stored := vote.question(place)).product)
        if other and other.product.offered and offer_of(other.product).can_be_bought:
            twins = [*filter(None, [confirm(vote.asked.text, stored)])]
            own = own_answers(vote.asked, twins, sensitive=False)
            return other.product.id if own.verdict == "yes" and own.owners[0] else None
    return None
