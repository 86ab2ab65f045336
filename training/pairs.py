"""Labelled pairs of texts, for the encoder and the judge."""

import re
from collections import defaultdict
from dataclasses import dataclass

from skill.inference.judge import answer_line
from training.data import Row, labelled_text, read_examples, read_labelled, read_labels, text_key

_ATTRIBUTE_SYNTAX = re.compile(r'normalized_value:\{[^}]*\},?|\bvalue:|[{}"]')
_MEASURE = re.compile(r"unit:(\w+),\s*([\d.]+)")


@dataclass(frozen=True)
class Pair:
    """A question, another text, and how they relate."""

    question: str
    other: str
    label: str


def twin_pairs(rows: list[Row]) -> list[Pair]:
    """Read question pairs: same, opposite or different."""
    return [Pair(row["b"], row["a"], row["label"]) for row in rows]


def own_twin_pairs(qa: list[Row]) -> list[Pair]:
    """Make question pairs from our labels on Q&A, and from our own examples."""
    texts = {text_key(row["question"]): row["question"] for row in qa}
    labelled = [
        Pair(labelled_text(texts, row["b"]), labelled_text(texts, row["a"]), row["label"])
        for row in read_labelled("twins")
    ]
    return labelled + [
        Pair(row[label], row["typed"], label)
        for row in read_examples("twins")
        for label in ("same", "opposite", "different")
        if row[label]
    ]


def answer_pairs(qa: list[Row]) -> list[Pair]:
    """Pair questions with an answer to another question, from our labels on Q&A."""
    questions = {text_key(row["question"]): row["question"] for row in qa}
    answers = {text_key(r["question"], a): (r["question"], a) for r in qa for a in r["answers"]}
    return [
        Pair(
            labelled_text(questions, row["question"]),
            answer_line(*labelled_text(answers, row["answer"])),
            "answers" if row["answers_it"] else "nothing",
        )
        for row in read_labelled("bearing")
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


def passage_pairs(rows: list[Row]) -> list[Pair]:
    """Read question and passage pairs, labelled with one of `BEARINGS` or just `answers`."""
    says = read_labels("listing", "says", (text_key(r["question"], r["text"]) for r in rows))
    pairs = [
        Pair(
            row["question"],
            _plain_attribute(row["text"]) if row["source"] == "attribute" else row["text"],
            says.get(text_key(row["question"], row["text"]), "answers")
            if row["answers_it"]
            else "nothing",
        )
        for row in rows
        if row["source"] != "osp"  # web articles, which no shop has
    ]
    return pairs + listing_pairs()


def listing_pairs() -> list[Pair]:
    """Read our own examples of listings."""
    return [Pair(r["question"], r["text"], r["says"]) for r in read_examples("listings")]
