"""The vote as one network: contextual product similarity, and the experts that use it."""

from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from skill.answers.ballot import WORDING_BUCKETS
from skill.inference.encoder import DIMENSIONS

Similarity = Literal["none", "blind", "contextual"]
"""What voters are weighted by. The first two are baselines for the third."""

FEATURES = 12
DESCRIPTION_PARTS = (DIMENSIONS, DIMENSIONS, DIMENSIONS, 2, DIMENSIONS)
"""The widths in a row of `Ballot.products`."""
_ASPECTS = 24
_WORD_GAIN = 3.0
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


class _Prior(nn.Module):
    """What the question alone says.

    Generated questions follow other rules than shoppers' own, and would blur them. So each kind
    has its own weights, and the wording tells which applies.
    """

    def __init__(self) -> None:
        super().__init__()
        self.kinds = nn.ModuleList(_network(DIMENSIONS, 96, 0.3) for _ in range(2))
        self.words = nn.Embedding.from_pretrained(torch.zeros(WORDING_BUCKETS, 3), freeze=False)

    def forward(self, question: Tensor, wording: Tensor) -> tuple[Tensor, Tensor]:
        """Return the log-odds of yes, and of the question being generated."""
        present = (wording > 0).float()[..., None]
        words = functional.dropout(self.words(wording), 0.3, self.training) * present
        *by_words, generated = (_WORD_GAIN * words.sum(1) / present.sum(1).sqrt()).split(1, 1)
        real, made = (
            kind(question * _GAIN) + w for kind, w in zip(self.kinds, by_words, strict=True)
        )
        return real + (3 * generated).sigmoid().detach() * (made - real), generated


class _Twinness(nn.Module):
    """Learns from answers how far the twin head is to be trusted."""

    def __init__(self) -> None:
        super().__init__()
        self.trust = nn.Parameter(torch.tensor([0.5, 0.5, 1.0, 1.0, 0.5]))

    def forward(self, matches: Tensor) -> tuple[Tensor, Tensor]:
        cosine, same, opposite, yes_share = matches.unbind(-1)
        by_head, by_cosine, bias, by_direction, towards_same = self.trust.unbind()
        twinness = by_head * _logit(same + opposite) + by_cosine * 10 * (cosine - 0.8) + bias
        direction = by_direction * ((same + 1e-3).log() - (opposite + 1e-3).log()) + towards_same
        return twinness.sigmoid() * (cosine > 0), 0.5 + (yes_share - 0.5) * (direction / 2).tanh()


def _likenesses(crowd: Tensor) -> Tensor:
    """Bring the four likenesses of each product to ours to about the same size."""
    listing, asked, affirmed, words = crowd[..., 4:].unbind(-1)
    return torch.stack([2 * listing, 3 * asked, 20 * affirmed, 4 * words.clamp(min=0).sqrt()], -1)


class _Crowd(nn.Module):
    """Loosely related questions say little each, but much together if their products are alike."""

    def __init__(self, similarity: Similarity) -> None:
        super().__init__()
        self.similarity = similarity
        self.by_match = nn.Parameter(torch.tensor([0.8, 0.0, -1.0, 1.5]))
        self.by_likeness = nn.Parameter(torch.tensor([0.3, 1.3, 0.0, 0.8]))
        self.in_context = nn.Sequential(nn.Dropout(0.3), nn.Linear(DIMENSIONS, 4, bias=False))
        nn.init.zeros_(self.in_context[1].weight)

    def forward(self, question: Tensor, crowd: Tensor, base: Tensor) -> Tensor:
        by_cosine, by_twinness, bias, gain = self.by_match.unbind()
        cosine, same, opposite, yes_share = crowd[..., :4].unbind(-1)
        says_yes = yes_share + opposite * (1 - 2 * yes_share)
        context = float(self.similarity == "contextual") * self.in_context(question * _GAIN / 4)
        likeness = (_likenesses(crowd) * (self.by_likeness + context[:, None])).sum(-1)
        scores = 10 * by_cosine * (cosine - 1) + by_twinness * (same + opposite) + bias
        scores = scores + float(self.similarity != "none") * likeness
        weights = scores.clamp(max=8).exp() * (cosine > 0)
        surprise = (weights * (says_yes - base.sigmoid())).sum(1, keepdim=True)
        pull: Tensor = 2 * gain * surprise / (1 + weights.sum(1, keepdim=True))
        return pull


