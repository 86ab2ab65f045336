"""Finds the products that a query asks for. Constraints are applied before anything is cut."""

from dataclasses import dataclass, replace
from itertools import combinations

from msgspec.structs import replace as changed

from skill.catalog.offers import offer_of
from skill.catalog.options import select
from skill.inference.calibration import thresholds
from skill.search.entries import BUYABLE
from skill.search.filters import FAR, filters, requiring
from skill.search.query import ORDERS, Query
from skill.search.ranking import Sought, chances
from skill.search.second_opinion import MOST_JUDGED, blended, opinion_of
from skill.search.tags import has_terms
from skill.store.finding import Filter, Products, SearchEntry, described
from skill.store.index import top
from skill.store.interface import Store
from skill.text.thesaurus import related
from skill.text.words import content_words, term, terms

POOL = 48
_ENOUGH = 12  # products with every word, past which no others are fetched
_NEAREST = 16
_SMALL_SHOP = 400  # products


@dataclass(frozen=True)
class Results:
    """What a search found, best first."""

    entries: dict[str, SearchEntry]
    is_all: bool = True
    """Whether the shop has no more that fit, so that they can be counted."""

    @property
    def ids(self) -> list[str]:
        """The products' ids."""
        return list(self.entries)


def candidates(
    products: Products, sought: Sought, query: Query, wanted: Filter
) -> tuple[dict[str, SearchEntry], bool]:
    """Fetch those that pass with all of the words, then with fewer, then the nearest in meaning."""
    places = [n for n in range(len(sought.words)) if sought.groups[n]]
    places.sort(key=lambda place: -sought.weights[place])
    named = [sought.groups[place] for place in places if sought.holders[place]]
    anywhere: list[tuple[str, ...]] = [
        (*terms, *map(described, terms)) for terms in (sought.groups[place] for place in places)
    ]
    kind: list[tuple[str, ...]] = [sought.kinds] if sought.kinds else []
    names_a_model = len(query.name.split()) > 1
    is_narrowed = query.order or replace(wanted, all_of=wanted.all_of[names_a_model:]) != Filter()
    whole_kind = [sought.groups[n] for n in places if sought.roles[2, n] and sought.holders[n]]
    if kind and is_narrowed and products.matching(Filter((*kind, *whole_kind)), 1):
        wanted = requiring(wanted, sought.broad_kinds)  # the cheapest snowboard is no binding
    numbers: dict[int, None] = {}

    def fetch(groups: list[tuple[str, ...]], count: int) -> int:
        found = products.matching(requiring(wanted, *groups), count) if groups else []
        numbers.update(dict.fromkeys(found))
        return len(found)

    is_all = fetch(kind + named, POOL) < POOL
    if query.order:
        measure, falling = ORDERS[query.order]
        ordered = requiring(wanted, *anywhere, (BUYABLE,))
        numbers.update(
            dict.fromkeys(products.matching(ordered, _NEAREST, measure, falling=falling))
        )
    if len(numbers) < _ENOUGH or len(named) < len(sought.words):
        is_all &= fetch(kind + anywhere, POOL // 2) < POOL // 2
    if len(numbers) < _ENOUGH:
        fewer = [
            list(some)
            for size in (len(anywhere), 3, 2, 1)
            for some in combinations(anywhere[:4], size)
        ]
        for groups in (named, kind, *fewer):
            if len(numbers) < POOL:
                fetch(groups, _NEAREST)
    if len(numbers) < POOL or len(named) < len(sought.words):
        near = products.nearest(sought.vector, _NEAREST)
        numbers.update(dict.fromkeys(products.matching(replace(wanted, among=near), _NEAREST)))
    return products.entries([*numbers]), is_all


def _is_what_it_is_for(entry: SearchEntry, sought: Sought) -> bool:
    return any(has_terms(entry, [group], ("kind", "name")) for group in sought.groups[:-1])


def _ranked(
    store: Store, query: Query, wanted: Filter, sought: Sought | None, least: float
) -> Results:
    products, limits = store.products, thresholds()
    if sought is None:
        measure, falling = ORDERS[query.order] if query.order else (None, False)
        numbers = products.matching(wanted, POOL, measure, falling=falling)
        return Results(products.entries(numbers), len(numbers) < POOL)
    entries, is_all = candidates(products, sought, query, wanted)
    if sought.lacks_the_thing:  # a snowboard is no wax for one, whatever its listing mentions
        entries = {k: e for k, e in entries.items() if not _is_what_it_is_for(e, sought)}
    if not entries:
        return Results({})
    right, partly = chances(sought, [*entries.values()]).T
    if right.max() < limits.sure_match or sought.lacks_the_thing:
        best = {int(n): store.listing([*entries][n]).product for n in top(right, MOST_JUDGED)}
        opinions = {place: opinion_of(product, query.words) for place, product in best.items()}
        right = blended(right, opinions, limits.judges_share)
    # The thresholds are fitted on small shops. A larger one more often has what is sought.
    leniency = min(1, _SMALL_SHOP / products.offered)
    if right.max() < least * leniency:
        return Results({})
    scores = dict(zip(entries, right + partly, strict=True))
    # An order sets the ranking aside, so only what is as good as the best may take part.
    share = max(limits.listed * leniency, 0.5 if query.order else 0)
    kept = [
        key for key, chance in zip(entries, right, strict=True) if chance >= share * right.max()
    ]
    if query.name:  # someone who names a product wants no others
        kept = [key for key in kept if has_terms(entries[key], sought.groups)] or kept
        for key in kept:  # a console's name opens with the words, and a stand's for one does not
            opening = "".join(entries[key].fields["name"].split()[:1])
            scores[key] += any(opening in group for group in sought.groups)
        read = {reading.term for reading in sought.readings}
        whole = [
            k
            for k in kept
            if read >= {*entries[k].fields["name"].split()} and has_terms(entries[k], sought.groups)
        ]
        kept = whole if 0 < len(whole) <= 2 and len(kept) <= 6 else kept
    return Results(
        {key: entries[key] for key in sorted(kept, key=lambda key: -scores[key])}, is_all
    )


def _has_options_together(store: Store, key: str, options: tuple[str, ...]) -> bool:
    product = store.listing(key).product
    selection = select(product, options)
    variants = selection.variants(product)
    return not selection.chosen or bool(
        variants and offer_of(product, variants=variants).can_be_bought
    )


def _is_doubted(store: Store, key: str, avoided: tuple[str, ...]) -> bool:
    """Tell whether the merchant has since hidden a line, or given an answer, on what is avoided."""
    if not avoided:
        return False
    overlay, things = store.head.overlay, [term(w) for text in avoided for w in content_words(text)]
    texts = [hiding.text for hiding in overlay.hidden if hiding.product == key]
    texts += (f"{a.question} {a.answer}" for a in overlay.answers if a.product == key)
    said = {*terms(content_words(" ".join(texts)))} if texts else set()
    return any(said & {thing, *related(thing)} for thing in things)


def search(store: Store, query: Query, *, loosely: bool = False) -> Results:
    """Find what fits, what can be bought first. `loosely` settles for the nearest words."""
    products = store.products
    if query == Query():
        return Results({})
    if query.words and not content_words(query.words):
        return Results({})
    sought = Sought.of(products, query, loosely=loosely) if query.words else None
    least = thresholds().found / (4 if loosely else 1)
    every = (_ranked(store, query, wanted, sought, least) for wanted in filters(products, query))
    found = next((results for results in every if results.entries), Results({}))
    entries = found.entries
    keys = [
        k
        for k in entries
        if len(query.options) < 2 or _has_options_together(store, k, query.options)
    ]
    keys = [key for key in keys if not _is_doubted(store, key, query.avoid)]
    if query.order:
        measure, falling = ORDERS[query.order]
        amounts = {key: entries[key].measure(measure) for key in keys}
        keys.sort(
            key=lambda k: FAR if (amount := amounts[k]) is None else -amount if falling else amount
        )
    keys.sort(key=lambda key: BUYABLE not in entries[key].facets)
    return Results({key: entries[key] for key in keys}, found.is_all)


def nearest(store: Store, query: Query) -> tuple[str, Results]:
    """When nothing fits, drop one constraint, and name it."""
    blank = Query()
    for name in ("bounds", "on_sale", "options", "audience", "features", "name"):
        relaxed = changed(query, **{name: getattr(blank, name)})
        if name == "bounds" and query.bounds:  # the nearest to the limit come first
            bound = query.bounds[0]
            order = (o for o, by in ORDERS.items() if by == (bound.measure, not bound.is_upper))
            relaxed = changed(relaxed, order=next(order, query.order))
        is_allowed = (
            relaxed != query
            and relaxed.words
            and not (name == "audience" and query.audience == "kids")
        )
        if is_allowed and (found := search(store, relaxed)).entries:
            return name, found
    return "", search(store, query, loosely=True) if len(query.words.split()) > 1 else Results({})
