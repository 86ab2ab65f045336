"""Respells a word that speech recognition wrote as its homophone: "wait limit"."""

import gzip
import json
from collections.abc import Callable
from functools import cache

from skill.inference.files import MODELS

HOMOPHONES = MODELS / "homophones.json.gz"
"""Pairs of words as heard, and as shoppers far more often write them."""


@cache
def _swaps() -> dict[str, str]:
    swaps: dict[str, str] = json.loads(gzip.decompress(HOMOPHONES.read_bytes()))
    return swaps


def respell(text: str, known_words: Callable[[], set[str]]) -> str:
    """Respell a lower-case word only as one that is known, and only if it is not known itself."""
    words = text.split()
    for place in range(len(words) - 1):
        heard = words[place : place + 2]
        if meant := _swaps().get(" ".join(heard), "").split():
            side, known = int(heard[0] == meant[0]), known_words()
            if meant[side] in known and heard[side] not in known:
                words[place + side] = meant[side]
    return " ".join(words)
