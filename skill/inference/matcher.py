"""The matcher: a cross-encoder that confirms evidence before it is stated as fact."""

from skill.inference.sessions import Floats, run
from skill.inference.vocabulary import Tokens, vocabulary
from skill.inference.wording import normalise

BEARINGS = ("yes", "no", "informs", "nothing")
_QUESTION_TOKENS = 32
_OTHER_TOKENS = 44
LONGEST_PAIR = _QUESTION_TOKENS + _OTHER_TOKENS + 3


def tokenize_pair(question: str, other: str) -> Tokens:
    """Make the matcher's input."""
    return vocabulary("wordpiece").tokenize(
        (normalise(question), _QUESTION_TOKENS), (normalise(other), _OTHER_TOKENS)
    )


def answer_statement(question: str, answer: str) -> str:
    """Make a passage of an answer to another question. If either is cut, it is the question."""
    return f"{answer} (asked: {question})"


def _match(question: str, other: str) -> list[Floats]:
    return run("matcher", **vocabulary("wordpiece").inputs(tokenize_pair(question, other)))


def confirm_twin(asked: str, stored: str) -> Floats:
    """Give the probability of each of `RELATIONS` between two questions."""
    return _match(asked, stored)[0]


def weigh_passage(question: str, passage: str) -> Floats:
    """Give the probability of each of `BEARINGS`: what the passage says to the question."""
    return _match(question, passage)[1]
