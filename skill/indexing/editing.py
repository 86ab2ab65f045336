"""Changes a store's records, then indexes what that changed. Every build goes through here."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from skill.batching import batched
from skill.catalog.records import WHOLE_SHOP, Catalog
from skill.disk_dict import DiskDict
from skill.domain import Settings, category_key
from skill.errors import InputError, MissingStoreError
from skill.indexing.jobs import read_now
from skill.indexing.readings import Readings
from skill.indexing.workers import Workers, finish, open_pool, resumable
from skill.store.corrections import Correction
from skill.store.digests import current_models, digest
from skill.store.interface import Head, Storage, Store, Writer

_LINK_TEMPLATE = re.compile(r"https?://(?:[^\s{}]*\{(?:id|variant|sku|quantity)\})+[^\s{}]*")
_AT_ONCE = 200  # products


@dataclass(frozen=True)
class Edit:
    """A change to a store. The default only applies the installed models."""

    apply: Callable[[Catalog], None] | None = None
    names: Iterable[str] = ()
    """The ids and aliases of the products that it may touch."""
    settings: dict[str, str] = field(default_factory=dict)
    replace: bool = False
    """Whether it starts from no records."""
    may_create: bool = False
    is_unpublished: bool = False
    """Whether the result is lost unless it is then published, so that its readings are kept."""


def _settings(old: Settings, changes: dict[str, str]) -> Settings:
    settings = replace(old, **changes)
    if not re.fullmatch("[A-Za-z]{3}|", settings.currency):
        raise InputError(f"{settings.currency!r} is not a currency code, such as USD")
    for link in filter(None, (settings.cart_link, settings.product_link)):
        if not _LINK_TEMPLATE.fullmatch(link):
            raise InputError(
                f"{link!r} is not a web address with {{id}}, {{variant}} or {{sku}} in it"
            )
    return replace(settings, currency=settings.currency.upper())


def _named_records(store: Store, names: Iterable[str]) -> Catalog:
    catalog = Catalog()
    for batch in batched(names, _AT_ONCE):
        found = [
            item for item in store.products.named(batch) if item.product.id not in catalog.products
        ]
        found.sort(key=lambda item: item.product.category)
        for item, page in zip(found, store.pages(found), strict=True):
            catalog.add(item.product, (question.record for question in page.questions))
    return catalog


def _changed(catalog: Catalog, old: Store | None) -> DiskDict[tuple[str, str], str]:
    """Give the digest of each product that is not stored as it now is, by category and id."""
    changed: DiskDict[tuple[str, str], str] = DiskDict()
    for batch in batched(catalog.products.values(), _AT_ONCE):
        stored = old.products.fingerprints([product.id for product in batch]) if old else {}
        for product in batch:
            fingerprint = digest(current_models(), product, catalog.questions.under(product.id))
            if stored.get(product.id) != fingerprint:
                changed[category_key(product.category), product.id] = fingerprint
    return changed


def _commit(
    writer: Writer,
    head: Head,
    catalog: Catalog,
    readings: Readings,
    base: Store | None,
    removed: Iterable[str] = (),
) -> None:
    """Run the models on what differs from the base, and write that."""
    changed = _changed(catalog, base)
    readings.make(key for _, key in changed)
    written = (readings.written(key, fingerprint) for (_, key), fingerprint in changed.items())
    writer.write(head, written, removed, afresh=base is None)


def edit_store(
    storage: Storage, edit: Edit, *, scheduler: str | None = None, progress: bool = False
) -> Counter[str]:
    """Make the change, or none of it, and count the store's records."""
    if not (edit.may_create or storage.exists()):
        raise MissingStoreError(storage)
    _settings(Settings(), edit.settings)  # refused before anything is touched
    with storage.writing(replace=edit.replace) as writer, open_pool(scheduler) as pool:
        old, overlay = writer.old, writer.head.overlay
        base = old if old and old.models == current_models() else None
        taken: DiskDict[str, bool] = DiskDict()
        if edit.replace:
            catalog, untouched = Catalog(), Counter[str]()
            taken.update((item.product.id, True) for item in (base.products.all() if base else ()))
        else:
            catalog = _named_records(base, edit.names) if base else writer.records()
            taken.update((key, True) for key in catalog.products)
            catalog.questions.update((question.key, question) for question in overlay.shop_wide)
            untouched = Counter(writer.head.totals if base else {}) - catalog.totals()
        if edit.apply:
            edit.apply(catalog)
        overlay = replace(
            overlay,
            shop_wide=tuple(catalog.questions.under(WHOLE_SHOP)),
            readings=overlay.readings if base else {},
        )
        totals = untouched + catalog.totals()
        head = Head(
            _settings(writer.head.settings, edit.settings), overlay.read(read_now), dict(totals)
        )
        with resumable(storage.identity, pool, progress=progress) as workers:
            removed = (key for key in taken if key not in catalog.products)
            _commit(writer, head, catalog, Readings(catalog, old, workers), base, removed)
        if not edit.is_unpublished:
            finish(storage.identity)
    return totals


def correct(storage: Storage, corrections: Sequence[Correction]) -> None:
    """Save the merchant's corrections, all or none. They are spoken from the next request on."""
    storage.amend(lambda overlay: overlay.corrected(corrections, int(time.time())).read(read_now))


def copy_store(store: Store, catalog: Catalog, storage: Storage) -> None:
    """Write some of a store's records as a new store, with the readings that it has."""
    with storage.writing() as writer, open_pool() as pool:
        readings = Readings(catalog, store, Workers(pool, DiskDict(), progress=False))
        _commit(writer, replace(store.head, totals=dict(catalog.totals())), catalog, readings, None)
