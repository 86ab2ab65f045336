"""Makes a short spoken title from a title's parts."""

import re
from dataclasses import dataclass
from functools import lru_cache

from skill.domain import Listing, TitleParts
from skill.text.speakable import is_measure, speakable
from skill.titles.naming import name_parts
from skill.titles.tagger import UNNAMED, tag_title

WORD_LIMIT = 7
_CONNECTORS = {"and", "with", "for", "of", "the", "by", "in", "to", "a", "plus", "or"}
# A run of five digits, or a long mix of letters and digits. "PS4", "1080p" and "2K14" are names.
_PART_NUMBER = re.compile(
    r"\d{5}|\d{3}-\d{3}|^(?=(?:\D*\d){3})(?=.*[^\W\d_])(?!\d+(?:-?[a-zA-Z][a-z]*)$)[\w./-]{6,}$"
    r"|^(?=.*\d.*[A-Z].*\d)[A-Z\d-]{6,}$"
)


@dataclass(frozen=True)
class ShortTitle:
    """A title's parts as written, and its brand and name as they are said."""

    brand: str
    name: str
    detail: str
    spoken: str


def title_words(text: str) -> list[str]:
    """Give the words to say for part of a title, without part numbers or punctuation."""
    if not text:
        return []
    kept = [
        w for w in text.split() if is_measure(w) or not _PART_NUMBER.search(w.strip(",;:()[]#"))
    ]
    words = (word.strip(".,;:!?") for word in speakable(" ".join(kept), attributive=True).split())
    return [word for word in words if word]


def cut(words: list[str], limit: int = WORD_LIMIT) -> list[str]:
    """Keep the first words, not ending on a connector."""
    kept = words[:limit]
    while len(kept) > 1 and kept[-1].lower() in _CONNECTORS:
        kept.pop()
    return kept


@lru_cache(maxsize=256)  # a reply names a product several times
def say(parts: TitleParts) -> str:
    """Say the brand and the name. The brand gives way if both do not fit."""
    brand = title_words(parts.brand)
    name = title_words(parts.name) or title_words(parts.detail)
    if [word.lower() for word in name[: len(brand)]] == [word.lower() for word in brand]:
        brand = []
    said = {word.lower() for word in brand + name}
    name += [word for word in title_words(parts.kind) if word.lower() not in said]
    fits = len(brand) + len(name) <= WORD_LIMIT
    return " ".join(cut(brand + name if fits else name or brand)) or UNNAMED


def shorten(title: str) -> ShortTitle:
    """Shorten any product title to at most seven speakable words."""
    parts = tag_title(title)
    return ShortTitle(parts.brand, parts.name, parts.detail, say(parts))


def parts_of(listing: Listing) -> TitleParts:
    """Give a listing's parts: the merchant's, else the stored ones, else the tagger's."""
    if listing.product.short_title and not (listing.parts and listing.parts.corrected):
        return TitleParts("", listing.product.short_title, "")
    return listing.parts or name_parts(listing.product)


def full_name(listing: Listing) -> str:
    """Give the whole title, with its kind if it does not say what the product is."""
    kind = listing.parts.kind if listing.parts else ""
    return f"{listing.product.title or listing.product.short_title} {kind}".strip()


def spoken_title(listing: Listing) -> str:
    """Say one product's name."""
    return say(parts_of(listing))
