"""Reads a search's words as index terms, allowing for how speech recognition mangles names."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from skill.inference.vocabulary import vocabulary
from skill.store.finding import Products, described
from skill.text.thesaurus import related
from skill.text.words import sound_of, term

_LONGEST_JOIN = 3
_SPELT_ALIKE = 82
_SOUNDS_ALIKE, _GARBLED_ALIKE = 66, 50
_LOOSELY_ALIKE = 60


@dataclass(frozen=True)
class Reading:
    """Some neighbouring words of the search, taken as one term of the index."""

    places: range
    term: str
    likeness: float


def _misheard(products: Products, heard: str, least: int) -> Iterator[tuple[str, float]]:
    """Give the words of names that an unknown word may have been."""
    words, sounding = products.spellings(heard, sound_of(heard))
    spelt = process.extract(heard, words, scorer=fuzz.ratio, score_cutoff=least, limit=3)
    yield from ((word, likeness / 110) for word, likeness, _ in spelt)
    floor = _SOUNDS_ALIKE if vocabulary("wordpiece").has_word(heard) else _GARBLED_ALIKE
    for word in sounding:
        if (likeness := fuzz.ratio(heard, word)) >= min(least, floor):
            yield word, max(0.8, likeness / 110)


def read_words(
    products: Products, words: list[str], names: Collection[int], *, loosely: bool = False
) -> list[Reading]:
    """Give every way to read the words as terms.

    A good English word is taken as it was heard, unless it is at one of the places of `names`,
    or any word may `loosely` be misheard.
    """
    ends = (
        (start, start + size) for start in range(len(words)) for size in range(1, _LONGEST_JOIN + 1)
    )
    exact = {range(a, b): term(*words[a:b]) for a, b in ends if b <= len(words)}
    exact[range(len(words))] = term(*words)  # a code
    possible = [Reading(span, spelt, 1.0) for span, spelt in exact.items()]
    for span in (span for span in exact if not all(place in names for place in span)):
        possible += (Reading(span, *other) for other in related(exact[span]).items())
    known = products.frequencies({t for r in possible for t in (r.term, described(r.term))})
    readings = [r for r in possible if r.term in known or described(r.term) in known]
    understood = {
        place for reading in readings if reading.term in known for place in reading.places
    }
    for span in exact:
        own = words[span.start : span.stop]
        heard, unknown = "".join(own), [place for place in span if place not in understood]
        is_garbled = any(
            place in names
            or not (
                described(term(words[place])) in known
                or vocabulary("wordpiece").has_word(words[place])
                or vocabulary("wordpiece").has_word(term(words[place]))
            )
            for place in unknown
        )
        if unknown and (loosely or is_garbled) and len(heard) > 3 and heard.isalpha():
            found = _misheard(
                products, heard, _LOOSELY_ALIKE if loosely and len(span) == 1 else _SPELT_ALIKE
            )
            # "Lcd monitor" is not "monitor" misheard.
            readings += [
                Reading(span, term(word), alike)
                for word, alike in found
                if term(word) not in map(term, own)
            ]
    return readings
