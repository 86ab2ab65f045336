"""Finds the product that some words of a question name: "the breeze stroller fold flat"."""

from dataclasses import dataclass

from skill.store.entries import Candidate
from skill.store.interface import Products
from skill.titles.hearing import Reading, read_words, term_set
from skill.titles.search_words import noun_term, plain_words, term

LONGEST_NAME = 8  # words
_CANDIDATES = 40


@dataclass(frozen=True)
class Mention:
    """The longest run of opening words that names any product."""

    length: int
    products: list[str]
    """Those that it names, likeliest first."""
    terms: frozenset[str]
    last_term: str
    exact: bool
    """Whether it is the whole name of the first product, and of no other."""
    by_name: bool
    """Whether it has a brand, a model or a proper name, and not just a kind of thing."""
    unmistakable: bool
    """Whether it is a category, or two words or more with a name in full: no mere part."""


@dataclass(frozen=True)
class _Naming:
    """How far some words name one product."""

    candidate: Candidate
    length: int = 0
    terms: frozenset[str] = frozenset()
    by_name: bool = False

    @property
    def unsaid(self) -> int:
        name = self.candidate.words["name"].split()
        return 0 if term(*name) in self.terms else len({*map(term, name)} - self.terms)


def _follow(candidate: Candidate, readings: list[Reading], said: list[str]) -> _Naming:
    """Read on while the title has the words. "The basket" is in a title, yet names nothing."""
    words = candidate.words
    brand, kind = term_set(words["brand"]), term_set(words["category"])
    # A model's name follows the brand. With no brand, a title opens with its proper name.
    opening = [word for word in words["title"].split() if term(word) not in brand][:2]
    own = brand | {term(*opening[:1]), term(*opening)}
    noun = noun_term(words["name"])
    allowed = own | kind | term_set(words["name"]) | term_set(words["title"])
    place, used, naming = 0, frozenset[str](), _Naming(candidate)
    while fitting := [r for r in readings if r.places.start == place and r.term in allowed]:
        reading = max(fitting, key=lambda r: (r.likeness, len(r.places)))
        place, used = reading.places.stop, used | {reading.term}
        last = term(said[place - 1])  # two words read as one have another stem
        is_noun = reading.term.endswith((noun, *kind)) or last in (noun, *kind)
        if (
            is_noun
            or own & {reading.term, last}
            or (used & own and reading.term in term_set(words["name"]))
        ):
            by_name = bool((used | {last}) & own - kind) and bool(brand or is_noun or place > 1)
            naming = _Naming(candidate, place, used, by_name)
        if is_noun:  # what follows is the question: "is the breeze stroller lightweight"
            allowed = kind | {noun} | {word for word in allowed if word.isdigit()}
    return naming


def find_mention(products: Products, said: list[str]) -> Mention | None:
    """Find what the first few of the words name."""
    said = said[:LONGEST_NAME]
    words = plain_words(" ".join(said))
    if not (readings := read_words(products, words, unbroken=True)):
        return None
    candidates = products.candidates(sorted({r.term for r in readings}), None, _CANDIDATES)
    namings = [_follow(candidate, readings, words) for candidate in candidates]
    if not (longest := max((naming.length for naming in namings), default=0)):
        return None
    counts = range(len(said) + 1)
    if not (length := max(n for n in counts if len(plain_words(" ".join(said[:n]))) <= longest)):
        return None
    # Fewer terms mean that the words stand side by side in the title, as in "camping kettle".
    fewest = min(len(naming.terms) for naming in namings if naming.length == longest)
    named = [n for n in namings if (n.length, len(n.terms)) == (longest, fewest)]
    named.sort(key=lambda naming: (naming.unsaid, -naming.candidate.asked, naming.candidate.id))
    best = named[0]
    exact = best.by_name and not best.unsaid and all(naming.unsaid for naming in named[1:])
    kind = term_set(best.candidate.words["category"])
    noun = noun_term(best.candidate.words["name"])
    is_full = not best.unsaid or (best.by_name and noun in best.terms)
    last = term(words[longest - 1])
    unmistakable = last in kind or (longest > 1 and is_full)
    found = [naming.candidate.id for naming in named]
    return Mention(length, found, best.terms, last, exact, best.by_name, unmistakable)
