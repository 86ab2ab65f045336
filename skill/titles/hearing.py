"""Reads a search's words as index terms, allowing for how speech recognition mangles names."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz, process

from skill.store.interface import Products
from skill.titles.search_words import sound_of, term, terms

_LONGEST_JOIN = 3
_SPELT_ALIKE = 82
_SOUNDS_ALIKE = 66
_LOOSELY_ALIKE, _LOOSE_LIKENESS = 70, 0.75
_KIN_LIKENESS = 0.85
_SILENT_R = re.compile(r"(?<=[aeiou])r(?![aeiouy])")
_UNVOICED = str.maketrans("BJM", "PXN")  # Metaphone has already folded D, G, V and Z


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


def _misheard(products: Products, heard: str, *, by_spelling: bool) -> Iterator[tuple[str, float]]:
    """Give the title words that an unknown word may have been."""
    words, sounding = products.spellings(heard, sound_of(heard))
    words = words if by_spelling else []
    spelt = process.extract(heard, words, scorer=fuzz.ratio, score_cutoff=_SPELT_ALIKE, limit=3)
    yield from ((word, likeness / 110) for word, likeness, _ in spelt)
    for word in sounding:
        if (likeness := fuzz.ratio(heard, word)) >= _SOUNDS_ALIKE:
            yield word, max(0.8, likeness / 110)


def read_words(products: Products, words: list[str], *, unbroken: bool = False) -> list[Reading]:
    """Give every way to read the words as index terms; if `unbroken`, until a word has none."""
    exact = {span: term(*words[span.start : span.stop]) for span in _spans(words)}
    # A "jogging stroller" may be listed as a "jogger", which has another stem.
    kin = {n: term(word[:-3], "er") for n, word in enumerate(words) if re.search("...ing$", word)}
    known = products.frequencies([*exact.values(), *kin.values()])
    understood = {place for span in exact if exact[span] in known for place in span}
    readings: list[Reading] = []
    for span, spelt in exact.items():
        if unbroken and span.start not in {0, *(reading.places.stop for reading in readings)}:
            continue
        heard = "".join(words[span.start : span.stop])
        if len(span) == 1 and kin.get(span.start) in known:
            readings.append(Reading(span, kin[span.start], _KIN_LIKENESS))
        if spelt in known:
            readings.append(Reading(span, spelt, 1.0))
        elif len(heard) > 3 and heard.isalpha() and not understood.issuperset(span):
            found = _misheard(products, heard, by_spelling=len(span) == 1 or not unbroken)
            own = words[span.start : span.stop]  # "lcd monitor" is not "monitor" misheard
            readings += [Reading(span, term(w), alike) for w, alike in found if w not in own]
    return readings


def word_weights(products: Products, readings: list[Reading], count: int) -> list[float]:
    """Weigh each of `count` words by how few products have it."""
    known = products.frequencies({reading.term for reading in readings})
    holders = [
        max((known.get(r.term, 0) for r in readings if place in r.places), default=0)
        for place in range(count)
    ]
    return [1 + math.log((products.offered + 1) / (n + 1)) for n in holders]


@lru_cache(maxsize=4096)
def _blurred(word: str) -> tuple[str, str]:
    """Give a word's stem, and its sound without what speech recognition easily gets wrong."""
    stem = term(word)
    return stem, sound_of(_SILENT_R.sub("", stem)).translate(_UNVOICED)


def _sounds_like(heard: str, word: str) -> bool:
    """Tell whether speech recognition could have made one word of the other."""
    first, second = _blurred(heard), _blurred(word)
    starts_alike = first[1][:1] == second[1][:1]
    return starts_alike and sum(map(fuzz.ratio, first, second)) / 2 >= _LOOSELY_ALIKE


def loose_readings(words: list[str], text: str) -> list[Reading]:
    """Read words that a text lacks as its own that sound like them: "totla" as "toddler"."""
    own_words = text.split()
    own_terms = {*terms(own_words)}  # not `term_set`, whose cache would keep whole listings
    return [
        Reading(span, term(own), _LOOSE_LIKENESS)
        for span in _spans(words)
        if len(heard := "".join(words[span.start : span.stop])) > 3
        and own_terms.isdisjoint(term(words[place]) for place in span)
        for own in set(own_words)
        if _sounds_like(heard, own) and not heard.startswith(own)  # "lightest" is no "light"
    ]


def compound_readings(words: list[str], text: str) -> list[Reading]:
    """Read words as half of one of a text's: "plane" as "airplane", "stove" as "stovetop"."""
    return [
        Reading(range(place, place + 1), term(own), _LOOSE_LIKENESS)
        for place, word in enumerate(words)
        for own in set(text.split())
        if 3 < len(word) <= len(own) - 3 and (own.startswith(word) or own.endswith(word))
    ]


def share_read(readings: list[Reading], weights: list[float], among: Collection[str]) -> float:
    """Give the share of the words, by weight, that can be read as some of these terms."""
    best = [0.0] * len(weights)
    for reading in readings:
        if reading.term in among:
            for place in reading.places:
                best[place] = max(best[place], reading.likeness)
    return sum(b * weight for b, weight in zip(best, weights, strict=True)) / sum(weights)


@lru_cache(maxsize=4096)
def term_set(words: str) -> frozenset[str]:
    """Give the terms of some spaced search words."""
    return frozenset(terms(words.split()))
