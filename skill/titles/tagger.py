"""Finds the brand, name and detail in a title."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from skill.domain import TitleParts
from skill.inference.files import MODELS
from skill.inference.sessions import Floats, run
from skill.inference.vocabulary import vocabulary
from skill.titles.words import TAGS, split_title

UNNAMED = "unnamed product"
COMPOUNDS = MODELS / "compounds.txt"
_DROP, _BRAND, _NAME, _DETAIL = range(len(TAGS))
_JOINERS = "&+"


def _likeliest_name(chances: Floats) -> list[int]:
    """Choose the words with the best expected F1 against the true name. Never none."""
    order = np.argsort(-chances, kind="stable")
    expected = 2 * np.cumsum(chances[order]) / (np.arange(1, len(order) + 1) + chances.sum())
    return [int(place) for place in order[: expected.argmax() + 1]]


@cache
def _compounds() -> frozenset[str]:
    return frozenset(COMPOUNDS.read_text("utf-8").splitlines())


def _complete_compound(words: list[re.Match[str]], tags: NDArray[np.intp]) -> None:
    """Do not start the name in the middle of "noise cancelling"."""
    first = int(np.argmax(tags == _NAME))
    for before in [place for place in range(first) if words[place][0] != "-"][-1:]:
        pair = f"{words[before][0]} {words[first][0]}".lower()
        if tags[before] != _BRAND and pair in _compounds():
            tags[before] = _NAME


def _drop_repeats(words: list[re.Match[str]], tags: NDArray[np.intp]) -> None:
    """Drop a word that a part already has, unless they are in one run, as in "Side-by-Side"."""
    seen: dict[tuple[str, int], int] = {}
    for place, word in enumerate(words):
        first = seen.setdefault((word[0].lower(), int(tags[place])), place)
        between = (i for i in range(first, place) if words[i][0].isalnum())
        if any(tags[i] != tags[place] for i in between):
            tags[place] = _DROP


def join_words(words: list[re.Match[str]], kept: list[int]) -> str:
    """Join the kept words, with the punctuation that binds them, as in "T-shirt" and "M&M's"."""
    text = ""
    for before, place in zip([-9, *kept], kept, strict=False):
        word = words[place]
        gap = word.string[words[before].end() : word.start()] if 0 < place - before <= 2 else " "
        binds = gap in ("", "-", "'", "’", ".", "/") or gap.strip() in tuple(_JOINERS)
        text += (gap if binds else " ") + word[0]
    return text.strip()


def tag_title(title: str) -> TitleParts:
    """Tag a title. The name is never empty."""
    split = split_title(title)
    is_word = np.array([word[0][0].isalnum() for word in split.words], bool)
    if not is_word.any():
        return TitleParts("", UNNAMED, "", 0.0)
    chances = run("tagger", **vocabulary("wordpiece").inputs(split.tokens))[0][split.first_tokens]
    name = _likeliest_name((chances[:, _NAME] + 1e-6) * is_word)
    tags = np.where(np.arange(len(TAGS)) == _NAME, -1, chances).argmax(1)
    tags[name] = _NAME
    _complete_compound(split.words, tags)
    _drop_repeats(split.words, tags)
    brand, name_words, detail = (
        join_words(split.words, np.flatnonzero((tags == tag) & is_word).tolist())
        for tag in (_BRAND, _NAME, _DETAIL)
    )
    doubt = np.abs(chances[:, [_BRAND, _NAME]] - (tags[:, None] == [_BRAND, _NAME]))[is_word].max()
    return TitleParts(brand, name_words, detail, round(1 - float(doubt), 3))
