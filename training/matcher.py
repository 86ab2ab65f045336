"""Trains the matcher: the cross-encoder that confirms twins and weighs passages.

Train the encoder first: it finds the passages that look like answers and are not.
"""

import random

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from skill.inference.encoder import RELATIONS
from skill.inference.matcher import BEARINGS, LONGEST_PAIR, tokenize_pair
from training.backbone import MS_MARCO, WIDTH, Backbone, mean_pool, unpack
from training.data import hold_out, read_rows
from training.export import export, write_reference
from training.loop import Step, batches, command_line, fit, known_loss, some
from training.near_misses import changed_numbers, distractors, strangers
from training.pairs import (
    Pair,
    answer_pairs,
    implied_opposites,
    listing_pairs,
    own_twin_pairs,
    passage_pairs,
    twin_pairs,
)
from training.rewordings import other_lines, passage_rewordings, reworded_products, twin_rewordings

_REFERENCE_PAIRS = (
    ("does it need the internet", "Can you play this offline?"),
    ("does it run on windows ten", "Will this work with Windows 7?"),
    ("is it dishwasher safe", "Hand wash only."),
)


class Matcher(nn.Module):
    """A passage ranker, taught to compare questions as well."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(MS_MARCO)
        ranker = AutoModelForSequenceClassification.from_pretrained(MS_MARCO)
        # It shares the encoder's word embeddings, which are like its own but longer.
        own = ranker.get_input_embeddings().weight.detach()
        shared = self.backbone.vocabulary.embed(list(range(len(own))))
        self.word_scale = float(own.norm()) / float(np.linalg.norm(shared))
        self.backbone.pooler = ranker.bert.pooler.dense
        self.relation = nn.Linear(2 * WIDTH, len(RELATIONS))
        self.bearing = nn.Linear(2 * WIDTH, len(BEARINGS))
        for head in (self.relation, self.bearing):
            head.weight.data *= 0.3
            head.weight.data[-1, :WIDTH] = -ranker.classifier.weight.data[0] / 4

    def heads(self, words: Tensor, types: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """Return relation logits and bearing logits."""
        hidden = self.backbone(words * self.word_scale, types, mask)
        mean = mean_pool(hidden, unpack(torch.ones_like(words[:, 0]), mask))
        pooled = torch.cat([self.backbone.pooler(hidden[:, 0]).tanh(), mean], 1)
        return self.relation(pooled), self.bearing(pooled)

    def forward(self, words: Tensor, types: Tensor) -> tuple[Tensor, Tensor]:
        """Match one pair."""
        relation, bearing = self.heads(words, types, None)
        return relation[0].softmax(0), bearing[0].softmax(0)

    def match(self, batch: list[Pair]) -> tuple[Tensor, Tensor]:
        """Run `heads` on several pairs."""
        return self.heads(*self.backbone.pack([tokenize_pair(p.question, p.other) for p in batch]))

    def twin_loss(self, batch: list[Pair]) -> Tensor:
        """Loss on the relation, which holds in either order."""
        turned = [
            p if random.random() < 0.65 else Pair(p.other, p.question, p.label) for p in batch
        ]
        return known_loss(self.match(turned)[0], [RELATIONS.index(p.label) for p in batch])

    def passage_loss(self, batch: list[Pair]) -> Tensor:
        """Loss on the bearing. A passage known only to answer may have any but `nothing`."""
        allowed = torch.tensor(
            [
                [
                    name == p.label or (p.label == "answers" and name != "nothing")
                    for name in BEARINGS
                ]
                for p in batch
            ]
        )
        scores = self.match(batch)[1].log_softmax(1)
        return -scores.masked_fill(~allowed, -1e4).logsumexp(1).mean()

    def twin_accuracy(self, pairs: list[Pair]) -> float:
        """Give the share of relations that are right."""
        relations = torch.tensor([RELATIONS.index(pair.label) for pair in pairs])
        return float((self.match(pairs)[0].argmax(1) == relations).float().mean())

    def passage_accuracy(self, pairs: list[Pair]) -> float:
        """Give the share of passages rightly said to answer, or not to."""
        answers = torch.tensor([pair.label != "nothing" for pair in pairs])
        return float(((self.match(pairs)[1].softmax(1)[:, -1] < 0.5) == answers).float().mean())


def main() -> None:
    """Train and export."""
    options = command_line(
        __doc__,
        epochs=3,
        twins="labelled question pairs",
        evidence="questions with passages",
        qa="native Q&A files, which our labels refer to",
    )
    twins, held_twins = hold_out(twin_pairs(options.twins), lambda pair: pair.other)
    implied = implied_opposites(twins)
    passages, held_passages = hold_out(passage_pairs(options.evidence), lambda pair: pair.question)
    judged = [pair for pair in passages if pair.label != "answers"]
    answering = [pair for pair in passages if pair.label == "answers"]
    misses = distractors(passages, len(passages) // 2)
    products, held_products = hold_out(reworded_products(), lambda rows: rows[0]["product"])
    held_rewordings = twin_rewordings(held_products), passage_rewordings(held_products)
    model = Matcher()

    def epoch() -> list[Step]:
        made = implied + changed_numbers(twins)
        loose = answering + misses
        return batches(twins + random.sample(made, len(made) // 2), 32, model.twin_loss) + batches(
            judged + random.sample(loose, len(loose) * 2 // 5), 32, model.passage_loss
        )

    def check() -> dict[str, float]:
        return {
            "twins": model.twin_accuracy(held_twins),
            "passages": model.passage_accuracy(held_passages),
            "reworded twins": model.twin_accuracy(held_rewordings[0]),
            "reworded passages": model.passage_accuracy(held_rewordings[1]),
        }

    fit("matcher", model, epoch, check, options, rate=1.8e-4)

    qa = read_rows(*options.qa)
    own, answers = own_twin_pairs(qa), answer_pairs(qa)
    made = implied + implied_opposites(own) + changed_numbers(twins + own)

    def polish() -> list[Step]:
        mixed = own + some(own, 5000) + some(twins, 11_000) + some(made, 2500)
        mixed += strangers(twins + own, 3000)
        kept = judged + answers + some(answering + misses, 2500) + listing_pairs()
        return batches(mixed, 32, model.twin_loss) + batches(kept, 32, model.passage_loss)

    random.seed(options.seed)
    fit("matcher-polished", model, polish, check, options, rate=1.3e-4, epochs=1)

    def everyday_words() -> list[Step]:
        asked = twin_rewordings(products) + some(twins, 8000) + some(own + made, 4000)
        listed = passage_rewordings(products) + some(judged + answers, 4000)
        listed += some(answering + misses, 1500)
        return batches(asked, 64, model.twin_loss) + batches(listed, 48, model.passage_loss)

    random.seed(options.seed)
    fit("matcher-reworded", model, everyday_words, check, options, rate=1.8e-4)

    def wariness() -> list[Step]:
        """Most of a listing says nothing to a question, which the last stage made it forget."""
        listed = some(passage_rewordings(products), 5000) + some(other_lines(products), 10_000)
        listed += judged + answers + some(answering + misses, 1500)
        asked = some(twin_rewordings(products), 5000) + some(twins, 4000)
        return batches(asked, 64, model.twin_loss) + batches(listed, 48, model.passage_loss)

    random.seed(options.seed)
    fit("matcher-wary", model, wariness, check, options, rate=6e-5, epochs=1)
    model.backbone.positions.data = model.backbone.positions.data[:LONGEST_PAIR].clone()
    inputs = [model.backbone.vocabulary.inputs(tokenize_pair(*pair)) for pair in _REFERENCE_PAIRS]
    outputs = [model(*map(torch.from_numpy, given.values())) for given in inputs]
    export("matcher", model, inputs[0])
    write_reference("matcher", zip(_REFERENCE_PAIRS, outputs, strict=True))


if __name__ == "__main__":
    main()
