"""Where the shipped model files are, and their fingerprints."""

import gzip
import hashlib
import json
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the models inside the package; a checkout and the Lambda bundle, beside it.
MODELS = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"
FINGERPRINTS = MODELS / "fingerprints.json"
MODEL_FILES = {
    "tagger": ("tagger.onnx", "compounds.txt", "wordpiece.json", "wordpiece.npy"),
    "encoder": ("encoder.onnx", "answer_head.onnx", "wordpiece.json", "wordpiece.npy"),
}
"""The files behind each thing that a store caches."""


def source_of(name: str) -> Path | bytes:
    """Give a model's file, or its content if it is gzipped, as in the Lambda package."""
    packed = MODELS / f"{name}.gz"
    return gzip.decompress(packed.read_bytes()) if packed.exists() else MODELS / name


def measure_fingerprints() -> dict[str, str]:
    """Hash each model's files, as far as they exist. Too slow for every start."""
    fingerprints = {}
    for model, names in MODEL_FILES.items():
        contents = (path.read_bytes() for name in names if (path := MODELS / name).exists())
        fingerprints[model] = hashlib.sha256(b"".join(contents)).hexdigest()[:16]
    return fingerprints


@cache
def fingerprints() -> dict[str, str]:
    """Read the hashes that the last export recorded."""
    recorded: dict[str, str] = json.loads(FINGERPRINTS.read_bytes())
    return recorded
