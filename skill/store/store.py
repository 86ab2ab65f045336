"""Opens a store for reading."""

import threading
from collections.abc import Iterator

from skill.catalog.records import Catalog, Question
from skill.errors import DamagedStoreError, StaleStoreError, UnknownProductError
from skill.store.category import Category
from skill.store.entries import Listing
from skill.store.manifest import Manifest, current_models
from skill.store.products import Products
from skill.store.sources import Source

_OPEN_CATEGORIES = 48  # each holds nine file descriptors


def category_key(name: str) -> str:
    """Fold a category's name, so that "Strollers" and "strollers" are one."""
    return " ".join(name.casefold().split())


class Store:
    """One version of a store. Categories are opened as they are needed."""

    def __init__(self, source: Source, manifest: Manifest) -> None:
        self.manifest = manifest
        self.products = Products(source.fetch(manifest, manifest.catalog), manifest.catalog)
        self._source = source
        self._open: dict[str, Category] = {}
        self._lock = threading.Lock()

    def listing(self, product_id: str) -> Listing:
        """Fetch a product that must exist."""
        if listing := self.products.get(product_id):
            return listing
        raise UnknownProductError(f"unknown product {product_id[:80]!r}")

    def category(self, name: str) -> Category:
        """Open a category."""
        part = self.manifest.categories.get(category_key(name))
        if part is None:
            raise DamagedStoreError(self._source, f"it lacks category {name!r}")
        with self._lock:
            category = self._open.pop(part, None)
            if category is None:
                category = Category(self._source.fetch(self.manifest, part), part)
                # A deleted file takes up its disk space for as long as it is open.
                kept = [item for item in self._open.items() if self._source.holds(item[0])]
                self._open = dict(kept[-_OPEN_CATEGORIES:])
            self._open[part] = category
        return category

    def categories(self) -> Iterator[Category]:
        """Open each category in turn."""
        return map(self.category, self.manifest.categories)

    def records(self) -> Catalog:
        """Read back what the merchant imported, whichever models indexed it."""
        questions = (
            Question(stored.product, stored.text, tuple(answer.text for answer in stored.answers))
            for category in self.categories()
            for stored in category.all_questions()
            if not stored.by_shop
        )
        return Catalog(
            {listing.product.id: listing.product for listing in self.products.all()},
            {question.key: question for question in questions},
        )


class LatestStore:
    """Follows a store as builds replace it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._store: Store | None = None

    def get(self) -> Store:
        """Give the latest version. Use one version for the whole of a request."""
        manifest, store = self._source.manifest(), self._store
        if store is None or store.manifest is not manifest:
            if manifest.models != current_models():
                raise StaleStoreError(
                    f"the store at {self._source} was indexed by other models; "
                    "run `shelftalk build --store DIR` to index it again"
                )
            store = self._store = Store(self._source, manifest)
        return store
