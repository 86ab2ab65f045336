"""Hides some of a shop's answered questions, and sees what the skill says without them."""

import heapq
import math
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from skill.answers.answerer import answer
from skill.answers.questions import understand
from skill.catalog.records import Question
from skill.errors import InputError
from skill.indexing.editing import copy_store
from skill.store.digests import digest
from skill.store.embedded.storage import FolderStorage
from skill.store.interface import Store

_FEWEST = 25
_MOST_HIDDEN = 1000
_HIDDEN_SHARE = 5  # one in


@dataclass(frozen=True)
class Share:
    """A proportion, with its 95% Wilson interval."""

    count: int
    total: int

    def __str__(self) -> str:
        if not self.total:
            return "none"
        z2, share = 1.96**2, self.count / self.total
        middle = (self.count + z2 / 2) / (self.total + z2)
        reach = math.sqrt(z2 * (self.count * (1 - share) + z2 / 4)) / (self.total + z2)
        low, high = max(0, middle - reach), middle + reach
        interval = f"likely between {low:.0%} and {high:.0%}"
        return f"{self.count} of {self.total}, or {share:.0%} ({interval})"


@dataclass(frozen=True)
class Evaluation:
    """How the skill did on the hidden yes/no questions."""

    answered: Share
    right: Share
    always_yes: Share
    """On the questions that the skill answered."""
    always_yes_overall: Share


def _with_clear_answers(store: Store) -> Iterator[tuple[Question, bool]]:
    usable = (q for q in store.questions() if 3 < len(q.text) < 500)
    return (
        (q.record, yes_share > 0.5) for q in usable if abs((yes_share := q.yes_share) - 0.5) > 0.3
    )


def evaluate(store: Store, *, progress: bool = False) -> Evaluation:
    """Ask the hidden questions of a scratch copy of the store that lacks them."""
    clear = sum(1 for _ in _with_clear_answers(store))
    if clear < _FEWEST:
        raise InputError(
            f"the store has {clear} clearly answered yes/no questions; {_FEWEST} are needed"
        )
    count = min(_MOST_HIDDEN, clear // _HIDDEN_SHARE)
    hidden = heapq.nsmallest(count, _with_clear_answers(store), key=digest)
    # Variant listings share their Q&A, and a copy left on one would give the answer away.
    copies = {(q.text, q.texts) for q, _ in hidden}
    catalog = store.records()
    for key, question in catalog.questions.items():
        if (question.text, question.texts) in copies:
            del catalog.questions[key]
    with tempfile.TemporaryDirectory() as scratch:
        storage = FolderStorage(Path(scratch))
        copy_store(store, catalog, storage)
        rest = storage.get()
        verdicts = [
            (answer(rest, rest.listing(q.product), understand(q.text)).verdict, is_yes)
            for q, is_yes in tqdm(hidden, "asking", disable=not progress, delay=1)
        ]
    spoken = [
        (verdict == "yes", is_yes) for verdict, is_yes in verdicts if verdict in ("yes", "no")
    ]
    return Evaluation(
        Share(len(spoken), len(hidden)),
        Share(sum(said == true for said, true in spoken), len(spoken)),
        Share(sum(true for _, true in spoken), len(spoken)),
        Share(sum(true for _, true in hidden), len(hidden)),
    )
