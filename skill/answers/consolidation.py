"""Groups answers that say the same thing, given the question."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from skill.answers.quotations import quote_customer
from skill.answers.stance import doubt_of, read_question
from skill.domain import LIKELY, ReadAnswer
from skill.errors import InputError
from skill.inference.calibration import thresholds
from skill.inference.encoder import equivalence
from skill.inference.judge import agreement_of
from skill.inference.sessions import Floats

ANSWER_LIMIT = 200
_CLUSTERED = 48  # answers of one side; any more join the nearest of their groups
_GOOD_LENGTH = 9  # words: enough to give a reason, few enough to hold in the ear
_JUDGED_PAIRS, _JUDGED_ANSWERS = 24, 12


@dataclass(frozen=True)
class Groups:
    """Places in a list of answers."""

    groups: list[list[int]]
    """Largest first. Each starts with its representative."""
    unhelpful: list[int]


def _apart(sides: Sequence[Hashable | None]) -> np.ndarray:
    side = np.array([-1 if one is None else sides.index(one) for one in sides])
    apart: np.ndarray = (side[:, None] != side) & (side[:, None] >= 0) & (side >= 0)
    return apart


def _likeness(
    question: str, answers: Sequence[ReadAnswer], apart: np.ndarray, judged: int
) -> Floats:
    """Score each pair by the light head, and then by the judge where that head is least sure."""
    vectors = np.stack([answer.vector for answer in answers])
    first, second = np.nonzero(np.triu(~apart, 1))
    chances = equivalence(vectors[first], vectors[second]) if len(first) else np.empty(0)
    margins = np.abs(chances - thresholds().equivalent)
    for pair in np.argsort(margins, kind="stable")[:judged]:
        if margins[pair] < thresholds().unsure_pair:
            second_opinion = agreement_of(
                question, answers[first[pair]].text, answers[second[pair]].text
            )
            chances[pair] = (chances[pair] + second_opinion) / 2
    likeness = np.zeros(apart.shape, np.float32)
    likeness[first, second] = likeness[second, first] = chances
    return likeness


def _cluster(likeness: Floats, apart: np.ndarray) -> list[list[int]]:
    """Average linkage, in which answers of two different sides never meet."""
    links = np.where(apart | np.eye(len(apart), dtype=bool), -np.inf, likeness.astype(float))
    groups = [[place] for place in range(len(links))]
    while links.max() >= thresholds().equivalent:
        a, b = divmod(int(links.argmax()), len(links))
        size_a, size_b = len(groups[a]), len(groups[b])
        links[a] = links[:, a] = (size_a * links[a] + size_b * links[b]) / (size_a + size_b)
        links[b] = links[:, b] = -np.inf
        groups[a], groups[b] = groups[a] + groups[b], []
    return [group for group in groups if group]


def _grouped(
    question: str, answers: Sequence[ReadAnswer], sides: Sequence[Hashable | None], judged: int
) -> list[list[int]]:
    if len(answers) < 2:
        return [[0]] * len(answers)
    apart = _apart(sides)
    likeness = _likeness(question, answers, apart, judged)

    def merit(place: int, group: list[int]) -> float:
        answer = answers[place]
        length = abs(len(answer.text.split()) - _GOOD_LENGTH) / 40
        typical = float(likeness[place, group].sum()) / len(group)
        return answer.helpful + max(answer.yes, answer.no) + typical / 2 - length

    groups = [sorted(g, key=lambda place: -merit(place, g)) for g in _cluster(likeness, apart)]
    return sorted(groups, key=lambda group: (-len(group), -merit(group[0], group)))


def group_answers(
    question: str, answers: Sequence[ReadAnswer], sides: Sequence[Hashable], judged: int = 0
) -> list[list[int]]:
    """Group any number of answers within their sides: largest first, each led by its best."""
    by_side: dict[Hashable, list[int]] = {}
    for place, side in enumerate(sides):
        by_side.setdefault(side, []).append(place)
    every: list[list[int]] = []
    for side, places in by_side.items():
        some = [answers[place] for place in places[:_CLUSTERED]]
        groups = [
            [places[n] for n in group]
            for group in _grouped(question, some, [side] * len(some), judged)
        ]
        leaders = np.stack([answers[group[0]].vector for group in groups])
        for place in places[_CLUSTERED:]:
            chances = equivalence(leaders, answers[place].vector[None].repeat(len(leaders), 0))
            if chances.max() >= thresholds().equivalent:
                groups[int(chances.argmax())].append(place)
        every, judged = every + groups, judged * (len(places) < 2)
    return sorted(every, key=lambda group: -len(group))


def consolidate(question: str, answers: Sequence[str]) -> Groups:
    """Group any answers to a question, and set aside those that are no answer."""
    if not question.strip():
        raise InputError("the question is empty")
    if len(answers) > ANSWER_LIMIT:
        raise InputError(f"{len(answers)} answers are more than the limit of {ANSWER_LIMIT}")
    encoding, read = read_question(question, answers)
    stances = {place: answer.stance for place, answer in enumerate(read) if answer.is_helpful}
    doubted = sorted(stances, key=lambda place: -doubt_of(read[place]))[:_JUDGED_ANSWERS]
    for place in doubted if encoding.yes_no >= LIKELY else ():
        if doubt_of(read[place]) > 1 - thresholds().settles:
            stances[place] = quote_customer(question, answers[place], read[place]).stance
    helpful = list(stances)
    sides = [
        s if s != "unsettled" and encoding.yes_no >= LIKELY else None for s in stances.values()
    ]
    groups = _grouped(question, [read[place] for place in helpful], sides, _JUDGED_PAIRS)
    return Groups(
        [[helpful[place] for place in group] for group in groups],
        sorted(set(range(len(answers))) - set(helpful)),
    )
