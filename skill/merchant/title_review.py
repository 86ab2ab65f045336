"""Orders titles so that the merchant checks the doubtful ones first."""

from collections import Counter
from dataclasses import dataclass

from skill.store.entries import Listing
from skill.store.interface import Store
from skill.titles.spoken import parts_of, spoken_title
from skill.titles.telling_apart import sound
from skill.titles.words import TAGS, WORD, locate, plain_title

_SURE = 0.6


@dataclass(frozen=True)
class TitleCheck:
    """A product's spoken title, and why it may need a look."""

    listing: Listing
    spoken: str
    sounds_like_another: bool
    unsure: bool


def tagged_words(listing: Listing) -> list[dict[str, str]]:
    """Give each word of the long title, with its tag and the space before it."""
    title = plain_title(listing.product.title or listing.product.short_title)
    words = list(WORD.finditer(title))
    tags = locate([word[0] for word in words], vars(parts_of(listing)))
    return [
        {
            "word": word[0],
            "tag": TAGS[tag],
            "before": " " * (title[word.start() - 1 : word.start()] == " "),
        }
        for word, tag in zip(words, tags, strict=True)
    ]


def titles_to_check(store: Store) -> list[TitleCheck]:
    """List the offered products: those that sound alike, then by the tagger's doubt."""
    named = [(item, spoken_title(item)) for item in store.products.all() if item.product.offered]
    uses = Counter(sound(name) for _, name in named)
    checks = [
        TitleCheck(item, name, uses[sound(name)] > 1, parts_of(item).confidence < _SURE)
        for item, name in named
    ]
    return sorted(
        checks, key=lambda c: (not c.sounds_like_another, parts_of(c.listing).confidence, c.spoken)
    )
