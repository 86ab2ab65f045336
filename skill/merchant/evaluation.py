"""Hides some of a shop's answered questions, and sees what the skill says without them."""

import math
import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from skill.answers.answerer import answer, understand
from skill.answers.stance import SENSITIVE, lean_of
from skill.catalog.records import Question
from skill.errors import InputError
from skill.indexing.build import write_parts
from skill.indexing.workers import Workers
from skill.store.corrections import Corrections
from skill.store.entries import ReadQuestion
from skill.store.sources import Folder
from skill.store.store import LatestStore, Store
from skill.store.writing import commit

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


def _with_clear_answers(store: Store) -> list[tuple[ReadQuestion, bool]]:
    questions = (q for category in store.categories() for q in category.all_questions())
    usable = (
        q for q in questions if not q.by_shop and q.sensitive < SENSITIVE and 3 < len(q.text) < 500
    )
    return [(q, lean > 0.5) for q in usable if abs((lean := lean_of(q)) - 0.5) > 0.3]


def evaluate(store: Store, *, progress: bool = False) -> Evaluation:
    """Ask the hidden questions of a scratch copy of the store that lacks them."""
    clear = _with_clear_answers(store)
    if len(clear) < _FEWEST:
        raise InputError(
            f"the store has {len(clear)} clearly answered yes/no questions; {_FEWEST} are needed"
        )
    hidden = random.Random(0).sample(clear, min(_MOST_HIDDEN, len(clear) // _HIDDEN_SHARE))  # noqa: S311
    # Variant listings share their Q&A, and a copy left on one would give the answer away.
    copies = {(q.text, tuple(a.text for a in q.answers)) for q, _ in hidden}
    catalog = store.records()
    keys = {Question(q.product, q.text).key for q, _ in hidden}
    catalog.questions = {
        key: q
        for key, q in catalog.questions.items()
        if key not in keys and (q.text, q.answers) not in copies
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        parts = write_parts(folder, catalog, Corrections(folder), store, Workers(progress=progress))
        commit(folder, *parts, store.manifest.settings, None)
        rest = LatestStore(Folder(folder)).get()
        verdicts = [
            (answer(rest, rest.listing(q.product), q.text, understand(q.text)).verdict, is_yes)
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
