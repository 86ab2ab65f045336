"""Shelftalk's jobs for Python callers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from skill.answers.answerer import answer, answer_for_shop
from skill.answers.findings import Evidence, Source, Verdict
from skill.answers.questions import QUESTION_LIMIT, understand
from skill.answers.recording import count_answer, keep_note
from skill.catalog.records import WHOLE_SHOP
from skill.domain import Listing
from skill.errors import InputError, StaleStoreError, UnknownProductError
from skill.search.finder import search
from skill.search.parsing import query_for
from skill.search.query import Order, Query
from skill.store.interface import Store
from skill.store.journal import Note
from skill.store.locations import Location, storage_at
from skill.summaries import CartLink, Details, Terms, cart_link_of, details_of, terms_of
from skill.titles.telling_apart import tell_apart
from skill.voice.alexa.conversation import Conversation
from skill.voice.locale import DEFAULT_LOCALE, locale
from skill.voice.speech.answers import statement, tell

if TYPE_CHECKING:
    from skill.voice.alexa.skill import Skill

_EVIDENCE_FIELDS = ("text", "spoken", "question", "product", "stance", "count")
_MOST_COMPARED = 5


@dataclass(frozen=True)
class Answer:
    """An answer, and the words that the skill would say."""

    verdict: Verdict
    source: Source
    p_yes: float | None
    sensitive: bool
    speech: str
    evidence: tuple[Evidence, ...]
    statement: str = ""
    """The part of `speech` that quotes nobody."""

    def to_dict(self) -> dict[str, Any]:
        """Give the JSON that `shelftalk ask --json` prints."""
        evidence = [
            {name: getattr(item, name) for name in _EVIDENCE_FIELDS} for item in self.evidence
        ]
        return {k: v for k, v in vars(self).items() if k != "statement"} | {"evidence": evidence}


@dataclass(frozen=True)
class Found:
    """A product that a search found."""

    id: str
    title: str
    spoken: str


class Shop:
    """An open store. It follows later builds, and threads may share it."""

    def __init__(self, store: Location | None = None) -> None:
        """Open a store, or the demo shop. A folder from other models is first indexed again."""
        if store is None:
            from skill.demo import demo_store

            store = demo_store()
        self.storage = storage_at(store)
        try:
            self.storage.get()
        except StaleStoreError:
            if self.storage.is_shared:
                raise
            from skill.indexing.editing import Edit, edit_store

            edit_store(self.storage, Edit(), progress=True)

    def ask(self, product: str, question: str, *, record: bool = False) -> Answer:
        """Answer a question about the product with this id, or with "" about the shop.

        With `record`, it is counted as a shopper's, and reaches the inbox if it has no answer.
        """
        store, asked = self.storage.get(), understand(question)
        listing = None if product == WHOLE_SHOP else store.listing(product)
        finding = answer(store, listing, asked) if listing else answer_for_shop(store, asked)
        if record:
            count_answer(self.storage.journal, finding)
            if finding.is_unanswered:
                keep_note(self.storage.journal, Note("unanswered", product, question))
        return Answer(
            finding.verdict,
            finding.source,
            None if (belief := finding.p_yes) is None else round(belief, 4),
            finding.sensitive,
            tell(locale(), finding, listing).speech,
            finding.evidence,
            statement(locale(), finding, listing),
        )

    def query(
        self,
        words: str,
        *,
        brand: str = "",
        audience: Literal["", "men", "women", "kids"] = "",
        options: Sequence[str] = (),
        free_of: Sequence[str] = (),
        min_price: float | None = None,
        max_price: float | None = None,
        on_sale: bool = False,
        order: Order | None = None,
    ) -> Query:
        """Read words as a spoken "find ..." is read, and add filters to what they say."""
        if max(len(words), len(brand)) > QUESTION_LIMIT:
            raise InputError(f"the search is longer than {QUESTION_LIMIT} characters")
        prices = ((False, min_price), (True, max_price))
        bounds = [("price", is_upper, amount) for is_upper, amount in prices if amount is not None]
        fields = {"audience": audience, "options": options, "avoid": free_of, "bounds": bounds}
        try:
            filters = msgspec.convert(fields | {"on_sale": on_sale, "order": order}, Query)
        except msgspec.ValidationError as error:
            raise InputError(f"a filter cannot be used: {error}") from None
        if not (words.strip() or brand.strip()) and filters == Query():
            raise InputError("the search is empty")
        said = query_for(self.storage.get(), words) if words.strip() else Query()
        name = said.name if brand.lower() in said.name else f"{brand.lower()} {said.name}".strip()
        return msgspec.structs.replace(said.refined(filters), name=name)

    def search(self, words: str | Query, limit: int = 10) -> list[Found]:
        """Find products by words or by a `query`, best first. Nothing, if nothing fits."""
        query, store = self.query(words) if isinstance(words, str) else words, self.storage.get()
        listings = [store.listing(key) for key in search(store, query).ids[:limit]]
        return [
            Found(item.product.id, item.product.title or item.product.short_title, name)
            for item, name in zip(listings, tell_apart(listings), strict=True)
        ]

    def _offered(self, product: str) -> tuple[Store, Listing]:
        store = self.storage.get()
        if not (listing := store.listing(product)).product.offered:
            raise UnknownProductError(product)
        return store, listing

    def product(self, product: str) -> Details:
        """Look up a product that is offered."""
        return details_of(*self._offered(product))

    def terms(self, product: str) -> Terms:
        """Look up only its price and stock."""
        return terms_of(*self._offered(product))

    def compare(
        self, products: Sequence[str], question: str | None = None, *, record: bool = False
    ) -> list[tuple[Details, Answer | None]]:
        """Give each product's details, and the answer that it would get if asked alone."""
        if isinstance(products, str) or not 2 <= len(products) <= _MOST_COMPARED:
            raise InputError(f"name from 2 to {_MOST_COMPARED} products to compare")
        return [
            (details, self.ask(details.id, question, record=record) if question else None)
            for details in [*map(self.product, products)]
        ]

    def cart_link(self, product: str, options: Sequence[str] = (), quantity: int = 1) -> CartLink:
        """Give the link for one variant, such as `["large", "navy"]`, or what is missing."""
        phrases = [options] if isinstance(options, str) else options
        return cart_link_of(*self._offered(product), phrases, quantity)

    @cached_property
    def skill(self) -> "Skill":
        """The Alexa skill, whose `handle` takes a request envelope."""
        from skill.voice.alexa.skill import Skill

        return Skill(self.storage, self.storage.journal)

    def chat(self, locale: str = DEFAULT_LOCALE) -> Conversation:
        """Start a conversation with the skill."""
        return Conversation(self.skill.handle, locale)
