"""Exports a torch model to int8 ONNX, with reference outputs for the tests."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn

from skill.inference.files import FINGERPRINTS, MODELS, measure_fingerprints

_LARGE = 20_000  # numbers
REFERENCES = Path(__file__).parents[1] / "tests" / "reference"


def _halve_stacks(path: Path) -> None:
    """Keep the weights that int8 cannot take as half floats, which a session widens as it opens."""
    model = onnx.load(path)
    for weight in model.graph.initializer:
        if len(weight.dims) > 2 and np.prod(weight.dims) > _LARGE:
            name, halves = weight.name, numpy_helper.to_array(weight).astype(np.float16)
            weight.CopyFrom(numpy_helper.from_array(halves, f"{name}.half"))
            model.graph.node.insert(
                0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            )
    onnx.save(model, path)


def export(
    name: str, model: nn.Module, sample: Mapping[str, NDArray[Any]], *, quantised: bool = True
) -> None:
    """Write `models/NAME.onnx`. An input's first axis, and both of `shares`, may vary."""
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder, "exact.onnx")
        torch.onnx.export(
            model,
            tuple(map(torch.from_numpy, sample.values())),
            exact,
            input_names=list(sample),
            dynamic_axes={
                key: {n: f"{key}_{n}" for n in range(1 + (key == "shares"))} for key in sample
            },
            opset_version=20,
            dynamo=False,
        )
        if not quantised:
            shutil.copyfile(exact, MODELS / f"{name}.onnx")
            return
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
    _halve_stacks(MODELS / f"{name}.onnx")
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
    (REFERENCES / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
