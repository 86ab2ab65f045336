"""The Lambda entry point. Models load at import, so SnapStart's snapshot holds them."""

import os
from typing import Any

from skill.aws.function import Function

_function = Function(os.environ)


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:  # noqa: ARG001
    """Answer one Alexa request."""
    return _function(event)
