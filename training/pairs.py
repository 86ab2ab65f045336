"""Labelled pairs of texts, for the encoder and the matcher."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from training.data import read_examples, read_labels, read_rows, text_key

_ATTRIBUTE_SYNTAX = re.compile(r'normalized_value:\{[^}]*\},?|\bvalue:|[{}"]')
_MEASURE = re.compile(r"unit:(\w+),\s*([\d.]+)")


@dataclass(frozen=True)
class Pair:
    """A question, another text, and how they relate."""

    question: str
    other: str
    label: str


def twin_pairs(paths: list[Path]) -> list[Pair]:
    """Read question pairs: same, opposite or different."""
    pairs = [Pair(row["b"], row["a"], row["label"]) for row in read_rows(*paths)]
    return pairs + [
        Pair(row[label], row["typed"], label)
        for row in read_examples("twins")
        for label in ("same", "opposite", "different")
        if row[label]
    ]


def implied_opposites(pairs: list[Pair]) -> list[Pair]:
    """Opposites are rare, so add those implied: a question's twin against its opposite."""
    related: dict[tuple[str, str], list[str]] = defaultdict(list)
    for pair in pairs:
        related[pair.other, pair.label].append(pair.question)
    return [
        Pair(twin, pair.question, "opposite")
        for pair in pairs
        if pair.label == "opposite"
        for twin in related[pair.other, "same"][:1]
    ]


def _plain_attribute(text: str) -> str:
    """Turn `width: { unit:inches, value:7 }` into the form that listings have."""
    plain = _MEASURE.sub(r"\2 \1", _ATTRIBUTE_SYNTAX.sub("", text))
    return " ".join(plain.replace("_", " ").split())


def passage_pairs(paths: list[Path]) -> list[Pair]:
    """Read question and passage pairs, labelled with one of `BEARINGS` or just `answers`."""
    says = read_labels("listing", "says")
    pairs = [
        Pair(
            row["question"],
            _plain_attribute(row["text"]) if row["source"] == "attribute" else row["text"],
            says.get(text_key(row["question"], row["text"]), "answers")
            if row["answers_it"]
            else "nothing",
        )
        for row in read_rows(*paths)
        if row["source"] != "osp"  # web articles, which no shop has
    ]
    return pairs + [Pair(r["question"], r["text"], r["says"]) for r in read_examples("listings")]
