"""Replaces a folder's store, all at once or not at all."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace as replaced
from pathlib import Path
from secrets import token_hex

from skill.catalog.records import Catalog
from skill.disk_dict import DiskDict
from skill.domain import Page, category_key
from skill.errors import DamagedStoreError, MissingStoreError, StoreError, disk_errors
from skill.store.digests import current_models, digest
from skill.store.embedded.category import write_category
from skill.store.embedded.manifest import (
    FORMAT_VERSION,
    MANIFEST,
    MANIFEST_COPY,
    Manifest,
    checksum,
)
from skill.store.embedded.parts import move_into_place
from skill.store.embedded.products import ProductsWriter, writing_products
from skill.store.embedded.sources import Folder
from skill.store.embedded.store import EmbeddedStore
from skill.store.embedded.upgrading import CORRECTIONS, old_corrections, old_records
from skill.store.interface import Head, Written
from skill.store.profiles import CategoryEvidence

_PART_FILE = re.compile(r"[0-9a-f]{20}\.(sqlite|draft|[\w.]+\.npy)")
_OWN_FILE = re.compile(r"store\.[a-z.]+|(corrections|inbox)\.sqlite(-\w+)?")
_SYSTEM_FILE = re.compile(r"\..*|thumbs\.db|desktop\.ini|lost\+found|icon\r", re.IGNORECASE)
_FIRST_BUILD = "store.unfinished"
"""Tells the parts of a stopped first build from those of a store that has lost its manifest."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a store's folder for one change at a time. A folder in other use is refused."""
    from filelock import FileLock  # which the Lambda function lacks, as it never writes

    with disk_errors(f"the store at {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        names = sorted(path.name for path in folder.iterdir())
        others = [name for name in names if not _SYSTEM_FILE.fullmatch(name)]
        if others and not any(_PART_FILE.fullmatch(n) or _OWN_FILE.fullmatch(n) for n in others):
            raise StoreError(f"{folder} is not a store: it holds {others[0]}; use a new folder")
        with FileLock(folder / "store.lock"):
            yield


def check_files(folder: Path, manifest: Manifest) -> None:
    """Check that every file is as it was written."""
    for name, (_, fingerprint) in manifest.files.items():
        if not (folder / name).exists() or checksum(folder / name) != fingerprint:
            raise DamagedStoreError(folder, f"{name} is missing or changed")


def save_manifest(folder: Path, manifest: Manifest) -> None:
    """Make a manifest the store's. Both copies are whole on disk before either takes effect."""
    drafts = {name: folder / f"{name}.draft" for name in (MANIFEST, MANIFEST_COPY)}
    for draft in drafts.values():
        draft.write_bytes(manifest.to_json())
    for name, draft in drafts.items():
        move_into_place(draft, folder / name)


def has_parts(folder: Path) -> bool:
    """Tell whether a finished build has left parts in a folder."""
    is_first = (folder / _FIRST_BUILD).exists() or not folder.is_dir()
    return not is_first and any(_PART_FILE.fullmatch(path.name) for path in folder.iterdir())


def _latest_manifest(folder: Path) -> Manifest | None:
    try:
        return Folder(folder).manifest()
    except (MissingStoreError, DamagedStoreError):
        if (copy := folder / MANIFEST_COPY).exists():
            return Manifest.from_json(copy.read_bytes(), folder)
        if has_parts(folder):
            fault = f"{MANIFEST} is missing or unreadable; restore it, or build into a new folder"
            raise DamagedStoreError(folder, fault) from None
        return None


class FolderWriter:
    """A folder that one build holds. A category that has changed is written again whole."""

    def __init__(self, folder: Path, *, replace: bool) -> None:
        self._folder, self._manifest = folder, _latest_manifest(folder)
        self.old: EmbeddedStore | None = None
        self.head = Head()
        if (manifest := self._manifest) is None:
            (folder / _FIRST_BUILD).touch()
            return
        self.head = manifest.head
        if manifest.format < FORMAT_VERSION:
            self.head = replaced(self.head, overlay=old_corrections(folder, manifest))
        try:
            check_files(folder, manifest)
        except DamagedStoreError as error:
            if not replace:
                raise StoreError(
                    f"{error}; build it again from all its files with --replace"
                ) from error
        else:
            if manifest.format == FORMAT_VERSION:
                self.old = EmbeddedStore(Folder(folder), manifest)

    def records(self) -> Catalog:
        """Give every stored record, whatever its format."""
        if self.old:
            return self.old.records()
        return old_records(self._folder, self._manifest) if self._manifest else Catalog()

    def _write_category(
        self, products: ProductsWriter, name: str, pages: DiskDict[str, Page]
    ) -> str:
        members = products.renumber(name)
        if not members:
            return ""
        part = digest([fingerprint for _, fingerprint, _ in members])
        evidence = CategoryEvidence.of(
            [
                self.old.category(name).page(row) if self.old and row is not None else pages[key]
                for key, _, row in members
            ]
        )
        write_category(
            self._folder, part, evidence.profiled(), evidence.questions, evidence.passages
        )
        return part

    def _write_parts(
        self, changed: Iterable[Written], removed: Iterable[str], base: Manifest | None
    ) -> tuple[str, dict[str, str]]:
        catalog, pages = token_hex(10), DiskDict[str, Page]()
        with writing_products(self._folder, catalog, base.catalog if base else None) as products:
            touched = {*map(products.remove, removed)}
            for item in changed:
                product = item.listing.product
                touched |= {products.remove(product.id), category_key(product.category)}
                products.add(item)
                pages[product.id] = item.page
            parts = {n: self._write_category(products, n, pages) for n in touched if n is not None}
        if base and not parts:
            return base.catalog, base.categories
        every = (base.categories if base else {}) | parts
        return catalog, {name: every[name] for name in sorted(every) if every[name]}

    def write(
        self, head: Head, changed: Iterable[Written], removed: Iterable[str], *, afresh: bool
    ) -> None:
        """Write the new parts, then make them the store."""
        folder, before = self._folder, self._manifest.files if self._manifest else {}
        base = None if afresh else self._manifest
        catalog, categories = self._write_parts(changed, removed, base)
        parts, kept = {catalog, *categories.values()}, base.files if base else {}
        files = {
            path.name: kept.get(path.name) or (path.stat().st_size, checksum(path))
            for path in sorted(folder.iterdir())
            if path.name[:20] in parts
            and _PART_FILE.fullmatch(path.name)
            and "draft" not in path.name
        }
        save_manifest(folder, Manifest(current_models(), catalog, categories, files, **vars(head)))
        # The last version's files stay, for requests under way.
        for path in folder.iterdir():
            is_old = _PART_FILE.fullmatch(path.name) and not (
                path.name in files or path.name in before
            )
            if is_old or path.name in (_FIRST_BUILD, CORRECTIONS):
                path.unlink()
