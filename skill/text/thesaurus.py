"""Other words for what a shopper asks for: "couch" is a sofa, and a beanie is a hat."""

import re
from functools import cache
from pathlib import Path

from skill.text.words import term

SAME, NARROWER = 0.9, 0.8
"""How far such a word counts as the one that was said."""


@cache
def _lines() -> dict[str, list[str]]:
    """Give the lines that each word or phrase heads, by its term."""
    found: dict[str, list[str]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        for phrase in line.partition(">")[0].replace("=", ",").split(","):
            found.setdefault(term(*phrase.split()), []).append(line)
    return found


def related(word_term: str) -> dict[str, float]:
    """Give the terms that would satisfy someone who said this one."""
    found: dict[str, float] = {}
    for line in _lines().get(word_term, ()):
        same, _, narrower = line.replace("=", ",").partition(">")
        for phrases, likeness in ((narrower, NARROWER), (same, SAME)):
            found |= {term(*phrase.split()): likeness for phrase in phrases.split(",") if phrase}
    return {other: likeness for other, likeness in found.items() if other != word_term}


@cache
def _every_term() -> frozenset[str]:
    phrases = (phrase for lines in _lines().values() for phrase in re.split("[=>,]", lines[0]))
    return frozenset(term(*phrase.split()[-1:]) for phrase in phrases)


def is_listed(word_term: str) -> bool:
    """Tell whether any entry ends in this term."""
    return word_term in _every_term()
