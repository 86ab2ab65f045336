"""The interpreter: what a shopper wants at this stage, and which of their words say what."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, get_args

import numpy as np

from skill.inference.encoder import Encoding, encode_tokens, tokenize_text
from skill.inference.sessions import Floats, run
from skill.inference.vocabulary import Tokens
from skill.inference.wording import normalise

Stage = Literal["start", "list", "product", "answer", "choice"]
"""What the skill has just done. `choice` is asking for a size or a colour."""
STAGES: tuple[Stage, ...] = get_args(Stage)
MEANINGS = (
    *("question", "price", "stock", "options", "rating", "reviews", "shop", "again", "describe"),
    *("full_name", "find", "refine", "browse", "brands", "pick", "compare", "difference"),
    *("others", "cheaper", "next", "previous", "start_over", "buy", "option", "cart", "why"),
    *("more_answers", "which_products", "wrong", "helped", "thanks", "repeat", "pause", "help"),
    *("stop", "yes", "no", "off_topic"),
)
TAGS = (
    *("", "kind", "name", "option", "aspect", "feature", "avoid", "men", "women", "kids", "max"),
    *("min", "cheap", "dear", "rated", "light", "heavy", "sale", "place", "this", "count"),
)


@dataclass(frozen=True)
class Span:
    """Neighbouring words with one of `TAGS`."""

    tag: str
    text: str
    places: range


@dataclass(frozen=True)
class Interpretation:
    """What the interpreter makes of an utterance."""

    text: str
    chances: dict[str, float]
    """Of each of `MEANINGS`."""
    words: list[str]
    spans: list[Span]
    encoding: Encoding
    """The encoder's, so that a question need not be encoded again."""

    def tagged(self, *tags: str) -> list[str]:
        """Give the text of each span that has one of these tags."""
        return [span.text for span in self.spans if span.tag in tags]


def first_tokens(text: str, tokens: Tokens) -> list[int]:
    """Give the place of the first token of each word that the encoder reads."""
    places = {start: place for place, (start, _) in enumerate(tokens.offsets, 1)}
    return [places[word.start()] for word in re.finditer(r"\S+", text) if word.start() in places]


def stage_vector(stage: Stage) -> Floats:
    """Make the network's input for a stage."""
    return np.array([name == stage for name in STAGES], np.float32)


def interpret(text: str, stage: Stage) -> Interpretation:
    """Interpret one utterance, from the encoder's states."""
    tokens, words = tokenize_text(text), normalise(text).split()
    encoding, states = encode_tokens(tokens)
    given = {"hidden": states["hidden"], "words": states["words"], "stage": stage_vector(stage)}
    chances, tags = run("interpreter", **given)
    spans, start = [], 0
    for tag, same in groupby(tags[first_tokens(normalise(text), tokens)].argmax(1)):
        end = start + len([*same])
        spans.append(Span(TAGS[tag], " ".join(words[start:end]), range(start, end)))
        start = end
    return Interpretation(
        text, dict(zip(MEANINGS, chances.tolist(), strict=True)), words, spans, encoding
    )
