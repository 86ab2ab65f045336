"""Finds products from words as speech recognition delivers them."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from skill.inference.encoder import encode
from skill.inference.vocabulary import vocabulary
from skill.store.entries import Candidate
from skill.store.interface import Products
from skill.titles.hearing import (
    Reading,
    compound_readings,
    loose_readings,
    read_words,
    share_read,
    term_set,
    word_weights,
)
from skill.titles.search_words import noun_term, plain_words, term

_LONGEST_SEARCH = 16  # words
_CANDIDATES = 60
_MOST_OF_IT = 0.72
_MUCH_OF_IT = 0.62
_SOME_OF_IT = 0.4
_A_FOOTHOLD, _RELATED = 0.15, 0.3  # what a loose match needs as heard: coverage and cosine
_OF_ITS_KIND = 0.45
_CLOSE_IN_MEANING = 0.65
_SAME_IN_MEANING = 0.72
_OTHER_NAME = 3  # words; a longer search that the title lacks asks for more than it is
_NEAR_THE_BEST = 0.2


@dataclass(frozen=True)
class Match:
    """A product that a search found."""

    id: str
    coverage: float
    """The share of the search that its title has, rarer words counting more."""
    score: float


def _named(words: str, searched: Collection[str]) -> float:
    """Give the share of some title words that the search has."""
    own = words.split()
    found = {place for place, word in enumerate(own) if term(word) in searched}
    for place, pair in enumerate(map(term, own, own[1:])):
        if pair in searched:
            found |= {place, place + 1}
    return len(found) / max(1, len(own))


def _match(candidate: Candidate, readings: list[Reading], weights: list[float]) -> Match:
    words = candidate.words
    short = term_set(words["name"]) | term_set(words["brand"]) | term_set(words["category"])
    coverage = share_read(readings, weights, short | term_set(words["title"]))
    searched = {reading.term for reading in readings}
    # What a product is counts for more than what it fits: "Xbox" means the console.
    is_it = 0.25 * share_read(readings, weights, short) + 0.2 * _named(words["name"], searched)
    fit = 0.15 * _named(words["title"], searched) + 0.3 * candidate.closeness
    return Match(
        candidate.id, coverage, coverage + is_it + fit + 0.015 * math.log1p(candidate.asked)
    )


def _says_its_kind(candidate: Candidate, readings: list[Reading]) -> bool:
    """Tell "travel kettle" from "travel duffle", for a product that is a kettle."""
    kinds = term_set(candidate.words["category"]) | {noun_term(candidate.words["name"])}
    return any(reading.term in kinds for reading in readings)


@dataclass(frozen=True)
class _Search:
    """Some words, and how they can be read."""

    words: list[str]
    readings: list[Reading]
    weights: list[float]
    unread: set[int]
    """The places of the words that no title has."""
    doubted: set[int]
    """The places of the words that may have been misheard."""
    loosely: bool

    def _guesses(self, title: str) -> list[Reading]:
        """Read the unread and the doubted words as this title's."""
        guesses = [r for r in compound_readings(self.words, title) if r.places.start in self.unread]
        loose = loose_readings(self.words, title) if self.doubted else []
        return guesses + [r for r in loose if self.doubted & {*r.places}]

    def match(self, candidate: Candidate) -> Match | None:
        """Score a candidate, if it is a real match."""
        match, closeness = _match(candidate, self.readings, self.weights), candidate.closeness
        is_its_kind = match.coverage >= _MUCH_OF_IT or _says_its_kind(candidate, self.readings)
        partly = match.coverage >= _SOME_OF_IT and closeness >= _CLOSE_IN_MEANING and is_its_kind
        renamed = len(self.words) <= _OTHER_NAME and closeness >= _SAME_IN_MEANING
        is_real = match.coverage >= _MOST_OF_IT or partly or renamed
        if self.loosely and match.coverage >= _SOME_OF_IT and closeness >= _OF_ITS_KIND:
            is_real = (
                is_real or _named(candidate.words["name"], {r.term for r in self.readings}) > 0
            )
        has_foothold = match.coverage >= _A_FOOTHOLD and closeness >= _RELATED
        if has_foothold and (self.loosely or self.unread):
            readings = self.readings + self._guesses(candidate.words["title"])
            guessed = _match(candidate, readings, self.weights)
            is_plausible = self.loosely or _says_its_kind(candidate, readings)
            if is_plausible and guessed.coverage >= _MOST_OF_IT:
                return guessed
        return match if is_real else None


def search(products: Products, text: str, *, loosely: bool = False) -> list[Match]:
    """Find the products that really match, best first. `loosely`, any word may be misheard."""
    words = plain_words(text[:300])[:_LONGEST_SEARCH]
    if not words:
        return []
    readings = read_words(products, words)
    places = set(range(len(words)))
    unread = places.difference(*(reading.places for reading in readings))
    garbled = {place for place in unread if not vocabulary("wordpiece").has_word(words[place])}
    weights = word_weights(products, readings, len(words))
    sought = _Search(words, readings, weights, unread, places if loosely else garbled, loosely)
    candidates = products.candidates(
        sorted({reading.term for reading in readings}),
        encode(text).vector,
        _CANDIDATES,
    )
    matches = [*filter(None, map(sought.match, candidates))]
    best = max((match.coverage for match in matches), default=0)
    kept = (match for match in matches if match.coverage >= best - _NEAR_THE_BEST)
    return sorted(kept, key=lambda match: (-match.score, match.id))
