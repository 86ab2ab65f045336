"""The interpreter: what a shopper wants, and which of their words say of what."""

import re
from dataclasses import dataclass

from skill.inference.encoder import Encoding, encode_tokens, tokenize_text
from skill.inference.sessions import run
from skill.inference.vocabulary import Tokens
from skill.inference.wording import normalise

MEANINGS = (
    *("question", "need", "price", "stock", "describe", "full_name", "reviews", "find", "browse"),
    *("pick", "cheapest", "dearest", "compare", "difference", "others", "cheaper", "next"),
    *("previous", "start_over", "buy", "buy_several", "cart", "why", "more_answers"),
    *("which_products", "wrong", "helped", "thanks", "repeat", "pause", "help", "stop"),
    *("yes", "no", "off_topic"),
)


@dataclass(frozen=True)
class Interpretation:
    """What the interpreter makes of an utterance."""

    chances: dict[str, float]
    """Of each of `MEANINGS`."""
    words: list[tuple[str, float]]
    """Each word, and the chance that it is key: that it names or describes what is wanted."""
    encoding: Encoding
    """The encoder's, so that a question need not be encoded again."""


def first_tokens(text: str, tokens: Tokens) -> list[tuple[str, int]]:
    """Give each word that the encoder reads of a normalised text, and its first token's place."""
    places = {start: place for place, (start, _) in enumerate(tokens.offsets, 1)}
    return [(w[0], places[w.start()]) for w in re.finditer(r"\S+", text) if w.start() in places]


def interpret(text: str) -> Interpretation:
    """Interpret one utterance, from the encoder's states."""
    tokens = tokenize_text(text)
    encoding, states = encode_tokens(tokens)
    chances, is_key = run("interpreter", hidden=states["hidden"], words=states["words"])
    words = [(word, float(is_key[at])) for word, at in first_tokens(normalise(text), tokens)]
    return Interpretation(dict(zip(MEANINGS, chances.tolist(), strict=True)), words, encoding)
