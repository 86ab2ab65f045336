"""Cuts a text to the part that is read out."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable

import numpy as np

from skill.inference.reader import Reading
from skill.titles.speakable import speakable

WORD_LIMIT = 25
_QUESTION_WORDS = 18
CONTACT_DETAILS = re.compile(
    r"(?:https?://|www\.)\S+|[\w.+-]{1,64}@[\w-]+\.\w\S*|\b[\w.-]{1,64}\.(?:com|net|org|co\.uk)\b\S*"
    r"|(?<![\w-])(?:\+?\d{1,3}[ .-]?)?\(?\d{3}\)?[ .-]?\d{3}[ .-]\d{4}\b"
    # With no spacing, only a cue tells a phone number from a part number.
    r"|\b(?:call|text|phone|tel)\b\D{0,20}\d{10,11}\b"
    r"|\b1-8\d\d-[\w-]{7,}|(?:\+\d{1,3} ?|\b0)\d{2,4} \d{3,4} ?\d{3,4}\b",
    re.IGNORECASE,
)
_PROFANITY = re.compile(
    r"\b(?:\w{0,8}(?:fuck|shit(?!ake| ?zu| ?tzu)|bitch|cunt|nigg[ae])\w*"
    r"|(?:god)?damn\w*|crap(?:py)?"
    r"|(?:dumb|bad|jack)?ass(?:holes?)?|bastards?"
    r"|fag(?:got)?s?|retard(?:ed|s)?|piss\w*|wtf|[fs]\W?\*\S*)(?!\w)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Za-z])(?<!\b(?:oz|lb|ft|vs|Mr|Dr|St|fl))(?<!approx)(?<!\blbs)\.+[\"”)]?"
    r"(?:\s+|(?<=[a-z]\.)(?=[A-Z][a-z ]))|[!?]+[\"”)]?\s*|\.{2,}\s*|\n+|\s*[•|]\s+"
)
_CLAUSE_END = re.compile(
    r"[,;:]\s+|\s+[-–—]+\s+|\s+(?=\(|(?:and|but|so|because|which|although|though)\b)|(?<=\))\s+",
    re.IGNORECASE,
)
# A closed class of grammar. The model chooses the span; this only makes it dear to drop one.
_LIMITING = re.compile(
    r"\b(?:not?|never|cannot|\w+n['’]t|only|unless|except|if|but|without|as long as)\b",
    re.IGNORECASE,
)
_CUT_IN_SENTENCE = 1.5
_CUT_IN_CLAUSE = 5.0
_LOST_LIMIT = 3.0
_UNSAYABLE = 12.0
_LONGEST = 1500  # characters that are worth cutting from

SpanScore = Callable[[int, int], float]
"""Scores a range of characters."""


def sentences(text: str) -> list[str]:
    """Split a text into sentences."""
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    return list(
        filter(None, (text[a:b].strip(" \n•|") for a, b in zip(ends, ends[1:], strict=False)))
    )


def _cuts(text: str, limit: int) -> dict[int, float]:
    """Give the places where the text may be cut, and what each cut costs."""
    cuts = {found.end(): _CUT_IN_SENTENCE for found in _CLAUSE_END.finditer(text)}
    cuts |= dict.fromkeys((0, len(text), *(m.end() for m in _SENTENCE_END.finditer(text))), 0.0)
    places = sorted(cuts)
    for start, end in zip(places, places[1:], strict=False):
        if text.count(" ", start, end) >= limit - 5:
            cuts |= {i + 1: _CUT_IN_CLAUSE for i in range(start, end - 1) if text[i] == " "}
    return dict(sorted(cuts.items()))


def _said(span: str) -> str:
    return speakable(_PROFANITY.sub(" ", CONTACT_DETAILS.sub(" ", span)))


def excerpt(text: str, score: SpanScore, limit: int = WORD_LIMIT) -> str:
    """Choose the best run of clauses that can be said in `limit` words, and make it speakable."""
    text = text[:_LONGEST]
    cuts = _cuts(text, limit)
    places = list(cuts)
    stops = [place for place, cost in cuts.items() if not cost]
    limits = [found.start() for found in _LIMITING.finditer(text)]
    unsayable = [m.start() for kind in (CONTACT_DETAILS, _PROFANITY) for m in kind.finditer(text)]
    spans = []
    for number, start in enumerate(places):
        opens = max(stop for stop in stops if stop <= start)
        for end in places[number + 1 :]:
            if text.count(" ", start, end - 1) >= limit:
                break
            closes = min(stop for stop in stops if stop >= end)
            cost = cuts[start] + cuts[end]
            cost += _LOST_LIMIT * any(opens <= at < start or end <= at < closes for at in limits)
            cost += _UNSAYABLE * any(start <= at < end for at in unsayable)
            spans.append((cost - score(start, end), start, end))
    said = (_said(text[start:end]) for _, start, end in sorted(spans))
    return next((s for s in said if any(map(str.isalnum, s)) and len(s.split()) <= limit), "")


def answer_excerpt(answer: str, reading: Reading) -> str:
    """Cut an answer to the span that the reader found."""
    if not reading.offsets:
        return ""
    ends = [end for _, end in reading.offsets]
    opens, closes = np.exp(reading.edges).T.tolist()

    def score(start: int, end: int) -> float:
        first, last = bisect_right(ends, start), bisect_right(ends, end)
        # The reader's edge may lie a few tokens from the nearest place where we can cut.
        opening = sum(opens[max(0, first - 1) : min(first + 3, last)])
        closing = sum(closes[max(first, last - 3) : last + 1])
        return math.log((opening + 1e-4) * (closing + 1e-4))

    return excerpt(answer[: ends[-1] + 120], score)


def passage_excerpt(passage: str, question: str, limit: int = WORD_LIMIT) -> str:
    """Cut a passage to the most that fits around the question's words."""
    asked = {word[:5] for word in re.findall(r"\w{3,}", question.lower())}

    def score(start: int, end: int) -> float:
        words = re.findall(r"\w+", passage[start:end].lower())
        return 3 * len(asked.intersection(word[:5] for word in words)) + 0.1 * len(words)

    return excerpt(passage, score, limit)


def attribute_excerpt(attribute: str, question: str) -> str:
    """Say "Battery: AAA" as "the battery is AAA", and "Foldable: no" as "no for foldable"."""
    name, _, value = attribute.partition(": ")
    name = " ".join(word if word.isupper() else word.lower() for word in name.split())
    if value.lower() in ("yes", "no", "true", "false"):
        return _said(f"{'yes' if value.lower() in ('yes', 'true') else 'no'} for {name}")
    plural = re.search(r"[^sui]s$", name.partition(" of ")[0])
    return passage_excerpt(f"the {name} {'are' if plural else 'is'} {value}", question)


def question_excerpt(question: str) -> str:
    """Cut a stored question to its asking part."""

    def score(start: int, end: int) -> float:
        return (
            4 * ("?" in question[start:end]) + 0.05 * question.count(" ", start, end) - start / 500
        )

    return excerpt(question, score, _QUESTION_WORDS).rstrip("?.! ")
