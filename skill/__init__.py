"""Shelftalk: the backend of an Alexa shopping skill."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skill.answers.consolidation import consolidate
    from skill.building import build, remove
    from skill.errors import ShelftalkError
    from skill.shop import Answer, Shop
    from skill.titles.spoken import shorten

__all__ = ["Answer", "ShelftalkError", "Shop", "build", "consolidate", "remove", "shorten"]

# Imported on first use: the Lambda function has neither the time nor the importers for them all.
_MODULES = {
    "Answer": "shop",
    "ShelftalkError": "errors",
    "Shop": "shop",
    "build": "building",
    "remove": "building",
    "consolidate": "answers.consolidation",
    "shorten": "titles.spoken",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'skill' has no attribute {name!r}")
        return getattr(import_module(f"skill.{_MODULES[name]}"), name)
