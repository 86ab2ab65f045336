"""Builds a store from a merchant's files, or brings one up to date."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace as replaced
from functools import cache
from pathlib import Path

from skill.catalog.importer import import_files
from skill.catalog.records import Catalog, Question
from skill.catalog.summary import Summary
from skill.errors import DamagedStoreError, InputError, StoreError
from skill.indexing.categories import CategoryRecords, index_category
from skill.indexing.listings import index_listings
from skill.indexing.reuse import Reusable, reusable
from skill.indexing.workers import Workers
from skill.store.corrections import Corrections
from skill.store.manifest import MANIFEST, Settings, current_models, digest
from skill.store.parts import is_written
from skill.store.sources import Folder
from skill.store.store import Store, category_key
from skill.store.writing import check_files, commit, writing

StrPath = str | os.PathLike[str]
_LINK_TEMPLATE = re.compile(r"https?://(?:[^\s{}]*\{(?:id|variant|sku)\})+[^\s{}]*")


def _open_old(folder: Path, *, replace: bool) -> Store | None:
    """Open the store that is there. Only `replace` may write over a damaged one."""
    if not (folder / MANIFEST).exists():
        return None
    source = Folder(folder)
    try:
        check_files(folder, source.manifest())
        return Store(source, source.manifest())
    except DamagedStoreError as error:
        if replace:
            return None
        raise StoreError(f"{error}; build it again from all its files with --replace") from error


def _settings(old: Store | None, changes: dict[str, str | None]) -> Settings:
    given = {name: value for name, value in changes.items() if value is not None}
    settings = replaced(old.manifest.settings if old else Settings(), **given)
    if not re.fullmatch("[A-Za-z]{3}|", settings.currency):
        raise InputError(f"{settings.currency!r} is not a currency code, such as USD")
    for link in filter(None, (settings.cart_link, settings.product_link)):
        if not _LINK_TEMPLATE.fullmatch(link):
            raise InputError(
                f"{link!r} is not a web address with {{id}}, {{variant}} or {{sku}} in it"
            )
    return replaced(settings, currency=settings.currency.upper())


def _by_category(catalog: Catalog, corrections: Corrections) -> dict[str, CategoryRecords]:
    categories: dict[str, CategoryRecords] = defaultdict(CategoryRecords)
    home = {}
    for key, product in sorted(catalog.products.items()):
        home[key] = categories[category_key(product.category)]
        home[key].products.append(product)
    for _, question in sorted(catalog.questions.items()):
        home[question.product].questions[question.product].append(question)
    for given in corrections.answers():
        if given.product in home:
            answered = Question(given.product, given.question, (given.answer,))
            home[given.product].shop_answers[given.product].append(answered)
    return dict(sorted(categories.items()))


def write_parts(
    folder: Path, catalog: Catalog, corrections: Corrections, old: Store | None, workers: Workers
) -> tuple[str, dict[str, str]]:
    """Write each part that is not there already, so that a stopped build goes on where it was.

    Returns the products' part, and each category's.
    """
    is_damaged = old is None and (folder / MANIFEST).exists()
    categories = _by_category(catalog, corrections)
    known = cache(lambda: reusable(old) if old else Reusable())
    parts = {name: digest(current_models(), records) for name, records in categories.items()}
    for name, records in categories.items():
        if is_damaged or not is_written(folder, parts[name]):
            index_category((folder, parts[name]), name, records, known(), workers)
    titles = corrections.titles()
    products = digest(current_models(), parts, titles)
    if is_damaged or not is_written(folder, products):
        index_listings((folder, products), categories.values(), titles, known(), workers)
    return products, parts


def build(
    files: Iterable[StrPath],
    store: StrPath,
    *,
    replace: bool = False,
    mapping: Mapping[str, str] | None = None,
    currency: str | None = None,
    cart_link: str | None = None,
    product_link: str | None = None,
    progress: bool = False,
) -> Summary:
    """Add the files to a store, which is made if need be. A failed build changes nothing.

    With no files, this applies the merchant's corrections and the installed models.
    `replace` drops the records that the files lack. `mapping` names a column for a field.
    """
    folder, paths = Path(store), [Path(file) for file in files]
    if not paths and (replace or not (folder / MANIFEST).exists()):
        raise InputError("name at least one file to build from")
    with writing(folder):
        old = _open_old(folder, replace=replace)
        settings = _settings(
            old, {"currency": currency, "cart_link": cart_link, "product_link": product_link}
        )
        catalog = old.records() if old and not replace else Catalog()
        summary = import_files(paths, catalog, mapping or {})
        if old and replace and summary.skipped:
            raise InputError(
                f"{summary.skipped[0]}; with --replace, a bad row would lose its record"
            )
        parts = write_parts(folder, catalog, Corrections(folder), old, Workers(progress=progress))
        commit(folder, *parts, settings, old.manifest if old else None)
    return summary
