"""Makes pairs that look like a match and are not."""

import random
import re
from functools import cache

import numpy as np

from skill.inference.encoder import encode, relate
from skill.inference.sessions import Floats
from skill.inference.wording import normalise
from training.loop import some
from training.pairs import Pair

_NUMBER = re.compile(r"\d+")
_SHORT_PAIR = 18  # words
_LOOSELY = (0.3, 0.62)  # cosines; nearly all true twins lie above
_DISTRACTORS = 60
_ALIKE_QUESTIONS = 0.45


@cache
def vector_of(text: str) -> Floats:
    """Encode a text, once."""
    return encode(text).vector


def changed_numbers(twins: list[Pair]) -> list[Pair]:
    """Make near misses: where twins share a number, change it in one."""
    changed = []
    for pair in twins:
        question, other = normalise(pair.question), normalise(pair.other)
        shared = sorted(set(_NUMBER.findall(question)) & set(_NUMBER.findall(other)))
        if shared and pair.label != "different" and len(question.split()) < 12:
            number = random.choice(shared)
            step = random.choice((1, 2, 3)) * 10 ** random.randrange(len(number))
            wrong = re.sub(rf"(?<!\d){number}(?!\d)", str(int(number) + step), question)
            changed.append(Pair(wrong, other, "different"))
    return changed


def distractors(passages: list[Pair], count: int) -> list[Pair]:
    """Pair questions with a look-alike passage that answers quite another question."""
    questions = np.stack([vector_of(pair.question) for pair in passages])
    texts = np.stack([vector_of(pair.other) for pair in passages])
    found = []
    for i in random.choices(range(len(passages)), k=count):
        pool = np.array(random.sample(range(len(passages)), _DISTRACTORS))
        pool = pool[questions[pool] @ questions[i] < _ALIKE_QUESTIONS]
        nearest = pool[(texts[pool] @ questions[i]).argmax()]
        found.append(Pair(passages[i].question, passages[nearest].other, "nothing"))
    return found


def strangers(twins: list[Pair], count: int) -> list[Pair]:
    """Pair loosely related questions that the twin head lets through.

    Every labelled `different` pair shares words, so without these the matcher learns that
    questions with few words in common are opposites.
    """
    short = [pair for pair in twins if len(f"{pair.question} {pair.other}".split()) <= _SHORT_PAIR]
    opposites = [pair for pair in short if pair.label == "opposite"]
    chosen = some(opposites, 1500) + some(short, 2500)
    asked, stored = (
        np.stack([vector_of(getattr(p, side)) for p in chosen]) for side in ("question", "other")
    )
    found = []
    for i, pair in enumerate(chosen):
        cosines = stored @ asked[i]
        pool = np.flatnonzero((cosines > _LOOSELY[0]) & (cosines < _LOOSELY[1]))
        pool = np.array([j for j in pool if chosen[j].other != pair.other][:200], int)
        if len(pool) and len(pool := pool[relate(asked[i], stored[pool])[:, 2] < 0.85]):
            found.append(Pair(pair.question, chosen[random.choice(pool)].other, "different"))
    return some(found, count)
