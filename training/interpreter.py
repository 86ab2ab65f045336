"""Trains the interpreter: a small network on the shipped encoder, which stays as it is."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from skill.inference.encoder import encode_tokens, tokenize_text
from skill.inference.interpreter import MEANINGS, STAGES, TAGS, first_tokens, stage_vector
from training import utterances
from training.backbone import WIDTH
from training.data import hold_out
from training.export import export, write_reference
from training.loop import Options, allowed_loss, batches, fit, some

HELD_OUT = 12
"""One dialogue in this many is left for calibration."""
_NARROW, _MEMORY = 160, 96
_REFERENCE_TEXTS = ("would you mind saying that again", "my dad needs a red lamp under 30 dollars")


@dataclass(frozen=True)
class Example:
    """An utterance as the network sees it, with masks of the labels that it allows."""

    hidden: Tensor
    words: Tensor
    stage: Tensor
    meanings: Tensor
    tags: Tensor

    @classmethod
    def of(cls, utterance: utterances.Utterance) -> "Example":
        """Run the encoder."""
        # A question also comes as it was typed, through `ask`.
        is_typed = utterance.meanings[0] in MEANINGS[:7] and random.random() < 0.3
        text, allowed = utterance.received(spoken=not is_typed)
        tokens = tokenize_text(text)
        states, tags = (
            encode_tokens(tokens)[1],
            torch.ones(len(tokens.ids), len(TAGS), dtype=torch.bool),
        )
        for place, names in zip(first_tokens(text, tokens), allowed, strict=False):
            tags[place] = torch.tensor([tag in names for tag in TAGS])
        return cls(
            *(torch.from_numpy(states[name]).half() for name in ("hidden", "words")),
            torch.from_numpy(stage_vector(utterance.stage)),
            torch.tensor([meaning in utterance.meanings for meaning in MEANINGS]),
            tags,
        )


class Interpreter(nn.Module):
    """Reads the tokens both ways, then the whole, then each token beside the whole."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow, self.stage = nn.Linear(2 * WIDTH, _NARROW), nn.Linear(len(STAGES), _NARROW)
        self.memory = nn.GRU(_NARROW, _MEMORY, batch_first=True, bidirectional=True)
        self.attention = nn.Linear(2 * _MEMORY, 1)
        self.whole = nn.Linear(4 * _MEMORY + 2 * _NARROW, _NARROW)
        self.meaning = nn.Linear(_NARROW, len(MEANINGS))
        self.tag = nn.Sequential(
            nn.Linear(2 * _MEMORY + 2 * _NARROW, 96), nn.GELU(), nn.Linear(96, len(TAGS))
        )
        self.dropout = nn.Dropout(0.2)

    def _thinned(self, tokens: Tensor) -> Tensor:
        """Drop the same features from all of a text's tokens, which is far cheaper to draw."""
        return tokens * self.dropout(torch.ones_like(tokens[:, :1])) if self.training else tokens

    def heads(self, hidden: Tensor, words: Tensor, stage: Tensor) -> tuple[Tensor, Tensor]:
        """Return meaning logits and tag logits, for texts of one length."""
        both = torch.cat([functional.layer_norm(part, [WIDTH]) for part in (hidden, words)], -1)
        at_stage = self.stage(stage)
        tokens = functional.gelu(self.narrow(self._thinned(both)) + at_stage[:, None])
        read = self._thinned(self.memory(tokens)[0])
        attended = (read * self.attention(read).softmax(1)).sum(1)
        pooled = torch.cat([attended, read.amax(1), tokens.mean(1), at_stage], -1)
        whole = self.dropout(functional.gelu(self.whole(pooled)))
        return self.meaning(whole), self.tag(
            torch.cat([read, tokens, whole[:, None].expand_as(tokens)], -1)
        )

    def forward(self, hidden: Tensor, words: Tensor, stage: Tensor) -> tuple[Tensor, Tensor]:
        """Interpret one utterance."""
        meanings, tags = self.heads(hidden[None], words[None], stage[None])
        return meanings[0].softmax(0), tags[0].softmax(1)

    def read(self, batch: list[Example]) -> tuple[Tensor, ...]:
        """Run `heads`, and give the logits and then the labels."""
        hidden, words, stage, *wanted = map(
            torch.stack, zip(*(vars(e).values() for e in batch), strict=True)
        )
        return *self.heads(hidden.float(), words.float(), stage), *wanted

    def loss(self, batch: list[Example]) -> Tensor:
        """Loss on the meaning and on the tags, weighted so that a small batch counts for less."""
        meanings, tags, allowed_meanings, allowed_tags = self.read(batch)
        smoothing = -0.02 * meanings.log_softmax(1).mean(1)
        on_tags = allowed_loss(tags, allowed_tags).sum(1)
        return (allowed_loss(meanings, allowed_meanings) + smoothing + 0.6 * on_tags).sum() / 64

    def check(self, held: list[Example]) -> dict[str, float]:
        """Score held-out utterances."""
        right: Counter[str] = Counter()
        for batch in _by_length(held):
            meanings, tags, allowed_meanings, allowed_tags = self.read(batch)
            right["meanings"] += int(
                allowed_meanings.gather(1, meanings.argmax(1, keepdim=True)).sum()
            )
            right["tags"] += int(allowed_tags.gather(2, tags.argmax(2, keepdim=True)).all(1).sum())
        return {name: count / len(held) for name, count in right.items()}


def _by_length(examples: list[Example]) -> list[list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[len(example.tags)].append(example)
    return list(groups.values())


def split_dialogues() -> tuple[list[utterances.Utterance], ...]:
    """Give the utterances to train on, and those held out."""
    parts = hold_out(
        utterances.dialogues(), lambda lines: "".join(u.marked for u in lines), HELD_OUT
    )
    return tuple([line for dialogue in part for line in dialogue] for part in parts)


def train(options: Options) -> None:
    """Train and export."""
    qa, (own, held) = options.data.qa(), split_dialogues()
    single, asked = utterances.single_utterances(), utterances.questions(qa, 1500)
    uses = Counter(word for row in qa for word in row["question"].lower().split())
    made = utterances.with_other_words(own, options.data.rows("titles/train.*"), 16_000)
    common = {word for word, count in uses.items() if count >= 10}
    made += utterances.misheard(some(own, 2500) + some(single, 4000) + some(asked, 800), common)
    examples, held_examples = (
        [*map(Example.of, tqdm(group, "encoding", mininterval=30))]
        for group in (own + single + asked + made, held)
    )
    model, groups = Interpreter(), _by_length(examples + examples[: len(own)])
    fit(
        "interpreter",
        model,
        lambda: [step for group in groups for step in batches(group, 64, model.loss)],
        lambda: model.check(held_examples),
        options,
        epochs=9,
        rate=2e-3,
    )
    states = [encode_tokens(tokenize_text(text))[1] for text in _REFERENCE_TEXTS]
    inputs = [
        {"hidden": s["hidden"], "words": s["words"], "stage": stage_vector("start")} for s in states
    ]
    outputs = [model(*map(torch.from_numpy, given.values())) for given in inputs]
    export("interpreter", model, inputs[0])
    write_reference("interpreter", zip(_REFERENCE_TEXTS, outputs, strict=True))
