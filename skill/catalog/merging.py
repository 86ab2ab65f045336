"""Gathers one file's rows into products, and lays them over a catalogue."""

import itertools
from collections import Counter
from collections.abc import Iterator

from skill.catalog.records import Catalog
from skill.catalog.updating import OFFER, Fields, distinct, ids_by_alias, update_product
from skill.disk_dict import DiskDict
from skill.text.sentences import sentences, word_count

_OF_A_VARIANT = (*OFFER, "options", "sku")
_EMPTY: tuple[object, ...] = ("", None, (), {})
_MOST_VARIANTS = 10_000  # made from lists of choices
_BOILERPLATE_WORDS, _BOILERPLATE_PRODUCTS, _BOILERPLATE_SHARE = 6, 8, 0.25


def _prose(fields: Fields) -> set[str]:
    texts = (*fields.get("bullets", ()), fields.get("description", ""))
    return {s for text in texts for s in sentences(text) if word_count(s) >= _BOILERPLATE_WORDS}


def _variant(fields: Fields) -> Fields:
    return {name: fields[name] for name in _OF_A_VARIANT if name in fields}


def _combinations(choices: dict[str, list[str]]) -> list[Fields]:
    every = itertools.islice(itertools.product(*choices.values()), _MOST_VARIANTS)
    return [{"options": dict(zip(choices, values, strict=True))} for values in every if values]


def _variant_codes(catalog: Catalog) -> DiskDict[str, tuple[str, str]]:
    """Map each variant's id and SKU to its product, and to which of the two it is."""
    codes: DiskDict[str, tuple[str, str]] = DiskDict()
    for product in catalog.products.values():
        for variant, code in itertools.product(product.variants, ("id", "sku")):
            if name := getattr(variant, code):
                codes[name] = product.id, code
    return codes


class ProductRows:
    """The products and variants of one file, on disk."""

    def __init__(self, merged: Counter[str]) -> None:
        self._merged = merged
        self._places = (f"{number:012}" for number in itertools.count())
        self._products: DiskDict[str, Fields] = DiskDict()
        self._variants: DiskDict[tuple[str, str], Fields] = DiskDict()
        self._children: DiskDict[str, Fields] = DiskDict()

    def add(self, fields: Fields, *, counted: bool) -> None:
        """Take a product's row, a variant's row, or a row that is both."""
        if fields.get("parent"):
            self._children[next(self._places)] = fields
            return
        fields.pop("parent", None)
        variant_id, is_variant = fields.pop("variant_id", ""), fields.pop("is_variant", False)
        if is_variant := bool(is_variant or variant_id or fields.get("options")):
            shown = {"published": fields.pop("variant_published", True)}
            variant = _variant(fields) | {"id": variant_id} | shown
            self._variants[fields["id"], next(self._places)] = variant
            fields = {name: value for name, value in fields.items() if name not in _OF_A_VARIANT}
        fields = {k: v for k, v in fields.items() if k not in ("options", "variant_published")}
        known = self._products.setdefault(fields["id"], fields)
        if known is fields:
            return
        if counted:
            self._merged["variants" if is_variant else "further rows of a product"] += 1
        # A row with no title only continues the one above, as Shopify's do.
        restated = bool(fields.get("title"))
        for name, value in fields.items():
            if isinstance(value, tuple) and name != "variants":
                known[name] = distinct(known.get(name, ()), value)
            elif value not in _EMPTY and (restated or known.get(name) in _EMPTY):
                known[name] = value
        self._products[fields["id"]] = known

    def names(self) -> Iterator[str]:
        """Give every id or alias by which the rows could touch a stored product."""
        rows = itertools.chain(
            *(s.values() for s in (self._products, self._children, self._variants))
        )
        for fields in rows:
            for part in (fields, *fields.get("variants", ())):
                yield from filter(None, map(part.get, ("id", "parent", "asin", "sku")))
            yield from (*fields.get("aliases", ()), *fields.get("asins", {}).values())

    def _adopt_children(self, ids: DiskDict[str, str]) -> None:
        """Make variants of the rows that name a parent."""
        own_ids: DiskDict[str, str] = DiskDict()
        own_ids.update((p["sku"], p["id"]) for p in self._products.values() if p.get("sku"))
        own_ids.update((key, key) for key in self._products)
        for place, child in self._children.items():
            key = own_ids.get(child["parent"]) or ids.get(child["parent"]) or str(child["parent"])
            if key not in self._products:
                # A feed has no row for the parent: its first variant stands in.
                others = (*_OF_A_VARIANT, "parent", "variant_id", "aliases")
                own = {name: value for name, value in child.items() if name not in others}
                stand_in = {} if key in ids and "published" in own else own | {"stands_in": True}
                self._products[key] = stand_in | {"id": key}
            variant = _variant(child) | {"id": child["id"], "sku": child.get("sku", "")}
            self._variants[key, place] = variant | {"published": child.get("published", True)}
            self._merged["variants"] += 1

    def _adopt_listed_variants(self) -> None:
        """Fold in the hidden rows that a Magento product lists as its variants."""
        for parent in self._products.values():
            listed = parent.get("variants", ())
            rows = {v["id"]: self._products[v["id"]] for v in listed if v["id"] in self._products}
            rows = {key: row for key, row in rows.items() if row.get("is_part")}
            if rows:
                parent["variants"] = tuple(
                    _variant(row := rows.get(v["id"], {}))
                    | v
                    | {"published": row.get("published", True)}
                    for v in listed
                )
                self._products[parent["id"]] = parent
                for key in rows:
                    del self._products[key]
                self._merged["variants"] += len(rows)

    def _boilerplate(self) -> set[str]:
        """Find the sentences that much of the file repeats."""
        uses: Counter[int] = Counter()
        found, least = set(), max(_BOILERPLATE_PRODUCTS, _BOILERPLATE_SHARE * len(self._products))
        for fields in self._products.values():
            for sentence in _prose(fields):
                uses[hash(sentence)] += 1
                if uses[hash(sentence)] >= least:
                    found.add(sentence)
        return found

    def apply(self, catalog: Catalog) -> None:
        """Update the catalogue. Fields and variants that the rows do not mention stay."""
        if not (self._products or self._children):
            return
        ids = ids_by_alias(catalog)
        self._adopt_children(ids)
        self._adopt_listed_variants()
        boilerplate, of_variants = self._boilerplate(), DiskDict[tuple[str, str], Fields]()
        codes = _variant_codes(catalog)
        for key, fields in self._products.items():
            if key not in catalog.products and not fields.get("variants") and key in codes:
                owner, code = codes[key]
                of_variants[owner, key] = {n: fields[n] for n in OFFER if n in fields} | {code: key}
                continue
            choices = _combinations(fields.pop("choices", {}))
            if variants := self._variants.under(key) or fields.get("variants") or choices:
                fields["variants"] = variants
            if fields.pop("is_part", False):
                fields["published"] = False
            fields["boilerplate"] = sorted(_prose(fields) & boilerplate) if boilerplate else ()
            # A row with no title, such as a price list's, may name its product by SKU.
            update_product(catalog, key if fields.get("title") else ids.get(key, key), fields)
        for owner, rows in itertools.groupby(of_variants.items(), lambda item: item[0][0]):
            update_product(catalog, owner, {"variants": [row for _, row in rows]})
