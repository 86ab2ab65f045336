"""Runs a model over many inputs, on every core, with a progress bar."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from tqdm import tqdm

Input = TypeVar("Input", bound=Hashable)
Output = TypeVar("Output")

_IN_FLIGHT = 512


def in_parallel(work: Callable[[Input], Output], inputs: Iterable[Input]) -> Iterator[Output]:
    """Map in order. Threads suffice, as ONNX Runtime lets go of the interpreter."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    waiting = iter(inputs)
    with ThreadPoolExecutor(cores) as pool:
        while batch := list(islice(waiting, _IN_FLIGHT)):
            yield from pool.map(work, batch)


class Workers:
    """Computes what an earlier build has not."""

    def __init__(self, *, progress: bool) -> None:
        self._progress = progress

    def complete(
        self,
        label: str,
        work: Callable[[Input], Output],
        inputs: Iterable[Input],
        known: dict[Input, Output],
    ) -> dict[Input, Output]:
        """Give the output for every input, working only on those that `known` lacks."""
        wanted = dict.fromkeys(inputs)
        missing = [item for item in wanted if item not in known]
        hidden = not (self._progress and missing)
        done = tqdm(
            in_parallel(work, missing),
            label,
            len(missing),
            disable=hidden,
            delay=1,
            mininterval=0.5,
        )
        fresh = dict(zip(missing, done, strict=True))
        return {item: fresh[item] if item in fresh else known[item] for item in wanted}
