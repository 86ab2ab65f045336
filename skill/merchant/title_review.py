"""Orders titles so that the merchant checks the doubtful ones first."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from skill.domain import Listing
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
    flag: Literal["renamed", "alike", "unsure", ""]
    """`renamed` means that the title has changed, so that its correction is no longer spoken."""
    is_corrected: bool

    @property
    def product(self) -> str:
        """Its id."""
        return self.listing.product.id

    def matches(self, search: str) -> bool:
        """Tell whether its id and names have all of some words."""
        product = self.listing.product
        text = f"{product.id} {product.title} {product.short_title} {self.spoken}".casefold()
        return all(word in text for word in search.casefold().split())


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


def check_title(store: Store, listing: Listing) -> TitleCheck:
    """Check one product alone."""
    correction = store.head.overlay.corrected_titles.get(listing.product.id)
    check = TitleCheck(listing, spoken_title(listing), "", bool(correction))
    if correction and not correction.fits(listing.product):
        return replace(check, flag="renamed")
    return replace(check, flag="unsure") if parts_of(listing).confidence < _SURE else check


def titles_to_check(store: Store) -> list[TitleCheck]:
    """List the offered products: the renamed, those that sound alike, then by doubt."""
    checks = [check_title(store, item) for item in store.products.all() if item.product.offered]
    uses = Counter(sound(check.spoken) for check in checks)
    checks = [
        replace(c, flag="alike") if uses[sound(c.spoken)] > 1 and c.flag != "renamed" else c
        for c in checks
    ]
    return sorted(
        checks,
        key=lambda c: (
            c.flag != "renamed",
            c.flag != "alike",
            parts_of(c.listing).confidence,
            c.spoken,
        ),
    )
