"""What an answer says: yes, no, unsettled, or nothing at all."""

from collections.abc import Sequence

import numpy as np

from skill.answers.excerpts import answer_excerpt
from skill.answers.findings import Stance
from skill.inference.encoder import Encoding, encode, encode_answered
from skill.inference.reader import read
from skill.store.entries import ReadAnswer, ReadQuestion

LIKELY = 0.5
"""Where a yes/no question, or an answer at all, is more likely than not."""
SENSITIVE = 0.07
"""Low, because a missed sensitive question costs more than a needless warning."""
_SURE = 0.62
_MAYBE_YES_NO = 0.3
_NEEDS_NO_SECOND_OPINION = 0.9
_READER_SHARE = 0.7


def _read_answer(question: str, answer: str) -> tuple[Encoding, ReadAnswer]:
    folded = " ".join(answer.split())
    encoding, reading = encode_answered(question, folded)
    stance, helpful = reading.stance, reading.helpful
    if encoding.yes_no >= _MAYBE_YES_NO and stance.max() < _NEEDS_NO_SECOND_OPINION:
        second = read(question, folded)
        stance = _READER_SHARE * second.stance + (1 - _READER_SHARE) * stance
        helpful = (helpful + second.helpful) / 2
    spoken = answer_excerpt(folded, reading)
    yes, no, _ = (round(float(chance), 3) for chance in stance)
    vector = reading.vector.astype(np.float16).astype(np.float32)
    return encoding, ReadAnswer(answer, spoken, yes, no, round(helpful, 3) * bool(spoken), vector)


def read_question(question: str, answers: Sequence[str]) -> tuple[Encoding, list[ReadAnswer]]:
    """Read a question and its answers, keeping what a store keeps."""
    passes = [_read_answer(question, answer) for answer in answers]
    return passes[0][0] if passes else encode(question), [answer for _, answer in passes]


def stance_of(answer: ReadAnswer, *, flipped: bool = False) -> Stance:
    """Give an answer's stance, reversed if it was given to the opposite question."""
    yes, no = (answer.no, answer.yes) if flipped else (answer.yes, answer.no)
    return "yes" if yes >= _SURE else "no" if no >= _SURE else "unsettled"


def is_helpful(answer: ReadAnswer) -> bool:
    """Tell an answer from "sorry, it was a gift"."""
    return answer.helpful >= LIKELY


def lean_of(question: ReadQuestion) -> float:
    """Give how far a question's answers say yes, from 0 to 1, or NaN if it may not vote."""
    settled = [a for a in question.answers if is_helpful(a) and stance_of(a) != "unsettled"]
    if not settled or question.yes_no < LIKELY or question.sensitive >= LIKELY:
        return float("nan")
    return sum(answer.yes / (answer.yes + answer.no) for answer in settled) / len(settled)
