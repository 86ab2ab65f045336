"""Trains the encoder with its twin head, yes/no head and topic head."""

import random
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from skill.inference.encoder import DIMENSIONS, RELATIONS, TOPICS, tokenize_text
from training.backbone import MINILM, WIDTH, Backbone, mean_pool, unpack
from training.data import Row, hold_out, read_examples, read_labels, read_rows, text_key
from training.export import export, write_reference
from training.loop import UNLABELLED, Step, batches, command_line, fit, known_loss
from training.pair_head import PairHead
from training.pairs import Pair, implied_opposites, passage_pairs, twin_pairs

_REFERENCE_TEXTS = ("Does it work on Windows ten?", "is there any peanut in it", "How much is it?")
_tokens = cache(tokenize_text)


@dataclass(frozen=True)
class Question:
    """A question and those of its labels that are known."""

    text: str
    yes_no: int
    topic: int


def labelled_questions(stance: list[Row], qa: list[Row]) -> list[Question]:
    """Gather questions from the stance file, our labels on Q&A, and our own examples."""
    topics = read_labels("topics", "topic")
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


class Encoder(nn.Module):
    """A sentence encoder whose vector serves search, twins and CPS."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(MINILM)
        self.backbone.projection = nn.Linear(WIDTH, DIMENSIONS)
        self.kinds = nn.Sequential(
            nn.Linear(2 * WIDTH, 128), nn.GELU(), nn.Linear(128, 2 + len(TOPICS))
        )
        self.twins = PairHead(DIMENSIONS, 192, len(RELATIONS))
        self.twins.from_cosines.data[RELATIONS.index("different")] = -0.5

    def _pool(self, words: Tensor, types: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        hidden = self.backbone(words, types, mask)
        return mean_pool(hidden, unpack(torch.ones_like(words[:, 0]), mask)), hidden[:, 0]

    def _heads(self, mean: Tensor, first: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        kinds = self.kinds(torch.cat([3 * mean, 3 * first], 1))
        return functional.normalize(self.backbone.projection(mean)), kinds[:, :2], kinds[:, 2:]

    def forward(self, words: Tensor, types: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Encode one text."""
        vector, yes_no, topics = self._heads(*self._pool(words, types, None))
        return vector[0], yes_no.softmax(1)[0, 1], topics.softmax(1)[0]

    def encode(self, texts: list[str]) -> tuple[Tensor, Tensor, Tensor]:
        """Return vectors, yes/no logits and topic logits."""
        return self._heads(*self._pool(*self.backbone.pack([_tokens(text) for text in texts])))

    @torch.no_grad()
    def start_projection(self, texts: list[str]) -> None:
        """Start from the principal components, which keep the pretrained geometry."""
        means = self._pool(*self.backbone.pack([_tokens(text) for text in texts]))[0]
        components = torch.linalg.svd(means - means.mean(0), full_matrices=False).Vh[:DIMENSIONS]
        self.backbone.projection.weight.copy_(components)
        self.backbone.projection.bias.copy_(-components @ means.mean(0))

    def vectors(self, batch: list[Pair]) -> tuple[Tensor, ...]:
        """Encode both sides of some pairs."""
        return self.encode([p.question for p in batch] + [p.other for p in batch])[0].chunk(2)

    def twin_loss(self, batch: list[Pair]) -> Tensor:
        """Classify the pairs, and keep twins nearest each other so that search finds them."""
        first, second = self.vectors(batch)
        wanted = [RELATIONS.index(pair.label) for pair in batch]
        twins = [UNLABELLED if pair.label == "different" else i for i, pair in enumerate(batch)]
        return known_loss(self.twins.logits(first, second), wanted) + known_loss(
            15 * first @ second.T, twins
        )

    def passage_loss(self, batch: list[Pair]) -> Tensor:
        """Keep a question nearest the passage that answers it."""
        questions, passages = self.vectors(batch)
        return 0.5 * known_loss(20 * questions @ passages.T, range(len(batch)))

    def kind_loss(self, batch: list[Question]) -> Tensor:
        """Loss on the question's form and topic."""
        _, yes_no, topics = self.encode([question.text for question in batch])
        return known_loss(yes_no, [q.yes_no for q in batch]) + 2 * known_loss(
            topics, [q.topic for q in batch]
        )


def main() -> None:
    """Train and export."""
    options = command_line(
        __doc__,
        epochs=2,
        twins="labelled question pairs",
        stance="answers with a stance",
        evidence="questions with passages",
        qa="native Q&A files that the topic labels refer to",
    )
    twins, held_twins = hold_out(twin_pairs(options.twins), lambda pair: pair.other)
    twins += implied_opposites(twins)
    passages, _ = hold_out(passage_pairs(options.evidence), lambda pair: pair.question)
    passages = [pair for pair in passages if pair.label != "nothing"]
    questions, held_questions = hold_out(
        labelled_questions(read_rows(*options.stance), read_rows(*options.qa)), lambda q: q.text
    )
    model = Encoder()
    sample = [pair.other for pair in random.sample(twins, 1200) + random.sample(passages, 400)]
    model.start_projection(sample)

    def epoch() -> list[Step]:
        return (
            batches(twins, 32, model.twin_loss)
            + batches(random.sample(passages, len(passages) // 2), 32, model.passage_loss)
            + batches(questions, 48, model.kind_loss)
        )

    def check() -> dict[str, float]:
        said = model.twins(*model.vectors(held_twins)).argmax(1)
        wanted = torch.tensor([RELATIONS.index(pair.label) for pair in held_twins])
        topics = model.encode([q.text for q in held_questions])[2].argmax(1)
        wanted_topics = torch.tensor([q.topic for q in held_questions])
        return {
            "twin accuracy": float((said == wanted).float().mean()),
            "topic accuracy": float((topics == wanted_topics).float().mean()),
        }

    fit("encoder", model, epoch, check, options, rate=1.5e-4)
    inputs = [model.backbone.vocabulary.inputs(_tokens(text)) for text in _REFERENCE_TEXTS]
    outputs = [model(*map(torch.from_numpy, given.values())) for given in inputs]
    export("encoder", model, inputs[0])
    write_reference("encoder", zip(_REFERENCE_TEXTS, outputs, strict=True))
    model.twins.export("twin_head", torch.stack([output[0] for output in outputs]))


if __name__ == "__main__":
    main()
