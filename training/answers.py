"""Labelled answers, and the losses of the two models that read them."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from skill.inference.reader import STANCES, read
from skill.inference.vocabulary import Tokens
from training.data import Row, read_examples, read_labelled, read_labels, text_key
from training.loop import UNLABELLED, known_loss
from training.pair_head import PairHead


@dataclass(frozen=True)
class Answer:
    """An answer, its white space folded, and those of its labels that are known."""

    question: str
    text: str
    stance: Sequence[float] = (0, 0, 0)
    """The probability of each of `STANCES`."""
    helpful: float | None = None
    span: tuple[int, int] | None = None
    """The characters that answer."""
    group: int | None = None


class Read(NamedTuple):
    """A model's outputs for a batch of answers."""

    stance: Tensor
    helpful: Tensor
    vectors: Tensor
    edges: Tensor


def _folded(text: str) -> str:
    return " ".join(text.split())


def stance_answers(rows: list[Row]) -> list[Answer]:
    """Join stance rows to their span labels, where they have one."""
    spans, answers = read_labels("spans", "span"), []
    for row in rows:
        text, label, key = row["answer"], row["label"], text_key(row["question"], row["answer"])
        helpful = float(label != "open-unhelpful") if label != "unsettled" else None
        if label == "unsettled" and key in spans:
            helpful = float(spans[key] is not None)
        start, end = (len(_folded(text[:edge])) for edge in spans.get(key) or (0, 0))
        stance = [float(label == name) for name in STANCES]
        span = (start, end) if end else None
        answers.append(Answer(row["question"], _folded(text), stance, helpful, span))
    return answers


def taught(answer: Answer, *, yes_no: bool) -> Answer:
    """Fill in missing labels from the reader."""
    reading = read(answer.question, answer.text)
    first, last = sorted(reading.edges.argmax(0)) if reading.offsets else (0, 0)
    found = reading.offsets and reading.helpful > 0.5
    return replace(
        answer,
        stance=reading.stance.tolist() if yes_no and not any(answer.stance) else answer.stance,
        helpful=reading.helpful if answer.helpful is None else answer.helpful,
        span=answer.span
        or ((reading.offsets[first][0], reading.offsets[last][1]) if found else None),
    )


def _grouped(pairs: Sequence[tuple[str, str]], groups: list[list[int]]) -> list[Answer]:
    numbers = {i: number for number, group in enumerate(groups) for i in group}
    return [
        Answer(question, _folded(text), helpful=float(i in numbers), group=numbers.get(i))
        for i, (question, text) in enumerate(pairs)
    ]


def answer_groups(rows: list[Row]) -> list[list[Answer]]:
    """Make the answers to each question of a groups file."""
    return [_grouped([(r["question"], a) for a in r["answers"]], r["groups"]) for r in rows]


def own_answer_groups(qa: list[Row]) -> list[list[Answer]]:
    """Make groups from our labels on Q&A, and from our own examples."""
    pairs = {text_key(r["question"], a): (r["question"], a) for r in qa for a in r["answers"]}
    labelled = [
        _grouped([pairs[key] for key in row["answers"]], row["groups"])
        for row in read_labelled("groups")
        if all(key in pairs for key in row["answers"])
    ]
    return labelled + [
        [
            Answer(row["question"], text, helpful=1.0, group=number)
            for number, group in enumerate(row["answers"].split(" | "))
            for text in group.split(" = ")
        ]
        for row in read_examples("groups")
    ]


def _token_span(answer: Answer, tokens: Tokens) -> tuple[int, int]:
    start, end = answer.span or (0, 0)
    inside = [i for i, (a, b) in enumerate(tokens.offsets) if b > start and a < end]
    first = tokens.last_text.start
    return (first + inside[0], first + inside[-1]) if inside else (UNLABELLED, UNLABELLED)


def _helpful_loss(logits: Tensor, answers: list[Answer]) -> Tensor:
    wanted = [(0.0, 0.0) if a.helpful is None else (1 - a.helpful, a.helpful) for a in answers]
    return functional.cross_entropy(logits, torch.tensor(wanted))


@dataclass(frozen=True)
class Lessons:
    """The losses and checks of a model that reads answers."""

    tokenize: Callable[[str, str], Tokens]
    read: Callable[[list[Tokens]], Read]
    equivalence: PairHead

    def _tokens(self, answers: list[Answer]) -> list[Tokens]:
        return [self.tokenize(answer.question, answer.text) for answer in answers]

    def stance_loss(self, batch: list[Answer]) -> Tensor:
        """Loss on stance, helpfulness and span."""
        tokens = self._tokens(batch)
        found = self.read(tokens)
        stances = torch.tensor([answer.stance for answer in batch], dtype=torch.float)
        return (
            functional.cross_entropy(found.stance, stances)
            + 0.5 * _helpful_loss(found.helpful, batch)
            + 0.4 * known_loss(found.edges, [*map(_token_span, batch, tokens)])
        )

    def _pairs(self, questions: list[list[Answer]]) -> tuple[Tensor, Tensor, Tensor]:
        """Return helpfulness logits, and the logit and label of each pair of helpful answers."""
        flat = [(n, answer) for n, answers in enumerate(questions) for answer in answers]
        found = self.read(self._tokens([answer for _, answer in flat]))
        pairs = [
            (i, j, a.group == b.group)
            for (i, (n, a)), (j, (m, b)) in itertools.combinations(enumerate(flat), 2)
            if n == m and a.helpful and b.helpful
        ]
        first, second, same = torch.tensor(pairs, dtype=torch.long).reshape(-1, 3).T
        logits = self.equivalence.logits(found.vectors[first], found.vectors[second])
        return found.helpful, logits[:, 0], same.float()

    def group_loss(self, questions: list[list[Answer]]) -> Tensor:
        """Loss on equivalence and helpfulness."""
        helpful, logits, same = self._pairs(questions)
        pair_loss = functional.binary_cross_entropy_with_logits(logits, same, reduction="sum")
        answers = [answer for group in questions for answer in group]
        return pair_loss / max(1, len(same)) + 0.7 * _helpful_loss(helpful, answers)

    def check(self, answers: list[Answer], questions: list[list[Answer]]) -> dict[str, float]:
        """Score held-out answers and groups."""
        known = [answer for answer in answers if any(answer.stance)]
        wanted = torch.tensor([answer.stance for answer in known]).argmax(1)
        right = self.read(self._tokens(known)).stance.argmax(1) == wanted
        _, logits, same = self._pairs(questions)
        pair_f1 = 2 * ((logits > 0) * same).sum() / ((logits > 0).sum() + same.sum())
        return {"stance accuracy": float(right.float().mean()), "pair F1": float(pair_f1)}
