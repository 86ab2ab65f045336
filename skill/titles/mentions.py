"""Finds the product that some words of a question name: "the breeze stroller fold flat"."""

from dataclasses import dataclass

from skill.store.products import Candidate, Products
from skill.titles.hearing import Reading, read_search, term_set
from skill.titles.search_words import plain_words, term

_LONGEST_NAME = 8  # words
_CANDIDATES = 40


@dataclass(frozen=True)
class Mention:
    """The longest run of opening words that names any product."""

    length: int
    products: list[str]
    """Those that it names, likeliest first."""
    exact: bool
    """Whether it is the whole name of the first product, and of no other."""
    by_kind: bool
    """Whether it says only what kind of thing, as "the kettle" does."""


def _follow(candidate: Candidate, readings: list[Reading]) -> tuple[int, set[str]]:
    """Read on while the title has the words. Returns how many name it, and their terms."""
    words = candidate.words
    naming = term_set(f"{words['brand']} {words['name']}") | term_set(words["detail"])
    kind, head = term_set(words["category"]), term(*words["name"].split()[-1:])
    allowed = naming | kind | term_set(words["title"])
    place, used, named = 0, set[str](), (0, set[str]())
    while fitting := [r for r in readings if r.places.start == place and r.term in allowed]:
        reading = max(fitting, key=lambda r: (r.likeness, len(r.places)))
        place, used = reading.places.stop, used | {reading.term}
        if reading.term in naming | kind or len(used) == 1:
            named = (place, used)
        # What follows the noun is the question: "is the breeze stroller lightweight".
        if reading.term.endswith(head):
            allowed = kind | {word for word in allowed if word.isdigit()}
    return named


def find_mention(products: Products, said: list[str]) -> Mention | None:
    """Find what the first few of the words name."""
    said = said[:_LONGEST_NAME]
    prefixes = [plain_words(" ".join(said[:count])) for count in range(len(said) + 1)]
    readings = read_search(products, prefixes[-1])[0]
    if not any(reading.places.start == 0 for reading in readings):
        return None
    candidates = products.candidates(sorted({r.term for r in readings}), None, _CANDIDATES)
    followed = [(*_follow(candidate, readings), candidate) for candidate in candidates]
    longest = max((length for length, _, _ in followed), default=0)
    length = max(count for count, words in enumerate(prefixes) if len(words) <= longest)
    if not length:
        return None

    def unsaid(used: set[str], candidate: Candidate) -> int:
        name = candidate.words["name"].split()
        return 0 if term(*name) in used else len({*map(term, name)} - used)

    named = sorted(
        (
            (unsaid(used, c), -c.asked, c.id, used, c.words)
            for n, used, c in followed
            if n == longest
        ),
        key=lambda item: item[:3],
    )
    missing, _, _, used, words = named[0]
    generic = term_set(words["category"]) | (
        term_set(words["name"]) if words["brand"] or missing else set()
    )
    exact = not missing and not used <= generic and all(item[0] for item in named[1:])
    return Mention(length, [item[2] for item in named], exact, used <= generic)
