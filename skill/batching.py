"""Takes items a few at a time, as `itertools.batched` does from Python 3.12."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Give lists of `size` items, the last of them perhaps shorter."""
    waiting = iter(items)
    while batch := list(islice(waiting, size)):
        yield batch
