"""All that the rest of Shelftalk may ask of a store. Both engines provide it."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Protocol

from skill.catalog.records import Catalog
from skill.errors import UnknownProductError
from skill.inference.sessions import Floats
from skill.store.corrections import Corrections
from skill.store.entries import (
    Candidate,
    Listing,
    Page,
    Passage,
    Questions,
    ReadQuestion,
    Rows,
    SearchEntry,
    Settings,
    Tuning,
)
from skill.store.journal import Journal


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

    tuning: Tuning

    @property
    def index(self) -> Index:
        """Its vectors."""

    def question(self, row: int) -> ReadQuestion:
        """Fetch one question with its answers."""

    def passage(self, product: int, place: int) -> Passage:
        """Fetch one of a product's passages."""

    def page(self, product: int) -> Page:
        """Fetch all the evidence on a product."""

    def all_questions(self) -> Iterator[ReadQuestion]:
        """Fetch every question."""


class Products(Protocol):
    """Every product of a store."""

    @property
    def offered(self) -> int:
        """How many products shoppers can find."""

    def get(self, product_id: str) -> Listing | None:
        """Fetch a product by id."""

    def all(self) -> Iterator[Listing]:
        """Fetch every product."""

    def popular(self, count: int) -> list[Listing]:
        """Fetch the offered products with the most questions."""

    def entry(self, product_id: str) -> SearchEntry | None:
        """Fetch what an offered product is found by."""

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """Count the products that have each term. Unknown terms are left out."""

    def spellings(self, word: str, sound: str) -> tuple[list[str], list[str]]:
        """Give title words that include any spelt like this one, and those with its sound."""

    def candidates(
        self, terms: Sequence[str], vector: Floats | None, count: int
    ) -> list[Candidate]:
        """Fetch the products that best match any of the terms, and the nearest in meaning."""


class Store(Protocol):
    """One version of a store: the same object, for as long as no build has changed it."""

    settings: Settings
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

    def listing(self, product_id: str) -> Listing:
        """Fetch a product that must exist."""
        if listing := self.products.get(product_id):
            return listing
        raise UnknownProductError(product_id)

    def questions(self) -> Iterator[ReadQuestion]:
        """Fetch every question that was imported."""
        for category in map(self.category, self.category_names):
            yield from (question for question in category.all_questions() if not question.by_shop)

    def records(self) -> Catalog:
        """Read back what the merchant imported, whichever models indexed it."""
        catalog = Catalog()
        catalog.products.update((item.product.id, item.product) for item in self.products.all())
        records = (question.record for question in self.questions())
        catalog.questions.update((record.key, record) for record in records)
        return catalog


class Latest(Protocol):
    """Follows a store as builds change it."""

    def get(self) -> Store:
        """Give the latest version, unless other models indexed it. Use one for a whole request."""


class Home(Latest, Protocol):
    """Where a store lives, with what outlives its builds. Its `str` holds no secret."""

    corrections: Corrections
    journal: Journal

    def exists(self) -> bool:
        """Tell whether a store has been built here, whatever its state."""
