"""The reader: a slower second opinion on a customer's answer, at build time."""

from dataclasses import dataclass
from typing import Self

from skill.inference.sessions import Floats, run
from skill.inference.vocabulary import Tokens, vocabulary

STANCES = ("yes", "no", "unsettled")
_QUESTION_TOKENS = 32
ANSWER_TOKENS = 56


@dataclass(frozen=True)
class Reading:
    """What the encoder or the reader makes of an answer."""

    stance: Floats
    """The probability of each of `STANCES`."""
    helpful: float
    """The probability that it is an answer at all."""
    vector: Floats
    """What it says, for `equivalence`."""
    offsets: list[tuple[int, int]]
    """The character range of each token read."""
    edges: Floats
    """For each of those tokens, scores for starting and for ending the part that answers."""

    @classmethod
    def of(cls, tokens: Tokens, outputs: list[Floats]) -> Self:
        """Name a model's outputs."""
        stance, helpful, vector, edges = outputs
        return cls(stance, float(helpful), vector, tokens.offsets, edges[tokens.last_text])


def tokenize_answer(question: str, answer: str) -> Tokens:
    """Make the reader's input."""
    return vocabulary("unigram").tokenize(
        (" ".join(question.split()), _QUESTION_TOKENS), (answer, ANSWER_TOKENS)
    )


def read(question: str, answer: str) -> Reading:
    """Read one answer, whose white space is already folded."""
    tokens = tokenize_answer(question, answer)
    return Reading.of(tokens, run("reader", **vocabulary("unigram").inputs(tokens)))
