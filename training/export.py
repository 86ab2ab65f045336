"""Exports a torch model to int8 ONNX, with reference outputs for the tests."""

import json
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn

from skill.inference.files import FINGERPRINTS, MODELS, measure_fingerprints

_REFERENCES = Path(__file__).parents[1] / "tests" / "reference"


def export(name: str, model: nn.Module, sample: Mapping[str, NDArray[Any]]) -> None:
    """Write `models/NAME.onnx`. The first axis of every input may have any length."""
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder, "exact.onnx")
        torch.onnx.export(
            model,
            tuple(map(torch.from_numpy, sample.values())),
            exact,
            input_names=list(sample),
            dynamic_axes={key: {0: f"{key}_length"} for key in sample},
            opset_version=20,
            dynamo=False,
        )
        graph = onnx.load(exact).graph
        stacks = {weight.name for weight in graph.initializer if len(weight.dims) > 2}
        unsupported = [node.name for node in graph.node if stacks.intersection(node.input)]
        # Seven-bit weights: with eight, products overflow on processors that lack VNNI.
        quantize_dynamic(
            exact,
            MODELS / f"{name}.onnx",
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=unsupported,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
    record_fingerprints()


def record_fingerprints() -> None:
    """Tell stores that the models have changed, so that they are indexed again."""
    FINGERPRINTS.write_text(json.dumps(measure_fingerprints(), indent=2) + "\n")


def write_reference(name: str, cases: Iterable[tuple[object, Sequence[torch.Tensor]]]) -> None:
    """Record the torch model's outputs for each input."""
    rows = [
        {
            "input": given,
            "outputs": [np.round(o.detach().double().numpy(), 3).tolist() for o in got],
        }
        for given, got in cases
    ]
    (_REFERENCES / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
