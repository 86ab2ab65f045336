"""The int8 ONNX files against outputs that the torch models gave when they were exported."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from skill.inference.encoder import encode_tokens, tokenize_text
from skill.inference.files import MODELS, fingerprints, measure_fingerprints
from skill.inference.interpreter import stage_vector
from skill.inference.judge import reading_case
from skill.inference.sessions import run
from skill.inference.vocabulary import vocabulary
from skill.titles.words import split_title


def arrays(given):
    return {
        name: np.array(values, np.int64 if name == "wording" else np.float32)
        for name, values in given.items()
    }


def states(*texts):
    return encode_tokens(tokenize_text(*texts))[1]


INT8_ERRORS = {"judge": 0.25, "answer_head": 0.15}  # measured: 0.18 and 0.12
INPUTS = {
    "tagger": lambda title: vocabulary("wordpiece").inputs(split_title(title).tokens),
    "encoder": lambda text: vocabulary("wordpiece").inputs(tokenize_text(text)),
    "judge": lambda given: reading_case(*given).inputs(),
    "ranker": arrays,
    "answer_head": lambda pair: states(*pair),
    "interpreter": lambda text: (
        {k: v for k, v in states(text).items() if k != "types"} | {"stage": stage_vector("start")}
    ),
    "twin_head": arrays,
    "equivalence": arrays,
    "cps": arrays,
}


@pytest.mark.parametrize("model", sorted(path.stem for path in MODELS.glob("*.onnx")))
def test_export_matches_torch(model):
    cases = (Path(__file__).parent / "reference" / f"{model}.jsonl").read_text().splitlines()
    assert cases
    for case in map(json.loads, cases):
        outputs = run(model, **INPUTS[model](case["input"]))
        for got, wanted in zip(outputs, case["outputs"], strict=False):
            assert np.shape(got) == np.shape(wanted)
            # A vector's entries are small, so a fixed tolerance would let anything through.
            error = np.linalg.norm(got - np.array(wanted)) / (0.1 + np.linalg.norm(wanted))
            assert error <= INT8_ERRORS.get(model, 0.08)


def test_recorded_fingerprints_are_those_of_the_files():
    assert fingerprints() == measure_fingerprints()


def test_models_keep_within_their_size():
    sizes = [path.stat().st_size for path in MODELS.iterdir()]
    assert sum(sizes) < 150_000_000
    assert max(sizes) < 95_000_000


def test_telemetry_is_off_before_onnxruntime_loads():
    code = (
        "import os, sys, skill.titles.spoken as titles\n"
        "assert 'onnxruntime' not in sys.modules\n"
        "titles.shorten('A kite')\n"
        "assert os.environ['ORT_DISABLE_TELEMETRY'] == '1' and 'torch' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"ORT_DISABLE_TELEMETRY": "0"}, check=True
    )
