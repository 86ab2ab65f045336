"""The vote as one network: contextual product similarity, and the experts that use it."""

from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from skill.answers.ballot import WORDING_BUCKETS
from skill.inference.encoder import DIMENSIONS
from skill.store.entries import PROFILE_PARTS

Similarity = Literal["none", "blind", "contextual"]
"""What voters are weighted by. The first two are baselines for the third."""

FEATURES = 12
_ASPECTS = 24
_WORD_GAIN = 2.0
_GAIN = DIMENSIONS**0.5  # brings a unit vector's entries to about 1


class Counted(NamedTuple):
    """A batch of ballots, counted. See `skill.answers.cps.Count`."""

    experts: Tensor
    cps: Tensor
    weights: Tensor
    says_yes: Tensor
    twinness: Tensor
    features: Tensor


def _logit(chance: Tensor) -> Tensor:
    chance = chance.clamp(2e-3, 1 - 2e-3)
    return chance.log() - (1 - chance).log()


def _network(width: int, hidden: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.Dropout(dropout / 2),
        nn.Linear(width, hidden),
        nn.GELU(),
        nn.Dropout(dropout),
        nn.Linear(hidden, 1),
    )


class _Twinness(nn.Module):
    """Learns from answers how far the twin head is to be trusted."""

    def __init__(self) -> None:
        super().__init__()
        self.trust = nn.Parameter(torch.tensor([0.5, 0.5, 1.0, 1.0, 0.5]))

    def forward(self, matches: Tensor) -> tuple[Tensor, Tensor]:
        cosine, same, opposite, lean = matches.unbind(-1)
        by_head, by_cosine, bias, by_direction, towards_same = self.trust.unbind()
        twinness = by_head * _logit(same + opposite) + by_cosine * 10 * (cosine - 0.8) + bias
        direction = by_direction * ((same + 1e-3).log() - (opposite + 1e-3).log()) + towards_same
        return twinness.sigmoid() * (cosine > 0), 0.5 + (lean - 0.5) * (direction / 2).tanh()


