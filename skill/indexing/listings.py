"""Indexes the products: tags their titles, and makes them searchable."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from skill.indexing.categories import CategoryRecords
from skill.indexing.reuse import Reusable
from skill.indexing.workers import Workers
from skill.inference.encoder import encode
from skill.inference.sessions import Floats
from skill.store.corrections import TitleCorrection
from skill.store.entries import Listing, TitleParts
from skill.store.products import SearchEntry, write_products
from skill.titles.search_words import plain_words, sound_of, terms
from skill.titles.speakable import speakable
from skill.titles.spoken import parts_of, spoken_title
from skill.titles.tagger import tag_title


def _search_entry(listing: Listing, vector: Floats) -> SearchEntry:
    product, parts = listing.product, parts_of(listing)
    texts = {
        "title": product.title,
        "name": parts.name,
        "detail": parts.detail,
        "brand": f"{parts.brand} {product.brand}",
        "category": product.category,
    }
    words = {field: plain_words(text[:400]) for field, text in texts.items()}
    # Shoppers say "cubic foot" where the title has "cu. ft.".
    said = plain_words(speakable(product.title[:400], attributive=True))
    words["title"] += [word for word in said if word not in words["title"]]
    every_term = " ".join(term for group in words.values() for term in terms(group))
    return SearchEntry(
        {field: " ".join(group) for field, group in words.items()}, every_term, vector
    )


def index_listings(
    place: tuple[Path, str],
    categories: Iterable[CategoryRecords],
    corrections: Sequence[TitleCorrection],
    known: Reusable,
    workers: Workers,
) -> None:
    """Write the products as the given part of the given folder."""
    rows = [(c, row, product) for c in categories for row, product in enumerate(c.products)]
    titles = (product.title for _, _, product in rows if product.title)
    tagged = workers.complete("titles", tag_title, titles, known.titles)
    corrected = {
        c.product: TitleParts(c.brand, c.name, c.detail, corrected=True) for c in corrections
    }
    listings = [
        Listing(p, corrected.get(p.id) or tagged.get(p.title), row, len(c.questions.get(p.id, ())))
        for c, row, p in rows
    ]
    offered = [(item, spoken_title(item)) for item in listings if item.product.offered]
    names = (name for _, name in offered)
    vectors = workers.complete("names", lambda name: encode(name).vector, names, known.names)
    entries = {item.product.id: _search_entry(item, vectors[name]) for item, name in offered}
    words = {word for e in entries.values() for group in e.words.values() for word in group.split()}
    spellings = [
        (word, sound_of(word)) for word in sorted(words) if len(word) > 2 and word.isalpha()
    ]
    write_products(*place, listings, entries, spellings)
