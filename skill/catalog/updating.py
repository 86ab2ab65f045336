"""Lays a file's records over those that a store already has."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from skill.catalog.records import WHOLE_SHOP, Answer, Catalog, Product, Question, Review, Variant
from skill.disk_dict import DiskDict
from skill.errors import InputError, UnknownProductError

Fields = dict[str, Any]
NO_SALE: Fields = {"sale_price": None, "sale_starts": "", "sale_ends": ""}
OFFER = ("price", *NO_SALE, "availability")


def distinct(*groups: Iterable[Any]) -> tuple[Any, ...]:
    """Join some items, keeping the first of each."""
    return tuple(dict.fromkeys(item for group in groups for item in group))


def ids_by_alias(catalog: Catalog) -> DiskDict[str, str]:
    """Map every SKU, handle, ASIN and id to a product. A titled product has first claim."""
    ids: DiskDict[str, str] = DiskDict()
    for titled, own_id in itertools.product((False, True), repeat=2):
        for product in catalog.products.values():
            if bool(product.title) == titled:
                ids.update(dict.fromkeys([product.id] if own_id else product.names, product.id))
    return ids


def _keys(options: dict[str, str], variant_id: str, sku: str) -> list[tuple[str, str]]:
    keys = {"options": " ".join(options.values()).casefold(), "id": variant_id, "sku": sku}
    return [key for key in keys.items() if key[1]]


def _with_variants(
    known: Sequence[Variant], rows: Sequence[Fields], *, keep_others: bool
) -> tuple[Variant, ...]:
    """Change the variants that the rows name, as far as the rows say."""
    places = {key: n for n, v in enumerate(known) for key in _keys(v.options, v.id, v.sku)}
    variants = dict(enumerate(known)) if keep_others else {}
    for new, row in enumerate(rows, len(known)):
        keys = _keys(row.get("options", {}), row.get("id", ""), row.get("sku", ""))
        # Shops reuse one SKU for many variants, so it tells them apart only if nothing else does.
        keys = keys[:-1] if row.get("options") and row.get("sku") and not keep_others else keys
        place = next((places[key] for key in keys if key in places), new)
        old = variants.get(place) or (known[place] if place < len(known) else Variant())
        changes: Fields = (NO_SALE if "price" in row else {}) | row
        unsaid = {name for name in ("options", "id", "sku") if not changes.get(name)}
        if keep_others and row.get("published") is False:
            variants.pop(place, None)
        elif row.get("published", True):
            given = {k: v for k, v in changes.items() if k not in {*unsaid, "published"}}
            variants[place] = replace(old, **given)
        places |= dict.fromkeys(keys, place)
    return tuple(variants.values())


def update_product(catalog: Catalog, key: str, fields: Fields) -> None:
    """Change the fields given. A price restates the whole offer, so no old sale lingers."""
    known = catalog.products.get(key, Product(key))
    changes: Fields = fields | {"id": key}
    is_whole = bool(fields.get("title")) and not changes.pop("stands_in", False)
    if fields.get("variants") or (is_whole and ("price" in fields or "variants" in fields)):
        rows = fields.get("variants", ())
        changes["variants"] = _with_variants(known.variants, rows, keep_others=not is_whole)
    else:
        # What is said of the whole product holds for each of its variants.
        cleared: Fields = {"price": None, **NO_SALE} if "price" in fields else {}
        cleared |= {name: getattr(Variant, name) for name in OFFER if name in fields}
        changes["variants"] = tuple(replace(variant, **cleared) for variant in known.variants)
    if "price" in fields:
        changes = NO_SALE | changes
    if "attributes" in fields:
        kept = {} if is_whole else known.attributes
        changes["attributes"] = {k: v for k, v in (kept | fields["attributes"]).items() if v}
    if "category" in fields:
        changes.setdefault("category_path", ())
    changes["aliases"] = distinct(known.aliases, fields.get("aliases", ()))
    changes["boilerplate"] = distinct(known.boilerplate, fields.get("boilerplate", ()))
    changes["asins"] = known.asins | fields.get("asins", {})
    changes["reviews"] = with_reviews(known.reviews, fields.get("reviews", ()))
    catalog.products[key] = replace(known, **changes)


def with_reviews(
    known: Sequence[Review], given: Iterable[Review], rejected: Iterable[Review] = ()
) -> tuple[Review, ...]:
    """Add the reviews that are new. One that is given again may have gained its stars."""
    stated = Counter(given)
    texts, refused = {review.text for review in stated if review.text}, Counter(rejected)
    unwanted = texts | {review.text for review in refused if review.text}
    kept = Counter(review for review in known if review in stated or review.text not in unwanted)
    return tuple(((kept - refused) | stated).elements())


def restate(catalog: Catalog, question: Question, file: str, rejected: Iterable[str] = ()) -> bool:
    """Put a file's answers in place of those it gave before, and tell whether any are gone.

    Two owners may both say "Yes", but the same rows under another file's name add nothing.
    """
    stored = catalog.questions.get(question.key, replace(question, answers=()))
    refused, unmatched = set(rejected), Counter(question.texts)
    kept = []
    for answer in stored.answers:
        if unmatched[answer.text]:
            unmatched[answer.text] -= 1
        elif answer.file != file and answer.text not in refused:
            kept.append(answer)
    if refused and not (kept or question.answers):
        catalog.questions.pop(question.key, None)
    else:
        catalog.questions[question.key] = replace(stored, answers=(*kept, *question.answers))
    return bool(Counter(stored.texts) - Counter(a.text for a in (*kept, *question.answers)))


def fold_placeholders(catalog: Catalog) -> None:
    """Give Q&A and reviews that came before their product to the product that now has their SKU."""
    ids = ids_by_alias(catalog)
    for key, product in catalog.products.items():
        owners = (ids[name] for name in product.names if not product.title)
        if owner := next((owner for owner in owners if owner != key), ""):
            update_product(catalog, owner, {"reviews": catalog.products.pop(key).reviews})
            for question in catalog.questions.under(key):
                del catalog.questions[question.key]
                moved = replace(question, product=owner)
                stored = catalog.questions.get(moved.key, replace(moved, answers=()))
                answers: Counter[Answer] = Counter(stored.answers) | Counter(moved.answers)
                catalog.questions[moved.key] = replace(stored, answers=tuple(answers.elements()))


def remove(catalog: Catalog, name: str, question: str | None) -> None:
    """Drop one question, or else a product with all of its questions."""
    is_shops = name == WHOLE_SHOP and question is not None
    if (key := name if is_shops else ids_by_alias(catalog).get(name)) is None:
        raise UnknownProductError(name)
    if question is None:
        del catalog.products[key]
        for stored in catalog.questions.under(key):
            del catalog.questions[stored.key]
    elif catalog.questions.pop(Question(key, question).key, None) is None:
        raise InputError(f"product {key!r} has no question {question[:80]!r}")
