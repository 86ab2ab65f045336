"""Trains the reader (an answer's stance, helpfulness and span) and answer equivalence."""

import itertools
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from skill.inference.reader import STANCES, tokenize_answer
from skill.inference.vocabulary import Tokens
from training.backbone import DEBERTA, WIDTH, Backbone, mean_pool, unpack
from training.data import Row, hold_out, read_labels, read_rows, text_key
from training.export import export, write_reference
from training.loop import UNLABELLED, Step, batches, command_line, fit, known_loss
from training.pair_head import PairHead

_PART = 64
_FROZEN_LAYERS = 3
_REFERENCE_ANSWERS = (
    ("Does it fold with one hand?", "You need both hands for the latch. Hope this helps!"),
    ("Can I play offline?", "Sure, I play it on the train."),
    ("How long is the cord?", "Sorry, it was a gift."),
)


@dataclass(frozen=True)
class Example:
    """An answer and those of its labels that are known."""

    tokens: Tokens
    stance: int = UNLABELLED
    helpful: int = UNLABELLED
    span: tuple[int, int] = (UNLABELLED, UNLABELLED)
    group: int | None = None


def _folded(text: str) -> str:
    return " ".join(text.split())


def stance_example(row: Row, spans: dict[str, list[int] | None]) -> Example:
    """Join a stance row to its span label, if it has one."""
    answer, label = row["answer"], row["label"]
    tokens = tokenize_answer(row["question"], _folded(answer))
    key = text_key(row["question"], answer)
    helpful = int(label != "open-unhelpful")
    if label == "unsettled":
        helpful = int(spans[key] is not None) if key in spans else UNLABELLED
    span = (UNLABELLED, UNLABELLED)
    if marked := spans.get(key):
        start, end = (len(_folded(answer[:edge])) for edge in marked)
        inside = [i for i, (a, b) in enumerate(tokens.offsets) if b > start and a < end]
        if inside:
            span = (tokens.last_text.start + inside[0], tokens.last_text.start + inside[-1])
    return Example(tokens, STANCES.index(label) if label in STANCES else UNLABELLED, helpful, span)


def group_examples(row: Row) -> list[Example]:
    """Make an example of each answer to one question."""
    groups = {i: number for number, group in enumerate(row["groups"]) for i in group}
    return [
        Example(
            tokenize_answer(row["question"], _folded(a)), helpful=i in groups, group=groups.get(i)
        )
        for i, a in enumerate(row["answers"])
    ]


