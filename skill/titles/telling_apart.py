"""Names the products of a list so that no two sound alike."""

from collections import defaultdict
from collections.abc import Sequence

from skill.domain import Listing
from skill.text.words import plain_words, term, terms
from skill.titles.spoken import WORD_LIMIT, cut, parts_of, spoken_title, title_words

_ADDED_WORDS = 3


def sound(name: str) -> str:
    """Reduce a name to what a listener hears."""
    return "".join(filter(str.isalnum, name.casefold()))


def _own_words(texts: list[str]) -> list[list[str]]:
    """Give each text's words that not all of the others have."""
    words = [title_words(text) for text in texts]
    shared = set.intersection(*({*map(sound, own)} for own in words))
    kept = []
    for own in words:
        # A unit stays with its number: "16 gigabyte", not "16".
        differs = [sound(word) not in shared for word in own]
        after_number = [False, *(d and w[0].isdigit() for d, w in zip(differs, own, strict=True))]
        kept.append([w for w, *keep in zip(own, differs, after_number, strict=False) if any(keep)])
    return kept


def _extended(name: str, extra: list[str]) -> str:
    added = cut([word for word in extra if word not in name.split()], _ADDED_WORDS)
    return " ".join(name.split()[-(WORD_LIMIT - len(added)) :]) + (
        f", {' '.join(added)}" if added else ""
    )


def as_sought(listing: Listing, search: str) -> str:
    """Add the searched words that only the long title has, so that the match is plain to hear."""
    name = spoken_title(listing)
    unsaid = {*terms(plain_words(search))} - {*terms(plain_words(name))}
    words = title_words(listing.product.title)
    sought = {key: w for w in words if len(w) > 3 and (key := term(*plain_words(w))) in unsaid}
    return _extended(name, [*sought.values()][: WORD_LIMIT - len(name.split())])


def _whole_details(listings: list[Listing]) -> list[list[str]]:
    return [title_words(parts_of(listing).detail) for listing in listings]


def _differing_words(listings: list[Listing]) -> list[list[str]]:
    return _own_words([f"{item.product.brand} {item.product.title}" for item in listings])


def tell_apart(listings: Sequence[Listing]) -> list[str]:
    """Add the detail, or else the words that differ, to names that would sound alike.

    Products with the same title still sound alike; only their price can tell them apart.
    """
    names = [spoken_title(listing) for listing in listings]
    alike = defaultdict(list)
    for place, name in enumerate(names):
        alike[sound(name)].append(place)
    for places in (places for places in alike.values() if len(places) > 1):
        group = [listings[place] for place in places]
        ways = [
            [
                _extended(names[place], extra)
                for place, extra in zip(places, way(group), strict=True)
            ]
            for way in (_whole_details, _differing_words)
        ]
        best = max(ways, key=lambda way: len({*map(sound, way)}))
        for place, name in zip(places, best, strict=True):
            names[place] = name
    return names
