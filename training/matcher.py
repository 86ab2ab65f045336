"""Trains the matcher: the cross-encoder that confirms twins and weighs passages.

Train the encoder first: it finds the passages that look like answers and are not.
"""

import random
import re
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from skill.inference.encoder import RELATIONS, encode, relate
from skill.inference.matcher import BEARINGS, tokenize_pair
from skill.inference.wording import normalise
from training.backbone import MS_MARCO, WIDTH, Backbone, mean_pool, unpack
from training.data import hold_out, read_rows
from training.export import export, write_reference
from training.loop import Step, batches, command_line, fit, known_loss, some
from training.pairs import (
    Pair,
    answer_pairs,
    implied_opposites,
    listing_pairs,
    own_twin_pairs,
    passage_pairs,
    twin_pairs,
)

_REFERENCE_PAIRS = (
    ("does it need the internet", "Can you play this offline?"),
    ("does it run on windows ten", "Will this work with Windows 7?"),
    ("is it dishwasher safe", "Hand wash only."),
)
_NUMBER = re.compile(r"\d+")
_SHORT_PAIR = 18  # words
_LOOSELY = (0.3, 0.62)  # cosines; nearly all true twins lie above
_DISTRACTORS = 60
_ALIKE_QUESTIONS = 0.45


def changed_numbers(twins: list[Pair]) -> list[Pair]:
    """Make near misses: where twins share a number, change it in one."""
    changed = []
    for pair in twins:
        question, other = normalise(pair.question), normalise(pair.other)
        shared = sorted(set(_NUMBER.findall(question)) & set(_NUMBER.findall(other)))
        if shared and pair.label != "different" and len(question.split()) < 12:
            number = random.choice(shared)
            step = random.choice((1, 2, 3)) * 10 ** random.randrange(len(number))
            wrong = re.sub(rf"(?<!\d){number}(?!\d)", str(int(number) + step), question)
            changed.append(Pair(wrong, other, "different"))
    return changed


def distractors(passages: list[Pair], count: int) -> list[Pair]:
    """Pair questions with a look-alike passage that answers quite another question."""
    vector = cache(lambda text: encode(text).vector)
    questions = np.stack([vector(pair.question) for pair in passages])
    texts = np.stack([vector(pair.other) for pair in passages])
    found = []
    for i in random.choices(range(len(passages)), k=count):
        pool = np.array(random.sample(range(len(passages)), _DISTRACTORS))
        pool = pool[questions[pool] @ questions[i] < _ALIKE_QUESTIONS]
        nearest = pool[(texts[pool] @ questions[i]).argmax()]
        found.append(Pair(passages[i].question, passages[nearest].other, "nothing"))
    return found


def strangers(twins: list[Pair], count: int) -> list[Pair]:
    """Pair loosely related questions that the twin head lets through.

    Every labelled `different` pair shares words, so without these the matcher learns that
    questions with few words in common are opposites.
    """
    short = [pair for pair in twins if len(f"{pair.question} {pair.other}".split()) <= _SHORT_PAIR]
    opposites = [pair for pair in short if pair.label == "opposite"]
    chosen = some(opposites, 1500) + some(short, 2500)
    asked, stored = (
        np.stack([encode(getattr(p, side)).vector for p in chosen])
        for side in ("question", "other")
    )
    found = []
    for i, pair in enumerate(chosen):
        cosines = stored @ asked[i]
        pool = np.flatnonzero((cosines > _LOOSELY[0]) & (cosines < _LOOSELY[1]))
        pool = np.array([j for j in pool if chosen[j].other != pair.other][:200], int)
        if len(pool) and len(pool := pool[relate(asked[i], stored[pool])[:, 2] < 0.85]):
            found.append(Pair(pair.question, chosen[random.choice(pool)].other, "different"))
    return some(found, count)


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
    model = Matcher()

    def epoch() -> list[Step]:
        made = implied + changed_numbers(twins)
        loose = answering + misses
        return batches(twins + random.sample(made, len(made) // 2), 32, model.twin_loss) + batches(
            judged + random.sample(loose, len(loose) * 2 // 5), 32, model.passage_loss
        )

    def check() -> dict[str, float]:
        relations = torch.tensor([RELATIONS.index(pair.label) for pair in held_twins])
        answers = torch.tensor([pair.label != "nothing" for pair in held_passages])
        said = model.match(held_passages)[1].softmax(1)[:, -1] < 0.5
        return {
            "twin accuracy": float(
                (model.match(held_twins)[0].argmax(1) == relations).float().mean()
            ),
            "passage accuracy": float((said == answers).float().mean()),
        }

    fit("matcher", model, epoch, check, options, rate=1.8e-4)

    def polish() -> list[Step]:
        qa = read_rows(*options.qa)
        own = own_twin_pairs(qa)
        made = implied + implied_opposites(own) + changed_numbers(twins + own)
        mixed = own + some(own, 5000) + some(twins, 11_000) + some(made, 2500)
        mixed += strangers(twins + own, 3000)
        kept = judged + answer_pairs(qa) + some(answering + misses, 2500) + listing_pairs()
        return batches(mixed, 32, model.twin_loss) + batches(kept, 32, model.passage_loss)

    random.seed(options.seed)
    fit("matcher-polished", model, polish, check, options, rate=1.3e-4, epochs=1)
    inputs = [model.backbone.vocabulary.inputs(tokenize_pair(*pair)) for pair in _REFERENCE_PAIRS]
    outputs = [model(*map(torch.from_numpy, given.values())) for given in inputs]
    export("matcher", model, inputs[0])
    write_reference("matcher", zip(_REFERENCE_PAIRS, outputs, strict=True))


if __name__ == "__main__":
    main()
