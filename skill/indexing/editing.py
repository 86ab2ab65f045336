"""Changes a store's records, then indexes what that changed. Every build goes through here."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from skill.catalog.records import Catalog
from skill.catalog.shelf import Shelf
from skill.errors import InputError, MissingStoreError
from skill.indexing.draft import Draft
from skill.indexing.into_folder import folder_target
from skill.indexing.workers import Workers, open_pool, resumable
from skill.store.corrections import Corrections
from skill.store.embedded.home import FolderHome
from skill.store.entries import Settings
from skill.store.interface import Home, Store

if TYPE_CHECKING:
    from skill.store.postgres.home import DatabaseHome

_LINK_TEMPLATE = re.compile(r"https?://(?:[^\s{}]*\{(?:id|variant|sku)\})+[^\s{}]*")


class Target(Protocol):
    """A store that one build holds."""

    @property
    def old(self) -> Store | None:
        """What is there now."""

    def records(self, names: Iterable[str]) -> Catalog:
        """Give stored records, among them those of the products with these ids or aliases."""

    def write(self, catalog: Catalog, draft: Draft, settings: Settings) -> Counter[str]:
        """Put the catalogue in place of those records, all or nothing. Give the new totals."""


@dataclass(frozen=True)
class Edit:
    """A change to a store. The default only applies corrections and the installed models."""

    apply: Callable[[Catalog], None] | None = None
    names: Iterable[str] = ()
    """The ids and aliases of the products that it may touch."""
    settings: dict[str, str] = field(default_factory=dict)
    replace: bool = False
    """Whether it starts from no records."""
    may_create: bool = False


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


def _target(home: Home, edit: Edit) -> AbstractContextManager[Target]:
    if isinstance(home, FolderHome):
        return folder_target(home.folder, replace=edit.replace)
    from skill.indexing.into_database import database_target

    return database_target(cast("DatabaseHome", home).database, replace=edit.replace)


def edit_store(
    home: Home, edit: Edit, *, scheduler: str | None = None, progress: bool = False
) -> Counter[str]:
    """Make the change, or none of it, and count the store's records."""
    if not (edit.may_create or home.exists()):
        raise MissingStoreError(home)
    identity = str(home.folder.resolve() if isinstance(home, FolderHome) else home)
    with _target(home, edit) as target, open_pool(scheduler) as pool:
        settings = _settings(target.old.settings if target.old else Settings(), edit.settings)
        catalog = target.records(edit.names)
        if edit.apply:
            edit.apply(catalog)
        with resumable(identity, pool, progress=progress) as workers:
            draft = Draft(catalog, home.corrections, target.old, workers)
            return target.write(catalog, draft, settings)


def copy_store(store: Store, catalog: Catalog, corrections: Corrections, folder: Path) -> None:
    """Write some of a store's records as a new embedded store, with the readings that it has."""
    with folder_target(folder, replace=False) as target, open_pool() as pool:
        draft = Draft(catalog, corrections, store, Workers(pool, Shelf(), progress=False))
        target.write(catalog, draft, store.settings)