class VoteModel(nn.Module):
    """Each twin's answer carries over with probability CPS, and otherwise says nothing."""

    def __init__(self, similarity: Similarity = "contextual") -> None:
        super().__init__()
        self.similarity = similarity
        self.prior = _Prior()
        self.this_product = _network(DIMENSIONS + 6, 32, 0.3)
        self.own_twins, self.other_twins = _Twinness(), _Twinness()
        self.crowd = _Crowd(similarity)
        self.aspects = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(3 * DIMENSIONS, _ASPECTS), nn.Tanh()
        )
        self.relevance = nn.Sequential(nn.Dropout(0.2), nn.Linear(DIMENSIONS, _ASPECTS + 8))
        self.compare = nn.Sequential(nn.Linear(_ASPECTS + 8 + 11, FEATURES - 1), nn.Tanh())
        self.last_layer = nn.Parameter(0.2 * torch.randn(FEATURES))

    def _features(
        self, question: Tensor, voters: Tensor, products: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return CPS's features for each product, and what ours alone says of the question."""
        listing, asked, affirmed, counts, in_context = products.split(DESCRIPTION_PARTS, -1)

        def with_ours(part: Tensor) -> Tensor:
            return (part * part[:, :1]).sum(-1)

        def with_question(part: Tensor) -> Tensor:
            return (part * question[:, None]).sum(-1)

        bearing = with_question(in_context)
        apart = (in_context - in_context[:, :1]).square().sum(-1)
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
        likeness = torch.cat([_likenesses(voters), contextual * torch.stack(local, -1)], -1)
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
        crowd: Tensor,
        products: Tensor,
        last_layer: Tensor,
    ) -> Counted:
        """Count a batch of ballots, padded with blank rows."""
        voters = crowd[:, : products.shape[1]]
        features, about_ours = self._features(question, voters, products)
        prior, this_product = self.prior(question, wording)[0], self.this_product(about_ours)
        base = prior + this_product

        def poll(carries: Tensor, says_yes: Tensor) -> tuple[Tensor, Tensor]:
            weights = carries / (1.05 - carries)
            yes = base.sigmoid() + (weights * says_yes).sum(1, keepdim=True)
            return _logit(yes / (1 + weights.sum(1, keepdim=True))) - base, weights

        cps = (features * last_layer).sum(-1).sigmoid()
        twinness, says_yes = self.other_twins(voters[..., :4])
        similar, weights = poll(twinness * cps, says_yes)
        experts = [
            torch.ones_like(base),
            prior,
            this_product,
            poll(*self.own_twins(own))[0],
            self.crowd(question, crowd, base),
            similar,
        ]
        return Counted(torch.cat(experts, 1), cps, weights, says_yes, twinness, features)

    def forward(
        self,
        question: Tensor,
        wording: Tensor,
        own: Tensor,
        crowd: Tensor,
        products: Tensor,
        last_layer: Tensor,
    ) -> tuple[Tensor, ...]:
        """Count one ballot."""
        counted = self.count(
            question[None], wording[None], own[None], crowd[None], products[None], last_layer
        )
        return tuple(values[0] for values in counted)

    def loss(self, inputs: list[Tensor], yes_shares: Tensor, generated: Tensor) -> Tensor:
        """Train CPS on whether twins agree, and every expert on the true answer."""
        counted = self.count(*inputs, self.last_layer)
        stages = counted.experts[:, 1:].cumsum(1)[:, [0, 1, 4]]
        voted = functional.binary_cross_entropy_with_logits(
            stages, yes_shares[:, None].expand_as(stages)
        )
        base = stages[:, 1:2].sigmoid().detach()
        carried = base + counted.twinness * counted.cps * (counted.says_yes - base)
        paired = functional.binary_cross_entropy(
            carried.clamp(1e-4, 1 - 1e-4), yes_shares[:, None].expand_as(carried)
        )
        style = functional.binary_cross_entropy_with_logits(
            self.prior(*inputs[:2])[1][:, 0], generated
        )
        return 3 * voted + 2 * paired + style
