"""What a turn of the dialogue knows, and what it gives back."""

import logging
import re
from dataclasses import dataclass, field, fields
from typing import Any, Self

from skill.answers.answerer import understand
from skill.answers.excerpts import CONTACT_DETAILS
from skill.answers.findings import Finding
from skill.errors import StoreError
from skill.inference.encoder import Encoding
from skill.inference.wording import normalise
from skill.store.entries import Listing
from skill.store.interface import Store
from skill.store.journal import Journal, Note, NoteKind
from skill.voice.locale import Locale

PAGE = 3
MOST_RESULTS = 12
_LOG = logging.getLogger("shelftalk")
# Contact details as they are dictated: "jo at example dot com", "5 5 5 0 1 ...".
_DICTATED = re.compile(
    r"\S+(?: dot \S+)* at \S+(?: dot \w+|\.\w+)+|(?<!model )(?<!part )(?<![\w-])\d(?:[ .-]?\d){6,}"
)


@dataclass
class State:
    """What Alexa carries from turn to turn, in the session attributes."""

    results: list[str] = field(default_factory=list)
    page: int = 0
    search: str = ""
    """The last one, which a few more words may narrow."""
    product: str = ""
    question: str = ""
    """The last one answered, about `product`."""
    pending: str = ""
    """A question that waits for its product."""
    buying: bool = False
    """Whether "add it to my cart" waits for its product."""
    heard: list[int] = field(default_factory=list)
    voters_heard: int = 0
    offered: str = ""
    """The product that a "yes" would switch to."""
    speech: str = ""
    prompt: str = ""

    @classmethod
    def restore(cls, attributes: object) -> Self:
        """Take each attribute that has the right type, and forget the rest."""
        state = cls()
        given = attributes if isinstance(attributes, dict) else {}
        for name in (item.name for item in fields(cls)):
            value, item_type = given.get(name), int if name == "heard" else str
            items = value if isinstance(value, list) else []
            if type(value) is type(getattr(state, name)) and all(
                type(i) is item_type for i in items
            ):
                setattr(state, name, value)
        return state

    @property
    def shown(self) -> list[str]:
        """The products last read out."""
        return self.results[self.page * PAGE : (self.page + 1) * PAGE]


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


@dataclass(frozen=True)
class Turn:
    """One request's view of the shop and the conversation."""

    store: Store
    locale: Locale
    state: State
    journal: Journal | None
    encodings: dict[str, Encoding] = field(default_factory=dict)
    """Of the texts that this turn has encoded."""

    def say(self, key: str, **values: Any) -> str:
        """Fill in a phrase."""
        return self.locale.say(key, **values)

    def understand(self, question: str) -> Encoding:
        """Encode a question, at most once a turn."""
        if question not in self.encodings:
            self.encodings[question] = understand(question)
        return self.encodings[question]

    def go_on(self, speech: str) -> Reply:
        """Say something, then prompt for whatever the conversation needs next."""
        state = self.state
        prompt = (
            "ask_next_question" if state.product else "ask_which" if state.shown else "ask_product"
        )
        return Reply(speech, self.say(prompt))

    def note(self, kind: NoteKind) -> bool:
        """Pass the last question to the merchant, and tell whether it got there."""
        if self.journal is None:
            return False
        question = CONTACT_DETAILS.sub("…", self.state.question)
        if _DICTATED.search(with_digits := normalise(question)):
            question = _DICTATED.sub("…", with_digits)
        try:
            self.journal.add(Note(kind, self.state.product, question))
        except StoreError as error:
            _LOG.warning("A note was lost: %s", error)
            return False
        return True

    def count(self, finding: Finding) -> None:
        """Count an answer for the merchant's overview."""
        try:
            if self.journal:
                self.journal.count("none" if finding.verdict == "unknown" else finding.source)
        except StoreError as error:
            _LOG.warning("An answer was not counted: %s", error)
