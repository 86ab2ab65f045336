"""Step 1: price, stock, options and rating, which are looked up and never inferred."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skill.answers.findings import Choices, Evidence, Fact, Finding, Verdict
from skill.answers.questions import Asked
from skill.catalog.offers import completed, offer_of
from skill.catalog.options import Selection, holds_sizes, is_size, option_words, select, values_of
from skill.catalog.records import UNNAMED_OPTION, Product, Variant
from skill.text.words import WORDS, content_words, term


def choices_among(
    product: Product, variants: Sequence[Variant], names: Iterable[str]
) -> tuple[Choices, ...]:
    """List some options' values, with those that are sold out apart."""
    for_sale = values_of(v for v in variants if completed(product, v).availability != "sold_out")
    every, found = values_of(variants), []
    for name in (name for name in names if name in every):
        available = for_sale.get(name, [])
        label = "size" if name.startswith(UNNAMED_OPTION) and holds_sizes(every[name]) else name
        found.append(Choices(label, available, [v for v in every[name] if v not in {*available}]))
    return tuple(found)


def _instead(product: Product, selection: Selection, names: Sequence[str]) -> tuple[Choices, ...]:
    """Find what can be had by changing one option, or else any."""
    for name in names:
        found = choices_among(product, selection.variants(product, apart_from=name), [name])
        if found and found[0].available:
            return found
    return tuple(c for c in choices_among(product, product.variants, names) if c.available)


def is_own_name(product: Product, words: str) -> bool:
    """Tell whether some words only name the product itself."""
    own = content_words(f"{product.brand} {product.title} {product.short_title} {product.category}")
    return {*map(term, content_words(words))} <= {*map(term, own)}


def stock_of(product: Product, currency: str, phrases: Sequence[str]) -> Fact | None:
    """Look up some options. None if the record has no option of their sort, and so cannot say."""
    selection, options = select(product, phrases), values_of(product.variants)
    whole = Fact("stock", offer_of(product, currency))
    if unknown := [phrase for phrase in selection.unknown if not is_own_name(product, phrase)]:
        # One unnamed option may hold both a size and a colour.
        names = [
            name
            for name, values in options.items()
            if holds_sizes(values) == is_size(unknown[0])
            or (name.startswith(UNNAMED_OPTION) and len(option_words(values[0])) > 1)
        ]
        if not names:
            return None if whole.offer.can_be_bought else whole
        return replace(
            whole, options=(*unknown,), is_made=False, choices=_instead(product, selection, names)
        )
    if not selection.chosen:
        return whole
    variants = selection.variants(product)
    offer = offer_of(product, currency, variants)
    if variants and offer.can_be_bought:
        for_sale = values_of(
            v for v in variants if completed(product, v).availability != "sold_out"
        )
        return Fact(
            "stock",
            offer,
            tuple(" or ".join(for_sale[n][:3]) for n in options if n in selection.chosen),
        )
    named = tuple(selection.chosen[name][0] for name in options if name in selection.chosen)
    sizes_first = sorted(selection.chosen, key=lambda name: not holds_sizes(options[name]))
    return Fact("stock", offer, named, bool(variants), _instead(product, selection, sizes_first))


def _options_asked_for(product: Product, aspect: str) -> list[str]:
    options, wanted = values_of(product.variants), {*map(term, content_words(aspect))}
    if named := [name for name in options if wanted & {*map(term, content_words(name))}]:
        return named
    if wanted & {*map(term, WORDS["size_names"])}:
        return [name for name, values in options.items() if holds_sizes(values)]
    if wanted - {*map(term, WORDS["option_names"])}:
        return [n for n in options if n.startswith(UNNAMED_OPTION) and not holds_sizes(options[n])]
    return list(options)


def _fact(product: Product, currency: str, asked: Asked) -> Fact | None:
    whole = offer_of(product, currency)
    if asked.topic == "rating":
        return Fact("rating", whole, stars=product.stars)
    others = select(product, asked.names).unknown
    phrases = [*(name for name in asked.names if name not in others), *asked.options]
    if not all(is_own_name(product, name) for name in others):  # "how much is the ink"
        return None
    if asked.topic == "options":
        variants = select(product, phrases).variants(product)
        choices = choices_among(product, variants, _options_asked_for(product, asked.aspect))
        return Fact("options", whole, choices=choices) if choices else None
    stock = stock_of(product, currency, phrases)
    if asked.topic == "stock" or (stock and not stock.is_made):
        return stock
    return replace(stock or Fact("price", whole), topic="price")


def _verdict(fact: Fact) -> Verdict:
    if fact.topic != "stock":
        return (
            "quoted"
            if {"price": fact.offer.price, "rating": fact.stars}.get(fact.topic, 1)
            else "unknown"
        )
    if not (fact.is_made and fact.offer.can_be_bought):
        return "no"
    return "yes" if fact.options or fact.offer.availability else "unknown"


def _as_written(fact: Fact) -> str:
    return {
        "price": f"{fact.offer.price} {fact.offer.currency}".strip(),
        "stock": ": ".join(
            [
                *fact.options,
                fact.offer.availability.replace("_", " ") or "offered"
                if fact.is_made
                else "not made",
            ]
        ),
        "options": "; ".join(
            f"{c.name}: {', '.join(c.available + c.sold_out)}" for c in fact.choices
        ),
        "rating": f"{fact.stars[0]:.1f} of 5" if fact.stars else "",
    }[fact.topic]


def look_up(product: Product, currency: str, asked: Asked) -> Finding | None:
    """Answer from the record, unless the question is about something that it does not hold."""
    if (fact := _fact(product, currency, asked)) is None:
        return None
    if (verdict := _verdict(fact)) == "unknown":
        return Finding(verdict, "none", fact=fact)
    stance = verdict if verdict in ("yes", "no") else "unsettled"
    evidence = Evidence(_as_written(fact), _as_written(fact), None, product.id, stance, "listing")
    return Finding(verdict, "listing", evidence=(evidence,), fact=fact)
