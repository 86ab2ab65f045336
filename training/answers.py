"""Labelled answers, and the losses of the encoder that reads them."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from skill.inference.encoder import STANCES
from skill.inference.judge import read
from skill.inference.vocabulary import Tokens
from skill.text.sentences import sentences
from training.data import Row, labelled_text, read_examples, read_labelled, read_labels, text_key
from training.pair_head import PairHead


@dataclass(frozen=True)
class Answer:
    """An answer, its white space folded, and those of its labels that are known."""

    question: str
    text: str
    stance: Sequence[float] = (0, 0, 0)
    """The probability of each of `STANCES`."""
    helpful: float | None = None
    group: int | None = None


class Read(NamedTuple):
    """A model's outputs for a batch of answers."""

    stance: Tensor
    helpful: Tensor
    vectors: Tensor


def _folded(text: str) -> str:
    return " ".join(text.split())


def stance_answers(rows: list[Row]) -> list[Answer]:
    """Read stance rows. An unsettled answer is helpful if our labels give it a span."""
    keys = (text_key(row["question"], row["answer"]) for row in rows)
    spans, answers = read_labels("spans", "span", keys), []
    for row in rows:
        text, label, key = row["answer"], row["label"], text_key(row["question"], row["answer"])
        helpful = float(label != "open-unhelpful") if label != "unsettled" else None
        if label == "unsettled" and key in spans:
            helpful = float(spans[key] is not None)
        stance = [float(label == name) for name in STANCES]
        answers.append(Answer(row["question"], _folded(text), stance, helpful))
    return answers


def taught(answer: Answer, *, yes_no: bool) -> Answer:
    """Fill in missing labels from the judge."""
    bearings = read(answer.question, "", sentences(answer.text)).bearings
    stance = (bearings["yes"], bearings["no"], bearings["informs"] + bearings["nothing"])
    return replace(
        answer,
        stance=stance if yes_no and not any(answer.stance) else answer.stance,
        helpful=1 - bearings["nothing"] if answer.helpful is None else answer.helpful,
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
        _grouped([labelled_text(pairs, key) for key in row["answers"]], row["groups"])
        for row in read_labelled("groups")
    ]
    return labelled + [
        [
            Answer(row["question"], text, helpful=1.0, group=number)
            for number, group in enumerate(row["answers"].split(" | "))
            for text in group.split(" = ")
        ]
        for row in read_examples("groups")
    ]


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
        """Loss on stance and helpfulness."""
        tokens = self._tokens(batch)
        found = self.read(tokens)
        stances = torch.tensor([answer.stance for answer in batch], dtype=torch.float)
        return functional.cross_entropy(found.stance, stances) + 0.5 * _helpful_loss(
            found.helpful, batch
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
