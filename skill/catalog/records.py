"""The merchant's records, as a store keeps them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from skill.disk_dict import DiskDict

Availability = Literal["", "in_stock", "sold_out", "backorder", "preorder"]
"""Empty if the shop does not say."""
WHOLE_SHOP = ""
"""In place of a product's id, for a question on shipping, returns and the like."""
UNNAMED_OPTION = "option"


@dataclass(frozen=True)
class Variant:
    """One colour, size or pack of a product. What it leaves empty is the product's."""

    options: dict[str, str] = field(default_factory=dict)
    id: str = ""
    """What the shop's cart calls it."""
    sku: str = ""
    price: str | None = None
    sale_price: str | None = None
    sale_starts: str = ""
    sale_ends: str = ""
    availability: Availability = ""
    asin: str = ""

    @property
    def title(self) -> str:
        """Its options, as one name."""
        return " ".join(self.options.values())


@dataclass(frozen=True)
class Review:
    """A published review. Nothing of its writer is kept."""

    text: str = ""
    stars: float | None = None


@dataclass(frozen=True)
class Product:
    """A listing. Prices are decimal text, such as "19.90"; dates are ISO."""

    id: str
    title: str = ""
    short_title: str = ""
    """The merchant's own spoken title, which wins over the tagger's."""
    brand: str = ""
    category: str = ""
    """Its kind: the end of `category_path`."""
    category_path: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    audience: str = ""
    price: str | None = None
    sale_price: str | None = None
    sale_starts: str = ""
    sale_ends: str = ""
    currency: str = ""
    availability: Availability = ""
    published: bool = True
    variants: tuple[Variant, ...] = ()
    bullets: tuple[str, ...] = ()
    description: str = ""
    boilerplate: tuple[str, ...] = ()
    """Its sentences that much of the shop repeats. They may answer, but do not describe it."""
    attributes: dict[str, str] = field(default_factory=dict)
    shipping_weight: str = ""
    reviews: tuple[Review, ...] = ()
    rating: float | None = None
    rating_count: int | None = None
    sku: str = ""
    asin: str = ""
    asins: dict[str, str] = field(default_factory=dict)
    """By the marketplace's country."""
    aliases: tuple[str, ...] = ()
    """Handles and other codes, by which Q&A may name it."""
    url: str = ""
    image: str = ""
    platform: str = ""
    """The shop system that exported it, which decides what a cart link needs."""
    page_only: bool = False
    """Whether it can be bought only on its page, as a group or another site's product is."""

    @property
    def offered(self) -> bool:
        """Whether shoppers may find it. Other products only vote."""
        return bool(self.title or self.short_title) and self.published

    @property
    def names(self) -> tuple[str, ...]:
        """All that a row may call it by."""
        of_variants = (name for variant in self.variants for name in (variant.id, variant.sku))
        every = (self.id, self.sku, *self.aliases, self.asin, *self.asins.values(), *of_variants)
        return tuple(dict.fromkeys(filter(None, every)))

    @property
    def stars(self) -> tuple[float, int | None] | None:
        """Its rating out of five and the number of ratings: the shop's, or else its reviews'."""
        if self.rating:
            return self.rating, self.rating_count
        given = [review.stars for review in self.reviews if review.stars]
        return (sum(given) / len(given), len(given)) if given else None


@dataclass(frozen=True)
class Answer:
    """One answer to a question."""

    text: str
    file: str = ""
    """The name of the file that gave it, which a later file of that name restates."""
    by_shop: bool = False


@dataclass(frozen=True)
class Question:
    """A question about one product or the whole shop, with its answers."""

    product: str
    text: str
    answers: tuple[Answer, ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        """What makes two rows one question."""
        return self.product, " ".join(self.text.casefold().split())

    @property
    def texts(self) -> tuple[str, ...]:
        """The answers' words."""
        return tuple(answer.text for answer in self.answers)


@dataclass
class Catalog:
    """What a shop has imported, or the part of it that a build changes."""

    products: DiskDict[str, Product] = field(default_factory=DiskDict)
    questions: DiskDict[tuple[str, str], Question] = field(default_factory=DiskDict)

    def add(self, product: Product, questions: Iterable[Question]) -> None:
        """Keep a product and its questions."""
        self.products[product.id] = product
        self.questions.update((question.key, question) for question in questions)

    def totals(self) -> Counter[str]:
        """Count the records, by the names that a `Summary` has for them."""
        totals: Counter[str] = Counter()
        for product in self.products.values():
            totals["products"] += 1
            totals["unpublished"] += not product.published
            totals["untitled"] += product.published and not product.offered
        for question in self.questions.values():
            totals["questions"] += 1
            totals["answers"] += len(question.answers)
        return totals
