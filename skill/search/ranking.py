"""Scores candidates: BM25 in each field, with vectors, weighed by a small fitted network."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from skill.inference.encoder import encode
from skill.inference.sessions import Floats, run
from skill.inference.vocabulary import vocabulary
from skill.search.entries import facet
from skill.search.hearing import Reading, read_words
from skill.search.query import Query
from skill.store.finding import Products, SearchEntry, described
from skill.text.words import content_words

_FIELDS = ("title", "kind", "brand", "tags", "options", "code", "name", "about")
_TITLE, _NAME, _ABOUT = 0, 6, 7
_LONGEST_SEARCH = 16  # words
_K1, _B = 1.2, 0.75  # BM25's usual constants
_USUAL_LENGTHS = np.array([16, 4, 2, 4, 6, 4, 3, 60])  # terms in each field
_NEAR_WORDS = 12


@dataclass(frozen=True)
class Sought:
    """A query's words, as the shop's index can read them."""

    words: list[str]
    roles: np.ndarray
    """For each of name, feature and kind, which words are that."""
    readings: list[Reading]
    holders: list[int]
    """How many products have each word in their name, kind, brand, tags or options."""
    weights: Floats
    kinds: tuple[str, ...]
    """The facets of the shop's products that are the kind of thing asked for."""
    broad_kinds: tuple[str, ...]
    """The same, by its last word too."""
    vector: Floats

    @classmethod
    def of(cls, products: Products, query: Query, *, loosely: bool = False) -> "Sought":
        """Read a query that has words."""
        parts = enumerate(
            content_words(text[:300]) for text in (query.name, query.features, query.kind)
        )
        tagged = [(role, word) for role, words in parts for word in words][-_LONGEST_SEARCH:]
        words, roles = (
            [word for _, word in tagged],
            np.arange(3)[:, None] == [role for role, _ in tagged],
        )
        readings = read_words(products, words, {*np.flatnonzero(roles[0])}, loosely=loosely)
        last = [r for r in readings if r.places.stop == len(words) and roles[2, -1]]
        kinds = {facet("is", reading.term): reading for reading in last}
        known = products.frequencies(
            [*kinds, *(t for r in readings for t in (r.term, described(r.term)))]
        )
        holders, anywhere = (
            [
                max((known.get(mark(r.term), 0) for r in readings if n in r.places), default=0)
                for n in range(len(words))
            ]
            for mark in (str, described)
        )
        counts = np.maximum(holders, np.array(anywhere) / 2)
        weights = 0.5 + np.log(1 + (products.offered - counts + 0.5) / (counts + 0.5))
        # "Tank top" is known as a whole, so it is not just any top.
        longest = max((len(r.places) for key, r in kinds.items() if key in known), default=0)
        heads = tuple(key for key, r in kinds.items() if key in known and len(r.places) == longest)
        return cls(
            words,
            roles,
            readings,
            holders,
            weights / weights.sum(),
            heads,
            tuple(key for key in kinds if key in known),
            encode(query.words).vector,
        )

    @property
    def lacks_the_thing(self) -> bool:
        """Whether only descriptions have the word for the kind of thing that is sought."""
        return bool(self.roles[2, -1] and self.groups[-1] and not self.holders[-1])

    @cached_property
    def groups(self) -> list[tuple[str, ...]]:
        """For each word, the terms that it can be read as."""
        places = range(len(self.words))
        return [
            tuple(dict.fromkeys(r.term for r in self.readings if n in r.places)) for n in places
        ]


@lru_cache(maxsize=8192)
def _word_vector(word: str) -> Floats:
    return vocabulary("wordpiece").word_vector(word)


