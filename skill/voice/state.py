"""What Alexa carries from turn to turn, in the session attributes."""

from typing import Annotated, Any, Literal

import msgspec

from skill.inference.interpreter import Stage
from skill.search.query import Query
from skill.voice.commands import Ask, Buy

PAGE = 3
MOST_RESULTS = 12
MOST_OPTIONS = 6
Awaited = Literal["", "product", "option", "confirmation", "switch", "more", "bought"]
"""What the last prompt asked for. After `bought`, an option corrects the purchase."""
_Count = Annotated[int, msgspec.Meta(ge=0)]


class State(msgspec.Struct, omit_defaults=True):
    """Where the conversation stands."""

    results: list[str] = []
    page: _Count = 0
    query: Query | None = None
    """What found the results."""
    product: str = ""
    previous: str = ""
    """The product before that, which makes "the two"."""
    options: list[str] = []
    """What the shopper has said of `product`'s options."""
    asked: Ask | None = None
    """The last question answered, about `product`."""
    pending: Ask | Buy | None = None
    """What waits for its product or its options."""
    awaited: Awaited = ""
    offered: str = ""
    """The product that a "yes" would switch to."""
    heard: list[int] = []
    voters_heard: _Count = 0
    answers: _Count = 0
    """How many have been given, which shortens the prompt."""
    speech: str = ""
    prompt: str = ""

    @classmethod
    def restore(cls, attributes: object) -> "State":
        """Read the attributes, or start afresh if they cannot be read."""
        try:
            return msgspec.convert(attributes, cls)
        except (msgspec.ValidationError, UnicodeError):
            return cls()

    def attributes(self) -> dict[str, Any]:
        """Give what `restore` reads."""
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return plain

    @property
    def shown(self) -> list[str]:
        """The products last read out."""
        return self.results[self.page * PAGE : (self.page + 1) * PAGE]

    @property
    def stage(self) -> Stage:
        """What the skill has just done."""
        if self.awaited in ("option", "confirmation"):
            return "choice"
        if self.product:
            return "answer" if self.asked else "product"
        return "list" if self.shown else "start"

    def turn_to(self, product: str) -> None:
        """Make a product, or none, the one at hand, and forget what was said of another."""
        if product != self.product:
            self.previous = self.product or self.previous
            self.product, self.options, self.asked = product, [], None
