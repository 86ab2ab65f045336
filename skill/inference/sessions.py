"""Opens and runs ONNX models."""

import os
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skill.inference.files import source_of

Floats = NDArray[np.float32]


@cache
def load(model: str) -> Any:
    """Open a shipped model, once."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Inputs are short, so cores are better spent on separate inputs than inside one.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # a pattern is kept per input length, and never freed
    source = source_of(f"{model}.onnx")
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def run(model: str, **inputs: NDArray[Any]) -> list[Floats]:
    """Run a shipped model, loading it on first use. Safe to call from several threads."""
    outputs: list[Floats] = load(model).run(None, inputs)
    return outputs
