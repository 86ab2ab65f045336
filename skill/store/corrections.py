"""What a merchant can correct."""

from dataclasses import dataclass, field

from skill.catalog.records import Answer, Product, Question
from skill.domain import category_key
from skill.text.words import plain_words


def category_scope(category: str) -> str:
    """Give what stands for a category in place of a product's id, which has no line break."""
    return f"\n{category_key(category)}"


@dataclass(frozen=True)
class TitleCorrection:
    """The words of a title that the merchant wants spoken. An empty name resets it."""

    product: str
    title: str
    brand: str
    name: str
    detail: str

    def fits(self, product: Product) -> bool:
        """Tell whether the product still has the title that was corrected."""
        now = product.title or product.short_title
        return not self.title or plain_words(self.title) == plain_words(now)


@dataclass(frozen=True)
class ShopAnswer:
    """The merchant's answer for a product, a category, or with neither for the whole shop."""

    product: str
    question: str
    answer: str
    """An empty one withdraws it."""
    time: int = field(default=0, compare=False)
    category: str = ""

    @property
    def record(self) -> Question:
        """The question, with this as its one answer."""
        scope = category_scope(self.category) if self.category else self.product
        return Question(scope, self.question, (Answer(self.answer, by_shop=True),))


@dataclass(frozen=True)
class Hiding:
    """Keeps an owner's answer, a review or a line of a listing from shoppers, or lets it back."""

    product: str
    text: str
    hidden: bool = True


Correction = TitleCorrection | ShopAnswer | Hiding
