"""The judge's network: an NLI model with a head for each thing that it decides."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification

from skill.inference.judge import HEADS, ROLES, Case
from training.adapters import adapt
from training.backbone import Backbone
from training.bases import DEBERTA
from training.loop import allowed_loss

_FROZEN_LAYERS = 2
_GAIN = 0.25  # the heads have many inputs, and would lurch at their learning rate
_NLI_START = {
    "bearing": ("entailment", "contradiction", "entailment", "neutral"),
    "relation": ("entailment", "contradiction", "neutral"),
    "agreement": ("entailment", "neutral"),
    "fit": ("entailment", "neutral"),
}


@dataclass(frozen=True)
class Lesson:
    """A case, with the labels that one head may give it. Often only some can be ruled out."""

    case: Case
    head: str
    labels: tuple[str, ...]
    roles: tuple[tuple[str, ...], ...] = ()
    """The same for each line, the name first."""


def _allowed_loss(logits: Tensor, names: tuple[str, ...], allowed: list[tuple[str, ...]]) -> Tensor:
    mask = torch.tensor([[name in labels for name in names] for labels in allowed])
    return allowed_loss(logits, mask)


class Judge(nn.Module):
    """Decides on the whole from the first token, and on each line from its own tokens."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(DEBERTA).requires_grad_(False)
        for number, layer in enumerate(self.backbone.layers):
            adapt(layer, learns=number >= _FROZEN_LAYERS)
        nli = DEBERTA.load(AutoModelForSequenceClassification)
        self.pooler = nli.pooler.dense.requires_grad_(False)
        width = self.pooler.in_features
        self.heads = nn.ModuleDict({n: nn.Linear(3 * width, len(HEADS[n])) for n in HEADS})
        for name, head in self.heads.items():
            nn.init.zeros_(head.weight)
            for row, label in zip(head.weight.data, _NLI_START.get(name, ()), strict=False):
                row[:width] = nli.classifier.weight.data[nli.config.label2id[label]]
        self.roles = nn.Sequential(nn.Linear(2 * width, 128), nn.GELU(), nn.Linear(128, len(ROLES)))

    def _logits(self, hidden: Tensor, shares: Tensor, present: Tensor) -> dict[str, Tensor]:
        lines = shares @ hidden
        whole = functional.gelu(self.pooler(hidden[:, 0]))
        # The first token has learnt only entailment, so new heads also see both sides' own states.
        outside = (present * (shares.sum(1) == 0))[..., None]
        asked = (hidden * outside).sum(1) / outside.sum(1)
        both = torch.cat([whole, lines.sum(1) / shares.sum((1, 2))[:, None], asked], 1) * _GAIN
        roles = self.roles(torch.cat([lines, whole[:, None].expand_as(lines)], 2) * _GAIN)
        return {name: head(both) for name, head in self.heads.items()} | {"roles": roles}

    def forward(self, words: Tensor, shares: Tensor) -> tuple[Tensor, ...]:
        """Judge one case."""
        logits = self._logits(self.backbone(words, None, None), shares[None], torch.ones(1))
        return tuple(values[0].softmax(-1) for values in logits.values())

    def read(self, cases: list[Case]) -> dict[str, Tensor]:
        """Give the logits for several cases."""
        words, shares = zip(
            *(map(torch.from_numpy, c.inputs().values()) for c in cases), strict=True
        )
        lengths = torch.tensor([len(case.ids) for case in cases])
        mask = torch.arange(int(lengths.max())) < lengths[:, None]
        widened = [functional.pad(part, (0, mask.shape[1] - part.shape[1])) for part in shares]
        hidden = self.backbone(torch.cat(words), None, mask)
        return self._logits(hidden, pad_sequence(widened, batch_first=True), mask.float())

    def loss(self, lessons: list[Lesson]) -> Tensor:
        """Sum the lessons' losses."""
        logits, total = self.read([lesson.case for lesson in lessons]), torch.zeros(())
        for place, lesson in enumerate(lessons):
            own = logits[lesson.head][place : place + 1]
            total = total + _allowed_loss(own, HEADS[lesson.head], [lesson.labels]).sum()
            if roles := list(lesson.roles):
                losses = _allowed_loss(logits["roles"][place, : len(roles)], ROLES, roles)
                total = total + losses.sum() / len(roles) ** 0.5
        return total
