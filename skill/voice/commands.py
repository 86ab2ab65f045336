"""What a shopper can tell the skill to do. Words are parsed once, into one of these."""

from typing import Literal

from msgspec import Struct, field

from skill.search.query import Order, Query


class _Value(Struct, frozen=True, omit_defaults=True, tag=True):
    """Small enough to travel in the session's attributes."""


class Reference(_Value, frozen=True):
    """How the shopper points at products. An empty one is the product at hand."""

    id: str = ""
    place: int | Literal["last", "middle", "other"] | None = None
    """In the list, from 1."""
    query: Query = field(default_factory=Query)
    about_price: float | None = None
    is_overall: bool = False
    """Whether an order picks from all that was found, as "cheapest" does and "cheaper" does not."""


class Search(_Value, frozen=True):
    """Starts a new search. `words` are for saying what was not found."""

    query: Query
    words: str = ""


class Refine(Search, frozen=True):
    """Changes the last search."""


class Browse(_Value, frozen=True):
    """Asks for the shop's kinds of product, or for the brands of some."""

    column: Literal["kind", "brand"]
    query: Query = field(default_factory=Query)


class Pick(_Value, frozen=True):
    """Chooses a product."""

    reference: Reference
    words: str = ""


class Ask(_Value, frozen=True):
    """Asks a question. `bare` has "it" for the words that may name the product."""

    question: str
    bare: str = ""
    reference: Reference = field(default_factory=Reference)
    topic: str = ""
    options: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    aspect: str = ""


class AskAgain(_Value, frozen=True):
    """Puts the last question to another product or option, or else asks `otherwise`."""

    otherwise: Ask


class Tell(_Value, frozen=True):
    """Asks to hear of a product."""

    what: Literal["describe", "full_name"]
    reference: Reference = field(default_factory=Reference)
    words: str = ""


class Compare(_Value, frozen=True):
    """Compares products, or those listed: by an order, on a question, or else in all."""

    references: tuple[Reference, ...] = ()
    order: Order | None = None
    question: str = ""
    is_overall: bool = False


class Buy(_Value, frozen=True):
    """Buys. `phrases` are all that may be options, and `options` those that surely are."""

    reference: Reference = field(default_factory=Reference)
    phrases: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    quantity: int | None = None
    is_sure: bool = True
    """If not, the shopper is asked first."""
    untagged: tuple[str, ...] = ()
    """The other words, among which the interpreter may have missed an option."""


class Choose(_Value, frozen=True):
    """Gives an option or a quantity, for a purchase or for the last question."""

    purchase: Buy
    question: Ask


class Plain(_Value, frozen=True):
    """A command with nothing more to it, by its name among the interpreter's meanings."""

    name: str


Command = Search | Browse | Pick | Ask | AskAgain | Tell | Compare | Buy | Choose | Plain
