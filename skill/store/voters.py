"""Colour and size variants share one Q&A page, and must not outvote other products."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from skill.domain import Rows

_RECENT_HOLDERS = 8  # keeps the work linear when thousands of listings share a row


def voter_numbers(pages: Sequence[frozenset[Hashable]]) -> Rows:
    """Give one number to products whose Q&A rows are all alike, or two or more and mostly so."""
    voters = np.arange(len(pages))
    holders: dict[Hashable, list[int]] = defaultdict(list)
    first_with: dict[frozenset[Hashable], int] = {}
    for product, page in enumerate(pages):
        if page and first_with.setdefault(page, product) != product:
            voters[product] = voters[first_with[page]]
            continue
        shared = Counter(other for row in page for other in holders[row][-_RECENT_HOLDERS:])
        for other, count in sorted(shared.items(), key=lambda item: (-item[1], item[0]))[:1]:
            if count >= max(2, min(len(page), len(pages[other])) / 2):
                voters[product] = voters[other]
        for row in page:
            holders[row].append(product)
    return voters
