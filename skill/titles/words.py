"""Splits a title into the words that the tagger labels."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass

from skill.inference.vocabulary import Tokens, vocabulary
from skill.text.speakable import without_markup

TAGS = ("drop", "brand", "name", "detail")
WORD = re.compile(r"\d+(?:[.,/]\d+)+[^\W_]*|[^\W_]+(?:['’][^\W_]+)*|\S")
_TOKEN_LIMIT = 64


@dataclass(frozen=True)
class TitleWords:
    """A title's words, and where each starts among the tagger's tokens."""

    words: list[re.Match[str]]
    first_tokens: list[int]
    tokens: Tokens


def plain_title(title: str) -> str:
    """Drop a title's markup and trade marks."""
    return " ".join(without_markup(title).split())


def split_title(title: str) -> TitleWords:
    """Split as much of the title as the tagger reads, without its markup."""
    text = plain_title(title)
    tokens = vocabulary("wordpiece").tokenize((text, _TOKEN_LIMIT))
    starts = [start for start, _ in tokens.offsets]
    words = [word for word in WORD.finditer(text) if starts and word.start() <= starts[-1]]
    # The type marks a token with no space before it, which tells "T-shirt" from "Sony - Radio".
    joined = [int(start > 0 and text[start - 1] != " ") for start in starts]
    return TitleWords(
        words,
        [1 + bisect_left(starts, word.start()) for word in words],
        Tokens(tokens.ids, [0, *joined, 0], tokens.offsets),
    )


def _places(wanted: list[str], free: list[str | None]) -> list[int]:
    """Find a label's words in the title, taking the longest unbroken runs first."""
    found: list[int] = []
    while wanted:
        runs = (
            range(start, start + size)
            for size in range(len(wanted), 0, -1)
            for start in sorted(range(len(free)), key=lambda i: bool(found) and i < found[-1])
            if free[start : start + size] == wanted[:size] and start not in found
        )
        run = next(runs, range(0))
        found += run
        wanted = wanted[max(1, len(run)) :]
    return found


def locate(words: list[str], parts: Mapping[str, str]) -> list[int]:
    """Give each word the index in `TAGS` of the part that it belongs to."""
    tags = [0] * len(words)
    for tag in range(1, len(TAGS)):
        free = [None if taken else word.lower() for word, taken in zip(words, tags, strict=True)]
        for place in _places(WORD.findall(parts[TAGS[tag]].lower()), free):
            tags[place] = tag
    return tags
