"""Evens out a layer's inputs before int8 export. DeBERTa's few huge values would drown the rest."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class Smoothed(nn.Module):
    """A linear layer whose weights take over some of the scale of each input channel."""

    def __init__(self, layer: nn.Linear, peaks: Tensor, *, by_token: bool) -> None:
        """`by_token` also brings each token to one scale, for inputs that no norm has evened."""
        super().__init__()
        scale = (peaks.clamp(min=1e-2) / layer.weight.abs().amax(0).clamp(min=1e-3)).sqrt()
        self.register_buffer("shrink", 1 / scale)
        self.register_buffer("weight", (layer.weight * scale).T.contiguous())
        self.bias, self.by_token = layer.bias, by_token

    def forward(self, inputs: Tensor) -> Tensor:
        """Apply the layer to (tokens, width)."""
        inputs = inputs * self.shrink
        if not self.by_token:
            return inputs @ self.weight + self.bias
        peak = inputs.amax(1, keepdim=True).clamp(min=1e-3)  # GELU's outputs are hardly negative
        return (inputs / peak) @ self.weight * peak + self.bias


@torch.no_grad()
def smooth(layers: nn.ModuleList, run_samples: Callable[[], object]) -> None:
    """Measure the inputs of each linear part on some samples, and smooth it by them."""
    peaks: dict[nn.Module, Tensor] = {}

    def note(part: nn.Module, inputs: tuple[Tensor]) -> None:
        seen = inputs[0].abs().quantile(0.999, dim=0)
        peaks[part] = torch.maximum(peaks.get(part, seen), seen)

    parts = [
        (layer, name, part)
        for layer in layers
        for name, part in layer.named_children()
        if isinstance(part, nn.Linear)
    ]
    hooks = [part.register_forward_pre_hook(note) for _, _, part in parts]
    run_samples()
    for hook, (layer, name, part) in zip(hooks, parts, strict=True):
        hook.remove()
        setattr(layer, name, Smoothed(part, peaks[part], by_token=name == "narrow"))
