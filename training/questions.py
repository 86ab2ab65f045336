"""Labelled questions, and the encoder's losses on them."""

from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from skill.inference.encoder import DIMENSIONS, RELATIONS, TOPICS, tokenize_text
from training.data import Row, read_examples, read_labels, text_key
from training.encoder_model import Encoder
from training.loop import UNLABELLED, known_loss
from training.pairs import Pair

_LOOSELY = (0.3, 0.62)  # cosines; nearly all true twins lie above
_REMEMBERED = 2048
tokens = cache(tokenize_text)


@dataclass(frozen=True)
class Question:
    """A question and those of its labels that are known."""

    text: str
    yes_no: int
    topic: int


def labelled_questions(stance: list[Row], qa: list[Row]) -> list[Question]:
    """Gather questions from the stance file, our labels on Q&A, and our own examples."""
    topics = read_labels("topics", "topic", (text_key(row["question"]) for row in qa))
    questions = [
        Question(r["question"], int(not r["label"].startswith("open")), int(r["sensitive"]))
        for r in stance
    ]
    questions += [
        Question(row["question"], UNLABELLED, TOPICS.index(topics[key]))
        for row in qa
        if (key := text_key(row["question"])) in topics
    ]
    questions += [
        Question(row["question"], int(row["form"] == "yes_no"), TOPICS.index(row["topic"]))
        for row in read_examples("questions")
    ]
    return list(dict.fromkeys(questions))


class QuestionLessons:
    """The losses and checks on questions and passages."""

    def __init__(self, model: Encoder) -> None:
        self._model = model
        self._recent = torch.zeros(1, DIMENSIONS)
        self._frozen: dict[str, Tensor] = {}

    def _pool(self, texts: list[str]) -> Tensor:
        if all(text in self._frozen for text in texts):
            return functional.dropout(
                torch.stack([*map(self._frozen.get, texts)]), 0.2, self._model.training
            )
        return self._model.pool([*map(tokens, texts)])

    @torch.no_grad()
    def freeze(self, texts: list[str]) -> None:
        """Run the backbone on these texts for the last time, so that only heads learn from them."""
        for start in range(0, len(texts), 64):
            batch = texts[start : start + 64]
            self._frozen.update(zip(batch, self._pool(batch), strict=True))

    @torch.no_grad()
    def is_yes_no(self, text: str) -> bool:
        """Tell a question's form."""
        return bool(self._model.heads(self._pool([text]))[1].argmax())

    def _vectors(self, batch: list[Pair]) -> tuple[Tensor, ...]:
        texts = [p.question for p in batch] + [p.other for p in batch]
        return self._model.heads(self._pool(texts))[0].chunk(2)

    def _stranger_loss(self, vectors: Tensor) -> Tensor:
        """Teach that loosely related questions differ: every labelled pair lies closer."""
        cosines = vectors.detach() @ self._recent.T
        loose = ((cosines > _LOOSELY[0]) & (cosines < _LOOSELY[1])) + 1e-6
        others = self._recent[torch.multinomial(loose, 4, replacement=True).flatten()]
        logits = self._model.twins.logits(vectors.detach().repeat_interleave(4, 0), others)
        return known_loss(logits, [RELATIONS.index("different")] * len(logits))

    def twin_loss(self, batch: list[Pair]) -> Tensor:
        """Classify the pairs, and keep twins nearest each other so that search finds them."""
        first, second = self._vectors(batch)
        wanted = [RELATIONS.index(pair.label) for pair in batch]
        twins = [UNLABELLED if pair.label == "different" else i for i, pair in enumerate(batch)]
        strangers = self._stranger_loss(first)
        self._recent = torch.cat([second.detach(), self._recent])[:_REMEMBERED]
        return (
            known_loss(self._model.twins.logits(first, second), wanted)
            + known_loss(15 * first @ second.T, twins)
            + 0.5 * strangers
        )

    def passage_loss(self, batch: list[Pair]) -> Tensor:
        """Keep a question nearest the passage that answers it."""
        questions, passages = self._vectors(batch)
        return 0.5 * known_loss(20 * questions @ passages.T, range(len(batch)))

    def kind_loss(self, batch: list[Question]) -> Tensor:
        """Loss on the question's form and topic."""
        _, yes_no, topics = self._model.heads(self._pool([question.text for question in batch]))
        return known_loss(yes_no, [q.yes_no for q in batch]) + 2 * known_loss(
            topics, [q.topic for q in batch]
        )

    def check(self, twins: list[Pair], questions: list[Question]) -> dict[str, float]:
        """Score held-out pairs and questions."""
        said = self._model.twins(*self._vectors(twins)).argmax(1)
        wanted = torch.tensor([RELATIONS.index(pair.label) for pair in twins])
        topics = self._model.heads(self._pool([q.text for q in questions]))[2].argmax(1)
        wanted_topics = torch.tensor([q.topic for q in questions])
        return {
            "twin accuracy": float((said == wanted).float().mean()),
            "topic accuracy": float((topics == wanted_topics).float().mean()),
        }
