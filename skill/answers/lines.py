"""Has the judge read the nearest lines of a listing, of reviews and of related answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from skill.answers.findings import Evidence, Speaker
from skill.answers.passages import ITEM_SEPARATOR, PASSAGE_LIMIT, is_shown
from skill.answers.questions import Asked
from skill.answers.quotations import ANSWER, LINE_WORDS, quote_customer, quote_shop, stance_in
from skill.answers.twins import Near
from skill.catalog.records import WHOLE_SHOP, Product
from skill.domain import LIKELY, Listing, ReadQuestion, Stance
from skill.inference.calibration import thresholds
from skill.inference.judge import answer_line, length_of, read
from skill.store.index import top
from skill.store.interface import Category
from skill.text.sentences import word_count
from skill.text.speakable import speakable
from skill.text.words import WORDS, content_words, term

TOKENS = 110
"""Of lines in one pass: the knee of the curve in docs/quality.md."""
_CONSIDERED = 24
_WORD_BONUS = 0.25  # cosine, for a line that has all of the question's words
_MOST_READ = 3
_ENOUGH_WORDS = 45
_RELATED_WORDS = 40
_CODE = re.compile(r"\b(?:[A-Z]{2,3}|[A-Z]+\d\w*)\b")


@dataclass(frozen=True)
class Line:
    """A passage, or an answer with its question."""

    kind: str
    text: str
    nearness: float
    place: int = PASSAGE_LIMIT
    stored: ReadQuestion | None = None

    @property
    def statement(self) -> str:
        """What the judge reads."""
        if not self.stored:
            return self.text
        asked, said = (" ".join(t.split()[:_RELATED_WORDS]) for t in (self.stored.text, self.text))
        return answer_line(asked, said)


@dataclass(frozen=True)
class Quote:
    """What some lines say. There is no evidence if they do not answer."""

    evidence: tuple[Evidence, ...] = ()

    @property
    def stance(self) -> Stance:
        """The yes or no that they settle, if any."""
        return self.evidence[0].stance if self.evidence else "unsettled"


def own_lines(category: Category, listing: Listing, asked: Asked) -> list[Line]:
    """Fetch a product's nearest passages, but for its title, which the judge always sees."""
    vectors = category.index.passages_of(np.array([listing.row]), PASSAGE_LIMIT)[0]
    cosines = vectors @ asked.encoding.vector
    places = [int(place) for place in top(cosines, _CONSIDERED) if vectors[place].any()]
    passages = zip(places, category.passages(listing.row, places), strict=True)
    return [
        Line(p.kind, p.text, float(cosines[n]), n)
        for n, p in passages
        if p.text and p.kind != "title" and is_shown(listing, p)
    ]


def related_lines(near: Sequence[Near], asked: Asked) -> list[Line]:
    """Take an answer to each near question. One on shipping looks first among the shop's own."""
    lines = []
    for item in near:
        answers = sorted(item.question.answers, key=lambda a: (not a.by_shop, -a.helpful))
        if answers and answers[0].is_helpful:
            is_sought = asked.topic == "shop" and item.question.product == WHOLE_SHOP
            kind = "shop" if answers[0].by_shop else "owner"
            lines.append(Line(kind, answers[0].text, item.cosine + is_sought, stored=item.question))
    return lines


def nearest(question: str, lines: Sequence[Line], tokens: int) -> list[Line]:
    """Choose the lines that the judge has time for, and put them in the listing's order."""
    asked = {term(word) for word in content_words(question) if len(word) > 3}

    def merit(line: Line) -> float:
        shared = asked.intersection(map(term, re.findall(r"[a-z]+", line.statement.lower())))
        return line.nearness + _WORD_BONUS * len(shared) / max(1, len(asked))

    chosen: list[Line] = []
    for line in sorted(lines, key=merit, reverse=True):
        if (length := length_of(line.statement)) <= tokens or not chosen:
            chosen.append(line)
            tokens -= length
    return sorted(chosen, key=lambda line: line.place)


def _attribute(text: str) -> str:
    """Say "Battery: AAA" as "battery: AAA", whatever its capitals."""
    name, _, value = text.partition(": ")
    return f"{' '.join(w if w.isupper() else w.lower() for w in name.split())}: {value}"


