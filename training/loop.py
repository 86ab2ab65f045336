"""The training loop and command line that every model shares."""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

T = TypeVar("T")
Step = Callable[[], Tensor]
"""Computes one batch's loss."""

UNLABELLED = -100
_WARM_UP = 0.06
_HEAD_RATE = 1e-3
_LAYER_DECAY = 0.9


def command_line(description: str | None, epochs: int, **files: str) -> argparse.Namespace:
    """Parse a training command's data paths and common options, and seed everything."""
    parser = argparse.ArgumentParser(description=description)
    for name, meaning in files.items():
        needed = not meaning.startswith("optional")
        parser.add_argument(
            f"--{name}", type=Path, nargs="+", required=needed, default=[], help=meaning
        )
    parser.add_argument("--epochs", type=int, default=epochs)
    parser.add_argument("--reuse", nargs="+", default=[], help="stages to load from checkpoints")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--checkpoints", type=Path, default=Path("checkpoints"))
    options = parser.parse_args()
    random.seed(options.seed)
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    return options


def some(examples: Sequence[T], count: int) -> list[T]:
    """Draw at most `count` examples."""
    return random.sample(examples, min(count, len(examples)))


def batches(examples: Sequence[T], size: int, loss: Callable[[list[T]], Tensor]) -> list[Step]:
    """Shuffle examples into steps."""
    shuffled = random.sample(examples, len(examples))
    return [partial(loss, shuffled[i : i + size]) for i in range(0, len(shuffled), size)]


def known_loss(logits: Tensor, labels: Sequence[int | tuple[int, int]]) -> Tensor:
    """Cross-entropy averaged over a batch, in which `UNLABELLED` examples cost nothing."""
    return functional.cross_entropy(logits, torch.tensor(labels), reduction="none").mean()


def _parameter_groups(model: nn.Module, rate: float) -> list[dict[str, object]]:
    """Give new heads a high rate, and pretrained layers less the lower they lie."""
    depths = {
        name: int(found[1]) if (found := re.search(r"layers\.(\d+)", name)) else 0
        for name, _ in model.named_parameters()
        if name.startswith("backbone.")
    }
    top = max(depths.values(), default=0)
    groups = defaultdict(list)
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            own = rate * _LAYER_DECAY ** (top - depths[name]) if name in depths else _HEAD_RATE
            groups[own].append(parameter)
    return [{"params": parameters, "lr": own} for own, parameters in groups.items()]


def fit(
    name: str,
    model: nn.Module,
    epoch: Callable[[], list[Step]],
    check: Callable[[], dict[str, float]],
    options: argparse.Namespace,
    rate: float = _HEAD_RATE,
    epochs: int | None = None,
) -> None:
    """Train, printing `check`'s held-out figures and saving a checkpoint after each epoch."""
    checkpoint = options.checkpoints / f"{name}.pt"
    checkpoint.parent.mkdir(exist_ok=True)
    plan = [] if name in options.reuse else [epoch() for _ in range(epochs or options.epochs)]
    total = max(1, sum(map(len, plan)))
    optimiser = torch.optim.AdamW(_parameter_groups(model, rate), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min((n + 1) / (total * _WARM_UP), (1 - n / total) / (1 - _WARM_UP))
    )
    with tqdm(total=total, desc=name, mininterval=10, smoothing=0.02) as progress:
        for number, steps in enumerate(plan, 1):
            model.train()
            for step in random.sample(steps, len(steps)):
                torch.autograd.backward(step())
                nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
                progress.update()
            torch.save(model.state_dict(), checkpoint)
            model.eval()
            with torch.no_grad():
                figures = {key: round(value, 3) for key, value in check().items()}
            progress.write(f"{name}, epoch {number}, held out: {figures}")
    model.load_state_dict(torch.load(checkpoint))
    model.eval()
