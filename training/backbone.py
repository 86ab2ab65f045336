"""Pretrained BERT and DeBERTa layers, run without padding.

On a CPU, padding and DeBERTa's 512 relative positions cost as much as the real tokens do. So
batches are packed end to end, and padded only inside attention. One unpadded text is also the
form that is exported.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from skill.inference.vocabulary import Tokens, vocabulary
from training.bases import DEBERTA, Base

WIDTH = 384
"""Of the small models."""
_POSITIONS = 128
_REACH = 56  # DeBERTa tells distances apart up to this many tokens


def _joined(*parts: nn.Linear) -> nn.Linear:
    whole = nn.Linear(parts[0].in_features, parts[0].out_features * len(parts))
    whole.weight.data = torch.cat([part.weight.data for part in parts])
    whole.bias.data = torch.cat([part.bias.data for part in parts])
    return whole


def unpack(packed: Tensor, mask: Tensor | None) -> Tensor:
    """Turn (tokens, ...) into (texts, longest, ...), padded with zeros."""
    if mask is None:
        return packed[None]
    return packed.new_zeros(*mask.shape, *packed.shape[1:]).index_put((mask,), packed)


def mean_pool(hidden: Tensor, weights: Tensor) -> Tensor:
    """Average (texts, tokens, width) over tokens, by weight."""
    return (hidden * weights[..., None]).sum(1) / weights.sum(1, keepdim=True).clamp(min=1e-6)


class _Layer(nn.Module):
    def __init__(
        self, source: nn.Module, heads: int, distances: Tensor | None, dropout: float
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        part = source.get_submodule
        suffix = "" if distances is None else "_proj"
        self.heads = heads
        self.qkv = _joined(
            *(part(f"attention.self.{n}{suffix}") for n in ("query", "key", "value"))
        )
        self.mix, self.mix_norm = part("attention.output.dense"), part("attention.output.LayerNorm")
        self.widen, self.narrow = part("intermediate.dense"), part("output.dense")
        self.out_norm = part("output.LayerNorm")
        self.head_width = self.mix.in_features // heads
        self.scale = (self.head_width * (1 if distances is None else 3)) ** -0.5
        if distances is not None:
            projected = self.qkv(distances).detach().view(-1, 3, heads, self.head_width)
            self.distance_queries = nn.Parameter(projected[:, 0].permute(1, 2, 0).contiguous())
            self.distance_keys = nn.Parameter(projected[:, 1].permute(1, 2, 0).contiguous())

    def forward(
        self, hidden: Tensor, mask: Tensor | None, distance: Tensor | None, bias: Tensor | None
    ) -> Tensor:
        qkv = unpack(self.qkv(hidden).view(-1, 3 * self.heads, self.head_width), mask)
        query, key, value = qkv.transpose(1, 2).split(self.heads, dim=1)
        scores = query @ key.transpose(2, 3)
        if distance is not None:
            to_keys = query @ self.distance_keys.to(query.dtype)
            to_queries = key @ self.distance_queries.to(query.dtype)
            scores = scores + to_keys.gather(3, distance[0])
            scores = scores + to_queries.gather(3, distance[1]).transpose(2, 3)
        scores = scores * self.scale
        if bias is not None:
            scores = scores + bias.to(scores.dtype)
        context = (scores.softmax(-1) @ value).transpose(1, 2)
        context = (context if mask is None else context[mask]).reshape(
            -1, self.heads * self.head_width
        )
        hidden = self.mix_norm(hidden + self.dropout(self.mix(context)))
        fed = self.narrow(functional.gelu(self.widen(hidden)))
        return self.out_norm(hidden + self.dropout(fed))


class Backbone(nn.Module):
    """A pretrained encoder without its word embeddings, which stay frozen in the vocabulary."""

    def __init__(self, base: Base, *, one_way: bool = False, dropout: float = 0) -> None:
        """With `one_way`, the first text does not see the second, and is read as if alone."""
        super().__init__()
        self.one_way = one_way
        source = base.load(AutoModel).float()
        self.relative = base == DEBERTA
        self.vocabulary = vocabulary("unigram" if self.relative else "wordpiece")
        self.norm = source.embeddings.LayerNorm
        distances = None
        if self.relative:
            table = source.encoder.get_rel_embedding()
            distances = table[len(table) // 2 - _REACH : len(table) // 2 + _REACH + 1]
        else:
            positions = source.embeddings.position_embeddings.weight.data
            self.positions = nn.Parameter(positions[:_POSITIONS].clone())
            self.types = source.embeddings.token_type_embeddings
        self.heads = source.config.num_attention_heads
        self.layers = nn.ModuleList(
            _Layer(layer, self.heads, distances, dropout) for layer in source.encoder.layer
        )

    def freeze(self, layers: int) -> None:
        """Stop training the embeddings and the lowest layers."""
        lowest = ("norm.", "positions", "types.", *(f"layers.{n}." for n in range(layers)))
        for name, parameter in self.named_parameters():
            parameter.requires_grad_(not name.startswith(lowest))

    def pack(self, batch: Sequence[Tokens]) -> tuple[Tensor, Tensor, Tensor]:
        """Make `forward`'s arguments for several texts."""
        lengths = torch.tensor([len(tokens.ids) for tokens in batch])
        return (
            torch.from_numpy(self.vocabulary.embed([i for tokens in batch for i in tokens.ids])),
            torch.tensor([kind for tokens in batch for kind in tokens.types]),
            torch.arange(int(lengths.max())) < lengths[:, None],
        )

    def forward(self, words: Tensor, types: Tensor | None, mask: Tensor | None) -> Tensor:
        """Return (texts, tokens, width). With no mask, the input is one text."""
        steps = torch.arange(words.shape[0] if mask is None else mask.shape[1])
        distance = None
        if self.relative:
            gaps = (steps[:, None] - steps).clamp(-_REACH, _REACH) + _REACH
            texts = 1 if mask is None else len(mask)
            distance = torch.stack([gaps, gaps.T])[:, None, None]
            distance = distance.expand(-1, texts, self.heads, -1, -1).unbind()
        else:
            positions = steps if mask is None else steps.expand_as(mask)[mask]
            words = words + self.positions[positions] + self.types(types)
        bias = None if mask is None else -1e4 * ~mask[:, None, None]
        if self.one_way:
            second = unpack(types.float(), mask)[:, None]
            ahead = -1e4 * (1 - second[..., None]) * second[:, :, None]
            bias = ahead if bias is None else ahead + bias
        hidden = self.norm(words)
        for layer in self.layers:
            hidden = layer(hidden, mask, distance, bias)
        return unpack(hidden, mask)
