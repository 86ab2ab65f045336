"""The encoder: a vector for any text, what a question is about, and what an answer says."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from skill.inference.sessions import Floats, run
from skill.inference.vocabulary import Tokens, vocabulary
from skill.inference.wording import normalise

DIMENSIONS = 192
STANCES = ("yes", "no", "unsettled")
TOPICS = ("other", "sensitive", "price", "stock")
RELATIONS = ("same", "opposite", "different")
_TOKEN_LIMIT = 40
_ANSWER_TOKENS = 56


@dataclass(frozen=True)
class Encoding:
    """What the encoder makes of a text."""

    vector: Floats
    """Of unit length."""
    yes_no: float
    """The probability that it asks for a yes or a no."""
    topics: Floats
    """The probability of each of `TOPICS`."""


@dataclass(frozen=True)
class AnswerEncoding:
    """What the encoder makes of an answer."""

    stance: Floats
    """The probability of each of `STANCES`."""
    helpful: float
    """The probability that it is an answer at all."""
    vector: Floats
    """What it says, for `equivalence`."""


def tokenize_text(text: str, *answer: str) -> Tokens:
    """Make the encoder's input: a text, or a question and an answer to it."""
    return vocabulary("wordpiece").tokenize(
        (normalise(text), _TOKEN_LIMIT), *((one, _ANSWER_TOKENS) for one in answer)
    )


def encode_tokens(tokens: Tokens) -> tuple[Encoding, dict[str, NDArray[Any]]]:
    """Encode the first text. Also give what a head reads: the input, and each token's state."""
    inputs = vocabulary("wordpiece").inputs(tokens)
    vector, yes_no, topics, hidden = run("encoder", **inputs)
    return Encoding(vector, float(yes_no), topics), inputs | {"hidden": hidden}


def encode(text: str) -> Encoding:
    """Encode one text."""
    return encode_tokens(tokenize_text(text))[0]


def encode_answered(question: str, answer: str) -> tuple[Encoding, AnswerEncoding]:
    """Encode a question and read an answer to it in one pass. The question does not see it."""
    encoding, states = encode_tokens(tokenize_text(question, answer))
    stance, helpful, vector, *_ = run("answer_head", **states)
    return encoding, AnswerEncoding(stance, float(helpful), vector)


def equivalence(first: Floats, second: Floats) -> Floats:
    """Score pairs of answer vectors: the probability that the two say the same thing."""
    return run("equivalence", first=first, second=second)[0]


def relate(question: Floats, others: Floats) -> Floats:
    """Give the probability of each of `RELATIONS` between a question's vector and others."""
    return run("twin_head", first=question[None].repeat(len(others), 0), second=others)[0]
