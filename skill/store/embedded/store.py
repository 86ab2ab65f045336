"""Opens a store's parts for reading."""

import threading

from skill.domain import category_key
from skill.errors import DamagedStoreError, StaleStoreError
from skill.store.digests import current_models
from skill.store.embedded.category import CategoryPart
from skill.store.embedded.manifest import Manifest
from skill.store.embedded.products import ProductsPart
from skill.store.embedded.sources import Source
from skill.store.interface import Store

_OPEN_CATEGORIES = 48  # each holds nine file descriptors


class EmbeddedStore(Store):
    """The version that a manifest names. Categories are opened as they are needed."""

    def __init__(self, source: Source, manifest: Manifest) -> None:
        self.manifest, self.head, self.models = manifest, manifest.head, manifest.models
        folder = source.fetch(manifest, manifest.catalog)
        self._products = ProductsPart(folder, manifest.catalog, self.head)
        self._source = source
        self._open: dict[str, CategoryPart] = {}
        self._lock = threading.Lock()

    @property
    def products(self) -> ProductsPart:
        """Its products."""
        return self._products

    @property
    def category_names(self) -> list[str]:
        """The `category_key` of each category."""
        return list(self.manifest.categories)

    def category(self, name: str) -> CategoryPart:
        """Open a category."""
        part = self.manifest.categories.get(category_key(name))
        if part is None:
            raise DamagedStoreError(self._source, f"it lacks category {name!r}")
        with self._lock:
            category = self._open.pop(part, None)
            if category is None:
                category = CategoryPart(self._source.fetch(self.manifest, part), part)
                # A deleted file takes up its disk space for as long as it is open.
                kept = [item for item in self._open.items() if self._source.holds(item[0])]
                self._open = dict(kept[-_OPEN_CATEGORIES:])
            self._open[part] = category
        return category


class LatestStore:
    """Follows a store as builds replace it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._store: EmbeddedStore | None = None

    def get(self) -> EmbeddedStore:
        """Give the latest version. Use one version for the whole of a request."""
        manifest, store = self._source.manifest(), self._store
        if store is None or store.manifest is not manifest:
            if manifest.models != current_models():
                raise StaleStoreError(self._source)
            store = self._store = EmbeddedStore(self._source, manifest)
        return store
