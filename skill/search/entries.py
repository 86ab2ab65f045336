"""Makes a product searchable."""

import re
from decimal import Decimal
from itertools import pairwise

import numpy as np

from skill.catalog.kinds import audiences_of, head_words, kind_of
from skill.catalog.measures import measures_of
from skill.catalog.offers import offer_of, on_offer
from skill.catalog.options import option_words
from skill.catalog.records import Product, Variant
from skill.domain import Halves, Listing, Page
from skill.store.finding import SearchEntry
from skill.text.words import WORDS, content_words, plain_words, term, terms
from skill.titles.spoken import parts_of

BUYABLE = "·buyable"
_LONGEST, _LONGEST_ABOUT = 400, 2500  # characters
_ABOUT_PASSAGES = 8
_TWO_IN_ONE = re.compile(r"\b([A-Z])[a-z]+([A-Z])[a-z]+ ?(\d)\b")
_DENIED = re.compile(r"(?:\bnot|n't) (?!only|just)[^.,;:]*", re.IGNORECASE)  # "not for Xbox"
_LIST = r"[a-z]+(?: [a-z]+)?(?:(?:,|,? and|,? or|,? &) [a-z]+(?: [a-z]+)?){0,12}"
_FREE_OF = re.compile(
    rf"(?<!not )(?<!n't )\b(?:(?:free (?:from|of):?|{'|'.join(WORDS['lacking'])}) ({_LIST})"
    r"|([a-z]+)(?=[ -]free\b(?! (?:from|of))))"
)
_MAY_HAVE = re.compile(
    rf"\b(?:may contain|traces of|contains(?! no)|not)(?: traces of)?:? ({_LIST})"
)


def facet(name: str, value: str) -> str:
    """Make a term that only filters use."""
    return f"{name}·{value}"


def _lacks(text: str) -> set[str]:
    """Give what a listing says that the product is free of, and nowhere that it may have."""
    stated, doubted = (
        {
            term(word)
            for found in pattern.finditer(text.lower())
            for word in plain_words(" ".join(found.groups("")))
        }
        for pattern in (_FREE_OF, _MAY_HAVE)
    )
    return stated - doubted


def _is_marked_as_sale(product: Product) -> bool:
    """Tell whether the shop files a product under its sale, though it lists no earlier price."""
    flags = [name for name, value in product.attributes.items() if value.lower() == "yes"]
    labels = (*product.tags, product.category, *flags)
    return any(plain_words(label)[-1:] in (["sale"], ["clearance"]) for label in labels)


def _measures(product: Product) -> tuple[dict[str, float], tuple[str, str]]:
    measures = {name: found.amount for name, found in measures_of(product).items()}
    offered = on_offer(product)
    prices = [Decimal(variant.price) for variant in offered if variant.price]
    sales = [
        v for v in offered if v.sale_price and Decimal(v.sale_price) < Decimal(v.price or "inf")
    ]
    sale = min(sales, key=lambda variant: Decimal(variant.sale_price or 0), default=None)
    measures |= {"price": float(min(prices))} if prices else {}
    measures |= {"sale_price": float(min([*prices, Decimal(sale.sale_price or 0)]))} if sale else {}
    if prices and not sale and _is_marked_as_sale(product):
        sale, measures["sale_price"] = Variant(), measures["price"]
    measures |= {"rating": float(product.stars[0])} if product.stars else {}
    return measures, (sale.sale_starts, sale.sale_ends or "9999") if sale else ("", "")


def _spaced(found: list[str]) -> str:
    return f" {' '.join(found)} "


def search_entry(listing: Listing, page: Page, name_vector: Halves) -> SearchEntry:
    """Give a product's terms, measures and vectors."""
    product, parts, kind = listing.product, parts_of(listing), kind_of(listing.product)
    title = content_words(f"{product.title[:_LONGEST]} {product.short_title[:_LONGEST]}")
    for first, second, number in _TWO_IN_ONE.findall(product.title[:_LONGEST]):  # "PS4"
        title += [(first + second).lower(), number]
    kinds = content_words(
        " ".join(dict.fromkeys([kind, product.category, *product.category_path[1:]]))[:_LONGEST]
    )
    brand = content_words(f"{product.brand} {parts.brand}"[:_LONGEST])
    values = {value: None for variant in on_offer(product) for value in variant.options.values()}
    values |= {
        v: None for n, v in product.attributes.items() if plain_words(n) in (["color"], ["size"])
    }
    options = dict.fromkeys(word for value in values for word in option_words(value))
    codes = [product.sku, product.asin, *(variant.sku for variant in product.variants[:50])]
    places = [
        n
        for n, p in enumerate(page.passages)
        if p.kind != "review" and p.text not in product.boilerplate
    ]
    texts = [page.passages[place].text for place in places]
    prose = ". ".join(texts[bool(product.title) :])[:_LONGEST_ABOUT]
    fields = {
        "title": terms(title),
        "name": [*map(term, content_words(parts.name[:_LONGEST]))],
        "kind": terms(kinds),
        "brand": terms(brand),
        "tags": [*map(term, content_words(" ".join(product.tags)[:_LONGEST]))],
        "options": [*map(term, options)],
        "code": [term(*plain_words(code)) for code in codes if any(map(str.isalnum, code))],
        "about": [*map(term, content_words(_DENIED.sub("", prose)))],
    }
    heads = head_words(kind) + head_words(parts.name)[:1] + head_words(product.title[:_LONGEST])[:1]
    lacks = _lacks(". ".join([*texts, *product.tags, *product.boilerplate]))
    facets = {
        "is": [*map(term, heads), *(term(a, b) for a, b in pairwise(title + kinds) if b in heads)],
        "for": audiences_of(product),
        "by": fields["brand"],
        "has": [*options, ""] if options else [],  # the blank marks a product that has options
        "free": lacks - ({*fields["name"]} - _lacks(product.title)),
    }
    about = page.passage_vectors[places[:_ABOUT_PASSAGES]].sum(0, np.float32) + name_vector
    return SearchEntry(
        {name: _spaced(found) for name, found in fields.items()},
        sorted({facet(name, value) for name, some in facets.items() for value in some})
        + [BUYABLE] * offer_of(product).can_be_bought,
        [word for word in dict.fromkeys(kinds + title + brand) if len(word) > 2 and word.isalpha()],
        kind[:_LONGEST],
        product.brand[:_LONGEST],
        *_measures(product),
        np.array([name_vector, about / np.linalg.norm(about)], "<f2").tobytes(),
    )
