"""pgvector's binary form of a `halfvec`: its width, two spare bytes, then big-endian halves."""

import struct
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skill.inference.encoder import DIMENSIONS
from skill.store.entries import Halves

_HEADER = struct.pack(">HH", DIMENSIONS, 0)


def as_text(vector: NDArray[Any]) -> str:
    """Write a vector for a statement's `?::halfvec`."""
    return str(vector.astype(float).round(6).tolist())


def as_binary(vector: NDArray[Any]) -> bytes:
    """Write a vector for a binary COPY."""
    return _HEADER + vector.astype(">f2").tobytes()


def from_binary(fetched: Iterable[bytes]) -> Halves:
    """Stack vectors from a binary result."""
    halves = np.frombuffer(b"".join(item[len(_HEADER) :] for item in fetched), ">f2")
    return halves.astype(np.float16).reshape(-1, DIMENSIONS)
