"""Makes a product searchable."""

import re

from skill.inference.encoder import encode
from skill.store.entries import Findable, Listing, SearchEntry
from skill.titles.search_words import plain_words, sound_of, terms
from skill.titles.speakable import speakable
from skill.titles.spoken import parts_of, spoken_title

_LONGEST = 400  # characters
_TWO_IN_ONE = re.compile(r"\b([A-Z])[a-z]+([A-Z])[a-z]+ ?(\d)\b")


def search_entry(listing: Listing) -> SearchEntry:
    """Give a product's search words, and the vector of its short title."""
    product, parts = listing.product, parts_of(listing)
    texts = {
        "title": product.title,
        "name": parts.name,
        "detail": parts.detail,
        "brand": f"{parts.brand} {product.brand}",
        "category": product.category,
    }
    words = {field: plain_words(text[:_LONGEST]) for field, text in texts.items()}
    # Shoppers say "cubic foot" where the title has "cu. ft.".
    said = plain_words(speakable(product.title[:_LONGEST], attributive=True))
    # They also say "PS4" for "PlayStation 4".
    for first, second, number in _TWO_IN_ONE.findall(product.title[:_LONGEST]):
        if (initials := (first + second).lower()) not in words["title"]:
            words["title"] += [initials, number]
    words["title"] += [word for word in said if word not in words["title"]]
    spaced = {field: " ".join(group) for field, group in words.items()}
    return SearchEntry(spaced, encode(spoken_title(listing)).vector)


def findable(entry: SearchEntry) -> Findable:
    """Add the keys under which a store files an entry."""
    groups = [words.split() for words in entry.words.values()]
    sounds = {w: sound_of(w) for group in groups for w in group if len(w) > 2 and w.isalpha()}
    return Findable(entry, [term for group in groups for term in terms(group)], sounds)
