"""Shelftalk's jobs for Python callers."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from skill.answers.answerer import answer, understand
from skill.answers.findings import Evidence, Source, Verdict
from skill.errors import InputError, StaleStoreError
from skill.store.homes import Place, home_at, is_database
from skill.titles.search import search
from skill.titles.telling_apart import tell_apart
from skill.voice.conversation import Conversation
from skill.voice.locale import DEFAULT_LOCALE, locale
from skill.voice.phrasing import tell

if TYPE_CHECKING:
    from skill.voice.alexa import Skill

_EVIDENCE_FIELDS = ("text", "spoken", "question", "product", "stance", "count")


@dataclass(frozen=True)
class Answer:
    """An answer, and the words that the skill would say."""

    verdict: Verdict
    source: Source
    p_yes: float | None
    sensitive: bool
    speech: str
    evidence: tuple[Evidence, ...]

    def to_dict(self) -> dict[str, Any]:
        """Give the JSON that `shelftalk ask --json` prints."""
        evidence = [
            {name: getattr(item, name) for name in _EVIDENCE_FIELDS} for item in self.evidence
        ]
        return vars(self) | {"evidence": evidence}


@dataclass(frozen=True)
class Found:
    """A product that a search found."""

    id: str
    title: str
    spoken: str


class Shop:
    """An open store. It follows later builds, and threads may share it."""

    def __init__(self, store: Place | None = None) -> None:
        """Open a store, or the demo shop. A folder from other models is first indexed again."""
        if store is None:
            from skill.demo import demo_store

            store = demo_store()
        self.home = home_at(store)
        try:
            self.home.get()
        except StaleStoreError:
            if is_database(store):  # a deployed function with the old models may be reading it
                raise
            from skill.indexing.editing import Edit, edit_store

            edit_store(self.home, Edit(), progress=True)

    def ask(self, product: str, question: str) -> Answer:
        """Answer a question about the product with this id."""
        store = self.home.get()
        listing = store.listing(product)
        finding = answer(store, listing, question, understand(question))
        p_yes = None if (belief := finding.p_yes) is None else round(belief, 4)
        speech = tell(locale(), finding, listing).speech
        return Answer(
            finding.verdict, finding.source, p_yes, finding.sensitive, speech, finding.evidence
        )

    def search(self, words: str, limit: int = 10) -> list[Found]:
        """Find products by kind, brand or name, best first."""
        if not words.strip():
            raise InputError("the search is empty")
        store = self.home.get()
        listings = [store.listing(match.id) for match in search(store.products, words)[:limit]]
        return [
            Found(item.product.id, item.product.title or item.product.short_title, name)
            for item, name in zip(listings, tell_apart(listings), strict=True)
        ]

    @cached_property
    def skill(self) -> "Skill":
        """The Alexa skill, whose `handle` takes a request envelope."""
        from skill.voice.alexa import Skill

        return Skill(self.home, self.home.journal)

    def chat(self, locale: str = DEFAULT_LOCALE) -> Conversation:
        """Start a conversation with the skill."""
        return Conversation(self.skill.handle, locale)