def _of_listing(line: Line, product: str) -> Evidence:
    speaker: Speaker = line.kind if line.kind in ("title", "attribute", "piece") else "listing"  # type: ignore[assignment]
    said, left_out = _attribute(line.text) if line.kind == "attribute" else line.text, 0
    if line.kind == "list":
        items = line.text.split(ITEM_SEPARATOR)
        kept = max(
            n for n in range(1, len(items) + 1) if n == 1 or word_count(*items[:n]) <= LINE_WORDS
        )
        said, left_out = ", ".join(items[:kept]), len(items) - kept
    spoken = speakable(said, attributive=line.kind == "title")
    return Evidence(line.text, spoken, None, product, "unsettled", speaker, left_out=left_out)


def _of_a_person(line: Line, product: Product | None, question: str) -> Evidence:
    """Quote from the whole answer or review, whose other sentences may have a caveat."""
    if line.stored:
        reader = quote_shop if line.kind == "shop" else quote_customer
        said, stored = reader(line.stored.text, line.text), line.stored
        speaker: Speaker = "shop" if line.kind == "shop" else "owner"
        return Evidence(
            line.text,
            said.spoken,
            stored.text,
            stored.product,
            "unsettled",
            speaker,
            1,
            True,
            said.has_caveat,
        )
    reviews = (review.text for review in (product.reviews if product else ()))
    whole = next(
        (text for text in reviews if line.text.rstrip(".") in " ".join(text.split())), line.text
    )
    said = quote_customer(question, whole)
    return Evidence(
        line.text,
        said.spoken,
        None,
        product.id if product else "",
        "unsettled",
        "review",
        has_caveat=said.has_caveat,
    )


def _marked(lines: list[Line], marks: np.ndarray, *, is_settled: bool) -> list[Line]:
    """Give the best line, and any more of the listing that answer. The title is the last resort."""
    order = [int(place) for place in np.argsort(-marks, kind="stable")]
    marked = [lines[n] for n in order if marks[n] >= thresholds().line] or [lines[order[0]]]
    marked = [line for line in marked if line.kind != "title"] or marked
    listed = [line for line in marked if line.kind not in ("review", "owner", "shop")]
    if marked[0].kind == "shop" or not listed:
        return marked[:1]
    lists = [line for line in listed if line.kind == "list"]
    listed = ([line for line in listed if line not in lists] if is_settled else lists[:1]) or listed
    kept = listed[:1]
    for line in listed[1 : 2 if is_settled else _MOST_READ]:
        is_new = not any(line.text in k.text or k.text in line.text for k in kept)
        if is_new and word_count(line.text, *(k.text for k in kept)) <= _ENOUGH_WORDS:
            kept.append(line)
    return kept


def _mistakes_a_code(question: str, lines: Sequence[Line]) -> bool:
    """Tell "aaa" from a line's "AA", and "ps5" from its "PS4", which read alike to the judge."""
    asked = {*re.findall(r"\w{2,}", question.lower())}
    written = {code.lower() for line in lines for code in _CODE.findall(line.text)}
    said = {word for line in lines for word in re.findall(r"\w+", line.text.lower())}
    return any(
        word[0] == code[0] and Levenshtein.distance(word, code) == 1 and term(word) != term(code)
        for word in asked - said - {*WORDS["joining"]}
        for code in written - asked
    )


def best_quote(
    asked: Asked, product: Product | None, name: str, lines: Sequence[Line], tokens: int = TOKENS
) -> Quote:
    """Read the nearest lines in one pass, and quote those that answer, if any does."""
    shown = nearest(asked.text, lines, tokens)
    title = product.title if product else ""
    if not (shown or title):
        return Quote()
    reading = read(asked.text, name, [line.statement for line in shown])
    # The shop wrote its answers to be heard, so they need only be likely.
    only_shops = product is None and all(line.kind == "shop" for line in shown)
    if 1 - reading.bearings["nothing"] < (LIKELY if only_shops else thresholds().answers):
        return Quote()
    stance = stance_in(reading, thresholds().settles)
    candidates = [Line("title", title, 0), *shown][not title :]
    best = _marked(candidates, reading.roles[not title :, ANSWER], is_settled=stance != "unsettled")
    stance = "unsettled" if stance == "yes" and _mistakes_a_code(asked.text, best) else stance
    if (
        best[0].kind in ("review", "owner")
        and 1 - reading.bearings["nothing"] < thresholds().remark
    ):
        return Quote()
    if best[0].kind in ("review", "owner", "shop"):
        # One person's remark, or an answer to another question, is only quoted.
        evidence = [_of_a_person(best[0], product, asked.text)]
    else:
        evidence = [_of_listing(line, product.id if product else "") for line in best]
        if not any(item.speaker == "piece" or item.left_out for item in evidence):
            evidence = [replace(item, stance=stance) for item in evidence]
    return Quote(tuple(item for item in evidence if item.spoken))
