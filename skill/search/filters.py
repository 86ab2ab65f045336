"""Turns a query's constraints into the filters that a store applies."""

from collections.abc import Iterator
from dataclasses import replace

from skill.catalog.options import is_size, option_words
from skill.search.entries import facet
from skill.search.query import Query
from skill.search.tags import mostly
from skill.store.finding import Filter, Measure, Products
from skill.text.words import content_words, term

FAR = 1e18
_OTHER_AUDIENCES = {"men": ("women", "kids"), "women": ("men", "kids")}


def _filter(products: Products, query: Query) -> Filter:
    brands = mostly(products, "by", [word for word in content_words(query.name) if word.isalpha()])
    all_of: list[tuple[str, ...]] = [(term(brand),) for brand in brands[:1]]
    none_of: list[str] = []
    for phrase in query.options:
        # A title may have "wide" or "red", but its "9" or "m" is no size.
        in_title = [term(phrase)] if phrase.isalpha() and len(phrase) > 3 else []
        all_of += [
            (facet("has", word), *(in_title if is_size(phrase) else [term(word)]))
            for word in option_words(phrase)
        ]
    for word in (words[-1] for words in map(content_words, query.avoid) if words):
        # A colour or a brand can be seen to be absent. An ingredient must be said to be.
        seen = [facet("has", word), facet("by", term(word))]
        if products.frequencies(seen) and not products.frequencies([facet("free", term(word))]):
            none_of += [*seen, term(word)]
        else:
            all_of.append((facet("free", term(word)),))
    ranges: dict[Measure, tuple[float, float]] = {}
    for bound in query.bounds:
        low, high = ranges.get(bound.measure, (0.0, FAR))
        ranges[bound.measure] = (low, bound.amount) if bound.is_upper else (bound.amount, high)
    return Filter(tuple(all_of), tuple(none_of), ranges, query.on_sale)


def filters(products: Products, query: Query) -> Iterator[Filter]:
    """Give the filter to try first, and then one that lets in products for nobody in particular."""
    wanted = _filter(products, query)
    if not query.audience:
        yield wanted
        return
    yield requiring(wanted, (facet("for", query.audience),))
    if others := _OTHER_AUDIENCES.get(query.audience):
        yield replace(wanted, none_of=(*wanted.none_of, *(facet("for", other) for other in others)))


def requiring(wanted: Filter, *groups: tuple[str, ...]) -> Filter:
    """Add groups of terms, of each of which a product must have one."""
    return replace(wanted, all_of=(*wanted.all_of, *groups))
