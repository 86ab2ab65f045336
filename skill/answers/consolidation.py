"""Groups answers that say the same thing, given the question."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from skill.answers.findings import Evidence
from skill.answers.stance import LIKELY, is_helpful, read_question, stance_of
from skill.errors import InputError
from skill.inference.encoder import equivalence
from skill.inference.sessions import Floats
from skill.store.entries import ReadAnswer

ANSWER_LIMIT = 200
_EQUIVALENT = 0.6
_GOOD_LENGTH = 9  # words: enough to give a reason, few enough to hold in the ear


@dataclass(frozen=True)
class Groups:
    """Places in a list of answers."""

    groups: list[list[int]]
    """Largest first. Each starts with its representative."""
    unhelpful: list[int]


def _likeness(answers: Sequence[ReadAnswer]) -> Floats:
    vectors = np.stack([answer.vector for answer in answers])
    first, second = np.triu_indices(len(answers), 1)
    likeness = np.zeros((len(answers), len(answers)), np.float32)
    likeness[first, second] = likeness[second, first] = equivalence(vectors[first], vectors[second])
    return likeness


def _cluster(likeness: Floats, sides: Sequence[Hashable | None]) -> list[list[int]]:
    """Average linkage, in which answers of two different sides never meet."""
    links = likeness.astype(float)
    side = np.array([-1 if one is None else sides.index(one) for one in sides])
    links[(side[:, None] != side) & (side[:, None] >= 0) & (side >= 0)] = -np.inf
    np.fill_diagonal(links, -np.inf)
    groups = [[place] for place in range(len(sides))]
    while links.max() >= _EQUIVALENT:
        a, b = divmod(int(links.argmax()), len(links))
        size_a, size_b = len(groups[a]), len(groups[b])
        links[a] = links[:, a] = (size_a * links[a] + size_b * links[b]) / (size_a + size_b)
        links[b] = links[:, b] = -np.inf
        groups[a], groups[b] = groups[a] + groups[b], []
    return [group for group in groups if group]


def group_answers(
    answers: Sequence[ReadAnswer], sides: Sequence[Hashable | None]
) -> list[list[int]]:
    """Group helpful answers, largest group first and each with its best to hear in front."""
    if len(answers) < 2:
        return [[0]] * len(answers)
    likeness = _likeness(answers)

    def merit(place: int, group: list[int]) -> float:
        answer = answers[place]
        length = abs(len(answer.spoken.split()) - _GOOD_LENGTH) / 40
        typical = float(likeness[place, group].sum()) / len(group)
        return answer.helpful + max(answer.yes, answer.no) + typical / 2 - length

    groups = [sorted(g, key=lambda place: -merit(place, g)) for g in _cluster(likeness, sides)]
    return sorted(groups, key=lambda group: (-len(group), -merit(group[0], group)))


def consolidate_evidence(found: Sequence[tuple[ReadAnswer, Evidence]]) -> list[Evidence]:
    """Keep one piece of evidence a group, with the group's size and stance."""
    found = found[:ANSWER_LIMIT]
    # Counts are spoken as "three said yes", so even unsettled answers stay apart from verdicts.
    sides = [
        (item.stance, item.needs_question and item.question, item.speaker) for _, item in found
    ]
    groups = group_answers([answer for answer, _ in found], sides)
    return [replace(found[group[0]][1], count=len(group)) for group in groups]


def reading_order(evidence: Sequence[Evidence], leading: str) -> tuple[Evidence, ...]:
    """Put the leading stance's largest group first and the largest dissent second."""
    settled = [item for item in evidence if item.stance != "unsettled"]
    first = next((item for item in settled if item.stance == leading), None)
    dissent = next((item for item in settled if first and item.stance != leading), None)
    front = [item for item in (first, dissent) if item]
    return (*front, *(item for item in evidence if item is not first and item is not dissent))


def consolidate(question: str, answers: Sequence[str]) -> Groups:
    """Group any answers to a question, and set aside those that are no answer."""
    if not question.strip():
        raise InputError("the question is empty")
    if len(answers) > ANSWER_LIMIT:
        raise InputError(f"{len(answers)} answers are more than the limit of {ANSWER_LIMIT}")
    encoding, read = read_question(question, answers)
    helpful = [place for place, answer in enumerate(read) if is_helpful(answer)]
    yes_no = encoding.yes_no >= LIKELY
    stances = [stance_of(read[place]) if yes_no else "unsettled" for place in helpful]
    sides = [None if stance == "unsettled" else stance for stance in stances]
    groups = group_answers([read[place] for place in helpful], sides)
    return Groups(
        [[helpful[place] for place in group] for group in groups],
        sorted(set(range(len(answers))) - set(helpful)),
    )
