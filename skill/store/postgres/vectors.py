"""Converts between arrays and pgvector's `halfvec`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pgvector import HalfVector

from skill.domain import Halves
from skill.inference.encoder import DIMENSIONS


def as_text(vector: NDArray[Any]) -> str:
    """Write a vector for a statement's `?::halfvec`."""
    return HalfVector(vector).to_text()


def as_binary(vector: NDArray[Any]) -> bytes:
    """Write a vector for a binary COPY."""
    return HalfVector(vector).to_binary()


def from_binary(fetched: Iterable[bytes]) -> Halves:
    """Stack vectors from a binary result."""
    rows = [HalfVector.from_binary(item).to_numpy() for item in fetched]
    return np.array(rows, np.float16).reshape(-1, DIMENSIONS)
