"""Step 2: the sentence or attribute of a listing or review that answers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skill.answers.ballot import Nearby
from skill.answers.excerpts import attribute_excerpt, passage_excerpt, sentences
from skill.answers.findings import Evidence, Speaker, Stance
from skill.answers.stance import is_helpful
from skill.catalog.records import Product
from skill.inference.matcher import Allowance, answer_statement
from skill.inference.sessions import Floats
from skill.store.entries import Passage, PassageKind
from skill.store.index import top
from skill.store.interface import Category

PASSAGE_LIMIT = 2000
"""For one product. Its listing comes before its reviews."""
_WORTH_WEIGHING = 0.3
_RELATED = 0.7
_RELATED_QUESTIONS = 2
_ANSWER_ALLOWANCE = 0.1  # the matcher learnt from stricter labels on answers than on passages
_FULL_ANSWER = 5  # words
_USUAL_COSINE = 0.4
_ANSWERS = 0.97
_PLAINLY = 0.85


@dataclass(frozen=True)
class Candidate:
    """A passage, or an answer with its question and the part of it that is read out."""

    speaker: Speaker
    text: str
    cosine: float
    question: str | None = None
    spoken: str = ""

    @property
    def statement(self) -> str:
        """What the matcher reads. It learnt from sentences, so a title is made into one."""
        if self.question:
            return answer_statement(self.question, self.spoken)
        return f"it is a {self.text}" if self.speaker == "title" else self.text


@dataclass(frozen=True)
class Quote:
    """A passage that answers."""

    evidence: Evidence
    yes: float
    no: float


def passages_of(product: Product) -> list[Passage]:
    """Split a product's listing and reviews into passages."""
    attributes = [
        f"{name.replace('_', ' ')}: {value}" for name, value in product.attributes.items()
    ]
    if options := [variant.title for variant in product.variants if variant.title]:
        attributes.append(f"Options: {', '.join(options)}")
    texts: dict[PassageKind, list[str]] = {
        "title": [product.title] if product.title else [],
        "attribute": attributes,
        "listing": [s for text in (*product.bullets, product.description) for s in sentences(text)],
        "review": [sentence for review in product.reviews for sentence in sentences(review)],
    }
    passages = (Passage(kind, text) for kind, group in texts.items() for text in group)
    return [p for p in dict.fromkeys(passages) if any(map(str.isalpha, p.text))][:PASSAGE_LIMIT]


def _related_answers(category: Category, own: Nearby) -> Iterator[Candidate]:
    """Take a full answer to each of the nearest questions, which may say what is wanted too."""
    for place in top(own.cosines, _RELATED_QUESTIONS):
        if (cosine := float(own.cosines[place])) >= _RELATED:
            stored = category.question(own.rows[place])
            speaker: Speaker = "shop" if stored.by_shop else "owner"
            for a in stored.answers:
                if is_helpful(a) and len(a.spoken.split()) >= _FULL_ANSWER:
                    yield Candidate(speaker, a.text, cosine, stored.text, a.spoken)
                    break


def candidates(category: Category, product: int, question: Floats, own: Nearby) -> list[Candidate]:
    """Find the few texts of this product that may answer, nearest first."""
    cosines = category.index.passages_of(np.array([product]), PASSAGE_LIMIT)[0] @ question
    near = [place for place in top(cosines, 3) if cosines[place] >= _WORTH_WEIGHING]
    passages = ((category.passage(product, place), float(cosines[place])) for place in near)
    found = [Candidate(passage.kind, passage.text, cosine) for passage, cosine in passages]
    return sorted([*found, *_related_answers(category, own)], key=lambda item: -item.cosine)


def best_quote(
    product: str, question: str, found: list[Candidate], allowance: Allowance, *, yes_no: bool
) -> Quote | None:
    """Cross-encode the candidates, and quote the one that best answers, if any does."""
    weighed = []
    for candidate in found:
        # The listing and reviews are read whatever their length: they may contradict an owner.
        is_own = candidate.question is None
        bearings = allowance.weigh_passage(question, candidate.statement, is_long_ok=is_own)
        if bearings is None:
            continue
        yes, no, _, nothing = map(float, bearings)
        # The encoder is a second opinion on passages; the matcher undervalues terse attributes.
        nearness = max(0, candidate.cosine - _USUAL_COSINE) / 2
        merit = 1 - nothing + nearness + _ANSWER_ALLOWANCE * bool(candidate.question)
        if merit >= _ANSWERS:
            weighed.append((merit, candidate, yes, no))
    if not weighed:
        return None
    _, best, yes, no = max(weighed, key=lambda item: item[0])
    # A review, or an answer to another question, is one person's remark, so it is only quoted.
    settles = (
        yes_no and best.speaker in ("title", "attribute", "listing") and max(yes, no) >= _PLAINLY
    )
    stance: Stance = "unsettled" if not settles else "yes" if yes > no else "no"
    excerpt = attribute_excerpt if best.speaker == "attribute" else passage_excerpt
    spoken = best.spoken or excerpt(best.text, question)
    evidence = Evidence(
        best.text,
        spoken,
        best.question,
        product,
        stance,
        best.speaker,
        needs_question=bool(best.question),
    )
    return Quote(evidence, yes, no) if spoken else None
