"""The training loop that every model shares."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
from threadpoolctl import threadpool_limits
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from training.inputs import Inputs

T = TypeVar("T")
Step = Callable[[], Tensor]
"""Computes one batch's loss."""

UNLABELLED = -100
_WARM_UP = 0.06
_HEAD_RATE = 1e-3
_LAYER_DECAY = 0.9


@dataclass(frozen=True)
class Options:
    """What every recipe is given."""

    data: Inputs
    checkpoints: Path
    threads: int = 2
    reuse: bool = False
    """Whether to load checkpoints in place of training."""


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


def allowed_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy where any label of a mask is right, as often only some can be ruled out."""
    return logits.logsumexp(-1) - logits.masked_fill(~allowed, -1e4).logsumexp(-1)


def _parameter_groups(model: nn.Module, rate: float) -> list[dict[str, object]]:
    """Give new heads a high rate, and pretrained layers less the lower they lie."""
    depths = {
        name: int(found[1]) if (found := re.search(r"layers\.(\d+)", name)) else 0
        for name, _ in model.named_parameters()
        if name.startswith("backbone.")
    }
    top, head_rate = max(depths.values(), default=0), _HEAD_RATE if depths else rate
    groups = defaultdict(list)
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            own = rate * _LAYER_DECAY ** (top - depths[name]) if name in depths else head_rate
            groups[own].append(parameter)
    return [{"params": parameters, "lr": own} for own, parameters in groups.items()]


def _updater(model: nn.Module, rate: float, total: int) -> Callable[[], None]:
    """Make the function that applies the gradients, `total` times in all."""
    optimiser = torch.optim.AdamW(_parameter_groups(model, rate), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min((n + 1) / (total * _WARM_UP), (1 - n / total) / (1 - _WARM_UP))
    )

    def update() -> None:
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()

    return update


def fit(
    name: str,
    model: nn.Module,
    epoch: Callable[[], list[Step]],
    check: Callable[[], dict[str, float]],
    options: Options,
    epochs: int,
    rate: float = _HEAD_RATE,
) -> None:
    """Train, printing `check`'s held-out figures and saving a checkpoint after each epoch."""
    checkpoint = options.checkpoints / f"{name}.pt"
    checkpoint.parent.mkdir(exist_ok=True)
    plan = [] if options.reuse else [epoch() for _ in range(epochs)]
    total = max(1, sum(map(len, plan)))
    update = _updater(model, rate, total)
    with tqdm(total=total, desc=name, mininterval=10, smoothing=0.02) as progress:
        for number, steps in enumerate(plan, 1):
            model.train()
            for step in random.sample(steps, len(steps)):
                torch.autograd.backward(step())
                update()
                progress.update()
            torch.save(model.state_dict(), checkpoint)
            model.eval()
            with torch.no_grad():
                figures = {key: round(value, 3) for key, value in check().items()}
            progress.write(f"{name}, epoch {number}, held out: {figures}")
    model.load_state_dict(torch.load(checkpoint))
    model.eval()


def fit_adapters(
    name: str, model: nn.Module, steps: list[list[Step]], options: Options, rate: float
) -> None:
    """Make one pass, in which each step adds up several batches that run on a thread each."""
    checkpoint = options.checkpoints / f"{name}.pt"
    checkpoint.parent.mkdir(exist_ok=True)
    learning = {key: value for key, value in model.named_parameters() if value.requires_grad}
    update, recent = _updater(model, rate, len(steps)), 0.0

    def slopes(batch: Step) -> tuple[float, tuple[Tensor, ...]]:
        torch.set_flush_denormal(True)
        loss = batch()
        return loss.item(), torch.autograd.grad(loss, [*learning.values()], materialize_grads=True)

    with threadpool_limits(1), ThreadPoolExecutor(options.threads) as pool:
        progress = tqdm([] if options.reuse else steps, name, mininterval=30, smoothing=0.02)
        for number, step in enumerate(progress):
            losses, found = zip(*pool.map(slopes, step), strict=True)
            for parameter, *parts in zip(learning.values(), *found, strict=True):
                parameter.grad = sum(parts)
            update()
            recent += (sum(losses) - recent) / min(number + 1, 50)
            progress.set_postfix(loss=recent, refresh=False)
            if number % 50 == 0 or number == len(steps) - 1:
                torch.save(learning, checkpoint)
    model.load_state_dict(torch.load(checkpoint), strict=False)
    model.eval()
