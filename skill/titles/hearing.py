"""Reads a search's words as index terms, allowing for how speech recognition mangles names."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from skill.store.interface import Products
from skill.titles.search_words import sound_of, term, terms

_LONGEST_JOIN = 3
_SPELT_ALIKE = 82
_SOUNDS_ALIKE = 66
_LOOSE_LIKENESS = 0.7


@dataclass(frozen=True)
class Reading:
    """Some neighbouring words of the search, taken as one term of the index."""

    places: range
    term: str
    likeness: float


def _spans(words: list[str]) -> list[range]:
    return [
        range(start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + _LONGEST_JOIN, len(words)) + 1)
    ]


def _misheard(products: Products, heard: str) -> Iterator[tuple[str, float]]:
    """Give the title words that an unknown word may have been."""
    words, sounding = products.spellings(heard, sound_of(heard))
    spelt = process.extract(heard, words, scorer=fuzz.ratio, score_cutoff=_SPELT_ALIKE, limit=3)
    yield from ((word, likeness / 110) for word, likeness, _ in spelt)
    for word in sounding:
        if (likeness := fuzz.ratio(heard, word)) >= _SOUNDS_ALIKE:
            yield word, max(0.8, likeness / 110)


def read_search(products: Products, words: list[str]) -> tuple[list[Reading], list[float]]:
    """Give every way to read the words as index terms, and each word's weight."""
    spans = _spans(words)
    exact = [Reading(span, term(*words[span.start : span.stop]), 1.0) for span in spans]
    known = products.frequencies(reading.term for reading in exact)
    readings = [reading for reading in exact if reading.term in known]
    understood = {place for reading in readings for place in reading.places}
    for span in spans:
        heard = "".join(words[span.start : span.stop])
        if len(heard) > 3 and heard.isalpha() and not understood.issuperset(span):
            found = _misheard(products, heard)
            readings += [Reading(span, term(word), likeness) for word, likeness in found]
    known |= products.frequencies(reading.term for reading in readings if reading.likeness < 1)
    counts = [
        max((known.get(r.term, 0) for r in readings if place in r.places), default=0)
        for place in range(len(words))
    ]
    return readings, [1 + math.log((products.offered + 1) / (n + 1)) for n in counts]


def loose_readings(words: list[str], title: str) -> list[Reading]:
    """Read words as those of one title that sound a little like them: "boss" as "bars"."""
    return [
        Reading(span, term(own), _LOOSE_LIKENESS)
        for span in _spans(words)
        if len(heard := "".join(words[span.start : span.stop])) > 3
        for own in title.split()
        if heard[0] == own[0] and Levenshtein.distance(sound_of(heard), sound_of(own)) <= 1
    ]


@lru_cache(maxsize=4096)
def term_set(words: str) -> frozenset[str]:
    """Give the terms of some spaced search words."""
    return frozenset(terms(words.split()))
