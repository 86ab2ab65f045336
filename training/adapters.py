"""Low-rank adapters, which train a frozen network for two thirds of the arithmetic."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_RANK = 48
# Four times as fast where the processor has it, and far slower where it has not.
_PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class Adapted(nn.Module):
    """A frozen linear layer, with a low-rank correction if it is to learn."""

    def __init__(self, frozen: nn.Linear, *, learns: bool) -> None:
        super().__init__()
        self.frozen, self.learns = frozen.requires_grad_(False), learns
        self.rough = frozen.weight.to(_PRECISION), frozen.bias.to(_PRECISION)
        if learns:
            self.down = nn.Parameter(torch.randn(frozen.in_features, _RANK) * 0.02)
            self.up = nn.Parameter(torch.zeros(_RANK, frozen.out_features))

    def forward(self, inputs: Tensor) -> Tensor:
        """Apply the layer to (tokens, width)."""
        inputs = inputs.to(_PRECISION)
        outputs = functional.linear(inputs, *self.rough)
        if not self.learns:
            return outputs
        return outputs.addmm_(inputs @ self.down.to(_PRECISION), self.up.to(_PRECISION))


def adapt(layer: nn.Module, *, learns: bool) -> None:
    """Put an adapter on each linear part of a layer."""
    for name, part in layer.named_children():
        if isinstance(part, nn.Linear):
            setattr(layer, name, Adapted(part, learns=learns))


@torch.no_grad()
def merge(layer: nn.Module) -> None:
    """Fold a layer's adapters into its weights."""
    for name, part in layer.named_children():
        if isinstance(part, Adapted):
            if part.learns:
                part.frozen.weight += (part.down @ part.up).T
            setattr(layer, name, part.frozen)
