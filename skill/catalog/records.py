"""The merchant's records, as a store keeps them."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from skill.catalog.shelf import Shelf


@dataclass(frozen=True)
class Variant:
    """One colour, size or pack of a product."""

    title: str = ""
    id: str = ""
    """What the shop's cart calls it."""
    price: str | None = None
    sale_price: str | None = None
    available: bool | None = None
    sale_starts: str = ""
    sale_ends: str = ""


@dataclass(frozen=True)
class Product:
    """A listing. Prices are decimal text, such as "19.90"; dates are ISO."""

    id: str
    title: str = ""
    short_title: str = ""
    """The merchant's own spoken title, which wins over the tagger's."""
    brand: str = ""
    category: str = ""
    price: str | None = None
    sale_price: str | None = None
    sale_starts: str = ""
    sale_ends: str = ""
    currency: str = ""
    available: bool | None = None
    published: bool = True
    variants: tuple[Variant, ...] = ()
    bullets: tuple[str, ...] = ()
    description: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    reviews: tuple[str, ...] = ()
    asin: str = ""
    aliases: tuple[str, ...] = ()
    """SKUs and handles, by which Q&A may name it."""
    url: str = ""
    image: str = ""

    @property
    def offered(self) -> bool:
        """Whether shoppers may find it. Other products only vote."""
        return bool(self.title or self.short_title) and self.published

    @property
    def names(self) -> tuple[str, ...]:
        """All that a row may call it by."""
        return (self.id, *self.aliases, *filter(None, [self.asin]))

    def to_json(self) -> str:
        """Serialise the fields that are set."""
        fields = {
            key: value for key, value in vars(self).items() if value not in ("", None, (), {})
        }
        return json.dumps(fields, default=vars, sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Undo `to_json`."""
        fields: dict[str, Any] = json.loads(text)
        fields["variants"] = [Variant(**variant) for variant in fields.get("variants", ())]
        fields = {key: tuple(v) if isinstance(v, list) else v for key, v in fields.items()}
        return cls(**fields)


@dataclass(frozen=True)
class Question:
    """A question about one product, with its answers."""

    product: str
    text: str
    answers: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        """What makes two rows one question."""
        return self.product, " ".join(self.text.casefold().split())


@dataclass
class Catalog:
    """What a shop has imported, or the part of it that a build changes."""

    products: Shelf[str, Product] = field(default_factory=Shelf)
    questions: Shelf[tuple[str, str], Question] = field(default_factory=Shelf)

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