class Reader(nn.Module):
    """An NLI model with a head for each thing we need to know of an answer."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(DEBERTA)
        self.backbone.norm.requires_grad_(False)
        self.backbone.layers[:_FROZEN_LAYERS].requires_grad_(False)
        nli = AutoModelForSequenceClassification.from_pretrained(DEBERTA).float()
        self.backbone.pooler = nli.pooler.dense
        self.stance = nn.Linear(WIDTH, len(STANCES))
        order = [nli.config.label2id[n] for n in ("entailment", "contradiction", "neutral")]
        self.stance.weight.data = nli.classifier.weight.data[order] / 3
        self.helpful = nn.Linear(2 * WIDTH, 2)
        self.edges = nn.Linear(WIDTH, 2)
        self.meaning = nn.Linear(2 * WIDTH, _PART)
        # A weighted bag of the words keeps "Mexico" from "Korea", which pooled states blur.
        self.salience = nn.Linear(WIDTH, 1)
        self.bag = nn.Linear(WIDTH, _PART, bias=False)
        self.equivalence = PairHead(2 * _PART, 64, 1, parts=2)
        self.equivalence.from_cosines.data.fill_(0.2)

    def heads(self, words: Tensor, types: Tensor, mask: Tensor | None) -> list[Tensor]:
        """Return stance logits, helpfulness logits, vectors and span edge logits."""
        hidden = self.backbone(words, types, mask)
        in_answer = unpack(types.float(), mask)
        whole = functional.gelu(self.backbone.pooler(hidden[:, 0]))
        both = torch.cat([whole, mean_pool(hidden, in_answer)], 1)
        salience = self.salience(hidden)[..., 0].sigmoid() * in_answer
        bag = mean_pool(unpack(self.backbone.norm(words), mask), salience)
        parts = [functional.normalize(self.meaning(both)), functional.normalize(self.bag(bag))]
        edges = self.edges(hidden) - 30 * (1 - in_answer[..., None])
        return [self.stance(whole), self.helpful(both), torch.cat(parts, 1), edges]

    def forward(self, words: Tensor, types: Tensor) -> tuple[Tensor, ...]:
        """Read one answer."""
        stance, helpful, vector, edges = (head[0] for head in self.heads(words, types, None))
        return stance.softmax(0), helpful.softmax(0)[1], vector, edges.log_softmax(0)

    def read(self, batch: list[Example]) -> list[Tensor]:
        """Run `heads` on several answers."""
        return self.heads(*self.backbone.pack([example.tokens for example in batch]))

    def stance_loss(self, batch: list[Example]) -> Tensor:
        """Loss on stance, helpfulness and span."""
        stance, helpful, _, edges = self.read(batch)
        return (
            known_loss(stance, [e.stance for e in batch])
            + 0.5 * known_loss(helpful, [e.helpful for e in batch])
            + 0.4 * known_loss(edges, [e.span for e in batch])
        )

    def pairs(self, questions: list[list[Example]]) -> tuple[Tensor, Tensor, Tensor]:
        """Return helpfulness logits, and the logit and label of each pair of helpful answers."""
        flat = [(n, example) for n, answers in enumerate(questions) for example in answers]
        _, helpful, vectors, _ = self.read([example for _, example in flat])
        pairs = [
            (i, j, a.group == b.group)
            for (i, (n, a)), (j, (m, b)) in itertools.combinations(enumerate(flat), 2)
            if n == m and a.helpful and b.helpful
        ]
        first, second, same = torch.tensor(pairs, dtype=torch.long).reshape(-1, 3).T
        return helpful, self.equivalence.logits(vectors[first], vectors[second])[:, 0], same.float()

    def group_loss(self, questions: list[list[Example]]) -> Tensor:
        """Loss on equivalence and helpfulness."""
        helpful, logits, same = self.pairs(questions)
        pair_loss = functional.binary_cross_entropy_with_logits(logits, same, reduction="sum")
        wanted = [int(e.helpful) for answers in questions for e in answers]
        return pair_loss / max(1, len(same)) + 0.7 * known_loss(helpful, wanted)


def main() -> None:
    """Train and export."""
    options = command_line(
        __doc__, epochs=2, stance="answers with a stance", groups="groups of equivalent answers"
    )
    spans = read_labels("spans", "span")
    # An open answer with no span teaches only that it is helpful, which others teach as well.
    rows = [
        row
        for row in read_rows(*options.stance)
        if row["label"] != "open" or text_key(row["question"], row["answer"]) in spans
    ]
    answers, held_answers = (
        [stance_example(row, spans) for row in part]
        for part in hold_out(rows, lambda row: row["question"])
    )
    groups, held_groups = (
        [group_examples(row) for row in part]
        for part in hold_out(read_rows(*options.groups), lambda row: row["question"])
    )
    model = Reader()

    def epoch() -> list[Step]:
        return batches(answers, 16, model.stance_loss) + batches(groups, 3, model.group_loss)

    def check() -> dict[str, float]:
        known = [e for e in held_answers if e.stance != UNLABELLED]
        right = model.read(known)[0].argmax(1) == torch.tensor([e.stance for e in known])
        _, logits, same = model.pairs(held_groups)
        pair_f1 = 2 * ((logits > 0) * same).sum() / ((logits > 0).sum() + same.sum())
        return {"stance accuracy": float(right.float().mean()), "pair F1": float(pair_f1)}

    fit("reader", model, epoch, check, options, rate=1.1e-4)
    inputs = [model.backbone.vocabulary.inputs(tokenize_answer(*p)) for p in _REFERENCE_ANSWERS]
    outputs = [model(*map(torch.from_numpy, given.values())) for given in inputs]
    export("reader", model, inputs[0])
    write_reference("reader", zip(_REFERENCE_ANSWERS, (o[:3] for o in outputs), strict=True))
    model.equivalence.export("equivalence", torch.stack([output[2] for output in outputs]))


if __name__ == "__main__":
    main()
