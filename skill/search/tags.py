"""Corrects the interpreter's tags by the shop's own brands, options and names."""

from msgspec.structs import replace

from skill.catalog.options import is_size, option_words
from skill.search.entries import facet
from skill.search.query import Query
from skill.store.finding import Filter, Products, SearchEntry
from skill.text.thesaurus import is_listed
from skill.text.words import WORDS, content_words, term

_MOSTLY = 0.6  # of the products that have a word at all
NAMED_IN = ("title", "brand", "kind", "code")


def has_terms(
    entry: SearchEntry, groups: list[tuple[str, ...]], fields: tuple[str, ...] = NAMED_IN
) -> bool:
    """Tell whether some fields have one term of each group."""
    own = "".join(entry.fields[name] for name in fields)
    return all(any(f" {one} " in own for one in group) for group in groups)


def mostly(products: Products, name: str, words: list[str]) -> list[str]:
    """Keep the words that the shop uses mostly as a brand (`by`) or as an option (`has`)."""
    keys = {word: facet(name, term(word) if name == "by" else word) for word in words}
    known = products.frequencies([*keys.values(), *map(term, words)])
    return [w for w in words if known.get(keys[w], 0) >= max(1, _MOSTLY * known.get(term(w), 0))]


def kinds_sold(products: Products, words: list[str]) -> dict[str, str]:
    """Give the words that name a kind that the shop sells, by their facets, in the order said."""
    kinds = {facet("is", term(word)): word for word in words}
    sold = products.frequencies(kinds)
    return {key: word for key, word in kinds.items() if key in sold}


def _is_a_name(products: Products, words: list[str]) -> bool:
    groups: list[tuple[str, ...]] = [(term(word),) for word in words]
    entries = products.entries(products.matching(Filter(tuple(groups)), 8)) if words[1:] else {}
    return any(has_terms(entry, groups, ("title", "brand")) for entry in entries.values())


def _with_options(products: Products, query: Query) -> Query:
    """Make options of the colours and sizes among the words, and words of any other "option"."""
    has_options = bool(products.frequencies([facet("has", "")]))
    known = products.frequencies(
        k for p in query.options for w in option_words(p) for k in (facet("has", w), term(w))
    )

    def is_option(phrase: str) -> bool:
        words = option_words(phrase)
        is_named = all(term(word) in known for word in words)
        return all(facet("has", w) in known for w in words) or (has_options and not is_named)

    options = [phrase for phrase in query.options if is_option(phrase)]
    features = [*(p for p in query.options if p not in options), *query.features.split()]
    kind = query.kind.split()
    if has_options and (kind or not query.name):
        whole = " ".join(features)
        if (
            is_size(whole)
            and len(option_words(whole)) == 1
            and mostly(products, "has", [*option_words(whole)])
        ):
            options, features = [*options, whole], []
        plain = {
            word: "".join(option_words(word))
            for word in features + kind[:-1]
            if word.isalpha() and word not in WORDS["joining"]
        }
        known_options = mostly(products, "has", [*plain.values()])
        moved = [word for word, said in plain.items() if said in known_options]
        options += moved
        features, kind = (
            [word for word in words if word not in moved] for words in (features, kind)
        )
    said = (
        word for word in features if word not in WORDS["option_names"] + ["size", "color", "colour"]
    )
    return replace(query, options=tuple(options), features=" ".join(said), kind=" ".join(kind))


def corrected(products: Products, query: Query, key_words: str) -> Query:
    """Correct a query. `key_words` are all of its words, from the first tagged to the last."""
    words = content_words(key_words)
    has_constraint = query.options or query.audience or query.order or query.on_sale
    if words and not (query.bounds or query.avoid) and has_constraint:
        if query.name and _is_a_name(products, words):  # "Nordica One 40"
            return Query(name=key_words)
        if not query.words and mostly(products, "by", words) == words:
            return Query(name=key_words)
    joined = f"{query.kind} {query.name}"  # "play station 4" is one name, though tagged as two
    seam = term(*query.kind.split()[-1:], *query.name.split()[:1])
    if query.kind and query.name and joined in key_words and products.frequencies([seam]):
        query = replace(query, name=joined, kind="")
    named = [*map(term, content_words(query.name))]
    if named and all(map(is_listed, named)) and not products.frequencies(named):
        query = replace(query, name="", kind=f"{query.name} {query.kind}".strip())  # "rucksack"
    others = [*query.features.split(), *query.kind.split()[:-1]]
    brands = mostly(products, "by", [word for word in others if word.isalpha()])
    features, kind = (
        " ".join(w for w in text.split() if w not in brands)
        for text in (query.features, query.kind)
    )
    query = replace(
        query, name=" ".join([*brands, query.name]).strip(), features=features, kind=kind
    )
    return _with_options(products, query)
