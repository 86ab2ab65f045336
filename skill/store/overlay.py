"""The merchant's corrections and shop-wide answers. They lie over the index, and save at once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from skill.catalog.records import WHOLE_SHOP, Product, Question
from skill.domain import Halves, Listing, ReadQuestion, TitleParts, opening_of
from skill.inference.encoder import DIMENSIONS
from skill.inference.sessions import Floats
from skill.store.corrections import Correction, Hiding, ShopAnswer, TitleCorrection, category_scope
from skill.store.digests import digest
from skill.store.packing import QuestionRow, pack_question, unpack_question

Reader = Callable[[Question], tuple[ReadQuestion, Halves]]


@dataclass(frozen=True)
class Overlay:
    """The precious part is all but `readings`, which can be made again."""

    titles: tuple[TitleCorrection, ...] = ()
    answers: tuple[ShopAnswer, ...] = ()
    shop_wide: tuple[Question, ...] = ()
    """As imported."""
    hidden: tuple[Hiding, ...] = ()
    dismissed: dict[str, int] = field(default_factory=dict)
    """When each item of the inbox was dismissed, by a digest, which keeps no shopper's words."""
    readings: dict[str, tuple[QuestionRow, bytes]] = field(default_factory=dict)
    """Each question's row and vector, by a digest of its record: `answers`, then `shop_wide`."""

    def corrected(self, corrections: Iterable[Correction], now: int) -> "Overlay":
        """Add corrections, each replacing an earlier one of the same title, question or text."""
        titles = {title.product: title for title in self.titles}
        answers = {answer.record.key: answer for answer in self.answers}
        hidden = {(hiding.product, hiding.text): hiding for hiding in self.hidden}
        for item in corrections:
            if isinstance(item, TitleCorrection):
                titles[item.product] = item
            elif isinstance(item, ShopAnswer):
                answers[item.record.key] = replace(item, time=now)
            else:
                hiding = replace(item, text=opening_of(item.text))
                hidden[hiding.product, hiding.text] = hiding
        return replace(
            self,
            titles=tuple(titles[key] for key in sorted(titles) if titles[key].name),
            answers=tuple(answers[key] for key in sorted(answers) if answers[key].answer),
            hidden=tuple(hidden[key] for key in sorted(hidden) if hidden[key].hidden),
        )

    def read(self, reader: Reader) -> "Overlay":
        """Read the questions that have no reading yet."""

        def packed(question: Question) -> tuple[QuestionRow, bytes]:
            read, vector = reader(question)
            return pack_question(read), vector.astype("<f2").tobytes()

        every = {digest(a.record): a.record for a in self.answers}
        every |= {digest("imported", question): question for question in self.shop_wide}
        return replace(
            self, readings={k: self.readings.get(k) or packed(q) for k, q in every.items()}
        )

    @cached_property
    def questions(self) -> list[ReadQuestion]:
        """Every question that the shop has answered here."""
        return [unpack_question(row) for row, _ in self.readings.values()]

    @cached_property
    def vectors(self) -> Floats:
        """Of the `questions`."""
        packed = b"".join(vector for _, vector in self.readings.values())
        return np.frombuffer(packed, "<f2").astype(np.float32).reshape(-1, DIMENSIONS)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, question in enumerate(self.questions):
            places.setdefault(question.product, []).append(place)
        return places

    def places_of(self, product: Product | None) -> list[int]:
        """Find the questions of one product, of its category, and of the whole shop."""
        own = (product.id, category_scope(product.category)) if product else ()
        return [place for scope in (*own, WHOLE_SHOP) for place in self._places.get(scope, ())]

    @cached_property
    def corrected_titles(self) -> dict[str, TitleCorrection]:
        """By product."""
        return {title.product: title for title in self.titles}

    @cached_property
    def _hidden(self) -> dict[str, tuple[str, ...]]:
        by_product = groupby(self.hidden, lambda hiding: hiding.product)
        return {product: tuple(hiding.text for hiding in own) for product, own in by_product}

    def without_hidden(self, question: ReadQuestion) -> ReadQuestion:
        """Take the hidden answers from an imported question."""
        if not (hidden := self._hidden.get(question.product)):
            return question
        shown = (answer for answer in question.answers if opening_of(answer.text) not in hidden)
        return replace(question, answers=tuple(shown))

    def over(self, listing: Listing) -> Listing:
        """Give a listing its corrected title, and what is hidden of it."""
        title = self.corrected_titles.get(listing.product.id)
        if title and title.fits(listing.product):
            parts = TitleParts(title.brand, title.name, title.detail, corrected=True)
            listing = replace(listing, parts=parts)
        hidden = self._hidden.get(listing.product.id)
        return replace(listing, hidden=hidden) if hidden else listing
