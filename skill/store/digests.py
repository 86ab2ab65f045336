"""Names content, and the models that a store's cached values depend on."""

import hashlib
import json

from skill.inference.files import fingerprints

_INDEXING_VERSION = "2"  # raise it when code, not a model, changes what a build computes


def current_models() -> dict[str, str]:
    """Identify everything that a store's cached values depend on."""
    return {model: f"{_INDEXING_VERSION}-{own}" for model, own in fingerprints().items()}


def digest(*parts: object) -> str:
    """Name some JSON-like content."""
    return hashlib.sha256(json.dumps(parts, default=vars).encode()).hexdigest()[:20]