def _matches(sought: Sought, entries: Sequence[SearchEntry]) -> tuple[np.ndarray, np.ndarray]:
    """Give how surely, and BM25's measure of how much, each field of each entry has each word."""
    texts = [entry.fields[name] for entry in entries for name in _FIELDS]
    shape = (len(entries), len(_FIELDS))
    lengths = np.array([text.count(" ") - 1 for text in texts]).reshape(shape)
    damping = _K1 * (1 - _B + _B * lengths / _USUAL_LENGTHS)
    has, much = np.zeros((2, *shape, len(sought.words)))
    for reading in sought.readings:
        spaced, places = f" {reading.term} ", slice(reading.places.start, reading.places.stop)
        uses = np.array([text.count(spaced) for text in texts]).reshape(shape)
        for table, values in ((has, uses > 0), (much, uses / (uses + damping))):
            table[..., places] = np.maximum(
                table[..., places], reading.likeness * values[..., None]
            )
    return has, much


def _likenesses(sought: Sought, entries: Sequence[SearchEntry]) -> np.ndarray:
    """Give the cosine of each word and the nearest word of each entry's kind and title."""
    own = [entry.words[:_NEAR_WORDS] for entry in entries]
    numbers = {
        word: n for n, word in enumerate(dict.fromkeys(w for words in own for w in words), 1)
    }
    cosines = np.zeros((len(numbers) + 1, len(sought.words)))
    if numbers:
        cosines[1:] = (
            np.stack([*map(_word_vector, numbers)]) @ np.stack([*map(_word_vector, sought.words)]).T
        )
    rows = [[numbers[word] for word in words] + [0] * (_NEAR_WORDS - len(words)) for words in own]
    nearest: np.ndarray = cosines[rows].max(1)
    return nearest


def features(sought: Sought, entries: Sequence[SearchEntry]) -> Floats:
    """Describe each candidate, alone and beside the best of them."""
    has, much = _matches(sought, entries)
    named, anywhere, weights = has[:, :_ABOUT].max(1), has.max(1), sought.weights
    alike = np.maximum(named, _likenesses(sought, entries))
    read = {reading.term for reading in sought.readings}
    pairs = [f" {r.term} " for r in sought.readings if len(r.places) == 2]
    names = [entry.fields["name"].split() for entry in entries]
    is_kind = np.array([not {*sought.kinds}.isdisjoint(entry.facets) for entry in entries])
    is_number = np.array([word[0].isdigit() for word in sought.words])
    unknown = np.array(sought.holders) == 0
    compared = np.column_stack(
        [
            named @ weights,
            anywhere @ weights,
            np.maximum(alike, anywhere) @ weights,
            much[:, _TITLE] @ weights,
            much[:, _ABOUT] @ weights,
            alike[:, -1],
            is_kind,
            np.stack([entry.vectors for entry in entries]) @ sought.vector,
            [sum(t in read for t in name) / max(1, len(name)) for name in names],
        ]
    )
    missing = [
        ((1 - table) * role).max(1) for table in (named, anywhere, alike) for role in sought.roles
    ]
    of_search: list[float] = [
        *(bool(role.any()) for role in sought.roles),
        bool(sought.kinds),
        unknown @ weights,
        unknown[-1],
        math.log(len(unknown)),
    ]
    own = [
        has[:, 1:_ABOUT] @ weights,
        *missing,
        ((1 - anywhere) * is_number).max(1),
        ((1 - anywhere) * ~unknown).max(1),
        has[:, _NAME, -1],
        (anywhere == 1) @ weights,
        anywhere.min(1),
        [sum(pair in entry.fields["title"] for pair in pairs) / len(unknown) for entry in entries],
        [math.log(len(entry.fields["title"])) / 4 for entry in entries],
    ]
    shared = np.tile(np.concatenate([compared.max(0), of_search]), (len(entries), 1))
    return np.column_stack([compared, compared - compared.max(0), *own, shared]).astype(np.float32)


def chances(sought: Sought, entries: Sequence[SearchEntry]) -> Floats:
    """Give each candidate's chance of being right, and of being at least partly so."""
    return run("ranker", features=features(sought, entries))[0]
