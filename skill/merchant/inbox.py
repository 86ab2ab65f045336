"""Questions that wait for the merchant's answer."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from skill.answers.answerer import answer, understand
from skill.inference.encoder import encode
from skill.merchant.themes import themes
from skill.store.entries import Listing
from skill.store.interface import Store
from skill.store.journal import Note

AnswerTimes = dict[tuple[str, str], int]
_SHOWN = 100


@dataclass(frozen=True)
class Waiting:
    """A question about one product, in all its wordings, the commonest first."""

    listing: Listing
    wordings: list[str]
    unanswered: int
    wrong: int
    latest: int


def _is_settled(store: Store, item: Waiting, answered: AnswerTimes) -> bool:
    """Tell whether the shop has answered since, or, if nobody complained, anyone has."""
    finding = answer(store, item.listing, item.wordings[0], understand(item.wordings[0]))
    if not item.wrong:
        return finding.verdict != "unknown"
    by_shop = (e for e in finding.evidence if e.speaker == "shop")
    return any(answered.get((e.product, e.question or ""), 0) > item.latest for e in by_shop)


def inbox(store: Store, notes: Iterable[Note], answered: AnswerTimes) -> list[Waiting]:
    """Merge the notes by twin, and rank them by how often they were asked."""
    by_product: dict[str, list[Note]] = defaultdict(list)
    for note in notes:
        if note.kind != "helped" and any(map(str.isalnum, note.question)):
            by_product[note.product].append(note)
    waiting = []
    for product, own in sorted(by_product.items()):
        if listing := store.products.get(product):
            wordings = [text for text, _ in Counter(note.question for note in own).most_common()]
            for group in themes(np.stack([encode(text).vector for text in wordings])):
                texts = [wordings[place] for place in group]
                merged = [note for note in own if note.question in texts]
                kinds, latest = Counter(n.kind for n in merged), max(n.time for n in merged)
                waiting.append(Waiting(listing, texts, kinds["unanswered"], kinds["wrong"], latest))
    waiting.sort(key=lambda item: -item.unanswered - item.wrong)
    still_open = (item for item in waiting if not _is_settled(store, item, answered))
    return [item for item, _ in zip(still_open, range(_SHOWN), strict=False)]
