"""After a no, finds a similar product whose own answers say yes."""

import numpy as np

from skill.answers.ballot import Ballot
from skill.answers.offer import offer_of
from skill.answers.own_answers import own_answers, verdict_of
from skill.answers.twins import confirm_twins
from skill.store.entries import Listing
from skill.store.store import Store

_LIKELY_TWIN = 0.6
_SAME_KIND = 0.45  # the cosine of two titles


def alternative(
    store: Store, listing: Listing, question: str, ballot: Ballot, pairs: int
) -> str | None:
    """Confirm the likeliest product, as its own answer would be, within `pairs` cross-encodings."""
    if not listing.product.title:
        return None
    category, others = store.category(listing.product.category), ballot.others
    index = category.index
    _, same, opposite, lean = others.matches.T
    says_yes = np.where(same > opposite, lean, 1 - lean) > 0.75
    places = np.flatnonzero(says_yes & (others.twinness >= _LIKELY_TWIN))
    # A product's first passage is its title, if it has one.
    firsts = index.passage_starts[[listing.row, *index.owners[others.rows[places]]]]
    titles = index.passages[firsts.clip(max=len(index.passages) - 1)].astype(np.float32)
    for closeness, place in sorted(zip(titles[1:] @ titles[0], places, strict=True), reverse=True):
        product = store.listing(category.question(others.rows[place]).product).product
        if closeness >= _SAME_KIND and product.offered and offer_of(product).available is not False:
            twins, _ = confirm_twins(category, question, others.take(np.array([place])), pairs)
            evidence = own_answers(twins, yes_no=True, sensitive=False).evidence
            return product.id if verdict_of(evidence) == "yes" else None
    return None