class VoteModel(nn.Module):
    """Each twin's answer carries over with probability CPS, and otherwise says nothing."""

    def __init__(self, similarity: Similarity = "contextual") -> None:
        super().__init__()
        self.similarity = similarity
        self.prior = _network(DIMENSIONS, 96, 0.3)
        self.words = nn.Embedding.from_pretrained(torch.zeros(WORDING_BUCKETS, 1), freeze=False)
        self.this_product = _network(DIMENSIONS + 6, 32, 0.3)
        self.own_twins, self.other_twins = _Twinness(), _Twinness()
        self.aspects = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(3 * DIMENSIONS, _ASPECTS), nn.Tanh()
        )
        self.relevance = nn.Sequential(nn.Dropout(0.2), nn.Linear(DIMENSIONS, _ASPECTS + 8))
        self.compare = nn.Sequential(nn.Linear(_ASPECTS + 8 + 11, FEATURES - 1), nn.Tanh())
        self.last_layer = nn.Parameter(0.2 * torch.randn(FEATURES))

    def _features(self, question: Tensor, products: Tensor) -> tuple[Tensor, Tensor]:
        """Return CPS's features for each product, and what ours alone says of the question."""
        listing, asked, affirmed, words, counts, in_context = products.split(
            [*PROFILE_PARTS, DIMENSIONS], -1
        )

        def with_ours(part: Tensor) -> Tensor:
            return (part * part[:, :1]).sum(-1)

        def with_question(part: Tensor) -> Tensor:
            return (part * question[:, None]).sum(-1)

        bearing = with_question(in_context)
        apart = (in_context - in_context[:, :1]).square().sum(-1)
        overall = [
            2 * with_ours(listing),
            3 * with_ours(asked),
            20 * with_ours(affirmed),
            4 * with_ours(words).clamp(min=0).sqrt(),
        ]
        local = [2 * with_ours(in_context), (-4 * apart).exp() * bearing * 3, 3 * bearing]
        local.append(3 * bearing[:, :1].expand_as(bearing))
        sizes = [
            counts[..., 1],
            counts[:, :1, 1].expand_as(bearing),
            4 * (counts[..., 0] - counts[:, :1, 0]).abs(),
        ]
        aspects = self.aspects(torch.cat([listing, asked, in_context], -1) * _GAIN / 2)
        # The question decides which likenesses matter.
        relevance = self.relevance(question * _GAIN / 2)[:, None]
        contextual = float(self.similarity == "contextual")
        likeness = torch.stack([*overall, *(contextual * value for value in local)], -1)
        weighed = torch.cat([aspects * aspects[:, :1], likeness], -1) * (contextual * relevance)
        hidden = self.compare(torch.cat([weighed, likeness, torch.stack(sizes, -1)], -1))
        features = functional.pad(hidden * float(self.similarity != "none"), (0, 1), value=1.0)
        about_ours = [
            4 * bearing[:, :1],
            10 * with_question(affirmed)[:, :1],
            3 * with_question(asked)[:, :1],
        ]
        about_ours += [5 * counts[:, 0], 3 * with_question(listing)[:, :1]]
        return features, torch.cat([question * in_context[:, 0] * DIMENSIONS / 2, *about_ours], -1)

    def count(
        self,
        question: Tensor,
        wording: Tensor,
        own: Tensor,
        others: Tensor,
        products: Tensor,
        last_layer: Tensor,
    ) -> Counted:
        """Count a batch of ballots, padded with blank rows."""
        features, about_ours = self._features(question, products)
        present = (wording > 0).float()
        by_words = functional.dropout(self.words(wording)[..., 0], 0.3, self.training) * present
        by_words = _WORD_GAIN * by_words.sum(1, keepdim=True) / present.sum(1, keepdim=True).sqrt()
        prior, this_product = self.prior(question * _GAIN) + by_words, self.this_product(about_ours)
        base = prior + this_product

        def poll(carries: Tensor, says_yes: Tensor) -> tuple[Tensor, Tensor]:
            weights = carries / (1.05 - carries)
            yes = base.sigmoid() + (weights * says_yes).sum(1, keepdim=True)
            return _logit(yes / (1 + weights.sum(1, keepdim=True))) - base, weights

        cps = (features * last_layer).sum(-1).sigmoid()
        twinness, says_yes = self.other_twins(others)
        similar, weights = poll(twinness * cps, says_yes)
        experts = [
            torch.ones_like(base),
            prior,
            this_product,
            poll(*self.own_twins(own))[0],
            similar,
        ]
        return Counted(torch.cat(experts, 1), cps, weights, says_yes, twinness, features)

    def forward(
        self,
        question: Tensor,
        wording: Tensor,
        own: Tensor,
        others: Tensor,
        products: Tensor,
        last_layer: Tensor,
    ) -> tuple[Tensor, ...]:
        """Count one ballot."""
        counted = self.count(
            question[None], wording[None], own[None], others[None], products[None], last_layer
        )
        return tuple(values[0] for values in counted)

    def loss(self, inputs: list[Tensor], leans: Tensor) -> Tensor:
        """Train CPS on whether twins agree, and every expert on the true answer."""
        counted = self.count(*inputs, self.last_layer)
        stages = counted.experts[:, 1:].cumsum(1)[:, [0, 1, 3]]
        voted = functional.binary_cross_entropy_with_logits(
            stages, leans[:, None].expand_as(stages)
        )
        base = stages[:, 1:2].sigmoid().detach()
        carried = base + counted.twinness * counted.cps * (counted.says_yes - base)
        paired = functional.binary_cross_entropy(
            carried.clamp(1e-4, 1 - 1e-4), leans[:, None].expand_as(carried)
        )
        return 3 * voted + 2 * paired
