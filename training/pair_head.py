"""A small network that compares two stored vectors."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.export import export, write_reference


class PairHead(nn.Module):
    """Classifies a pair of vectors, in either order alike."""

    def __init__(self, width: int, hidden: int, classes: int, parts: int = 1) -> None:
        """Compare vectors made of `parts` unit vectors of equal width."""
        super().__init__()
        self.parts = parts
        self.gain = (width / parts) ** 0.5  # brings a unit vector's entries to about 1
        self.deep = nn.Sequential(
            nn.Linear(3 * width, hidden), nn.GELU(), nn.Linear(hidden, classes)
        )
        self.from_cosines = nn.Parameter(torch.zeros(classes, parts))

    def logits(self, first: Tensor, second: Tensor) -> Tensor:
        """Score each pair's classes."""
        product = first * second
        cosines = product.reshape(-1, self.parts, first.shape[1] // self.parts).sum(2)
        features = [(first + second) / 2, (first - second).abs(), product * self.gain / 2]
        direct = (10 * (cosines[:, None] - 0.6) * self.from_cosines).sum(2)
        scores: Tensor = self.deep(torch.cat(features, 1) * self.gain) + direct
        return scores

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        """Return each pair's class probabilities, or one probability if there is one class."""
        scores = self.logits(first, second)
        return scores.softmax(1) if len(self.from_cosines) > 1 else scores[:, 0].sigmoid()

    def export(self, name: str, vectors: Tensor) -> None:
        """Export the head, with its outputs on some real vectors for reference."""
        first = vectors.detach()
        second = functional.normalize(
            (first + first.roll(1, 0)).view(len(first), self.parts, -1), dim=2
        )
        pair = {"first": first.numpy(), "second": second.flatten(1).numpy()}
        export(name, self, pair)
        given = {key: value.astype(float).round(4).tolist() for key, value in pair.items()}
        write_reference(name, [(given, [self(first, second.flatten(1))])])
