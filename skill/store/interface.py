"""All that the rest of Shelftalk may ask of a store. Both engines provide it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Protocol

from skill.catalog.records import Catalog
from skill.domain import Listing, Page, Passage, Questions, ReadQuestion, Rows, Settings
from skill.errors import UnknownProductError
from skill.inference.sessions import Floats
from skill.store.finding import Products, SearchEntry
from skill.store.journal import Journal
from skill.store.overlay import Overlay


@dataclass(frozen=True)
class Head:
    """What a store holds of the shop as a whole."""

    settings: Settings = field(default_factory=Settings)
    overlay: Overlay = field(default_factory=Overlay)
    totals: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Written:
    """All that a build gives a store of one product."""

    listing: Listing
    entry: SearchEntry | None
    page: Page
    fingerprint: str
    """A digest of its records and the models."""


class Index(Protocol):
    """Search over one category's vectors. A product is named by its `Listing.row`."""

    def own_questions(self, product: int, vector: Floats, count: int) -> Questions:
        """Find a product's nearest questions."""

    def neighbours(self, product: int, vector: Floats, count: int) -> Questions:
        """Find the nearest questions that can vote, among other voters' products."""

    def profiles_of(self, products: Rows) -> Floats:
        """Give the descriptions that CPS compares."""

    def passages_of(self, products: Rows, limit: int) -> Floats:
        """Give each product's first passages, the title foremost, padded with zeros."""

    def sample(self, count: int) -> Questions:
        """Draw questions, the same each time."""


class Category(Hashable, Protocol):
    """One category's evidence."""

    @property
    def index(self) -> Index:
        """Its vectors."""

    def question(self, row: int) -> ReadQuestion:
        """Fetch one question with its answers."""

    def passages(self, product: int, places: Sequence[int]) -> list[Passage]:
        """Fetch some of a product's passages."""

    def page(self, product: int) -> Page:
        """Fetch all the evidence on a product."""

    def all_questions(self) -> Iterator[ReadQuestion]:
        """Fetch every question."""


class Store(Protocol):
    """One version of a store: the same object, for as long as nothing has changed it."""

    head: Head
    models: dict[str, str]
    """The fingerprints of the models that indexed it."""

    @property
    def products(self) -> Products:
        """Its products."""

    @property
    def category_names(self) -> list[str]:
        """The `category_key` of each category."""

    def category(self, name: str) -> Category:
        """Open a category."""

    def __hash__(self) -> int:
        return id(self)

    @property
    def settings(self) -> Settings:
        """What the merchant has set."""
        return self.head.settings

    def listing(self, product_id: str) -> Listing:
        """Fetch a product that must exist."""
        if listing := self.products.get(product_id):
            return listing
        raise UnknownProductError(product_id)

    def pages(self, listings: Sequence[Listing]) -> list[Page]:
        """Fetch all the evidence on some products."""
        return [self.category(item.product.category).page(item.row) for item in listings]

    def questions(self) -> Iterator[ReadQuestion]:
        """Fetch every question that was imported for a product."""
        for category in map(self.category, self.category_names):
            yield from category.all_questions()

    def records(self) -> Catalog:
        """Read back the products and their questions, whichever models indexed them."""
        catalog = Catalog()
        catalog.products.update((item.product.id, item.product) for item in self.products.all())
        records = (question.record for question in self.questions())
        catalog.questions.update((record.key, record) for record in records)
        return catalog


def offered_count(head: Head) -> int:
    """Count the products that shoppers can find."""
    totals = Counter(head.totals)
    return totals["products"] - totals["unpublished"] - totals["untitled"]


class Writer(Protocol):
    """The one build that may change a store."""

    head: Head
    """As it stands."""

    @property
    def old(self) -> Store | None:
        """What is there now, unless its format is older or it is to be replaced as damaged."""

    def records(self) -> Catalog:
        """Give every stored record, whatever its format."""

    def write(
        self, head: Head, changed: Iterable[Written], removed: Iterable[str], *, afresh: bool
    ) -> None:
        """Commit all or none. `changed` comes category by category; `afresh` keeps no others."""


class Latest(Protocol):
    """Follows a store as builds change it."""

    def get(self) -> Store:
        """Give the latest version, unless other models indexed it. Use one for a whole request."""


class Storage(Latest, Protocol):
    """Where a store lives. Its `str` holds no secret."""

    journal: Journal
    is_shared: bool
    """Whether a deployed function may be reading it, so that only a build may index it again."""

    @property
    def identity(self) -> str:
        """The same name for it from any working folder."""

    def exists(self) -> bool:
        """Tell whether a store has been built here, whatever its state."""

    def writing(self, *, replace: bool = False) -> AbstractContextManager[Writer]:
        """Hold the store for one build. Only `replace` may write over damaged parts."""

    def amend(self, change: Callable[[Overlay], Overlay]) -> None:
        """Change the overlay alone, at a cost that does not grow with the index."""
