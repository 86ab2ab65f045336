"""Questions and complaints that wait for the merchant."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

import msgspec
import numpy as np

from skill.answers.answerer import answer, answer_for_shop
from skill.answers.questions import understand
from skill.catalog.records import WHOLE_SHOP
from skill.domain import Listing
from skill.inference.encoder import encode
from skill.merchant.themes import themes
from skill.store.digests import digest
from skill.store.interface import Storage, Store
from skill.store.journal import Grounds, Note, oldest_kept
from skill.store.overlay import Overlay

_SHOWN = 100


@dataclass(frozen=True)
class Waiting:
    """A question in all its wordings, the commonest first. It is blank if none was asked."""

    listing: Listing | None
    """None for the shop as a whole."""
    wordings: list[str]
    unanswered: int
    wrong: int
    latest: int
    reply: str
    """The last that a shopper called wrong."""
    grounds: Grounds


def _waiting(listing: Listing | None, wordings: list[str], notes: list[Note]) -> Waiting:
    notes = sorted((note for note in notes if note.question in wordings), key=lambda n: n.time)
    complaints = [note for note in notes if note.kind == "wrong"]
    reply, grounds = (complaints[-1].reply, complaints[-1].evidence) if complaints else ("", "")
    counts = (len(notes) - len(complaints), len(complaints), notes[-1].time)
    return Waiting(
        listing, wordings, *counts, reply, msgspec.json.decode(grounds or "{}", type=Grounds)
    )


def _is_settled(store: Store, item: Waiting) -> bool:
    """Tell whether the shop has answered since, or, if nobody complained, anyone has."""
    if not any(map(str.isalnum, item.wordings[0])):
        return not item.wrong
    asked = understand(item.wordings[0])
    finding = answer(store, item.listing, asked) if item.listing else answer_for_shop(store, asked)
    if not item.wrong:
        return finding.verdict != "unknown"
    since = {(a.question, a.answer) for a in store.head.overlay.answers if a.time >= item.latest}
    return any((said.question, said.text) in since for said in finding.evidence)


def inbox(store: Store, notes: Iterable[Note]) -> list[Waiting]:
    """Merge the notes by twin, and rank them by how often they were asked."""
    by_product: dict[str, list[Note]] = defaultdict(list)
    for note in notes:
        dismissed = store.head.overlay.dismissed.get(digest(note.product, note.question), 0)
        if note.kind != "helped" and note.time > dismissed:
            by_product[note.product].append(note)
    waiting = []
    for product, own in sorted(by_product.items()):
        if (listing := store.products.get(product)) or product == WHOLE_SHOP:
            wordings = [text for text, _ in Counter(note.question for note in own).most_common()]
            for group in themes(np.stack([encode(text).vector for text in wordings])):
                waiting.append(_waiting(listing, [wordings[place] for place in group], own))
    waiting.sort(key=lambda item: -item.unanswered - item.wrong)
    return [*islice((item for item in waiting if not _is_settled(store, item)), _SHOWN)]


def dismiss(storage: Storage, product: str, wordings: Iterable[str]) -> None:
    """Take a question out of the inbox, until it is asked again."""
    added = {digest(product, wording): int(time.time()) for wording in wordings}

    def change(overlay: Overlay) -> Overlay:
        kept = {key: when for key, when in overlay.dismissed.items() if when >= oldest_kept()}
        return replace(overlay, dismissed=kept | added)

    storage.amend(change)
