"""What a turn of the dialogue knows, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from skill.answers.findings import Finding
from skill.answers.recording import keep_note
from skill.catalog.offers import Offer, offer_of
from skill.catalog.options import select
from skill.catalog.records import Variant
from skill.domain import Listing
from skill.inference.encoder import Encoding, encode
from skill.search.query import Query
from skill.store.interface import Store
from skill.store.journal import Journal, Note, NoteKind
from skill.voice.locale import Locale
from skill.voice.state import MOST_OPTIONS, Awaited, State

_FULL_PROMPTS = 2  # answers, after which the shopper knows that they may ask on


@dataclass(frozen=True)
class Reply:
    """What to say and show. It ends the session unless it has a prompt or a hand-over."""

    speech: str
    prompt: str = ""
    choices: tuple[tuple[Listing, str], ...] = ()
    """Listed products, each with its spoken name."""
    listing: Listing | None = None
    finding: Finding | None = None
    link: str = ""
    asin: str = ""
    """Hand over to Alexa, to add this to the Amazon cart."""
    token: str = ""
    """What the hand-over gives back, as the session's attributes do not survive it."""
    awaited: Awaited = ""
    options: tuple[str, ...] = ()
    """Those that the shopper is asked to choose among."""
    query: Query | None = None
    """What was searched for."""
    compared: tuple[Finding, ...] = ()
    """The answer of each of the choices."""
    clears_screen: bool = False
    shows_speech: bool = False
    """Whether a screen shows the words as well as the choices."""


@dataclass(frozen=True)
class Turn:
    """One request's view of the shop and the conversation."""

    store: Store
    locale: Locale
    state: State
    journal: Journal | None
    has_screen: bool = False
    encodings: dict[str, Encoding] = field(default_factory=dict)
    """Of the texts that this turn has encoded."""

    def say(self, key: str, **values: Any) -> str:
        """Fill in a phrase."""
        return self.locale.say(key, **values)

    def encode(self, question: str) -> Encoding:
        """Encode a question, at most once a turn."""
        if question not in self.encodings:
            self.encodings[question] = encode(question)
        return self.encodings[question]

    @property
    def listing(self) -> Listing | None:
        """The product at hand."""
        return self.store.listing(self.state.product) if self.state.product else None

    def offer(self, listing: Listing, variants: Sequence[Variant] = ()) -> Offer:
        """Give a product's offer in this shop."""
        return offer_of(listing.product, self.store.settings.currency, variants)

    def settle_on(self, listing: Listing, phrases: Sequence[str]) -> None:
        """Take up a product, and remember the phrases that are options of it."""
        self.state.turn_to(listing.product.id)
        unknown = select(listing.product, phrases).unknown
        known = (phrase for phrase in phrases if phrase not in unknown)
        self.state.options = [*self.state.options, *known][-MOST_OPTIONS:]

    def next_prompt(self) -> str:
        """Ask for what the conversation needs next, more briefly as it goes on."""
        state = self.state
        if not state.product:
            return self.say("ask_which" if state.shown else "ask_product")
        brief = self.locale.words["brief_prompts"]
        is_early = state.answers < _FULL_PROMPTS
        return self.say("ask_next_question") if is_early else brief[state.answers % len(brief)]

    def go_on(self, speech: str) -> Reply:
        """Say something, and then prompt."""
        return Reply(speech, self.next_prompt())

    def note(self, kind: NoteKind, reply: str = "", evidence: str = "") -> bool:
        """Pass the last question to the merchant, and tell whether it got there."""
        question = self.state.asked.question if self.state.asked else ""
        note = Note(kind, self.state.product, question, reply=reply, evidence=evidence)
        return keep_note(self.journal, note)
