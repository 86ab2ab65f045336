"""Writes a draft as an embedded store. A category that has changed is written again whole."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from skill.catalog.records import Catalog
from skill.errors import DamagedStoreError, MissingStoreError, StoreError
from skill.indexing.adaptation import adapt
from skill.indexing.draft import Draft
from skill.indexing.profiles import CategoryEvidence
from skill.store.embedded.category import write_category
from skill.store.embedded.manifest import MANIFEST
from skill.store.embedded.parts import is_written
from skill.store.embedded.products import write_products
from skill.store.embedded.sources import Folder
from skill.store.embedded.store import EmbeddedStore
from skill.store.embedded.writing import check_files, commit, writing
from skill.store.entries import Settings, Tuning
from skill.store.marks import current_models, digest


def _open_old(folder: Path, *, replace: bool) -> EmbeddedStore | None:
    """Open the store that is there. Only `replace` may write over a damaged one."""
    source = Folder(folder)
    try:
        check_files(folder, source.manifest())
        return EmbeddedStore(source, source.manifest())
    except MissingStoreError:
        return None
    except DamagedStoreError as error:
        if replace:
            return None
        raise StoreError(f"{error}; build it again from all its files with --replace") from error


class FolderTarget:
    """A folder that one build holds."""

    def __init__(self, folder: Path, *, replace: bool) -> None:
        self._folder, self._replace = folder, replace
        self.old = _open_old(folder, replace=replace)
        self._is_damaged = self.old is None and (folder / MANIFEST).exists()

    def records(self, names: Iterable[str]) -> Catalog:  # noqa: ARG002
        """Give every stored record."""
        return self.old.records() if self.old and not self._replace else Catalog()

    def _lacks(self, part: str) -> bool:
        return self._is_damaged or not is_written(self._folder, part)

    def _earlier_tuning(self, name: str) -> Tuning | None:
        old = self.old
        is_usable = old and old.models == current_models() and name in old.manifest.categories
        return old.category(name).tuning if old and is_usable else None

    def _write_category(self, draft: Draft, name: str, keys: Iterable[str], part: str) -> None:
        evidence = CategoryEvidence.of([*map(draft.page, keys)])
        tuning = adapt(evidence, self._earlier_tuning(name))
        texts = (evidence.questions, evidence.passages)
        write_category(self._folder, part, evidence.profiled(), texts, tuning)

    def write(self, catalog: Catalog, draft: Draft, settings: Settings) -> Counter[str]:
        """Write each part that is not there already, then make them the store."""
        parts = {name: digest(marks) for name, marks in draft.categories()}
        products = digest(current_models(), parts)

        def changed() -> Iterator[tuple[str, dict[str, str]]]:
            return (item for item in draft.categories() if self._lacks(parts[item[0]]))

        titles = catalog.products if self._lacks(products) else ()
        draft.read((key for _, keys in changed() for key in keys), titles)
        for name, keys in changed():
            self._write_category(draft, name, keys, parts[name])
        if self._lacks(products):
            listings = (
                draft.listing(key, row)
                for offered in (True, False)
                for _, keys in draft.categories()
                for row, key in enumerate(keys)
                if draft.is_offered(key) == offered
            )
            write_products(self._folder, products, listings)
        commit(self._folder, products, parts, settings, self.old.manifest if self.old else None)
        return catalog.totals()


@contextmanager
def folder_target(folder: Path, *, replace: bool) -> Iterator[FolderTarget]:
    """Hold a folder for a build."""
    with writing(folder):
        yield FolderTarget(folder, replace=replace)
