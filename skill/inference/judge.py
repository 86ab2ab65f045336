"""The judge: one cross-encoder that reads evidence beside a question and the product's name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from skill.inference.sessions import Floats, run
from skill.inference.vocabulary import vocabulary
from skill.inference.wording import normalise

Bearing = Literal["yes", "no", "informs", "nothing"]
BEARINGS: tuple[Bearing, ...] = get_args(Bearing)
RELATIONS = ("same", "opposite", "different")
RISKS = ("harmless", "particular", "hazard")
"""A particular question is harmless, but only this very model can answer it."""
ROLES = ("aside", "answer", "caveat", "unfit")
"""What a line is to a quotation. A caveat is a warning, condition, correction or update."""
HEADS = {
    "bearing": BEARINGS,
    "relation": RELATIONS,
    "risk": RISKS,
    "agreement": ("same", "other"),
    "fit": ("right", "other"),
}

_NAME_TOKENS = 24
_QUESTION_TOKENS = 40
LINE_TOKENS = 96


@dataclass(frozen=True)
class Case:
    """The judge's input: some lines, and then what is asked of them."""

    ids: list[int]
    lines: list[range]
    """Where each line's tokens lie."""

    def inputs(self) -> dict[str, NDArray[np.generic]]:
        """Make the network's inputs: embeddings, and each line's share of each token."""
        shares = np.zeros((len(self.lines), len(self.ids)), np.float32)
        for row, line in zip(shares, self.lines, strict=True):
            row[line.start : line.stop] = 1 / len(line)
        return {"words": vocabulary("unigram").embed(self.ids), "shares": shares}


@dataclass(frozen=True)
class Reading:
    """What some lines say to a question."""

    bearings: dict[Bearing, float]
    """Of the lines together."""
    roles: Floats
    """For the product's name and then each line, the probability of each of `ROLES`."""


def _pieces(text: str, limit: int, stop: str = ".") -> list[int]:
    return vocabulary("unigram").tokenize((normalise(text) + stop, limit)).ids[1:-1]


def _case(lines: Sequence[list[int]], asked: list[int]) -> Case:
    opening, closing = vocabulary("unigram").tokenize(("", 0)).ids
    ids, places = [opening], []
    for line in lines:
        places.append(range(len(ids), len(ids) + len(line)))
        ids += line
    return Case([*ids, closing, *asked, closing], places)


def answer_line(question: str, answer: str) -> str:
    """Make a line of an answer to another question."""
    return f"Asked: {question.rstrip('?')}? Answered: {answer}"


def length_of(line: str) -> int:
    """Count the tokens that a line costs."""
    return len(_pieces(line, LINE_TOKENS))


def reading_case(question: str, name: str, lines: Sequence[str] = ()) -> Case:
    """Make the input for a question on some lines, or with no lines for its risk."""
    read = [_pieces(name or "item", _NAME_TOKENS), *(_pieces(line, LINE_TOKENS) for line in lines)]
    return _case(read, _pieces(question, _QUESTION_TOKENS, "?"))


def relation_case(asked: str, stored: str) -> Case:
    """Make the input for comparing two questions."""
    return _case([_pieces(stored, _QUESTION_TOKENS, "?")], _pieces(asked, _QUESTION_TOKENS, "?"))


def agreement_case(question: str, first: str, second: str) -> Case:
    """Make the input for comparing two answers to a question."""
    asked = _pieces(question, _NAME_TOKENS, "?")
    return _case([asked, _pieces(first, LINE_TOKENS)], _pieces(second, LINE_TOKENS))


def fit_case(words: str, name: str, lines: Sequence[str]) -> Case:
    """Make the input for holding a product against a search's words."""
    read = [_pieces(name, _NAME_TOKENS), *(_pieces(line, _QUESTION_TOKENS) for line in lines)]
    return _case(read, _pieces(f"it is {words}", _NAME_TOKENS))


def judge(case: Case) -> dict[str, Floats]:
    """Give the probabilities of each of `HEADS`, and the lines' `roles`."""
    return dict(zip((*HEADS, "roles"), run("judge", **case.inputs()), strict=True))


def read(question: str, name: str, lines: Sequence[str]) -> Reading:
    """Read lines about a product: of its listing, of reviews, or of one answer."""
    found = judge(reading_case(question, name, lines))
    return Reading(dict(zip(BEARINGS, found["bearing"].tolist(), strict=True)), found["roles"])


def risk_of(question: str, name: str) -> dict[str, float]:
    """Give the probability of each of `RISKS`, for a question about this product."""
    return dict(zip(RISKS, judge(reading_case(question, name))["risk"].tolist(), strict=True))


def relation_of(asked: str, stored: str) -> dict[str, float]:
    """Give the probability of each of `RELATIONS` between two questions."""
    chances = judge(relation_case(asked, stored))["relation"]
    return dict(zip(RELATIONS, chances.tolist(), strict=True))


def agreement_of(question: str, first: str, second: str) -> float:
    """Give the probability that two answers to a question say the same."""
    return float(judge(agreement_case(question, first, second))["agreement"][0])


def fit_of(words: str, name: str, lines: Sequence[str]) -> float:
    """Give the probability that a product is what a search's words ask for."""
    return float(judge(fit_case(words, name, lines))["fit"][0])
