"""After a no, finds a similar product whose own answers say yes."""

import numpy as np

from skill.answers.ballot import Nearby, title_closeness
from skill.answers.offer import offer_of
from skill.answers.own_answers import own_answers, verdict_of
from skill.answers.twins import confirm_twins
from skill.answers.vote import SAME_KIND
from skill.inference.matcher import Allowance
from skill.store.entries import Listing
from skill.store.interface import Store

_LIKELY_TWIN = 0.6


def alternative(
    store: Store, listing: Listing, question: str, others: Nearby, allowance: Allowance
) -> str | None:
    """Confirm the likeliest product, as its own answer would be, within the allowance."""
    category = store.category(listing.product.category)
    _, same, opposite, lean = others.matches.T
    says_yes = np.where(same > opposite, lean, 1 - lean) > 0.75
    places = np.flatnonzero(says_yes & (others.twinness >= _LIKELY_TWIN))
    closeness = title_closeness(category.index, listing.row, others.products[places])
    for place in places[np.argsort(-closeness)][: np.count_nonzero(closeness >= SAME_KIND)]:
        other = store.products.get(category.question(others.rows[place]).product)
        if other and other.product.offered and offer_of(other.product).available is not False:
            twins = confirm_twins(category, question, others.take(np.array([place])), allowance)
            evidence = own_answers(twins, yes_no=True, sensitive=False).evidence
            return other.product.id if verdict_of(evidence) == "yes" else None
    return None
