"""Has the judge look at the best candidates, when the ranker is unsure of them."""

import numpy as np

from skill.catalog.kinds import kind_of
from skill.catalog.records import Product
from skill.inference.judge import fit_of
from skill.inference.sessions import Floats
from skill.text.sentences import sentences
from skill.text.words import content_words, term

MOST_JUDGED = 3
_LOOKED_AT = 2500  # characters
_MOST_LABELS, _MOST_WORDS = 4, 22


def digest(product: Product, words: str) -> tuple[str, list[str]]:
    """Give its name, a line of its kind, tags and options, and its words on what is sought."""
    sought = {*map(term, content_words(words))}

    def uses(text: str) -> int:
        return len(sought.intersection(map(term, content_words(text))))

    options = dict.fromkeys(
        v for variant in product.variants[:50] for v in variant.options.values()
    )
    labels = [*sorted(product.tags, key=uses, reverse=True)[:2], *filter(uses, options)]
    labels = [*filter(None, dict.fromkeys([kind_of(product), *labels]))][:_MOST_LABELS]
    attributes = (f"{name}: {value}" for name, value in product.attributes.items())
    prose = sentences("\n".join([*product.bullets, product.description])[:_LOOKED_AT])
    said = max([*prose, *filter(uses, attributes)], key=uses, default="").split()
    first_use = next((n for n, word in enumerate(said[:200]) if uses(word)), 0)
    start = max(0, min(first_use - _MOST_WORDS // 2, len(said) - _MOST_WORDS))
    title = product.title or product.short_title
    name = title if product.brand.lower() in title.lower() else f"{product.brand} {title}"
    return name, [*filter(None, (", ".join(labels), " ".join(said[start : start + _MOST_WORDS])))]


def opinion_of(product: Product, words: str) -> float:
    """Give the judge's chance that a product is what the words ask for."""
    return fit_of(words, *digest(product, words))


def blended(chances: Floats, opinions: dict[int, float], trust: float) -> Floats:
    """Mix opinions, by place, into chances. The others move as the least favoured of those did."""
    places = [*opinions]
    mixed = (1 - trust) * chances[places] + trust * np.array([*opinions.values()])
    moved: Floats = chances * np.min(mixed / np.maximum(chances[places], 1e-9))
    moved[places] = mixed
    return moved
