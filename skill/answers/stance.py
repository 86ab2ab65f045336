"""The encoder's reading of answers, which a build makes once and a store keeps."""

from collections.abc import Sequence

import numpy as np

from skill.domain import ReadAnswer, Stance
from skill.inference.encoder import Encoding, encode, encode_answered


def _read_answer(question: str, answer: str) -> tuple[Encoding, ReadAnswer]:
    encoding, reading = encode_answered(question, " ".join(answer.split()))
    yes, no, _ = (round(float(chance), 3) for chance in reading.stance)
    helpful = round(reading.helpful, 3) * any(map(str.isalnum, answer))
    vector = reading.vector.astype(np.float16).astype(np.float32)
    return encoding, ReadAnswer(answer, yes, no, helpful, vector)


def read_question(question: str, answers: Sequence[str]) -> tuple[Encoding, list[ReadAnswer]]:
    """Read a question and its answers."""
    passes = [_read_answer(question, answer) for answer in answers]
    return passes[0][0] if passes else encode(question), [answer for _, answer in passes]


def doubt_of(answer: ReadAnswer) -> float:
    """Give how unsure the encoder is of an answer, and so how much the judge could add."""
    stance = max(answer.yes, answer.no, 1 - answer.yes - answer.no)
    return 1 - min(stance, max(answer.helpful, 1 - answer.helpful))


def flipped(stance: Stance) -> Stance:
    """Give a stance towards the opposite question."""
    return "no" if stance == "yes" else "yes" if stance == "no" else stance
