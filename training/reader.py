"""Trains the reader: the encoder's teacher on answers, and its second opinion on stance."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from skill.inference.reader import STANCES, tokenize_answer
from skill.inference.vocabulary import Tokens
from training.answers import Lessons, Read, answer_groups, stance_answers
from training.backbone import DEBERTA, WIDTH, Backbone, mean_pool, unpack
from training.data import hold_out, read_rows
from training.export import export, write_reference
from training.loop import Step, batches, command_line, fit
from training.pair_head import PairHead

_PART = 64
_FROZEN_LAYERS = 3
_REFERENCE_ANSWERS = (
    ("Does it fold with one hand?", "You need both hands for the latch. Hope this helps!"),
    ("Can I play offline?", "Sure, I play it on the train."),
    ("How long is the cord?", "Sorry, it was a gift."),
)


class Reader(nn.Module):
    """An NLI model with a head for each thing we need to know of an answer."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(DEBERTA)
        self.backbone.freeze(_FROZEN_LAYERS)
        nli = AutoModelForSequenceClassification.from_pretrained(DEBERTA).float()
        self.backbone.pooler = nli.pooler.dense
        self.stance = nn.Linear(WIDTH, len(STANCES))
        order = [nli.config.label2id[n] for n in ("entailment", "contradiction", "neutral")]
        self.stance.weight.data = nli.classifier.weight.data[order] / 3
        self.helpful = nn.Linear(2 * WIDTH, 2)
        self.edges = nn.Linear(WIDTH, 2)
        self.meaning = nn.Linear(2 * WIDTH, _PART)
        self.salience = nn.Linear(WIDTH, 1)
        self.bag = nn.Linear(WIDTH, _PART, bias=False)
        self.equivalence = PairHead(2 * _PART, 64, 1, parts=2)
        self.equivalence.from_cosines.data.fill_(0.2)

    def _heads(self, words: Tensor, types: Tensor, mask: Tensor | None) -> Read:
        hidden = self.backbone(words, types, mask)
        in_answer = unpack(types.float(), mask)
        whole = functional.gelu(self.backbone.pooler(hidden[:, 0]))
        both = torch.cat([whole, mean_pool(hidden, in_answer)], 1)
        salience = self.salience(hidden)[..., 0].sigmoid() * in_answer
        bag = mean_pool(unpack(self.backbone.norm(words), mask), salience)
        parts = [functional.normalize(self.meaning(both)), functional.normalize(self.bag(bag))]
        edges = self.edges(hidden) - 30 * (1 - in_answer[..., None])
        return Read(self.stance(whole), self.helpful(both), torch.cat(parts, 1), edges)

    def forward(self, words: Tensor, types: Tensor) -> tuple[Tensor, ...]:
        """Read one answer."""
        stance, helpful, vector, edges = (head[0] for head in self._heads(words, types, None))
        return stance.softmax(0), helpful.softmax(0)[1], vector, edges.log_softmax(0)

    def read(self, batch: list[Tokens]) -> Read:
        """Read several answers."""
        return self._heads(*self.backbone.pack(batch))


def main() -> None:
    """Train and export."""
    options = command_line(
        __doc__, epochs=2, stance="answers with a stance", groups="groups of equivalent answers"
    )
    # An open answer with no span teaches only that it is helpful, which others teach as well.
    answers, held_answers = hold_out(
        (
            answer
            for answer in stance_answers(read_rows(*options.stance))
            if any(answer.stance) or answer.span or not answer.helpful
        ),
        lambda answer: answer.question,
    )
    groups, held_groups = hold_out(
        answer_groups(read_rows(*options.groups)), lambda group: group[0].question
    )
    model = Reader()
    lessons = Lessons(tokenize_answer, model.read, model.equivalence)

    def epoch() -> list[Step]:
        return batches(answers, 16, lessons.stance_loss) + batches(groups, 3, lessons.group_loss)

    fit("reader", model, epoch, lambda: lessons.check(held_answers, held_groups), options, 1.1e-4)
    inputs = [model.backbone.vocabulary.inputs(tokenize_answer(*p)) for p in _REFERENCE_ANSWERS]
    outputs = [model(*map(torch.from_numpy, given.values()))[:3] for given in inputs]
    export("reader", model, inputs[0])
    write_reference("reader", zip(_REFERENCE_ANSWERS, outputs, strict=True))


if __name__ == "__main__":
    main()
